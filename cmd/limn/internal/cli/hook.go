package cli

import (
	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/host/known"
)

// hookCommand is only for help and completion. main runs the hook itself, so
// that no flag error can give an exit code that a host would read as a refusal.
func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer an agent's event from stdin (install sets this up)",
		Long: `Answer one event of an agent host, read as JSON from stdin: give a session its
context, record or refuse a reply, or guard a command or an edit.
The exit code is always 0. LIMN_OFF=1 makes it do nothing.`,
		ValidArgs: known.Names(known.Adapters()),
		RunE:      func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.Flags().Bool("strict", false, "refuse citations that rest only on pasted text or a snapshot")
	return cmd
}
