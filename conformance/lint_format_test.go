package conformance

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
	"github.com/limn-lang/limn/runtime"
)

// behaviour is all that a run of text shows, apart from the wording of errors.
func behaviour(t *testing.T, text string, packs []*pack.Pack) string {
	t.Helper()
	f := lang.NewFile("", text)
	report, err := runtime.Run(t.Context(), f, runtime.Options{
		Packs: packs, Today: time.Date(2026, 1, 15, 0, 0, 0, 0, time.UTC), Confirm: func(*lang.Unit, lang.Diagnostic) bool { return true },
	})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, r := range report.Results {
		if r.Unit != nil {
			fmt.Fprint(&out, r.Unit.Line, "-", r.Unit.LastLine, " ")
		}
		fmt.Fprintf(&out, "%s %q %q\n", r.Status, r.Canonical(), r.Output)
	}
	for _, s := range report.Symbols {
		fmt.Fprintf(&out, "%s %s %q %q\n", s.Name, s.Type, s.Descriptor, s.Value())
	}
	for _, w := range report.Warnings {
		fmt.Fprintln(&out, w.Message)
	}
	for n := 1; n <= f.Lines(); n++ {
		if f.Skipped(n) {
			fmt.Fprintln(&out, n, strings.Trim(f.Slice(f.Line(n)), " \t\u00a0\u3000"))
		}
	}
	return out.String()
}

// checkFormat reports whether formatting changed text.
func checkFormat(t *testing.T, name, text string, packs []*pack.Pack) bool {
	t.Helper()
	once := lang.Format(lang.NewFile("", text), pack.Vocabulary(packs...))
	if twice := lang.Format(lang.NewFile("", once), pack.Vocabulary(packs...)); twice != once {
		t.Fatalf("%s: %q\nbecame %q\nand then %q", name, text, once, twice)
	}
	if before, after := behaviour(t, text, packs), behaviour(t, once, packs); before != after {
		t.Fatalf("%s: %q\nbecame %q\nIt did:\n%s\nIt now does:\n%s", name, text, once, before, after)
	}
	return once != text
}

// roughen respaces, recases, indents and breaks lines at random, valid or not.
func roughen(r *rand.Rand, text string) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	var out strings.Builder
	for line := range strings.Lines(text) {
		if r.IntN(8) == 0 {
			out.WriteString(pick("", " ", "  -- note ", "-- note", "...", "   ...", "\t", "# x") + pick("\n", "\r", "\r\n"))
		}
		if r.IntN(5) == 0 {
			out.WriteString(pick(" ", "  ", "    ", "\t", "\u00a0", " \u3000"))
		}
		for _, word := range strings.SplitAfter(strings.TrimSuffix(line, "\n"), " ") {
			switch n := r.IntN(40); {
			case word == " ":
			case n < 4:
				word = strings.ToUpper(word)
			case n < 8:
				word += pick(" ", "\t", "\u00a0", ", ", " . ", "!")
			case n < 12:
				word = strings.Replace(word, ": ", pick(":", " :", " : "), 1)
			case n < 14:
				word = strings.Replace(word, `" `, `"`, 1)
			}
			out.WriteString(word)
		}
		out.WriteString(pick("\n", "\n", "\n", "\n", "\r\n", " \n", "\r", "\u2028"))
	}
	return strings.TrimSuffix(out.String(), pick("", "\n"))
}

func TestFormatKeepsRandomContracts(t *testing.T) {
	statements := []string{
		`about "Ferry  Fares"`, `remember a number called n with 2.50`, `remember a list called l with 1 and 2 and 3`,
		`remember a source called s with "two  spaces: kept"`, `cite "two  spaces" from s`, `show "hello"`, `show n`, `the l sum`,
		`remember how to tidy from x: show x and add 1 to l`, `tidy from n`, `define small: is below 3`, `keep l where each is small`,
		`require n is equal to 2.5`, `forbid n is 2.5`, `assign n to n multiplied by 2`, `assign tidy to 0.00001`,
		`choose if n is above 2: show "big" otherwise show "small"`, `expect n is 1 or n is 2 and n is 3`, `each l show each`,
		"when n is above 1\n  show n\n  assign m to Red", "when n is 5:\n    show l and finish", "inherited when n is 2.5 from ana\n show s",
		`starting 2026-01-01 inherited show n because "Why  not" from ana`, `remember a list called bag from 5`, `set t to 9:30`, `show “a  b”`,
	}
	const rounds = 3000
	changed := 0
	for seed := range uint64(rounds) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := statements[1] + "\n" + statements[2] + "\n"
		if r.IntN(4) == 0 {
			text = statements[0] + "\n" + text
		}
		for range r.IntN(10) {
			text += statements[r.IntN(len(statements))] + "\n"
		}
		if checkFormat(t, fmt.Sprint("seed ", seed), roughen(r, text), []*pack.Pack{pack.Session()}) {
			changed++
		}
	}
	if changed < rounds/2 {
		t.Errorf("only %d of %d contracts were changed, which shows little", changed, rounds)
	}
}

func TestFormatKeepsRecordedCases(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	cases := lintCases(t, "*.jsonl*")
	for _, c := range cases {
		var packs []*pack.Pack
		for _, data := range c.Packs {
			p, err := pack.Session(), error(nil)
			if string(data) != `"session"` {
				if p, err = pack.Parse(data, "pack"); err != nil {
					t.Fatalf("%s: %v", c.ID, err)
				}
			}
			packs = append(packs, p)
		}
		checkFormat(t, c.ID, c.Source, packs)
		checkFormat(t, c.ID+", roughened", roughen(r, c.Source), packs)
	}
	t.Logf("%d cases", len(cases))
}
