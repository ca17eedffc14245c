package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
	"github.com/limn-lang/limn/runtime"
)

// SharedFile is the name of the project's contract, at its root.
const SharedFile = "AGENTS.limn"

// SharedOrigin stands for that file in `inherited … from`.
const SharedOrigin = "agents-limn"

// The diagnostics of the project's contract, besides the language's own.
const (
	RuleConflictMarker = "conflict-marker"
	RuleNotAFact       = "not-a-fact"
)

// Shared is the project's contract. Each line counts by itself, so that a bad
// one, a merge or a missing declaration costs none of the others.
type Shared struct {
	File     *lang.File
	Held     []*Held
	Problems []lang.Diagnostic

	declared map[string]int32 // where the file first declares each name
	alone    map[*lang.Statement]bool
}

// ReadShared runs the statements that record facts, and no others: the file comes with the repository, so it is only data.
func ReadShared(ctx context.Context, f *lang.File) (*Shared, error) {
	s := &Shared{File: f, declared: map[string]int32{}, alone: map[*lang.Statement]bool{}}
	var in *runtime.Interpreter
	symbol := func(name string) *runtime.Symbol { return in.Symbol(name) }
	ledger := NewLedger(SharedOrigin, symbol)
	in, err := runtime.New(ctx, runtime.Options{Packs: []*pack.Pack{pack.Session()}, Observe: ledger.Observe})
	if err != nil {
		return nil, err
	}
	declareShared(in)
	for n := 1; n <= f.Lines() && ctx.Err() == nil; n++ {
		if isConflictMarker(f.Slice(f.Line(n))) {
			s.report(RuleConflictMarker, lang.SeverityError, f.Line(n), "this is left over from a merge; the lines on both sides count", "keep the lines that should hold, and delete the markers")
			continue
		}
		if f.Skipped(n) || strings.HasPrefix(strings.ToLower(f.Slice(f.Line(n))), "about ") {
			continue
		}
		unit := in.Parser().Line(f, n)
		if unit.Faults != nil || unit.Mixed != nil {
			s.Problems = append(s.Problems, in.Exec(unit).Diagnostics...)
			continue
		}
		if unit.Body == nil {
			s.ignore(unit.Span)
		}
		for _, statement := range unit.Body {
			s.alone[statement] = len(unit.Body) == 1
			s.take(statement, in, ledger)
		}
	}
	s.Held = slices.DeleteFunc(ledger.Set().Held, func(h *Held) bool { return h.Kind == Source || h.Kind == Resume })
	return s, ctx.Err()
}

func isConflictMarker(line string) bool {
	return len(line) >= 7 && strings.Contains("<=>|", line[:1]) && strings.Count(line[:7], line[:1]) == 7
}

// declareShared builds the declarations rather than parsing them, since a hook does this before each action.
func declareShared(in *runtime.Interpreter) {
	declare := func(name string, isList bool, reason *lang.Text) {
		var value lang.Expr = &lang.Text{Value: Empty}
		if isList {
			value = &lang.List{Items: []lang.Expr{value}}
		}
		in.Exec(&lang.Unit{Body: lang.Sequence{{Action: &lang.Remember{Name: lang.Name{Text: name}, Value: value}, Reason: reason}}})
	}
	for _, name := range ActionNames() {
		declare(name, isActionList(name), &lang.Text{Value: placeholderReason})
	}
	for _, kind := range ListKinds() {
		for _, list := range Lists(kind) {
			declare(list, true, nil)
		}
	}
}

func (s *Shared) report(rule string, severity lang.Severity, at lang.Span, message, hint string) {
	s.Problems = append(s.Problems, lang.Diagnostic{Rule: rule, Severity: severity, Span: at, Message: message, Hint: hint})
}

func (s *Shared) ignore(at lang.Span) {
	s.report(RuleNotAFact, lang.SeverityWarning, at, "sessions get nothing from this line",
		SharedFile+" passes on decisions, questions, corrections, and `forbid` rules about the coming action")
}

func (s *Shared) take(statement *lang.Statement, in *runtime.Interpreter, ledger *Ledger) {
	run := func(statement *lang.Statement) {
		result := in.Exec(&lang.Unit{Span: statement.Span, Body: lang.Sequence{statement}})
		if ledger.Ran(&result); result.Status != runtime.ProhibitionViolated {
			s.Problems = append(s.Problems, result.Diagnostics...)
		}
	}
	switch a := statement.Action.(type) {
	case *lang.Remember:
		name, values := a.Name.Text, writtenValues(a.Value)
		if _, again := s.declared[name]; !again {
			s.declared[name] = statement.Start
		}
		values = slices.DeleteFunc(values, func(e lang.Expr) bool { return lang.ExprString(e) == Empty })
		switch {
		case values == nil:
			s.ignore(statement.Span)
		case KindOfList(name) != "":
			// A merge may bring a second declaration, which must not erase the items above it.
			for _, item := range values {
				run(&lang.Statement{Span: statement.Span, Action: &lang.Change{Item: item, List: a.Name}, Reason: statement.Reason})
			}
		case len(values) > 0 || !slices.Contains(ActionNames(), name):
			run(statement)
		}
	case *lang.Change:
		if KindOfList(a.List.Text) == "" || writtenValues(a.Item) == nil {
			s.ignore(statement.Span)
			return
		}
		run(statement)
	case *lang.Rule:
		names := Subjects(statement)
		if names == nil || slices.ContainsFunc(names, func(name string) bool { return IsOwnName(in.Symbol(name)) }) {
			s.report(RuleUnusable, lang.SeverityWarning, statement.Span, "this is not a rule about the coming action, so it denies nothing",
				"a rule is a `forbid` over "+strings.Join(ActionNames(), ", ")+", which this file does not use for anything else")
		} else if _, problem := RuleText(statement, in.Symbol); problem != nil {
			s.Problems = append(s.Problems, *problem)
		} else {
			run(statement)
		}
	default:
		s.ignore(statement.Span)
	}
}

