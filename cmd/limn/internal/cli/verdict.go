package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/sdp"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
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
	cmd.Flags().Var(f, "format", "print the verdict as JSON for a program that coordinates agents, in this `format`: runtime-decision or handoff-reviewer")
	_ = cmd.RegisterFlagCompletionFunc("format", // it fails only for a flag that is not there
		cobra.FixedCompletions([]string{string(runtimeDecision), string(handoffReviewer)}, cobra.ShellCompDirectiveNoFileComp))
	if cmd.Flags().Lookup("json") != nil {
		cmd.MarkFlagsMutuallyExclusive("format", "json")
	}
}

// printVerdict prints the verdict, and then returns ending.
func (a *app) printVerdict(v *sdp.Verdict, format verdictFormat, ending error) (err error) {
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
	v := &sdp.Verdict{Action: "apply", Resource: out.Path, SessionID: t.id}
	contract, _ := t.Open(ctx, t.id) // without one, the verdict only leaves out what is still open
	v.AddOutcome(input, out, contract)
	return a.printVerdict(v, format, failedIf(!out.Accepted))
}

// printCheckVerdict judges whole contracts: unlike the other forms of `limn cite`, it denies one that does not run.
func (a *app) printCheckVerdict(all []checked, paths []string, flags *citeFlags) error {
	v := &sdp.Verdict{Action: "cite", Resource: strings.Join(slices.Concat(flags.in, paths), ", ")}
	for _, one := range all {
		switch {
		case one.err != nil:
			v.AddUnreadable(one.err)
		case one.contract == nil:
			v.AddFindings(one.file, one.findings, len(one.citations))
		default:
			v.AddContract(one.contract, flags.Policy)
			if len(all) == 1 {
				v.Resource, v.SessionID = one.file.Name, one.contract.SessionID
			}
		}
	}
	if slices.ContainsFunc(all, checked.unreadable) {
		return a.printVerdict(v, flags.format, exit{code: exitUsage})
	}
	return a.printVerdict(v, flags.format, failedIf(v.Permission() != sdp.Allow))
}
