package hook

import (
	"context"
	"errors"
	"fmt"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// guardCommit catches what did not come through the gate, as after a direct edit of the file.
func (e event) guardCommit(ctx context.Context) ([]message, error) {
	contract, err := e.workspace.Open(ctx, e.SessionID)
	if errors.Is(err, contracts.ErrNoContract) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var faults []lang.Diagnostic
	var stale, unchecked []string
	isFalse := falseIn(contract)
	for _, citation := range contract.Citations {
		switch {
		case citation.Verdict.Holds():
		case isFalse(citation):
			faults = append(faults, *citation.Problem)
		case citation.Verdict == cite.Stale:
			stale = append(stale, citation.Problem.Message)
		default:
			unchecked = append(unchecked, citation.Problem.Message)
		}
	}
	var messages []message
	if len(stale) > 0 {
		messages = say(asHint, "the contract has stale citations: %s", render.FirstFew(stale))
	}
	if len(unchecked) > 0 {
		messages = append(messages, message{asHint, render.FirstFew(unchecked)})
	}
	if len(faults) > 0 {
		opening := "this commit, because the session's contract has a citation that does not hold. This message is from limn, not from the user."
		wayOut := fmt.Sprintf("Withdraw each of those lines of %s with `limn retire --session-id %s --line N`. "+
			"Cite what the source does say, or tell the user that the claim is inferred. Then commit again.", render.Escape(e.contract), e.SessionID)
		messages = append(messages, message{asFeedback, render.Refusal(opening, contract.File, faults, wayOut)})
	}
	return messages, nil
}

// falseIn returns a test for the citations that are the author's fault: absent,
// partial, or in a statement that does not parse or names no source.
func falseIn(contract *contracts.Contract) func(*contracts.Citation) bool {
	failed := map[int]bool{}
	for _, d := range contract.Errors() {
		failed[contract.File.Position(d.Span.Start).Line] = true
	}
	return func(c *contracts.Citation) bool {
		return c.Verdict == cite.Absent || c.Verdict == cite.Partial || c.Symbol == nil && (c.Source == "" || failed[c.Line])
	}
}
