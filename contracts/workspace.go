// Package contracts treats a session contract as data. It checks citations
// against the real files, keeps contracts in a store, guards every change to
// them with one gate, and carries what they hold into the next session.
package contracts

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/limn-lang/limn/contracts/internal/gitdir"
	"github.com/limn-lang/limn/contracts/internal/source"
)

// Workspace is a project and the store, as one command sees them. It reads each
// bound file once. It is safe for concurrent use.
type Workspace struct {
	// Root is the folder that bound paths are relative to and cannot leave.
	Root string
	// Project identifies the project. All work trees of a repository share it.
	Project string
	// Revision, if it is set before anything is read, is the git revision that bound files are read at.
	Revision string

	store     func() (*store, error)
	mu        sync.Mutex
	texts     map[textKey]*sourceText
	lostFiles *source.Finder
}

// NewWorkspace finds the project: root if it is not empty, else the git work
// tree around dir, else dir. An empty dir is the working directory. Nothing is created.
func NewWorkspace(root, dir string) (*Workspace, error) {
	start := root
	if start == "" {
		start = dir
	}
	start, err := filepath.Abs(start)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the project's folder: %w", err)
	}
	if info, err := os.Stat(start); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the project root %s is not a folder", start)
	}
	w := &Workspace{Root: start, store: sync.OnceValues(findStore), texts: map[textKey]*sourceText{}}
	identity, label := start, start
	if repository, ok := gitdir.Find(start); ok && (root == "" || repository.Top == start) {
		w.Root, identity, label = repository.Top, repository.Common, repository.Common
		if filepath.Base(label) == ".git" {
			label = filepath.Dir(label)
		}
	}
	// A hash, so that an uploaded contract does not give the path away.
	name := slug(filepath.Base(label), "project")
	w.Project = name[:min(len(name), 32)] + "-" + hash(identity)[:12]
	return w, nil
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
