package hook

import (
	"errors"
	"os"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
)

// untold is a file of lines for the user, from a moment at which nobody could be told.
type untold string

func untoldOfSession(w *contracts.Workspace, id string) untold {
	path, _ := w.SessionFile(id, "announcements") // without a store, writing fails
	return untold(path)
}

func untoldOfProject(w *contracts.Workspace) untold {
	path, _ := w.SessionFile(stampsID, w.Project+".announcements")
	return untold(path)
}

func (u untold) add(lines []string) error {
	if lines == nil {
		return nil
	}
	file, err := os.OpenFile(string(u), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
	return errors.Join(err, file.Close())
}

func (u untold) take() []message {
	text, err := os.ReadFile(string(u))
	if err != nil || os.Remove(string(u)) != nil {
		return nil
	}
	return hints(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }))
}

// Announce keeps what a tool call has changed, for the session's hook to tell the
// user when the reply ends. A tool's result reaches only the model.
func Announce(w *contracts.Workspace, id string, outcome *contracts.Outcome) error {
	return untoldOfSession(w, id).add(changeLines(outcome))
}

// withUntold adds the lines that have waited for this moment. At a session's end,
// which has no screen, it keeps the lines for the project's next session.
func (e event) withUntold(messages []message) []message {
	switch e.Moment {
	case host.Start:
		return append(messages, untoldOfProject(e.workspace).take()...)
	case host.ReplyEnd:
		return append(untoldOfSession(e.workspace, e.Session).take(), messages...)
	case host.End:
		var lines []string
		for _, m := range append(untoldOfSession(e.workspace, e.Session).take(), messages...) {
			if m.intent == asHint || m.intent == asStatus {
				lines = append(lines, "as the last session ended: "+render.Escape(m.text))
			}
		}
		if err := untoldOfProject(e.workspace).add(lines); err != nil {
			return append(messages, say(asDiagnostic, "%v", err)...)
		}
	}
	return messages
}
