package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/sdp"
	"github.com/limn-lang/limn/cmd/limn/internal/views"
)

func (a *app) handoffCommand() *cobra.Command {
	return a.viewCommand(&cobra.Command{
		Use:   "handoff [FILE]",
		Short: "Write a handoff packet from a contract",
		Long: `Write the Markdown packet that passes a session on, from the contract alone.
What the contract does not hold is marked as unknown.`,
		Example: "  limn handoff > handoff.md",
	}, func(_ context.Context, s *views.Subject, asJSON bool) error {
		packet, err := s.Handoff()
		if err != nil {
			return err
		}
		return a.printView(packet, asJSON, packet.Markdown)
	})
}

func (a *app) evidenceCommand() *cobra.Command {
	var caller sdp.Caller
	cmd := a.viewCommand(&cobra.Command{
		Use:   "evidence [FILE]",
		Short: "Record the hashes of a contract and its sources, as JSON",
		Long: `Print a JSON record of a contract's hash, its sources' hashes and its citations'
verdicts. Each record of a stored contract is linked to the one before. What limn
cannot know, such as the model or the prompt's hash, is left out unless it is given.`,
		Example: `  limn evidence --prompt-hash "$(sha256sum < prompt.txt | cut -c1-64)"`,
	}, func(ctx context.Context, s *views.Subject, _ bool) error {
		caller.Runtime = "limn " + Version()
		evidence, err := s.Evidence(ctx, caller)
		if err != nil {
			return err
		}
		return a.printJSON(evidence)
	})
	flags := cmd.Flags()
	flags.Lookup("json").Usage = "accepted, though the record is always JSON"
	flags.StringVar(&caller.PromptHash, "prompt-hash", "", "the SHA-256 of the whole prompt, in `hex`")
	flags.StringVar(&caller.Model, "model", "", "the model's `name`")
	flags.StringVar(&caller.Role, "role", "", "the agent's `role`")
	flags.StringVar(&caller.Phase, "phase", "", "the `phase` of the work")
	flags.StringVar(&caller.IssueID, "issue", "", "the `id` of the issue that the work is for")
	return cmd
}
