package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func repeated(n int, line string) string { return strings.Repeat(line+"\n", n) }

// capped runs limn with at most 3 GiB of data, and checks that it stayed under 2 GiB.
func (s *sandbox) capped(args ...string) outcome {
	s.t.Helper()
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 3145728 && exec "$0" "$@" >/dev/null`, binary}, args...)...)
	cmd.Dir, cmd.Env = s.project, s.env
	o := s.finish(cmd)
	if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > 2<<20 {
		s.t.Errorf("it took %d MiB", peak>>10)
	}
	return o
}

func TestRunawayProgramsAreRefused(t *testing.T) {
	const steps, deep = "50 million steps", "1,000 deep"
	for name, c := range map[string]struct{ program, says string }{
		"recursion":      {"remember how to f: show 1 plus\nremember how to f: show \"x\"\nremember how to f: f\nf", "calls itself"},
		"endless loop":   {"gather l from 1 to 2\ngather m from 1 to 2\n" + repeated(5, "each l each m add 1 to l"), steps},
		"endless output": {"gather l from 1 to 9999\neach l each l each l show l", steps},
		"many copies":    {"gather l from 1 to 9999\nremember a list called m\neach l each l add l to m", "limit"},
		"doubling calls": {"remember how to f0: assign x to 1\n" + lines(60, func(i int) string {
			return fmt.Sprintf("remember how to f%d: f%d then inherited f%d", i+1, i, i)
		}) + "f60", steps},
		"squaring":        {"assign n to 7\n" + repeated(60, "assign n to n multiplied by n"), "100,000 digits"},
		"doubling record": {"assign r to 1\n" + repeated(60, "remember a x called r with p as r and q as r") + "show r", "limit"},
		"deep record":     {"assign r to 1\n" + repeated(1100, "remember a x called r with p as r"), deep},
		"deep statement":  {"gather l from 1 to 1\n" + strings.Repeat("each l ", 5000) + "show", deep},
		"deep calls": {"remember how to f0: assign x to 1\n" + lines(1500, func(i int) string {
			return fmt.Sprintf("remember how to f%d: f%d", i+1, i)
		}) + "f1500", deep},
		"deep predicates": {"assign n to 1\ndefine p0: is 1\n" + lines(100, func(i int) string {
			return fmt.Sprintf("define p%d: is p%d", i+1, i)
		}) + "require n is p100", "64 deep"},
		"deep cascade": {lines(1501, func(i int) string { return fmt.Sprintf("assign v%d to 0", i) }) + "assign v0 to 1\n" +
			lines(1500, func(i int) string { return fmt.Sprintf("when v%d is 1\n  assign v%d to 1", i, i+1) }), deep},
		"long line":   {"assign n to 1" + strings.Repeat(" plus 1", 150_000), "200,000 words"},
		"long number": {"assign n to " + strings.Repeat("9", 200_000), "100,000 digits"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			path := s.write("c.limn", c.program)
			if o := s.capped("run", path, "--json"); o.code != 1 || o.stderr != "" {
				t.Errorf("with --json: %v", o)
			}
			if o := s.capped("run", path, "--quiet"); o.code != 1 || !strings.Contains(o.stderr, c.says) {
				t.Errorf("want it to say %q: %v", c.says, o)
			}
			if o := s.capped("cite", path); o.code != 0 && !strings.Contains(o.stderr, "limit") {
				t.Errorf("cite: %v", o)
			}
		})
	}
}

func TestLargeProgramsWithinTheLimitsRun(t *testing.T) {
	s := newSandbox(t)
	program := "assign n to 0" + strings.Repeat(" plus 1", 5000) + "\nshow n\nassign big to " + strings.Repeat("9", 5000) + "\nshow big\n" +
		"gather l from 1 to 1\n" + strings.Repeat("each l ", 999) + "show"
	if o := s.must(program, "run", "-", "--quiet"); o.stdout != "5000\n"+strings.Repeat("9", 5000)+"\n1\n1\n" {
		t.Error(o)
	}
}

func TestContradictionsAreBounded(t *testing.T) {
	s := newSandbox(t)
	program := "assign n to 1\n" + lines(40_000, func(i int) string { return fmt.Sprintf("require n is %d unless n is 1", i) })
	got := parseRun(t, s.must(program, "run", "-", "--json")).Warnings
	if len(got) != 101 || got[99].Rule != "contradiction" || !strings.Contains(got[100].Message, "more") {
		t.Errorf("%d warnings", len(got))
	}
}

func TestOversizedFilesAreRefused(t *testing.T) {
	s := newSandbox(t)
	contract, source := s.write("big.limn", ""), s.write("big.txt", "")
	if os.Truncate(contract, 64<<20+1) != nil || os.Truncate(source, 256<<20+1) != nil {
		t.Fatal("cannot make the files")
	}
	for says, args := range map[string][]string{
		"64 MiB": {"run", contract}, "than 64 MiB": {"run", "/dev/zero"},
		"256 MiB": {"cite", "--quote", "x", "--in", source}, "16 MiB": {"run", contract, "--pack", contract},
	} {
		if o := s.capped(args...); o.code != 2 || !strings.Contains(o.stderr, says) {
			t.Errorf("want it to say %q: %v", says, o)
		}
	}
}
