package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/views"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// verdictFormat is the SDP format that a verdict is wanted in, or "" for none.
type verdictFormat string

const (
	runtimeDecision verdictFormat = "runtime-decision"
	handoffReviewer verdictFormat = "handoff-reviewer"
)

func (f *verdictFormat) String() string { return string(*f) }

func (f *verdictFormat) Type() string { return "format" }

func (f *verdictFormat) Set(value string) error {
	if *f = verdictFormat(value); *f != runtimeDecision && *f != handoffReviewer {
		return errors.New("the formats are runtime-decision and handoff-reviewer")
	}
	return nil
}

// register adds --format, after any --json.
func (f *verdictFormat) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "format", "print the verdict in an SDP `format`: runtime-decision or handoff-reviewer")
	_ = cmd.RegisterFlagCompletionFunc("format", // it fails only for a flag that is not there
		cobra.FixedCompletions([]string{string(runtimeDecision), string(handoffReviewer)}, cobra.ShellCompDirectiveNoFileComp))
	if cmd.Flags().Lookup("json") != nil {
		cmd.MarkFlagsMutuallyExclusive("format", "json")
	}
}

// printVerdict prints the verdict, and then returns ending.
func (a *app) printVerdict(v *views.Verdict, format verdictFormat, ending error) (err error) {
	if format == handoffReviewer {
		err = a.printJSON(v.Review())
	} else {
		err = a.printJSON(v.RuntimeDecision())
	}
	if err != nil {
		return err
	}
	return ending
}

func (a *app) printGateVerdict(ctx context.Context, t target, input *lang.File, out *contracts.Outcome, format verdictFormat) error {
	v := &views.Verdict{Action: "apply", Resource: out.Path, SessionID: t.id}
	contract, _ := t.Open(ctx, t.id) // without one, the verdict only leaves out what is still open
	v.AddOutcome(input, out, contract)
	return a.printVerdict(v, format, failedIf(!out.Accepted))
}

// printCheckVerdict judges whole contracts: unlike the other forms of `limn cite`, it denies one that does not run.
func (a *app) printCheckVerdict(all []checked, paths []string, flags *citeFlags) error {
	v := &views.Verdict{Action: "cite", Resource: flags.in + strings.Join(paths, ", ")}
	unreadable := false
	for _, one := range all {
		switch {
		case one.err != nil:
			v.AddUnreadable(one.err)
			unreadable = true
		case one.contract == nil:
			v.AddCitation(nil, one.citations[0], flags.Policy)
			unreadable = one.citations[0].Verdict == cite.Unchecked
		default:
			if v.AddContract(one.contract, flags.Policy); len(all) == 1 {
				v.Resource, v.SessionID = one.file.Name, one.contract.SessionID
			}
		}
	}
	if unreadable {
		return a.printVerdict(v, flags.format, exit{code: exitUsage})
	}
	return a.printVerdict(v, flags.format, failedIf(v.Permission() != views.Allow))
}
