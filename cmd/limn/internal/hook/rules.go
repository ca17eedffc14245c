package hook

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/cmd/limn/internal/shell"
	"github.com/limn-lang/limn/contracts"
)

// guardAction runs before a command or an edit.
func (e event) guardAction(ctx context.Context) ([]message, error) {
	messages, denied, err := e.enforceRules(ctx)
	if denied || !shell.Commits(e.Action.Command) {
		return messages, err
	}
	more, commitErr := e.guardCommit(ctx)
	return append(messages, more...), cmp.Or(err, commitErr)
}

func (e event) enforceRules(ctx context.Context) (messages []message, denied bool, err error) {
	rules, unread := e.workspace.Rules(ctx)
	var denials []contracts.Denial
	if rules.Len() > 0 {
		denials, err = rules.Judge(ctx, e.actions())
	}
	notices := rules.Notices
	if unread != nil {
		notices = append(notices, fmt.Sprintf("the rules in the store are not being enforced: %v", unread))
	}
	// This runs before every action, so the user hears of each problem once.
	if notices != nil {
		t := e.loadTold()
		if messages = t.news(notices); t.file.save(t) != nil {
			messages = say(asDiagnostic, "%s", strings.Join(notices, "; "))
		}
	}
	if denials != nil {
		messages = append(messages, message{asFeedback, e.denial(denials)})
	}
	return messages, denials != nil, err
}

// actions returns each simple command, each redirection, and each file that a tool writes.
func (e event) actions() []contracts.Action {
	here := from(e.Dir, e.Action.Dir)
	var actions []contracts.Action
	for _, edit := range e.Action.Edits {
		actions = append(actions, contracts.Action{Path: from(here, edit.Path)})
	}
	for _, command := range shell.Commands(e.Action.Command) {
		for _, wrapper := range command.Wrappers {
			actions = append(actions, contracts.Action{Program: wrapper, Arguments: append([]string{command.Program}, command.Args...)})
		}
		if command.Program != "" {
			actions = append(actions, contracts.Action{Program: command.Program, Arguments: command.Args})
		}
		for _, target := range command.Writes {
			// Where an expansion decides the folder, limn cannot be sure.
			if path := from(command.Dir, target); !strings.ContainsAny(path[:1], "$~") {
				actions = append(actions, contracts.Action{Path: from(here, path)})
			}
		}
	}
	return actions
}

// from returns where path leads from dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "$") || strings.HasPrefix(path, "~") {
		return path
	}
	return filepath.Join(dir, path)
}

func (e event) denial(denials []contracts.Denial) string {
	what := "edit"
	if e.Action.Command != "" {
		what = "command"
	}
	var text strings.Builder
	text.WriteString(render.RefusalMark + " this " + what + ", because a rule on record for the project forbids it. This message is from limn, not from the user.\n")
	for _, d := range denials {
		subject := d.Action.Program
		if subject == "" {
			subject, _ = filepath.Rel(e.workspace.Root, d.Action.Path) // "" only on another drive
		}
		fmt.Fprintf(&text, "\n- %s: %s", quoted(subject), factLine(d.Rule))
	}
	text.WriteString("\n\nNothing was done. Do the work in a way that keeps to the rule's reason, and do not look for a way around it. If it cannot be done so, tell the user.")
	return text.String()
}
