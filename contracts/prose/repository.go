package prose

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/limn-lang/limn/contracts/internal/gitdir"
	"github.com/limn-lang/limn/contracts/internal/source"
)

// repository is all that is asked of git. Where there is no git, or no repository, every answer is empty.
type repository struct {
	ctx          context.Context
	root         string
	blobs        *source.Blobs
	workingFiles func() *listing
	shallow      func() bool

	commits memo[string] // by revision
	trees   memo[*tree]  // by commit
	texts   memo[*file]  // by blob and name
	renames memo[string]
}

func newRepository(ctx context.Context, root string) *repository {
	r := &repository{ctx: ctx, root: root, blobs: source.NewBlobs(ctx, root)}
	r.trees.most, r.texts.most = 64, 4096
	r.workingFiles = sync.OnceValue(r.listWorkingTree)
	r.shallow = sync.OnceValue(func() bool { return r.ask("", "rev-parse", "--is-shallow-repository") == "true\n" })
	return r
}

func (r *repository) close() { r.blobs.Close() }

// ask returns what git prints, whether or not it succeeds.
func (r *repository) ask(input string, args ...string) string {
	cmd := gitdir.Command(r.ctx, r.root, args...)
	cmd.WaitDelay = 0 // on a busy machine it would cut the output short, and files would seem to be missing
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	output, _ := cmd.Output()
	return string(output)
}

func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// resolve returns the commit that a revision names.
func (r *repository) resolve(revision string) (string, error) {
	commit := r.commits.get(revision, func() string {
		return strings.TrimSpace(r.ask("", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}"))
	})
	if !isCommit(commit) {
		return "", fmt.Errorf("%q names no commit in %s; check the revision, or fetch it if the clone is shallow", revision, r.root)
	}
	return commit, nil
}

const submoduleMode = "160000"

func (r *repository) listWorkingTree() *listing {
	l := newListing()
	entries := records(r.ask("", "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"))
	if len(entries) == 0 {
		l.own = r.walk(".")
	}
	var nested []string
	for _, entry := range entries {
		about, name := "", entry[min(2, len(entry)):]
		if entry[0] != '?' {
			about, name, _ = strings.Cut(name, "\t")
		}
		switch {
		case strings.HasPrefix(about, submoduleMode), strings.HasSuffix(name, "/"):
			nested = append(nested, strings.TrimSuffix(name, "/"))
		case entry[0] == 'S':
			l.add(name)
			l.blobs[name], l.sparse = strings.Fields(about)[1], true
		default:
			l.own = append(l.own, name)
		}
	}
	for _, name := range l.own {
		l.add(name)
	}
	for _, folder := range nested {
		names := r.walk(folder)
		for _, name := range names {
			l.add(name)
		}
		if names == nil {
			l.addClosed(folder)
		}
	}
	return l
}

// walk lists the files below a folder that git does not list.
func (r *repository) walk(folder string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(r.root), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case r.ctx.Err() != nil:
			return fs.SkipAll
		case err != nil: // what cannot be listed is not found
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() != ".git":
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (r *repository) treeAt(commit string) *tree {
	return r.trees.get(commit, func() *tree {
		return &tree{git: r, commit: commit, list: sync.OnceValue(func() *listing { return r.listCommit(commit) })}
	})
}

func (r *repository) listCommit(commit string) *listing {
	l := newListing()
	for _, entry := range records(r.ask("", "ls-tree", "-r", "-z", commit)) {
		about, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(about, submoduleMode) {
			l.addClosed(name)
			continue
		}
		l.add(name)
		l.blobs[name] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return l
}

// ignores reports whether git ignores a path, as a file or as a folder.
func (r *repository) ignores(name string) bool {
	cmd := gitdir.Command(r.ctx, r.root, "check-ignore", "--no-index", "-z", "--stdin")
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0") // which this command refuses
	cmd.Stdin = strings.NewReader("./" + name + "\x00./" + name + "/\x00")
	return cmd.Run() == nil
}

// renamed returns where a file that is gone went, or "". pin is the hash of the text that it had.
func (r *repository) renamed(name, pin string) string {
	return r.renames.get(name+"\x00"+pin, func() string { return source.NewFinder(r.root).Renamed(r.ctx, name, pin) })
}

// blame returns the commit that wrote each line of a document's text, from line 1.
// It is "" for a line that is not committed, or is older than a shallow clone.
func (r *repository) blame(name, text string) []string {
	output := r.ask(text, "blame", "--incremental", "-w", "--no-textconv", "--contents", "-", "--", filepath.FromSlash(name))
	commits := make([]string, strings.Count(text, "\n")+2)
	cutOff := map[string]bool{}
	commit := ""
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		if line == "boundary\n" && r.shallow() {
			cutOff[commit] = true
		}
		if len(fields) != 4 || !isCommit(fields[0]) {
			continue
		}
		commit = fields[0]
		first, _ := strconv.Atoi(fields[2])
		count, _ := strconv.Atoi(fields[3])
		for n := first; n < min(first+count, len(commits)); n++ {
			commits[n] = commit
		}
	}
	for n, commit := range commits {
		if cutOff[commit] || strings.Trim(commit, "0") == "" {
			commits[n] = ""
		}
	}
	return commits
}

// search returns the first place outside Markdown that has word, as PATH:LINE, or "".
func (r *repository) search(commit, word string) string {
	args := []string{"grep", "-z", "-n", "-I", "-F", "-w", "--no-color", "--no-column", "-e", word, "--untracked"}
	if commit != "" {
		args[len(args)-1] = commit
	}
	for line := range strings.Lines(r.ask("", append(args, "--")...)) {
		name, rest, _ := strings.Cut(strings.TrimPrefix(line, commit+":"), "\x00")
		number, _, _ := strings.Cut(rest, "\x00")
		if !IsMarkdown(name) && path.Ext(name) != ".limn" && source.CheckName(name) == nil {
			return name + ":" + number
		}
	}
	return ""
}

// memo works out each value once, for any number of goroutines.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]func() T
	most   int // past this many values it starts afresh; 0 is no limit
}

func (m *memo[T]) get(key string, work func() T) T {
	m.mu.Lock()
	value, known := m.values[key]
	if !known {
		if m.values == nil || len(m.values) == m.most {
			m.values = map[string]func() T{}
		}
		value = sync.OnceValue(work)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
