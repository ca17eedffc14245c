package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
)

// intent is what a message is for. A handler says that; only emit knows the channel.
type intent uint8

const (
	asContext    intent = iota // for the model to read
	asFeedback                 // refuses the reply or the tool call, and tells the model why
	asHint                     // for the user
	asDiagnostic               // for whoever debugs the hook
	asStatus                   // how the run ended, when it ended badly
)

type message struct {
	intent intent
	text   string
}

func say(i intent, format string, args ...any) []message {
	return []message{{i, fmt.Sprintf(format, args...)}}
}

// answer has only fields that all three hosts accept: Codex drops the whole of
// one that has any other.
type answer struct {
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
	Specific      *specificOutput `json:"hookSpecificOutput,omitempty"`
}

type specificOutput struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// emit is the only writer to the hook's streams. It prints one object or
// nothing, and returns the exit code. A stream that is broken is given up on.
func emit(stdout, stderr io.Writer, h host.Host, moment host.Moment, messages []message) int {
	var context, reasons, hints []string
	for _, m := range messages {
		switch {
		// After a reply, Claude Code would take context for a refusal.
		case m.intent == asContext && moment == host.Start:
			context = append(context, m.text)
		case m.intent == asFeedback && (moment == host.ReplyEnd || moment == host.BeforeTool):
			reasons = append(reasons, m.text)
		// Hosts read exit codes as refusals, so a bad status is told in words.
		case (m.intent == asHint || m.intent == asStatus) && moment != host.Ignored:
			hints = append(hints, "limn: "+render.Escape(m.text))
		default:
			// The prefix also keeps Gemini CLI from reading stderr as a JSON answer.
			fmt.Fprintln(stderr, "limn: "+render.Fit(render.Escape(m.text), render.MaxFeedback))
		}
	}
	join := func(texts []string) string { return render.Fit(strings.Join(texts, "\n"), render.MaxFeedback) }
	reply := answer{Reason: join(reasons), SystemMessage: join(hints)}
	if reply.Reason != "" {
		reply.Decision = "block"
	}
	if len(context) > 0 {
		reply.Specific = &specificOutput{h.Event(moment), join(context)}
	}
	if reply != (answer{}) {
		encoded, _ := json.Marshal(reply) // strings always encode
		_, _ = stdout.Write(append(asciiJSON(encoded), '\n'))
	}
	return 0
}

// asciiJSON escapes all that is not ASCII, which a Windows shell would
// otherwise pass through the console's code page.
func asciiJSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded)+1)
	for _, r := range string(encoded) {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
