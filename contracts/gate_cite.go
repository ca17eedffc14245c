package contracts

import (
	"strings"

	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// madeCitation identifies a citation. An inline source is known by its text, and a bound one by its path.
type madeCitation struct{ source, textOrPath, quote string }

func madeFrom(source *runtime.Symbol, text string) madeCitation {
	if source.Binding != nil {
		return madeCitation{source.Name, source.Binding.Path, text}
	}
	return madeCitation{source.Name, source.Value().String(), text}
}

// Cite implements runtime.Sources. Stored citations are not judged again, and
// new ones are caught here and judged by takeCitation.
func (g *gate) Cite(q runtime.Quotation) *lang.Diagnostic {
	if !g.live {
		problem := inlineOnly{}.Cite(q)
		if key := madeFrom(q.Source, q.Text); problem == nil {
			g.made[key] = g.made[key] || g.witnessed(q.Statement)
		}
		return problem
	}
	if g.caught == nil || g.caught.Statement != q.Statement {
		return &lang.Diagnostic{Rule: "misplaced", Message: "a `cite` must be a statement of its own, so that it is certain to be checked"}
	}
	*g.caught = q
	return nil
}

// Text implements runtime.Sources.
func (g *gate) Text(source *runtime.Symbol) (string, *lang.Diagnostic) {
	if !g.live {
		return inlineOnly{}.Text(source)
	}
	text, problem := g.judge.Text(source)
	if problem != nil && failureOf(g.w.file(g.ctx, *source.Binding).err) == sourcefile.Unreadable {
		g.internalErrors++
	}
	return text, problem
}

func (g *gate) takeCitation(s *lang.Statement, call *lang.PackCall) {
	if _, quoted := call.Arguments[0].(*lang.Text); !quoted {
		g.refuse("misplaced", call.Arguments[0].Extent(), "a `cite` needs its quotation written out, in double quotes", "")
		return
	}
	reason := ""
	if s.Reason != nil {
		// A mark in the input is not believed.
		if reason = s.Reason.Value; isMarked(s) {
			reason = strings.TrimPrefix(strings.TrimPrefix(reason, witnessMark), ": ")
		}
		s.Reason = nil
	}
	q := runtime.Quotation{Statement: s}
	g.caught = &q
	_, ran := g.exec(unitOf(s))
	if g.caught = nil; !ran {
		c := g.base.neverRan(call, &runtime.Result{Status: runtime.ErrorSemantic, Diagnostics: g.out.Diagnostics})
		g.explain(c)
		c.Line, g.out.Citations = lineOf(g.Input, s), append(g.out.Citations, c)
		return
	}
	c, pin := g.judgeNew(q)
	c.Line, g.out.Citations = lineOf(g.Input, s), append(g.out.Citations, c)
	if !g.acceptable(c) {
		return
	}
	key := madeFrom(q.Source, q.Text)
	if _, repeated := g.made[key]; repeated {
		g.out.Unchanged++
		return
	}
	if g.made[key] = c.Basis == BasisWitnessed; g.made[key] {
		reason = strings.TrimSuffix(witnessMark+": "+reason, ": ")
	}
	if q.Source.Binding != nil {
		g.addPassage(q.Source, pin, q.Text, s.Span)
	}
	g.record(`cite "`+q.Text+`" from `+q.Source.Name+because(reason), s.Span)
}

// judgeNew gives the verdict on a new citation, and the pin that it belongs to.
func (g *gate) judgeNew(q runtime.Quotation) (*Citation, string) {
	witnessed := func(path string) bool {
		return g.made[madeFrom(q.Source, q.Text)] || g.Witness != nil && g.Witness(q.Text, path)
	}
	c, b := g.weigh(q), q.Source.Binding
	if b == nil {
		if c.Verdict.Holds() && witnessed("") {
			c.Basis = BasisWitnessed
		}
		return c, ""
	}
	file := g.w.file(g.ctx, *b)
	if c.Verdict.Holds() || failureOf(file.err) == sourcefile.Refused || g.ctx.Err() != nil {
		return c, g.currentPin(b)
	}
	for _, pin := range g.pinsOf(b.Path) {
		snapshot := g.w.snapshot(g.project, pin)
		if snapshot == nil {
			continue
		}
		if match := snapshot.Find(q.Text); match.Verdict.Holds() && file.err != nil {
			c.Reason, c.ourFault = "", false
			c.settle(snapshot.Source, match, BasisSnapshot)
			return c, pin
		} else if match.Verdict.Holds() {
			c.Verdict, c.Reason, c.Passage = cite.Stale, "", nil
			return c, pin
		}
	}
	if file.err != nil {
		return c, ""
	}
	// A new citation answers to the file as it is, whatever an unknown pin may have said.
	c.Reason = ""
	if c.settle(file.Source, file.Find(q.Text), BasisFile); witnessed(b.Path) {
		c.Verdict, c.Basis, c.Passage = cite.Stale, BasisWitnessed, nil
	}
	return c, g.currentPin(b)
}

// acceptable reports what is wrong with a citation, and whether it may be recorded anyway.
func (g *gate) acceptable(c *Citation) bool {
	g.explain(c)
	objection := Policy{Strict: g.Strict, AllowStale: true}.Objection(c)
	if objection == nil && c.Basis == BasisAsserted && g.repeatsRefusedQuote(c) {
		c.Verdict, c.Passage = cite.Absent, nil
		c.Problem = &lang.Diagnostic{
			Rule: "refused-citation", Severity: lang.SeverityError, Span: c.Span,
			Message: quote(c.Quote) + " was refused earlier in this session, and pasting it as a new source does not make it true",
			Hint:    "bind the file that has it, or withdraw the citation and call the claim inferred",
		}
		objection = c.Problem
	}
	switch {
	case objection != nil:
		if g.report(*objection); c.ourFault {
			g.internalErrors++
		}
	case c.Verdict == cite.Stale:
		g.warn(c.Problem.Rule, c.Span, c.Problem.Message, c.Problem.Hint)
	case c.Problem != nil:
		g.report(*c.Problem)
	}
	return objection == nil
}

func (g *gate) noteUnparsed(unit *lang.Unit) {
	input := Contract{File: g.Input}
	for _, c := range input.citesIn(unit.Line, unit.LastLine, "it does not parse, or was not run") {
		g.explain(c)
		c.Line, g.out.Citations = g.Input.Position(c.Span.Start).Line, append(g.out.Citations, c)
	}
}
