package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/contracts/safefile"
	"github.com/limn-lang/limn/lang"
)

// shorthand is a command that sends one statement through the gate.
func (a *app) shorthand(use, short string, statement func(t target, args []string) (string, error)) *cobra.Command {
	var flags gateFlags
	cmd := &cobra.Command{
		Use: use, Short: short, Args: arguments(strings.Count(use, " ")),
		RunE: func(cmd *cobra.Command, args []string) error {
			for i, argument := range args {
				if strings.TrimSpace(argument) == "" {
					return fmt.Errorf("%s is blank", strings.Fields(use)[i+1])
				}
			}
			t, err := a.storedTarget(cmd.Context(), flags.session)
			if errors.Is(err, contracts.ErrNoContract) {
				t, err = a.newTarget("")
			}
			if err != nil {
				return err
			}
			text, err := statement(t, args)
			if err != nil {
				return err
			}
			return a.apply(cmd.Context(), t, lang.NewFile("<"+cmd.Name()+">", text), &flags)
		},
	}
	cmd.Flags().StringVar(&flags.session, "session-id", "", "the session's `id` (default: the project's newest, or a new one)")
	flags.register(cmd)
	return cmd
}

// itemCommand adds or withdraws a decision, question or correction.
func (a *app) itemCommand(use, short string, kind contracts.Kind, statement func(contracts.Kind, string, string) string) *cobra.Command {
	var reason string
	cmd := a.shorthand(use, short, func(_ target, args []string) (string, error) { return statement(kind, args[0], reason), nil })
	cmd.Flags().StringVar(&reason, "because", "", "the `reason`, kept with it")
	return cmd
}

func (a *app) shorthandCommands() []*cobra.Command {
	return []*cobra.Command{
		a.shorthand("bind NAME PATH", "Bind a source to a file, and keep a snapshot of it", func(t target, args []string) (string, error) {
			if name := contracts.SourceName(args[0]); name != strings.ToLower(args[0]) {
				a.note("%q cannot be a name, so the source is called `%s`", args[0], name)
			}
			return contracts.BindStatement(args[0], fromRoot(t.Root, args[1]))
		}),
		a.shorthand("quote SOURCE TEXT", "Record a citation, if the source really has it", func(_ target, args []string) (string, error) {
			return contracts.CiteStatement(args[1], args[0]), nil
		}),
		a.itemCommand("decide TEXT", "Lock a decision", contracts.Decision, contracts.ItemStatement),
		a.itemCommand("reverse TEXT", "Withdraw a decision", contracts.Decision, contracts.WithdrawStatement),
		a.itemCommand("ask TEXT", "Open a question", contracts.Question, contracts.ItemStatement),
		a.itemCommand("resolve TEXT", "Close a question", contracts.Question, contracts.WithdrawStatement),
		a.itemCommand("correct TEXT", "Note a correction of how the agent works", contracts.Correction, contracts.ItemStatement),
		a.itemCommand("lift TEXT", "Withdraw a correction", contracts.Correction, contracts.WithdrawStatement),
	}
}

// fromRoot turns a path that was typed inside the project into one relative to its root.
func fromRoot(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if inside, err := filepath.Rel(root, safefile.Resolve(".")); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(filepath.Join(inside, path))
	}
	return path
}
