package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

// conclude writes the contract if nothing was refused.
func (g *gate) conclude() error {
	s := g.session
	var next *Contract
	if g.errors == 0 && (g.lines != nil || g.edits != nil || s.edited() || s.file == nil && g.out.Unchanged > 0) {
		var err error
		if next, err = g.assemble(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(g.out.Diagnostics, func(a, b lang.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if g.errors > 0 {
		g.out.Unchecked = g.internalErrors == g.errors
		s.log(s.id, "gate", eventFailed, "refused, with "+phrase.Count(g.errors, "error"))
		g.rememberRefusals()
		return nil
	}
	g.out.Accepted = true
	if next == nil {
		return nil
	}
	if err := g.keepSnapshots(); err != nil {
		return err
	}
	previous := &g.base.holdings
	if g.out.Created = s.file == nil; g.out.Created {
		// So that the first change can be undone like any other.
		if err := s.remember(g.base.File.Text); err != nil {
			return err
		}
		previous = &holdings{}
	} else if s.projectOf(g.base) == "" {
		previous = nil
	}
	if err := s.write(g.ctx, next, previous, g.project); err != nil {
		return err
	}
	g.logAccepted(next)
	return nil
}

// assemble builds the new text and runs it afresh, the way the reference would,
// so that what is stored is known to read back as it was judged.
func (g *gate) assemble() (*Contract, error) {
	if !g.base.Managed {
		g.lines = append([]*line{{text: textStatement(nameProject, g.project)}}, g.lines...)
	}
	g.fillInPassages()
	var text strings.Builder
	text.WriteString(g.base.File.Apply(g.edits))
	newline := "\n"
	if strings.HasSuffix(text.String(), "\r\n") {
		newline = "\r\n"
	} else if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
		text.WriteString(newline)
	}
	starts := make([]int32, len(g.lines))
	if g.lines != nil {
		text.WriteString(newline)
	}
	for i, l := range g.lines {
		starts[i] = int32(text.Len())
		text.WriteString(strings.ReplaceAll(l.text, "\n", newline) + newline)
	}
	if text.Len() > lang.MaxFileSize {
		return nil, tooLarge(g.out.Path)
	}
	next := &Contract{File: lang.NewFile(g.out.Path, text.String()), SessionID: g.SessionID}
	if err := next.run(g.ctx, Options{}, &inlineOnly{}, true); err != nil {
		return nil, err
	}
	causeOf := func(offset int32) (lang.Span, bool) {
		i, _ := slices.BinarySearch(starts, offset+1)
		if i == 0 {
			return lang.Span{}, false
		}
		return g.lines[i-1].cause, true
	}
	for _, d := range next.Errors() {
		// A handler's rule that fails is doing its job, not misreading.
		if cause, isNew := causeOf(d.Span.Start); isNew && d.Rule != "requirement" && d.Rule != "prohibition" {
			g.refuse(d.Rule, cause, d.Message, d.Hint)
		}
	}
	for _, conflict := range Conflicts(next.Items) {
		if cause, isNew := causeOf(conflict.Later.Span.Start); isNew {
			g.warn("conflicting-decisions", cause, quote(conflict.Later.Text)+" conflicts with the earlier decision "+quote(conflict.Earlier.Text),
				"if it replaces that one: "+WithdrawStatement(Decision, conflict.Earlier.Text, ""))
		}
	}
	return next, nil
}

func (g *gate) logAccepted(next *Contract) {
	s := g.session
	for _, l := range g.lines {
		if l.cause != (lang.Span{}) {
			g.out.Recorded = append(g.out.Recorded, l.text)
		}
	}
	known := map[string]bool{}
	for _, item := range g.base.Items {
		known[item.Text] = known[item.Text] || item.Kind == Decision
	}
	if g.out.Created {
		s.logOpening("gate", next)
	}
	for _, item := range next.Items {
		if item.Kind == Decision && !known[item.Text] {
			s.log(s.id, "gate", eventDecision, item.Text)
		}
	}
	s.log(s.id, "gate", eventPassed, "recorded "+phrase.Count(len(g.out.Recorded), "statement"))
}

func (s *session) logOpening(component string, c *Contract) {
	s.log(s.id, component, eventOpened, "opened the contract")
	if parent := c.Text(nameParent); parent != "" {
		s.log(s.id, component, eventInherited, "inherited the project's state, after session "+parent)
	}
}
