package lang

import (
	"slices"
	"strings"
	"testing"
)

func testParser() *Parser {
	vocabulary := Vocabulary{
		Nouns: []string{"source"},
		Verbs: []Verb{
			{"cite", []Slot{{Name: "text", Value: true}, {Name: "source", Connective: "from"}}},
			{"ping", []Slot{{Name: "target", Optional: true}, {Name: "delay", Connective: "within", Optional: true, Value: true}}},
		},
	}
	return NewParser(vocabulary, func(name string) Role {
		switch name {
		case "tidy", "in":
			return RoleComposition
		case "cheap":
			return RolePredicate
		}
		return RoleValue
	})
}

func parseAll(text string) (*File, []*Unit) {
	f := NewFile("t.limn", text)
	return f, slices.Collect(testParser().Units(f, 1))
}

var canonicalCases = []struct{ source, want string }{
	{"Remember THE called n from 4.", "remember a value called n with 4"},
	{"remember an old order called o with km as 2.50 and tag as Red", "remember an old order called o with km as 2.5 and tag as red"},
	{"remember a big list called l", "remember a big list called l"},
	{"remember a x called y with km plus 1", "remember a x called y from km plus 1"},
	{`remember a list called l with "sum" and "12" and "Red" and "red"`, `remember a list called l with "sum" and "12" and "Red" and red`},
	{"remember a n called n with ٤٢", "remember a n called n with 42"},
	{"remember a n called n with 0.00001", "remember a n called n with 1e-05"},
	{"remember a n called ΟΔΟΣ with İ", "remember a n called οδος with i̇"},
	{"remember a n called n from tidy from 3", "remember a n called n from tidy from 3"},
	{"remember how to f from p: show p then count p", "remember how to f from p: show p then count the p"},
	{"the prices sum", "sum the prices"},
	{"fare require is above 2", "require fare is above 2"},
	{"each rows show x and y and z", "each the rows show x and y and z"},
	{`each rows show km because "p" because "q"`, `each the rows show km because "p" because "q"`},
	{"inherited each rows show km from ana", "inherited each the rows show km from ana"},
	{`starting 2031-01-02 until "2031-02-30" inherited show x because "r" from bo`, `starting "2031-01-02" until "2031-02-30" inherited show x because "r" from bo`},
	{"choose if x is 1: show x otherwise if x is cheap: finish otherwise tidy", "choose if x is 1: show x otherwise if x is cheap: finish otherwise tidy"},
	{"define dear: is not below 3 and tags not includes old", "define dear: each is not below 3 and tags not includes old"},
	{"require each t in trips is within slack of km of best", "require each t in trips each is within slack of km of best"},
	{"sort trips by km in reverse", "sort the trips by km in reverse"},
	{"transform km of the trips by each multiplied by 2 minus lowest km of trips", "transform km of trips by each multiplied by 2 minus lowest km of trips"},
	{"gather g from 1 to 9 by 2", "gather the g from 1 to 9 by 2"},
	{"forbid x is Equal, to 1 unless y is 2", "forbid x is equal to 1 unless y is 2"},
	{`cite "two words" from doc and ping`, `cite "two words" from doc and ping`},
	{"ping host within 1 plus 2", "ping host within 1 plus 2"},
	{"when x is 1 unless y is 2:\n  show x and show y", "when x is 1 unless y is 2\n  show x\n  show y"},
	{"inherited when x is 1 from al\n  show x and show y\n\n-- gap\n  finish", "inherited when x is 1 from al\n  show x and show y\n  finish"},
}

func TestCanonicalText(t *testing.T) {
	for _, c := range canonicalCases {
		_, units := parseAll(c.source)
		if len(units) != 1 || units[0].String() != c.want {
			t.Errorf("%q\n got %q %v\nwant %q", c.source, units[0], units[0].Faults, c.want)
		}
	}
}

// In each source, ‸ stands just before the place that the error must point to.
var errorCases = []struct{ source, says, fixed string }{
	{"add 1 ‸into list", "expected `to`", ""},
	{"add 1 to‸", "the line ends too soon; expected a name", ""},
	{"remember a list ‸with 1", "expected `called`", ""},
	{"remember a x called ‸source with 1", "reserved word", ""},
	{"remember a x called ‸count with 1", "reserved word", ""},
	{"remember a x called y with ‸sum", `write "sum" in quotes`, ""},
	{"remember a x called y with two ‸words", "in quotes", ""},
	{"remember a x called ‸y", "no value", ""},
	{"‸remembr a x called y with 1", "did you mean `remember`?", ""},
	{"‸# it's \"a note", "`#` is not a comment here", "-- it's \"a note"},
	{"‸// note", "`//` is not a comment here", "-- note"},
	{"show x ‸-- note", "a comment cannot follow", ""},
	{"‸combine prices", "`sum`", "sum prices"},
	{"‸set at to 09:30", "assign at to", `assign at to "09:30"`},
	{"show ‸“it’s here”.", "curly quotes", `show "it’s here".`},
	{"assign x to ‸.5", "cannot start with a point", "assign x to 0.5"},
	{"‸\tshow x", "tab", "  show x"},
	{`show ‸"open`, "no closing quote", ""},
	{`show ‸""`, "cannot be empty", ""},
	{`show "say ‸\"hi\" now"`, "backslash", ""},
	{"assign d to ‸2031-02-30", "not a day of the calendar", ""},
	{"require x is not ‸3", "is not equal to", ""},
	{"require x is above 1 and ‸is below 9", "does not say what it is about", ""},
	{"keep l where each is above 1 and ‸each is below 9", "starts a new loop", ""},
	{"keep l where ‸tags includes red", "first test after `where`", ""},
	{`each l show ‸"hi"`, "cannot print a quoted text", ""},
	{"each l ‸choose if x is 1: finish", "`choose` cannot be used inside `each`", ""},
	{"tidy and ‸show x", "opens with a call", ""},
	{"show x then ‸tidy", "a call cannot follow", ""},
	{"gather g from 1 to 3 by ‸0", "above zero", ""},
	{`cite "x" ‸in doc`, "cite TEXT from SOURCE", ""},
	{"show 限额 ‸5", "does not belong here", ""},
	{"finish ‸now", "the statement is complete before `now`", ""},
	{"add decision ‸one to list", "in quotes", ""},
	{"show x because ‸file:a.md", `because "file:a.md"`, ""},
	{`remember a source called doc ‸"text"`, "`with` is missing", ""},
	{"remember a list called l with 1, ‸2", "join them with `and`", ""},
	{"‸starting tomorrow show x", "followed by a date", ""},
	{"‸- show x", "no bullets", ""},
	{"‸when x is 1", "no action", ""},
	{"when x is 1: ‸show x", "indented line", ""},
	{"  ‸when x is 1", "unindented", ""},
	{"show x\n‸about late", "before every other statement", ""},
}

