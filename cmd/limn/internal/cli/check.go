package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/contracts/prose"
)

func (a *app) checkCommand() *cobra.Command {
	var flags lintFlags
	var at string
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check that what documents say about the files is still true",
		Long: `Check the paths, lines, names, excerpts and quotations in Markdown, as they are written,
and the citations in contracts. With no path, check the whole project, less what git ignores.
An error means that limn is sure, and gives exit code 1. "limn explain RULE" describes a rule,
and the comment "<!-- limn: ignore RULE -->" switches it off for a line.`,
		Example: `  limn check
  limn check docs --fix
  limn check notes/audit.md --at v1.2.0`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := flags.validate(cmd, paths); err != nil {
				return err
			}
			if at != "" && (flags.fix || flags.diff) {
				return errors.New("--at looks at the past, so there is nothing to fix; leave one of them out")
			}
			return a.check(cmd.Context(), paths, at, &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&at, "at", "", "check against the files of a git `revision`, and not those on disk")
	return cmd
}

func (a *app) check(ctx context.Context, paths []string, at string, flags *lintFlags) error {
	w, err := a.workspace()
	if err != nil {
		return err
	}
	claims, err := prose.NewChecker(ctx, w.Root, prose.Options{At: at})
	if err != nil {
		return err
	}
	defer claims.Close()
	w.Revision = at
	files, problems := documentsIn(paths, w, claims)
	return a.lint(ctx, files, problems, claims, flags)
}

func isChecked(name string) bool {
	return isContract(name) || prose.IsMarkdown(name) && !strings.HasPrefix(filepath.Base(name), "._")
}

// documentsIn replaces each folder among paths by the contracts and the Markdown below it. What
// git ignores is left out, unless the folder itself is such. No paths stand for the whole project.
func documentsIn(paths []string, w *contracts.Workspace, claims *prose.Checker) (files []string, problems []error) {
	if len(paths) == 0 {
		paths = []string{fromHere(w.Root)}
	}
	listed := sync.OnceValue(claims.Files)
	var given []string
	for _, folder := range paths {
		prefix := strings.TrimPrefix(nameFromRoot(w, folder)+"/", "./")
		var below []string
		if isFolder(folder) {
			below = slices.DeleteFunc(slices.Clone(listed()), func(name string) bool { return !strings.HasPrefix(name, prefix) })
		}
		if len(below) == 0 {
			given = append(given, folder)
			continue
		}
		below = slices.DeleteFunc(below, func(name string) bool { return !isChecked(name) || strings.Contains("/"+name, "/node_modules/") })
		excluded := claims.Excluded(below)
		for _, name := range below {
			path := filepath.Join(folder, strings.TrimPrefix(name, prefix))
			if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && !excluded[name] {
				given = append(given, path)
			}
		}
	}
	return filesIn(given, isChecked)
}

// fromHere returns a path from the working directory, if it has one.
func fromHere(name string) string {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if relative, relErr := filepath.Rel(here, name); err == nil && relErr == nil {
		return relative
	}
	return name
}
