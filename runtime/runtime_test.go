package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
)

// The language itself is tested by the cases in conformance/, which drive the binary.

func mustPack(t testing.TB, text string) *pack.Pack {
	t.Helper()
	p, err := pack.Parse([]byte(text), "test")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRunsDoNotShareState(t *testing.T) {
	var running sync.WaitGroup
	for i := range 8 {
		verb := fmt.Sprintf("verb%d", i)
		p := mustPack(t, `{"verbs": [{"word": "`+verb+`", "slots": [{"name": "v", "value_type": "value"}],
			"execution": {"type": "set_value", "source_slot": "v", "target_name": "x"}}]}`)
		running.Go(func() {
			text := strings.Repeat(fmt.Sprintf("%s %d\nshow x\nverb%d 0\n", verb, i, (i+1)%8), 50)
			report, err := Run(t.Context(), lang.NewFile("t", text), Options{Packs: []*pack.Pack{pack.Session(), p}})
			if err != nil {
				t.Error(err)
				return
			}
			for three := range slices.Chunk(report.Results, 3) {
				if !slices.Equal(three[1].Output, []string{fmt.Sprint(i)}) || three[2].Status != ErrorParse {
					t.Errorf("run %d printed %v, and another run's verb gave %s", i, three[1].Output, three[2].Status)
				}
			}
		})
	}
	running.Wait()
}

func TestCancelledRunStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	added := 0
	options := Options{Observe: func(Event) {
		if added++; added == 1000 {
			cancel()
		}
	}}
	report, err := Run(ctx, lang.NewFile("t", "gather l from 1 to 2\ngather m from 1 to 2\neach l each m add 1 to l\nshow m"), options)
	if !errors.Is(err, context.Canceled) || len(report.Results) != 3 || added > 1000+pollSteps {
		t.Errorf("got %v after %d results and %d changes", err, len(report.Results), added)
	}
}

func TestBoundSourceNeedsSources(t *testing.T) {
	text := `remember a source called s with "pasted" because "file:a.md"` + "\n" + `cite "pasted" from s`
	report, err := Run(t.Context(), lang.NewFile("t", text), Options{Packs: []*pack.Pack{pack.Session()}})
	if err != nil || report.Results[1].Status != PackVerbFailure {
		t.Errorf("the pasted value of a bound source was believed: %v, %v", report.Results[1].Status, err)
	}
}

func TestParseBinding(t *testing.T) {
	for reason, want := range map[string]Binding{
		"file:docs/a b.md": {Path: "docs/a b.md"}, "file: a.md sha256:AB12": {Path: "a.md", Pin: "ab12"}, "see file:a.md": {},
	} {
		if got, ok := ParseBinding(reason); got != want || ok != (want.Path != "") {
			t.Errorf("ParseBinding(%q) = %+v, %t", reason, got, ok)
		}
	}
}

func TestConflictedAgreesWithAllPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	in, err := New(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for range 300 {
		var text strings.Builder
		for range 8 {
			fmt.Fprintln(&text, pick("require", "require", "forbid"), pick("x", "y"), "is", pick("", "above", "below", "equal to"), pick("1", "2", "2.0", "3", "red", `"2"`))
		}
		rules := in.simpleRules(lang.NewFile("t", text.String()))
		var want []int
		for i, rule := range rules {
			if slices.ContainsFunc(rules[i+1:], rule.conflicts) {
				want = append(want, i)
			}
		}
		if got := conflicted(rules); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v, for\n%s", got, want, &text)
		}
	}
}

const fuzzPack = `{"declarations": [["live", "number"], ["feed", "list_of_records"], ["tick", "number"]],
 "script": [["live", 3], ["feed", [{"k": 1}, null, true]], ["tick", 1], ["live", "text"], ["n", [1]], ["tick", 2]],
 "verbs": [
  {"word": "put", "slots": [{"name": "v", "value_type": "value"}, {"name": "t", "connective": "to", "required": false}],
   "execution": {"type": "set_value", "source_slot": "v", "target_slot": "t"}},
  {"word": "push", "slots": [{"name": "v"}, {"name": "t", "connective": "to"}],
   "execution": {"type": "append_to_list", "source_slot": "v", "target_slot": "t"}},
  {"word": "tag", "slots": [{"name": "t"}], "execution": {"type": "set_field", "literal_value": "x", "target_slot": "t", "field_name": "k"}},
  {"word": "span", "slots": [{"name": "v", "value_type": "value"}, {"name": "t", "connective": "from"}],
   "execution": {"type": "range_check", "check_slot": "v", "against_slot": "t",
    "status_target": "s1", "claimed_target": "s2", "reference_target": "s3", "divergence_target": "s4"}}]}`

func FuzzRun(f *testing.F) {
	files, _ := filepath.Glob("../conformance/cases/*.limn")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for program := range strings.SplitSeq(string(data), "\n-- case: ") {
			lines := slices.DeleteFunc(strings.Split(program, "\n")[1:], func(line string) bool { return strings.HasPrefix(line, "--") })
			f.Add(strings.Join(lines, "\n"))
		}
	}
	f.Add("gather n from 1 to 2\nput n to m\npush live to n\nwhen live is above 1\n  sort feed by k\n  each feed tag each\n  span n from live\n  show highest k of feed")
	packs := []*pack.Pack{pack.Session(), mustPack(f, fuzzPack)}
	f.Fuzz(func(t *testing.T, data string) {
		text, _, err := lang.Decode([]byte(data))
		if err != nil {
			return
		}
		file := lang.NewFile("t", text)
		in, err := New(t.Context(), Options{Packs: packs, Today: time.Unix(0, 0), Confirm: func(*lang.Unit, lang.Diagnostic) bool { return true }})
		if err != nil {
			t.Fatal(err)
		}
		in.spent, in.overruns = maxSteps-50_000, 1 // a small budget keeps the fuzzer quick
		in.Contradictions(file)
		in.Run(file, func(r Result) {
			r.Canonical()
			for _, d := range r.Diagnostics {
				file.Slice(d.Span)
			}
			if r.Status.Failed() && (r.Diagnostics == nil || r.Diagnostics[0].Message == "") {
				t.Fatalf("%s without a message", r.Status)
			}
		})
		if in.depth != 0 {
			t.Fatalf("the run ended %d levels deep", in.depth)
		}
		for _, s := range in.Symbols() {
			if data, err := s.MarshalJSON(); err != nil || !json.Valid(data) {
				t.Fatalf("%s is not JSON: %s", s.Name, data)
			}
		}
	})
}
