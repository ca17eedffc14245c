package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/limn-lang/limn/pack"
)

// runDocument is the part of limn.run/v1 that the tests read.
type runDocument struct {
	OK      bool
	Results []struct {
		Line        int
		Status      string
		Canonical   string
		Output      []string
		Message     string
		Diagnostics []struct{ Message, Hint string }
	}
	Warnings []struct{ Rule, Message string }
	Symbols  map[string]struct {
		Type  string
		Value json.RawMessage
	}
}

func parseRun(t testing.TB, o outcome) runDocument {
	t.Helper()
	var document runDocument
	if err := json.Unmarshal([]byte(o.stdout), &document); err != nil {
		t.Fatalf("%v in %v", err, o)
	}
	return document
}

// expectation is what the comments under a statement say of its result.
type expectation struct {
	status, says, canonical string
	output                  []string
}

// programCase is one case of a file in cases/. README.md describes the format.
type programCase struct {
	flags, warnings, handlers []string
	byLine                    map[int]*expectation
}

func parseCase(program string) programCase {
	c := programCase{byLine: map[int]*expectation{}}
	var last *expectation
	for i, line := range strings.Split(program, "\n") {
		marker, text, _ := strings.Cut(line, " ")
		opensWithTopic := marker == "about" && i == 0 && !strings.HasPrefix(program[len(line):], "\n--!")
		switch {
		case marker == "-->":
			last.output = append(last.output, text)
		case marker == "--!":
			last.status, last.says, _ = strings.Cut(text, ": ")
		case marker == "--=":
			last.canonical = text
		case marker == "--~":
			c.handlers = append(c.handlers, text)
		case marker == "--?":
			c.warnings = append(c.warnings, text)
		case strings.HasPrefix(line, "-- flags: "):
			c.flags = strings.Fields(line)[2:]
		case marker != "" && marker != "--" && !opensWithTopic:
			last = &expectation{status: "success"}
			c.byLine[i+1] = last
		}
	}
	return c
}

func eachCase(t *testing.T, check func(t *testing.T, program string)) {
	files, err := filepath.Glob(filepath.Join("cases", "*.limn"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split(string(data), "-- case: ")[1:] {
			name, program, _ := strings.Cut(text, "\n")
			t.Run(strings.TrimSuffix(filepath.Base(file), ".limn")+"/"+name, func(t *testing.T) {
				t.Parallel()
				check(t, program)
			})
		}
	}
}

func TestCases(t *testing.T) { eachCase(t, checkCase) }

func TestCasesUseEveryVerb(t *testing.T) {
	var all string
	files, _ := filepath.Glob(filepath.Join("cases", "*.limn"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		all += string(data)
	}
	for _, form := range pack.Vocabulary(pack.Session()).Forms() {
		if !regexp.MustCompile(`(?m)^ *` + form.Verb + `\b`).MatchString(all) {
			t.Errorf("no statement starts with %s", form.Verb)
		}
	}
}

// TestCasesInTheReference confirms the cases: the reference echoes and prints the same, and fails as often.
// It echoes only what parses, so the two also agree on which errors are of syntax.
func TestCasesInTheReference(t *testing.T) {
	if len(reference()) == 0 {
		t.Skip("set LIMN_REFERENCE to the command that runs the Python reference")
	}
	sessionPack := shared(t, "corpus/packs/session_pack.json")
	eachCase(t, func(t *testing.T, program string) {
		if strings.Contains(t.Name(), "/departures/") {
			t.Skip("limn differs on purpose")
		}
		s := newSandbox(t)
		args := append([]string{s.write("case.limn", program), "--test"}, parseCase(program).flags...)
		ours := s.run("", append([]string{"run"}, args...)...)
		if !slices.Contains(args, "--pack") {
			args = append(args, "--pack", sessionPack)
		}
		theirs := s.finish(exec.Command(reference()[0], append(reference()[1:], args...)...))
		var printed strings.Builder
		failures := 0
		for line := range strings.Lines(theirs.stdout) {
			if strings.HasPrefix(line, "Error: ") {
				failures++
			} else if !strings.HasPrefix(line, "I'll read this as") {
				printed.WriteString(line)
			}
		}
		if theirs.stderr != "" || printed.String() != ours.stdout || failures != strings.Count(ours.stderr, ": error: ") {
			t.Errorf("the reference: %v\nlimn: %v", theirs, ours)
		}
	})
}

func checkCase(t *testing.T, program string) {
	c := parseCase(program)
	o := newSandbox(t).run(program, append([]string{"run", "-", "--json", "--today", "2026-01-15"}, c.flags...)...)
	got, failed := parseRun(t, o), false
	var handlers, warnings []string
	for _, r := range got.Results {
		failed = failed || r.Message != ""
		if r.Line == 0 {
			handlers = append(handlers, strings.TrimSuffix(r.Status+": "+strings.Join(r.Output, "\n"), ": "))
			continue
		}
		want := c.byLine[r.Line]
		if delete(c.byLine, r.Line); want == nil {
			t.Fatalf("line %d has a result, but is no statement", r.Line)
		}
		if r.Status != want.status || !slices.Equal(r.Output, want.output) || !strings.Contains(fmt.Sprint(r.Diagnostics), want.says) ||
			want.canonical != "" && r.Canonical != want.canonical {
			t.Errorf("line %d\n got %+v\nwant %+v", r.Line, r, *want)
		}
	}
	for _, w := range got.Warnings {
		warnings = append(warnings, w.Message)
	}
	if len(c.byLine) > 0 || !slices.Equal(handlers, c.handlers) || !slices.Equal(warnings, c.warnings) {
		t.Errorf("%d statements have no result\nhandlers: %q\n    want: %q\nwarnings: %q", len(c.byLine), handlers, c.handlers, warnings)
	}
	if got.OK == failed || (o.code == 1) != failed {
		t.Errorf("ok is %t and the exit code %d, though failed is %t", got.OK, o.code, failed)
	}
}
