package lang

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// printer writes canonical text. With grouped set it also shows, in
// parentheses, how a condition that mixes `and` with `or` is read.
type printer struct {
	strings.Builder
	grouped bool
}

// String returns the canonical text of the unit, or "" if it has none.
func (u *Unit) String() string {
	if u.When == nil {
		return u.Body.String()
	}
	var p printer
	p.when(u.When)
	return p.String()
}

// String returns the canonical text of the sequence.
func (s Sequence) String() string {
	var p printer
	p.sequence(s)
	return p.String()
}

// String returns the canonical text of the condition.
func (c *Condition) String() string {
	var p printer
	p.condition(c)
	return p.String()
}

// Grouped is like String, with parentheses around the tests that `and` binds first.
func (c *Condition) Grouped() string {
	p := printer{grouped: true}
	p.condition(c)
	return p.String()
}

// ExprString returns the canonical text of an expression.
func ExprString(e Expr) string {
	var p printer
	e.printValue(&p)
	return p.String()
}

// FloatString writes a float as Liminate does: a whole one as an integer, any
// other in the fewest digits that read back the same.
func FloatString(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f == 0:
		return "0"
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 0, 64)
	case math.Abs(f) < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// clause writes prefix, text and suffix, or nothing if there is no text.
func (p *printer) clause(prefix, text, suffix string) {
	if text != "" {
		p.write(prefix, text, suffix)
	}
}

func (p *printer) either(first bool, a, b string) {
	if first {
		p.write(a)
	} else {
		p.write(b)
	}
}

func (p *printer) when(w *When) {
	p.either(w.Inherited, "inherited when ", "when ")
	p.guarded(w.Condition, w.Unless)
	p.clause(" from ", w.From, "")
	for _, action := range w.Actions {
		p.write("\n  ")
		p.sequence(action)
	}
}

func (p *printer) sequence(sequence Sequence) {
	for i, s := range sequence {
		if i > 0 {
			p.either(s.Then, " then ", " and ")
		}
		p.statement(s)
	}
}

func (p *printer) statement(s *Statement) {
	p.clause(`starting "`, s.Starting, `" `)
	p.clause(`until "`, s.Until, `" `)
	p.either(s.Inherited, "inherited ", "")
	s.Action.print(p)
	if s.Reason != nil {
		p.write(` because "`, s.Reason.Value, `"`)
	}
	p.clause(" from ", s.From, "")
}

func (p *printer) guarded(condition, unless *Condition) {
	p.condition(condition)
	if unless != nil {
		p.write(" unless ")
		p.condition(unless)
	}
}

func (p *printer) condition(c *Condition) {
	for i, group := range c.Groups {
		p.either(i > 0, " or ", "")
		parenthesized := p.grouped && len(group) > 1 && len(c.Groups) > 1
		p.either(parenthesized, "(", "")
		for j, test := range group {
			p.either(j > 0, " and ", "")
			p.test(test)
		}
		p.either(parenthesized, ")", "")
	}
}

func (p *printer) test(t *Test) {
	t.Subject.printValue(p)
	p.either(t.Relation == Includes, " ", " is ")
	p.either(t.Negated, "not ", "")
	switch t.Relation {
	case Satisfies:
		p.write(t.Predicate.Text)
		return
	case Within:
		p.write("within ")
		t.Tolerance.printValue(p)
		p.write(" of ")
	case Is:
	default:
		p.write(string(t.Relation), " ")
	}
	t.Operand.printValue(p)
}

func (p *printer) text(text string) {
	if strings.Contains(text, " ") || isReserved(text) || lower(text) != text || literalClass(text) != classWord {
		p.write(`"`, text, `"`)
	} else {
		p.write(text)
	}
}

func (a *Remember) print(p *printer) {
	kind, link := "value", " from "
	switch value := a.Value.(type) {
	case *List:
		kind, link = "list", " with "
		if len(value.Items) == 0 {
			link = ""
		}
	case *Record:
		kind, link = "record", " with "
	case *Number, *Date, *Text:
		link = " with "
	case *Word:
		if !value.Reference {
			link = " with "
		}
	}
	if a.Descriptor != "" {
		kind = a.Descriptor
	}
	p.either(strings.IndexByte("aeiou", kind[0]) >= 0, "remember an ", "remember a ")
	p.write(kind, " called ", a.Name.Text, link)
	a.Value.printValue(p)
}

func (a *Compose) print(p *printer) {
	p.write("remember how to ", a.Name.Text)
	p.clause(" from ", a.Parameter.Text, "")
	p.write(": ")
	p.sequence(a.Body)
}

