package hook

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/cmd/limn/internal/transcript"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

const (
	replyRefused = "the `limn` block of your reply, and recorded none of it. This message is from limn, not from the user."
	replyWayOut  = "Reply again. Either correct the block and send all of it once more at the end of your reply, changing your claim to match the source; " +
		"or leave the failed line out, send the rest, and tell the user that the claim is inferred."
)

var errGarbled = errors.New("the host's event is not UTF-8 or UTF-16, so some of its text was lost; a legacy code page such as GBK is the likely cause")

// blocksIn returns the statements of each `limn` fence that ends its text part.
func blocksIn(parts []string) string {
	var statements strings.Builder
	for _, part := range parts {
		if fences := contracts.Fences(part); len(fences) > 0 {
			if last := fences[len(fences)-1]; last.Final && last.Tag == "limn" {
				statements.WriteString(last.Body)
			}
		}
	}
	return statements.String()
}

func (e event) judgeReply(ctx context.Context) ([]message, error) {
	log := transcript.Log{Host: e.host, Path: e.Transcript, FeedbackMark: render.RefusalMark}
	statePath, _ := e.workspace.SessionFile(e.SessionID, "turn.json") // a store that fails will fail the gate too
	state := loadTurn(statePath, e.payload)
	parts := newParts(log, e.payload, state)
	statements := blocksIn(parts)
	if e.garbled && strings.Contains(statements, "\ufffd") {
		return nil, errGarbled
	}

	var messages []message
	if strings.TrimSpace(statements) != "" {
		input := lang.NewFile("reply", statements)
		outcome, err := e.workspace.Apply(ctx, contracts.Change{SessionID: e.SessionID, Input: input, Strict: e.strict, Witness: e.witness(log)})
		if err != nil {
			return nil, err
		}
		if !outcome.Accepted {
			state.Refused = append(state.Refused, statements)
		}
		if !outcome.Accepted && !outcome.Unchecked && state.Refusals < maxRefusals {
			next := state
			next.Refusals, next.Waiting = state.Refusals+1, true
			next.noteJudged(e.payload, parts)
			// A refusal that cannot be counted could be repeated for ever.
			if next.save(statePath) == nil {
				return []message{{asFeedback, render.Refusal(replyRefused, input, outcome.Diagnostics, replyWayOut)}}, nil
			}
		}
		messages = hintsFor(outcome)
	}

	messages = append(messages, e.keepCorrections(ctx, state.Refused)...)
	if state.Refusals > 0 {
		state.Waiting, state.Refused = false, nil
		state.noteJudged(e.payload, parts)
		if err := state.save(statePath); err != nil {
			messages = append(messages, say(asDiagnostic, "%v", err)...)
		}
	}
	return messages, nil
}

// keepCorrections saves the corrections of blocks that were not recorded: the
// user should not have to repeat one because the agent misquoted something.
func (e event) keepCorrections(ctx context.Context, blocks []string) []message {
	statements := strings.Join(blocks, "")
	if !strings.Contains(strings.ToLower(statements), "corrections") {
		return nil
	}
	outcome, err := e.workspace.Apply(ctx, contracts.Change{SessionID: e.SessionID, Input: lang.NewFile("reply", statements), CorrectionsOnly: true})
	if err == nil && !outcome.Accepted {
		err = errors.New(render.Summary(outcome.Diagnostics, lang.SeverityError))
	}
	if err != nil {
		return say(asHint, "the corrections in that block could not be kept: %s", err)
	}
	return nil
}

// witness reads the transcript only if the gate has a question.
func (e event) witness(log transcript.Log) func(quote, boundPath string) bool {
	load := sync.OnceValue(func() *witness {
		entries, _ := log.Tail() // without a transcript, nothing is witnessed
		if e.Prompt != "" && len(entries) == 0 {
			entries = []transcript.Entry{transcript.GeminiPrompt(e.Prompt)}
		}
		return &witness{entries: entries, root: e.workspace.Root, echoes: []string{filepath.Dir(e.contract), e.Transcript}}
	})
	return func(quote, boundPath string) bool { return load().saw(quote, boundPath) }
}

// hintsFor is what the user should know of the gate's outcome.
func hintsFor(outcome *contracts.Outcome) []message {
	var hints []string
	switch {
	case outcome.Unchecked:
		hints = append(hints, "this reply could not be checked, so only its corrections were recorded: "+render.Summary(outcome.Diagnostics, lang.SeverityError))
	case !outcome.Accepted:
		hints = append(hints, "do not rely on this reply. It failed its check, and only its corrections were recorded: "+render.Summary(outcome.Diagnostics, lang.SeverityError))
	default:
		var asserted []string
		for _, citation := range outcome.Citations {
			if citation.Basis == contracts.BasisAsserted {
				asserted = append(asserted, `"`+phrase.Brief(citation.Quote)+`"`)
			}
		}
		if len(asserted) > 0 && len(outcome.Recorded) > 0 {
			hints = append(hints, "recorded as asserted, on the agent's word alone, since no file, message of yours or tool result shows it: "+render.FirstFew(asserted))
		}
		if warnings := render.Summary(outcome.Diagnostics, lang.SeverityWarning); warnings != "" {
			hints = append(hints, warnings)
		}
	}
	var messages []message
	for _, hint := range append(hints, outcome.Notices...) {
		messages = append(messages, message{asHint, hint})
	}
	return messages
}
