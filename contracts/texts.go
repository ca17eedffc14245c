package contracts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// textKey names a bound file, or with a project and a pin, a snapshot.
type textKey struct {
	path         string
	given        bool
	project, pin string
}

// sourceText is the outcome of reading one file or snapshot.
type sourceText struct {
	once sync.Once
	*cite.Source
	paged   bool
	hash    func() string
	err     error
	changed func() bool // since it was read
}

func (t *sourceText) fill(text sourcefile.Text, err error) {
	t.paged, t.hash, t.err = text.Paged, sync.OnceValue(text.Hash), err
	if t.Source = cite.NewSource(text.Content); text.Paged {
		t.Source = cite.NewPagedSource(text.Content)
	}
}

// failureOf says whose fault it is that a text was not read, or 0 if err is nil.
func failureOf(err error) sourcefile.Kind {
	if cause, ok := errors.AsType[*sourcefile.Error](err); ok {
		return cause.Kind
	}
	if err != nil {
		return sourcefile.Unreadable
	}
	return 0
}

func (w *Workspace) text(key textKey, read func() (sourcefile.Text, error), path string) *sourceText {
	w.mu.Lock()
	t := w.texts[key]
	if t == nil {
		before := stampOf(path)
		t = &sourceText{changed: func() bool { return stampOf(path) != before }}
		w.texts[key] = t
	}
	w.mu.Unlock()
	t.once.Do(func() { t.fill(read()) })
	return t
}

// Refresh forgets the files that have changed since they were read, and reports whether any had.
func (w *Workspace) Refresh() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := len(w.texts)
	for key, t := range w.texts {
		if t.changed() {
			delete(w.texts, key)
		}
	}
	return len(w.texts) < before
}

// stamp changes when a file does. It is zero for a missing file.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// file reads the file behind a binding.
func (w *Workspace) file(ctx context.Context, b runtime.Binding) *sourceText {
	key, location := textKey{path: filepath.Clean(b.Path), given: b.Given}, b.Path
	if !filepath.IsAbs(location) {
		location = filepath.Join(w.Root, strings.ReplaceAll(b.Path, `\`, "/"))
	}
	read := sourcefile.ReadWithin
	if b.Given {
		read = sourcefile.ReadGiven
	}
	t := w.text(key, func() (sourcefile.Text, error) { return read(ctx, w.Root, b.Path) }, location)
	if t.err != nil && ctx.Err() != nil {
		// The read was cut short, which says nothing about the next one.
		w.mu.Lock()
		delete(w.texts, key)
		w.mu.Unlock()
	}
	return t
}

// The endings of snapshots. Text from a PDF is matched by its own rules.
const (
	plainSnapshot = ".txt"
	pagedSnapshot = ".pages.txt"
)

func isPin(pin string) bool {
	return len(pin) == 64 && strings.Trim(pin, "0123456789abcdef") == ""
}

// snapshot returns the text that a project keeps under a pin, or nil.
func (w *Workspace) snapshot(project, pin string) *sourceText {
	s, err := w.store()
	if err != nil || !isPin(pin) {
		return nil
	}
	base := s.projectFile(project, "snapshots", pin)
	t := w.text(textKey{project: project, pin: pin}, func() (sourcefile.Text, error) {
		data, err := os.ReadFile(base + plainSnapshot)
		paged := errors.Is(err, fs.ErrNotExist)
		if paged {
			data, err = os.ReadFile(base + pagedSnapshot)
		}
		text := sourcefile.Text{Content: string(data), Paged: paged}
		if err == nil && text.Hash() != pin {
			err = errors.New("the snapshot is damaged")
		}
		return text, err
	}, base+plainSnapshot)
	if t.err != nil {
		return nil
	}
	return t
}

// keepSnapshot stores a text under its hash, unless it is there.
func (w *Workspace) keepSnapshot(s *store, project string, t *sourceText) error {
	path := s.projectFile(project, "snapshots", t.hash()+plainSnapshot)
	if t.paged {
		path = strings.TrimSuffix(path, plainSnapshot) + pagedSnapshot
	}
	text := strings.ReplaceAll(strings.ReplaceAll(t.Text(), "\r\n", "\n"), "\r", "\n")
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(text)) {
		return nil
	}
	w.mu.Lock()
	delete(w.texts, textKey{project: project, pin: t.hash()})
	w.mu.Unlock()
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text))
}
