package conformance

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRecordedCases runs what the Python reference did with 2,036 programs.
func TestRecordedCases(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shared(t, "conformance"), "*.jsonl*"))
	tool(t, "python3", 3, 8)
	s := newSandbox(t)
	cmd := exec.Command("python3", append([]string{shared(t, "conformance/check.py"), binary}, files...)...)
	cmd.Dir, cmd.Env = s.project, append(os.Environ(), s.env...)
	o := s.finish(cmd)
	if t.Log(o.stdout); o.code != 0 {
		t.Error(o)
	}
}

func TestQuoteCorpusThroughTheBinary(t *testing.T) {
	file, err := os.Open(shared(t, "corpus/quotes/quotes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s := newSandbox(t)
	var refused, allowed, nearMisses, located int
	for rows := bufio.NewScanner(file); rows.Scan(); {
		var row struct {
			ID, Source, Quote, Expect string
			Span                      []int
		}
		var got struct {
			Citations []struct{ Nearest struct{ Span [2]int } }
		}
		if err := json.Unmarshal(rows.Bytes(), &row); err != nil {
			t.Fatal(err)
		}
		o := s.run("", "cite", "--json", "--quote="+row.Quote, "--in", s.write("source.txt", row.Source))
		if err := json.Unmarshal([]byte(o.stdout), &got); err != nil {
			t.Fatalf("%s: %v", row.ID, o)
		}
		if row.Expect == "absent" && o.code == 1 {
			refused++
		} else if row.Expect != "absent" && o.code == 0 {
			allowed++
		}
		if near := got.Citations[0].Nearest.Span; row.Span != nil {
			if nearMisses++; near[0] <= row.Span[0] && row.Span[1] <= near[1] {
				located++
			}
		}
	}
	t.Logf("%d false quotations refused, %d true ones allowed, %d of %d near misses located", refused, allowed, located, nearMisses)
	if refused != 564 || allowed < 935 || located*100 < nearMisses*99 {
		t.Fail()
	}
}

// reference returns the command that runs the Python reference, which $LIMN_REFERENCE gives.
func reference() []string { return strings.Fields(os.Getenv("LIMN_REFERENCE")) }

// TestTheReferenceRunsWhatLimnWrites adds the same work to an empty contract and to each real one.
func TestTheReferenceRunsWhatLimnWrites(t *testing.T) {
	if len(reference()) == 0 {
		t.Skip("set LIMN_REFERENCE to the command that runs the Python reference")
	}
	starts, _ := filepath.Glob(filepath.Join(shared(t, "corpus/contracts"), "*.limn"))
	for _, start := range append(starts, "") {
		s := newSandbox(t)
		failures := func(id string) int {
			cmd := exec.Command(reference()[0], append(reference()[1:], "--quiet", "--pack", shared(t, "corpus/packs/session_pack.json"), s.contractPath(id))...)
			o := s.finish(cmd)
			if o.stderr != "" || o.code > 1 {
				t.Fatalf("%s: %v", start, o)
			}
			return strings.Count("\n"+o.stdout, "\nError: ")
		}
		before := 0
		if start != "" {
			s.run("", "save", "--session-id", "s", "--from", start)
			before = failures("s")
		}
		s.write("plan.md", "It keeps 7 days of “hot”\nevents, at -1.5 degrees.")
		s.must(`remember a source called the-plan with verified because "file:plan.md"
cite "keeps 7 days" from the-plan
cite "'hot' events" from the-plan
measure -1 from the-plan within 1
remember a decision called use-nats with locked
add "Say 'less'" to session-corrections
add "why?" to open-questions
add "new" to my-findings`, "apply", "--session-id", "s")
		s.write("plan.md", "It keeps 14 days.")
		s.must("cite \"keeps 14 days\" from the-plan\ncite \"7 days of\" from the-plan\nremove \"why?\" from open-questions", "apply", "--session-id", "s")
		s.must("", "retire", "--session-id", "s")
		s.must("cite \"14 days\" from the-plan\nremove use-nats from tracked-decisions", "apply", "--session-id", "12345")
		s.must(`{"sources": ["a \"b\"", {"path": "plan.md"}], "decisions": ["d"]}`, "init", "--session-id", "Heir", "--inherit", "last", "--from", "-")
		if after := failures("s"); after != before || failures("12345")+failures("Heir") != 0 {
			t.Errorf("%s: %d failures before and %d after\n%s\n%s", start, before, after, s.contract("12345"), s.contract("Heir"))
		}
	}
	t.Logf("%d starting points", len(starts)+1)
}