// writtenValues returns the values of an expression that only spells them out, and otherwise nil.
func writtenValues(e lang.Expr) []lang.Expr {
	values := []lang.Expr{e}
	if list, ok := e.(*lang.List); ok {
		values = slices.Clone(list.Items)
	}
	for _, value := range values {
		switch value.(type) {
		case *lang.Text, *lang.Word, *lang.Number, *lang.Date:
		default:
			return nil
		}
	}
	return values
}

// Find returns the file's records of a fact.
func (s *Shared) Find(f Fact) []*Held {
	var found []*Held
	for _, h := range s.Held {
		if h.Plain() == f.Plain() {
			found = append(found, h)
		}
	}
	return found
}

// needs returns the names that must be declared above a fact for any interpreter to run it, with their declarations.
func needs(f Fact, list string) (names, declarations []string) {
	if list != "" {
		return []string{list}, []string{ListStatement(list)}
	}
	names = f.ActionNames()
	for _, name := range names {
		declarations = append(declarations, Placeholder(name))
	}
	return names, declarations
}

// Undeclared returns the declarations that the file's facts need and it lacks.
func (s *Shared) Undeclared() []string {
	var missing []string
	for _, h := range s.Held {
		names, declarations := needs(h.Fact, h.List)
		for i, name := range names {
			if _, declared := s.declared[name]; !declared && !slices.Contains(missing, declarations[i]) {
				missing = append(missing, declarations[i])
			}
		}
	}
	return missing
}

const sharedHeading = "-- What agents in this project must know and keep to: one fact on each line.\n" +
	"-- limn gives it to every session. Edit it by hand, or use `limn share` and `limn drop`.\n"

// NewSharedText is the text of a project's contract that has no facts yet. It
// declares every name at once, so that each later fact is a change of one line.
func NewSharedText() string {
	text := sharedHeading
	for _, kind := range ListKinds() {
		text += ListStatement(Lists(kind)[0]) + "\n"
	}
	for _, name := range ActionNames() {
		text += Placeholder(name) + "\n"
	}
	return text + "\n"
}

// SharedLine is a fact as a line of the project's contract.
func SharedLine(h *Held, date string) string {
	list := ""
	if lists := Lists(h.Kind); lists != nil {
		list = lists[0]
	}
	return `starting "` + date + `" ` + h.Restatement(list)
}

// With returns the file's text with more lines at its end.
func (s *Shared) With(lines ...string) string { return s.append(s.File.Text, lines) }

func (s *Shared) append(text string, lines []string) string {
	newline := s.newline()
	if lines != nil && text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		text += newline
	}
	for _, line := range lines {
		text += line + newline
	}
	return text
}

func (s *Shared) newline() string {
	if strings.Contains(s.File.Text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Declaring returns the edit that adds the Undeclared names above the first fact.
func (s *Shared) Declaring() []lang.Edit {
	missing := s.Undeclared()
	if missing == nil {
		return nil
	}
	line := s.File.Position(s.Held[0].Statement.Start).Line
	// A comment stays with the fact below it, unless it opens the file.
	first := line
	for first > 1 && strings.HasPrefix(strings.TrimSpace(s.File.Slice(s.File.Line(first-1))), "--") {
		first--
	}
	if first > 1 {
		line = first
	}
	at := s.File.Line(line).Start
	return []lang.Edit{{Span: lang.Span{Start: at, End: at}, Text: s.append("", missing)}}
}

// Without returns the file's text less some facts. A fact that shares its line
// with others is taken back by a further line.
func (s *Shared) Without(gone []Fact) (text string, ok bool) {
	var edits []lang.Edit
	var removals []string
	ok = true
	for _, h := range s.Held {
		if !slices.Contains(gone, h.Plain()) {
			continue
		}
		switch n := s.File.Position(h.Statement.Start).Line; {
		case s.alone[h.Statement]:
			end := int32(len(s.File.Text))
			if n < s.File.Lines() {
				end = s.File.Line(n + 1).Start
			}
			edits = append(edits, lang.Edit{Span: lang.Span{Start: s.File.Line(n).Start, End: end}})
		case h.List != "":
			removals = append(removals, `remove "`+h.Text+`" from `+h.List)
		default:
			ok = false
		}
	}
	return s.append(s.File.Apply(edits), removals), ok
}
