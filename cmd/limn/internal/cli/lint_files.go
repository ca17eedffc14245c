package cli

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts/safefile"
	"github.com/limn-lang/limn/lang"
)

// contractsIn replaces each folder among paths by the contracts below it, and
// drops repeats. A link inside a folder is not followed, since it may lead anywhere.
func contractsIn(paths []string) (files []string, problems []error) {
	seen := map[string]bool{}
	add := func(path string) {
		if identity := safefile.Resolve(path); !seen[identity] {
			seen[identity], files = true, append(files, path)
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			add(path)
			continue
		}
		top := path + string(filepath.Separator)                                          // so that a link to a folder is entered
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // it returns only what this does
			switch {
			case err != nil:
				problems = append(problems, err)
			case entry.IsDir() && path != top && (entry.Name() == ".git" || entry.Name() == "node_modules"):
				return filepath.SkipDir
			case entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".limn") && !strings.HasPrefix(entry.Name(), "._"):
				add(path)
			}
			return nil
		})
	}
	return files, problems
}

// eachFile does work on all cores, and yields the outcomes in the order of paths.
func eachFile[T any](paths []string, work func(path string) (T, error)) iter.Seq2[T, error] {
	type outcome struct {
		value T
		err   error
	}
	return func(yield func(T, error) bool) {
		var running []chan outcome
		for next := 0; next < len(paths) || len(running) > 0; running = running[1:] {
			for ; next < len(paths) && len(running) < 2*runtime.GOMAXPROCS(0); next++ {
				path, done := paths[next], make(chan outcome, 1)
				running = append(running, done)
				go func() {
					var o outcome
					defer func() {
						if cause := recover(); cause != nil {
							o.err = fmt.Errorf("%s: %w", path, internalError(cause))
						}
						done <- o
					}()
					o.value, o.err = work(path)
				}()
			}
			if o := <-running[0]; !yield(o.value, o.err) {
				return
			}
		}
	}
}

// printText writes a contract's own text, which only a terminal needs escaped.
func (a *app) printText(text string) {
	if render.IsTerminal(os.Stdout) {
		text = render.EscapeLines(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	fmt.Fprint(a.out, text)
}

func (a *app) printDiff(f *lang.File, text string) {
	name := render.Escape(strings.TrimPrefix(filepath.ToSlash(filepath.Clean(f.Name)), "/"))
	a.printText(render.Unified("a/"+name, f.Text, "b/"+name, text))
}
