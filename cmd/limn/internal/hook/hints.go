package hook

import (
	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

// acceptedHints is what the user should know of a block that was recorded.
func (e event) acceptedHints(outcome *contracts.Outcome) []message {
	var messages []message
	var asserted []string
	for _, citation := range outcome.Citations {
		if citation.Basis == contracts.BasisAsserted {
			asserted = append(asserted, `"`+phrase.Brief(citation.Quote)+`"`)
		}
	}
	if len(asserted) > 0 && len(outcome.Recorded) > 0 {
		messages = append(messages, say(asHint, "recorded as asserted, on the agent's word alone, since no file, message of yours or tool result shows it: %s", render.FirstFew(asserted))...)
	}
	if warnings := render.Summary(outcome.Diagnostics, lang.SeverityWarning); warnings != "" {
		messages = append(messages, message{asHint, warnings})
	}
	return messages
}
