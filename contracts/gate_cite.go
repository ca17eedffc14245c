package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

const (
	// passageSeparator stands between the passages in a bound source's value.
	passageSeparator = " … "
	// earlierPins is how many of a file's past versions are searched for a lost quotation.
	earlierPins = 20
)

// madeCitation identifies a citation. An inline source is known by its text, and a bound one by its path.
type madeCitation struct{ source, textOrPath, quote string }

func madeFrom(source *runtime.Symbol, text string) madeCitation {
	if source.Binding != nil {
		return madeCitation{source.Name, source.Binding.Path, text}
	}
	return madeCitation{source.Name, source.Value().String(), text}
}

// boundLine is the statement that binds a source, whose value grows as passages are cited.
type boundLine struct {
	passages string
	changed  bool
	line     *line     // if it is new
	value    lang.Span // if it is stored
}

// Cite implements runtime.Sources. Stored citations are not judged again, and
// new ones are caught here and judged by takeCitation.
func (g *gate) Cite(q runtime.Quotation) *lang.Diagnostic {
	if !g.live {
		problem := pasted{}.Cite(q)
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
		return pasted{}.Text(source)
	}
	text, problem := g.judge.Text(source)
	if problem != nil && g.w.file(g.ctx, *source.Binding).failure() == sourcefile.Unreadable {
		g.ours++
	}
	return text, problem
}

func (g *gate) takeBinding(s *lang.Statement, name lang.Name, claimed runtime.Binding) {
	old := g.base.Symbol(name.Text)
	if old != nil && len(realItems(old.Value())) > 0 {
		g.refuse("erased-list", name.Span, "this would erase the items of `"+name.Text+"`", "give the source another name")
		return
	}
	binding, err := g.pin(claimed)
	if err != nil {
		g.refuse("bound-source", s.Reason.Span, "`"+name.Text+"` cannot be bound: "+err.Error(), "")
		if (&sourceText{err: err}).failure() == sourcefile.Unreadable {
			g.ours++
		}
		// Declared all the same, so that its citations report the real cause.
		binding = runtime.Binding{Path: claimed.Path}
	}
	if old != nil && old.Binding != nil && *old.Binding == binding {
		g.out.Unchanged++
		return
	}
	g.bind(name.Text, binding, s.Span)
}

// pin binds a path to what the file says now or, if it is gone, to a snapshot that this project took of it.
func (g *gate) pin(claimed runtime.Binding) (runtime.Binding, error) {
	path, err := sourcefile.Relative(g.w.Root, claimed.Path)
	if err != nil {
		return runtime.Binding{}, err
	}
	file := g.w.file(g.ctx, runtime.Binding{Path: path})
	if file.err == nil {
		g.keep[file.hash()] = file
		return runtime.Binding{Path: path, Pin: file.hash()}, nil
	}
	pins := g.pinsOf(path)
	if slices.Contains(pins, claimed.Pin) {
		pins = []string{claimed.Pin}
	}
	for _, pin := range pins {
		if g.fallback(file, pin) != nil {
			return runtime.Binding{Path: path, Pin: pin}, nil
		}
	}
	return runtime.Binding{}, file.err
}

// pinsOf lists the versions of a file that this contract and then its project have pinned, newest first.
func (g *gate) pinsOf(path string) []string {
	var pins []string
	add := func(from, pin string) {
		if from == path && pin != "" && len(pins) < earlierPins && !slices.Contains(pins, pin) {
			pins = append(pins, pin)
		}
	}
	for _, source := range slices.Backward(g.sources) {
		if source.Binding != nil {
			add(source.Binding.Path, source.Binding.Pin)
		}
	}
	pinned, _ := g.session.pinned(g.ctx, g.project) // without the list, only this contract's pins count
	for _, p := range pinned {
		add(p.Path, p.Pin)
	}
	return pins
}

func (g *gate) bind(name string, binding runtime.Binding, cause lang.Span) *boundLine {
	line := g.write(pinStatement(name, "", binding), cause)
	bound := &boundLine{line: line}
	if s := g.base.Symbol(name); s != nil && s.Binding != nil {
		g.bound[s] = bound
	}
	return bound
}