func (a *Call) print(p *printer) {
	p.write(a.Name.Text)
	if text, ok := a.Argument.(*Text); ok {
		p.write(` from "`, text.Value, `"`)
	} else if a.Argument != nil {
		p.write(" from ")
		a.Argument.printValue(p)
	}
}

func (a *Define) print(p *printer) {
	p.write("define ", a.Name.Text, ": ")
	p.condition(a.Body)
}

func (a *Show) print(p *printer) {
	p.write("show")
	if a.Value != nil {
		p.write(" ")
		a.Value.printValue(p)
	}
	for _, field := range a.More {
		p.write(" and ", field.Text)
	}
}

func (a *Select) print(p *printer) {
	p.either(a.InPlace, "filter the ", "keep the ")
	p.write(a.List.Text, " where ")
	p.condition(a.Where)
}

func (a *Total) print(p *printer) {
	p.either(a.Sum, "sum the ", "count the ")
	p.write(a.List.Text)
}

func (a *Gather) print(p *printer) {
	p.write("gather the ", a.Name.Text, " from ", ExprString(a.From), " to ", ExprString(a.To))
	if a.Step != nil {
		p.write(" by ", ExprString(a.Step))
	}
}

func (a *Each) print(p *printer) {
	p.write("each the ", a.List.Text, " ")
	p.statement(a.Body)
}

func (a *Choose) print(p *printer) {
	for i, branch := range a.Branches {
		p.either(i == 0, "choose ", " otherwise ")
		if branch.Condition != nil {
			p.write("if ")
			p.condition(branch.Condition)
			p.write(": ")
		}
		p.sequence(branch.Body)
	}
}

func (a *Change) print(p *printer) {
	p.either(a.Remove, "remove ", "add ")
	a.Item.printValue(p)
	p.either(a.Remove, " from ", " to ")
	p.write(a.List.Text)
}

func (a *Weakens) print(p *printer) {
	p.write("weakens ", a.Name.Text, " over ", ExprString(a.Period))
}

func (a *Rule) print(p *printer) {
	p.write(a.Verb, " ")
	p.guarded(a.Condition, a.Unless)
}

func (a *RequireEach) print(p *printer) {
	p.write("require each ", a.Binding.Text, " in ", a.List.Text, " ")
	p.condition(a.Condition)
}

func (a *Assign) print(p *printer) {
	p.write("assign ", a.Name.Text, " to ")
	a.Value.printValue(p)
}

func (a *Sort) print(p *printer) {
	p.write("sort the ", a.List.Text, " by ", a.Field.Text)
	p.either(a.Reverse, " in reverse", "")
}

func (a *Compare) print(p *printer) { p.write("compare ", a.Left.Text, " to ", a.Right.Text) }

func (a *Transform) print(p *printer) {
	p.write("transform ")
	p.clause("", a.Field.Text, " of ")
	p.write(a.List.Text, " by ")
	a.By.printValue(p)
}

func (*Finish) print(p *printer) { p.write("finish") }

func (a *PackCall) print(p *printer) {
	p.write(a.Verb.Word)
	for i, argument := range a.Arguments {
		if argument != nil {
			p.write(" ")
			p.clause("", a.Verb.Slots[i].Connective, " ")
			argument.printValue(p)
		}
	}
}

func (e *Number) printValue(p *printer) {
	if e.Int != nil {
		p.write(e.Int.String())
	} else {
		p.write(FloatString(e.Float))
	}
}

func (e *Date) printValue(p *printer)    { p.write(e.Day.Format(time.DateOnly)) }
func (e *Text) printValue(p *printer)    { p.text(e.Value) }
func (*Item) printValue(p *printer)      { p.write("each") }
func (e *Field) printValue(p *printer)   { p.write(e.Field.Text, " of ", e.Record.Text) }
func (e *Capture) printValue(p *printer) { e.Action.print(p) }

func (e *Word) printValue(p *printer) {
	if e.Reference {
		p.write(e.Text)
	} else {
		p.text(e.Text)
	}
}

func (e *Extreme) printValue(p *printer) {
	p.either(e.Highest, "highest ", "lowest ")
	p.clause("", e.Field.Text, " ")
	p.write("of ", e.List.Text)
}

func (e *Arithmetic) printValue(p *printer) {
	for i, operand := range e.Operands {
		if i > 0 {
			p.write(" ", string(e.Operators[i-1]), " ")
		}
		operand.printValue(p)
	}
}

func (e *List) printValue(p *printer) {
	for i, item := range e.Items {
		p.either(i > 0, " and ", "")
		item.printValue(p)
	}
}

func (e *Record) printValue(p *printer) {
	for i, field := range e.Fields {
		p.either(i > 0, " and ", "")
		p.write(field.Text, " as ")
		e.Values[i].printValue(p)
	}
}
