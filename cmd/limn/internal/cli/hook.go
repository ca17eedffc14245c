package cli

import (
	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// hookCommand is only for help and completion. main runs the hook itself, so
// that no flag error can give an exit code that a host would read as a refusal.
func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer an agent's event from stdin (install sets this up)",
		Long: `Answer one event of claude-code, codex or gemini, read as JSON from stdin: give a new
session its contract, record or refuse a reply's limn block, or guard a git commit.
The exit code is always 0, and stdout is empty or one JSON object.`,
		ValidArgs: hostNames(),
		RunE:      func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.Flags().Bool("strict", false, "refuse citations that rest only on pasted text or a snapshot")
	return cmd
}

func hostNames() []string {
	var names []string
	for _, h := range host.All() {
		names = append(names, string(h))
	}
	return names
}