// addPassage makes a passage part of the value of the source's binding to pin, appending such a binding if need be.
func (g *gate) addPassage(source *runtime.Symbol, pin, passage string, cause lang.Span) {
	bound := g.bound[source]
	if bound == nil {
		bound = g.storedBinding(source)
	}
	if bound == nil || source.Binding.Pin != pin {
		bound = g.bind(source.Name, runtime.Binding{Path: source.Binding.Path, Pin: pin}, cause)
	}
	switch {
	case bound.passages == "":
		bound.passages, bound.changed = passage, true
	case !slices.Contains(strings.Split(bound.passages, passageSeparator), passage):
		bound.passages, bound.changed = bound.passages+passageSeparator+passage, true
	}
}

// storedBinding returns the stored statement that binds a source, if its value can be rewritten.
func (g *gate) storedBinding(source *runtime.Symbol) *boundLine {
	remember, ok := source.Origin.Action.(*lang.Remember)
	if !ok {
		return nil
	}
	value, ok := remember.Value.(*lang.Text)
	if !ok {
		return nil
	}
	bound := &boundLine{passages: value.Value, value: value.Span}
	if value.Value == noPassages && !g.citedValue(source) {
		bound.passages = ""
	}
	g.bound[source] = bound
	return bound
}

// citedValue reports whether a citation rests on the source's value, which is then a real passage.
func (g *gate) citedValue(source *runtime.Symbol) bool {
	for made := range g.made {
		if made.source == source.Name && strings.Contains(source.Value().String(), made.quote) {
			return true
		}
	}
	return false
}

func (g *gate) fillInPassages() {
	for source, bound := range g.bound {
		switch {
		case !bound.changed:
		case bound.line != nil:
			bound.line.text = pinStatement(source.Name, bound.passages, *source.Binding)
		default:
			g.edits = append(g.edits, lang.Edit{Span: bound.value, Text: `"` + bound.passages + `"`})
		}
	}
}

// currentPin returns the pin of the text that a bound source reads as now.
func (g *gate) currentPin(b *runtime.Binding) string {
	file := g.w.file(g.ctx, *b)
	if file.err != nil {
		return b.Pin
	}
	g.keep[file.hash()] = file
	return file.hash()
}

func (g *gate) takeMeasurement(s *lang.Statement, e runtime.Event) {
	g.addPassage(e.Symbol, g.currentPin(e.Symbol.Binding), e.Value.String(), s.Span)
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
	if c.Verdict.Holds() || file.failure() == sourcefile.Refused || g.ctx.Err() != nil {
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
	if objection == nil && c.Basis == BasisAsserted && g.launders(c) {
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
			g.ours++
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

// refusal is a quotation that the gate has turned down.
type refusal struct {
	Quote string `json:"quote"`
	Lines int    `json:"lines"` // how long the contract was then
}

const (
	keptRefusals = 200
	// telling is the length from which a refused quotation is recognised inside a longer one.
	telling = 20
)

// launders reports whether an asserted citation brings a refused quotation back under a source pasted since.
func (g *gate) launders(c *Citation) bool {
	stored := slices.ContainsFunc(g.base.Sources, func(s Source) bool { return s.Symbol == c.Symbol })
	text := cite.NewSource(c.Quote)
	return slices.ContainsFunc(g.session.notes.Refused, func(r refusal) bool {
		if stored && lineOf(g.base.File, c.Symbol.Origin) <= r.Lines {
			return false
		}
		inside, around := text.Find(r.Quote).Verdict.Holds(), cite.NewSource(r.Quote).Find(c.Quote).Verdict.Holds()
		return inside && (around || len(r.Quote) >= telling)
	})
}

func (g *gate) rememberRefusals() {
	s := g.session
	refused := s.notes.Refused
	for _, c := range g.out.Citations {
		// Naming the wrong source is a slip, not an invention.
		if c.Symbol == nil || c.Verdict.Holds() || c.Verdict == cite.Stale || c.ourFault || c.Elsewhere != "" {
			continue
		}
		if !slices.ContainsFunc(refused, func(r refusal) bool { return r.Quote == c.Quote }) {
			refused = append(refused, refusal{c.Quote, cmp.Or(s.file, &lang.File{}).Lines()})
		}
	}
	if len(refused) == len(s.notes.Refused) {
		return
	}
	s.notes.Refused = refused[max(0, len(refused)-keptRefusals):]
	if err := s.saveNotes(s.id, s.notes); err != nil {
		g.notice("the refusal could not be remembered: %v", err)
	}
}
