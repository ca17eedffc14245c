package contracts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/limn-lang/limn/lang"
)

func (s *store) read(id string) (*lang.File, error) {
	f, err := ReadFile(s.contractFile(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is %w for session %s", ErrNoContract, id)
	}
	return f, err
}

// Open loads a stored contract: that of session id, or if id is empty the project's newest.
func (w *Workspace) Open(ctx context.Context, id string) (*Contract, error) {
	return w.OpenWith(ctx, id, Options{})
}

// OpenWith is Open with options for the run.
func (w *Workspace) OpenWith(ctx context.Context, id string, options Options) (*Contract, error) {
	if id == "" {
		var err error
		if id, err = w.Newest(ctx); err != nil {
			return nil, err
		}
	}
	s, err := w.storeFor(id)
	if err != nil {
		return nil, err
	}
	f, err := s.read(id)
	if err != nil {
		return nil, err
	}
	project := s.notes(id).Project
	if checkID(project) != nil {
		project = ""
	}
	j := &judge{w: w, project: cmp.Or(project, w.Project), trustsMark: markTruster(f, func() *lang.File { return s.lastCopy(id) })}
	return j.load(ctx, f, id, options)
}

// markTruster accepts a `witnessed` mark only on a line that limn itself wrote.
func markTruster(f *lang.File, lastCopy func() *lang.File) func(*lang.Statement) bool {
	var written map[string]int
	return func(s *lang.Statement) bool {
		if written == nil {
			written = countLines(cmp.Or(lastCopy(), f))
		}
		return written[strings.TrimSpace(f.Slice(f.Line(lineOf(f, s))))] > 0
	}
}

func countLines(f *lang.File) map[string]int {
	counts := make(map[string]int, f.Lines())
	for n := 1; n <= f.Lines(); n++ {
		counts[strings.TrimSpace(f.Slice(f.Line(n)))]++
	}
	return counts
}
