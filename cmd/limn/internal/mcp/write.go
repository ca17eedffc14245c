package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/hook"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
)

type bindInput struct {
	session
	Name string `json:"name" about:"a short lower-case name for the source, such as design-doc"`
	Path string `json:"path" about:"the file, from the project root"`
}

type citeInput struct {
	session
	Source string `json:"source" about:"the name of the source"`
	Quote  string `json:"quote" about:"the source's exact words"`
	Path   string `json:"path,omitempty" about:"the source's file, from the project root, if it is not bound yet"`
}

type recordInput struct {
	session
	Decisions   []string `json:"decisions,omitempty" about:"decisions to lock, such as use-postgres-16"`
	Questions   []string `json:"questions,omitempty" about:"questions that stay open"`
	Corrections []string `json:"corrections,omitempty" about:"the user's feedback on how you work"`
	Reverse     []string `json:"reverse,omitempty" about:"locked decisions to withdraw, as they were recorded"`
	Resolve     []string `json:"resolve,omitempty" about:"open questions that are settled, as they were recorded"`
	Retract     []string `json:"retract,omitempty" about:"corrections that the user has withdrawn, as they were recorded"`
	Statements  string   `json:"statements,omitempty" about:"any other Liminate statements, one a line"`
}

func (o Options) bind(ctx context.Context, w *contracts.Workspace, in bindInput) (string, error) {
	statement, err := contracts.BindStatement(in.Name, in.Path)
	if err != nil {
		return "", err
	}
	return o.apply(ctx, w, in.SessionID, statement)
}

func (o Options) cite(ctx context.Context, w *contracts.Workspace, in citeInput) (string, error) {
	statements := []string{contracts.CiteStatement(in.Quote, in.Source)}
	if in.Path != "" {
		binding, err := contracts.BindStatement(in.Source, in.Path)
		if err != nil {
			return "", err
		}
		statements = slices.Insert(statements, 0, binding)
	}
	return o.apply(ctx, w, in.SessionID, statements...)
}

func (o Options) record(ctx context.Context, w *contracts.Workspace, in recordInput) (string, error) {
	var statements []string
	for _, list := range []struct {
		kind             contracts.Kind
		withdrawn, added []string
	}{
		{contracts.Decision, in.Reverse, in.Decisions},
		{contracts.Question, in.Resolve, in.Questions},
		{contracts.Correction, in.Retract, in.Corrections},
	} {
		for _, text := range list.withdrawn {
			statements = append(statements, contracts.WithdrawStatement(list.kind, text, ""))
		}
		for _, text := range list.added {
			statements = append(statements, contracts.ItemStatement(list.kind, text, ""))
		}
	}
	if text := contracts.Statements(lang.NewFile("", in.Statements)).Text; strings.TrimSpace(text) != "" {
		statements = append(statements, text)
	}
	if len(statements) == 0 {
		return "", errors.New("there is nothing to record: give decisions, questions, corrections or statements")
	}
	return o.apply(ctx, w, in.SessionID, statements...)
}

const wayOut = "Correct it and call again, changing your claim to match the source; or leave it out and tell the user that the claim is inferred."

func (o Options) apply(ctx context.Context, w *contracts.Workspace, id string, statements ...string) (string, error) {
	input := lang.NewFile("input", strings.Join(statements, "\n"))
	outcome, err := w.Apply(ctx, contracts.Change{SessionID: id, Input: input, Strict: o.Strict})
	switch {
	case err != nil:
		return "", ownFault(err)
	case outcome.Unchecked:
		return "", ownFault(errors.New(render.Summary(outcome.Diagnostics, lang.SeverityError)))
	case !outcome.Accepted:
		return "", errors.New(render.Refusal("this call, and recorded none of it.", input, outcome.Diagnostics, wayOut))
	}
	_ = hook.Announce(w, id, outcome) // the change stands, and the call is on the user's screen
	lines := []string{"Already on record."}
	if len(outcome.Recorded) > 0 {
		lines = append([]string{"Recorded:"}, outcome.Recorded...)
	}
	for _, c := range outcome.Citations {
		line := fmt.Sprintf("Verdict: %s; basis: %s", c.Verdict, c.Basis)
		if c.Passage != nil && c.Path() != "" {
			line += fmt.Sprintf("; %s, line %d", c.Path(), c.Passage.Line)
		}
		lines = append(lines, line)
	}
	for _, d := range outcome.Diagnostics {
		lines = append(lines, strings.TrimSpace("Warning: "+d.Message+"\n"+d.Hint))
	}
	return render.Fit(strings.Join(append(lines, outcome.Notices...), "\n"), render.MaxFeedback), nil
}