func TestErrorsNameCauseAndPlace(t *testing.T) {
	for _, c := range errorCases {
		f, units := parseAll(strings.Replace(c.source, "‸", "", 1))
		faults := units[len(units)-1].Faults
		if len(faults) != 1 {
			t.Errorf("%q: %d faults, want 1", c.source, len(faults))
			continue
		}
		d := faults[0]
		if text := d.Message + "; " + d.Hint; !strings.Contains(text, c.says) || int(d.Span.Start) != strings.Index(c.source, "‸") {
			t.Errorf("%q: at %d: %s\nwant it to say %q", c.source, d.Span.Start, text, c.says)
		}
		if fixed := f.Apply(d.Edits); c.fixed != "" && fixed != c.fixed {
			t.Errorf("%q is fixed to %q, want %q", c.source, fixed, c.fixed)
		}
	}
}

func TestEveryBadLineOfABlockIsReported(t *testing.T) {
	f, units := parseAll("when x is\n  add 1\n  show x\n  count\nshow x")
	var lines []int
	for _, d := range units[0].Faults {
		lines = append(lines, f.Position(d.Span.Start).Line)
	}
	if !slices.Equal(lines, []int{1, 2, 4}) || len(units) != 2 || units[1].Faults != nil {
		t.Errorf("faults on lines %v in %d units", lines, len(units))
	}
}

func TestLinesOfOneShapeKeepTheirOwnText(t *testing.T) {
	_, units := parseAll("add 1 to x\nadd 22 to yy\nrequire n is cheap\nrequire n is dear")
	if got := units[1].String(); got != "add 22 to yy" {
		t.Errorf("the second line reads %q", got)
	}
	relation := func(u *Unit) Relation { return u.Body[0].Action.(*Rule).Condition.Groups[0][0].Relation }
	if relation(units[2]) != Satisfies || relation(units[3]) != Is {
		t.Errorf("a predicate and a word share a shape: %s and %s", relation(units[2]), relation(units[3]))
	}
}

func TestPositions(t *testing.T) {
	f := NewFile("t", "a\r\nb\rc\u2028é😀x\f\ny")
	if got := f.Position(int32(strings.Index(f.Text, "x"))); got != (Position{4, 3}) || f.Lines() != 6 {
		t.Errorf("x is at %v of %d lines", got, f.Lines())
	}
}

func TestDecode(t *testing.T) {
	const text = "show \"é😀\"\r\n"
	for _, encoding := range []Encoding{UTF8, UTF8BOM, UTF16LE, UTF16BE} {
		data, err := encoding.Encode(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, detected, err := Decode(data); got != text || detected != encoding || err != nil {
			t.Errorf("encoding %d reads back as %q, %d, %v", encoding, got, detected, err)
		}
	}
	for data, says := range map[string]string{
		"ok\ncaf\xe9": "line 2 holds the byte 0xE9", "s\x00h\x00": "UTF-16", "\xff\xfe\x00\x00": "UTF-32", "\xff\xfea": "half a character",
	} {
		if _, _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("Decode(%q) = %v, want it to say %q", data, err, says)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range canonicalCases {
		f.Add(c.source)
	}
	for _, c := range errorCases {
		f.Add(strings.Replace(c.source, "‸", "", 1))
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, _, err := Decode([]byte(data))
		if err != nil {
			return
		}
		file, units := parseAll(text)
		inside := func(s Span) {
			if s.Start < 0 || s.Start > s.End || int(s.End) > len(text) {
				t.Fatalf("the span %v is not inside the text", s)
			}
			file.Position(s.End)
		}
		for _, unit := range units {
			if parsed := unit.String() != "" || unit.Topic != ""; parsed == (unit.Faults != nil) {
				t.Fatalf("line %d has the text %q and the faults %v", unit.Line, unit, unit.Faults)
			}
			for _, d := range unit.Faults {
				inside(d.Span)
				file.Apply(d.Edits)
			}
			visitor := Visitor{Statement: func(s *Statement) { inside(s.Span) }, Expr: func(e Expr) { inside(e.Extent()) }}
			visitor.Walk(unit)
		}
	})
}
