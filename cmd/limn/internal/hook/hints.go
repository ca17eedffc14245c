package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

// acceptedHints is what the user should know of a block that was recorded.
func (e event) acceptedHints(outcome *contracts.Outcome) []message {
	messages := hints(changeLines(outcome))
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

// changeLines has a line for each standing fact that was added or withdrawn in the user's name.
func changeLines(outcome *contracts.Outcome) []string {
	var lines []string
	note := func(verb string, items []contracts.Item) {
		for _, item := range items {
			if item.Kind != contracts.Question {
				lines = append(lines, fmt.Sprintf(`%s the %s "%s"`, verb, item.Kind, phrase.Clip(item.Text, maxNamed)))
			}
		}
	}
	note("withdrew", outcome.Withdrawn)
	note("recorded", outcome.Added)
	return lines
}

// maxLines keeps a long list from crowding out a warning.
const maxLines = 20

func hints(lines []string) []message {
	var messages []message
	for i, line := range lines {
		if i == maxLines {
			return append(messages, say(asHint, "and %d more changes; `limn status` shows the result", len(lines)-i)...)
		}
		messages = append(messages, message{asHint, line})
	}
	return messages
}

const announcementsFile = "announcements"

// Announce keeps what a tool call has changed, for the session's hook to tell the
// user when the reply ends. A tool's result reaches only the model.
func Announce(w *contracts.Workspace, id string, outcome *contracts.Outcome) error {
	lines := changeLines(outcome)
	if lines == nil {
		return nil
	}
	path, err := sessionFile(w, id, announcementsFile)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
	return errors.Join(err, file.Close())
}

func (e event) announced() []message {
	path, _ := sessionFile(e.workspace, e.Session, announcementsFile) // without a store there are none
	text, err := os.ReadFile(path)
	if err != nil || os.Remove(path) != nil {
		return nil
	}
	return hints(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }))
}
