package conformance

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkHook reports the median time of a whole hook process over that of an
// empty Go program, launched in turn with it.
func BenchmarkHook(b *testing.B) {
	d := newAgentDesk(b, "claude-code")
	empty, err := build(b.TempDir(), "empty", d.write("empty.go", "package main\n\nfunc main() {}\n"))
	d.check(err)

	var source strings.Builder
	statements := []string{bindPlan}
	for i := range 500 {
		fmt.Fprintf(&source, "Service %d keeps its events for %d days before it archives them.\n", i, i+7)
	}
	for i := range 100 {
		statements = append(statements, fmt.Sprintf(`cite "Service %d keeps its events for %d days" from plan`, i, i+7),
			fmt.Sprintf(`add "archive service %d weekly" to tracked-decisions`, i))
	}
	d.write("plan.md", source.String())
	wantNoText(b, "the answer", d.reply(statements...).Decision, "block")

	// A block that is already on record is judged in full, and only the write is left out.
	replayed := fenced(bindPlan, statements[1], statements[2])
	allowed := d.event("PreToolUse", "", fields{"tool_name": "Bash", "tool_input": fields{"command": "cd web && go test ./... | tail -5"}})
	var rules []string
	for i := range 50 {
		rules = append(rules, fmt.Sprintf([]string{
			`forbid program is "tool-%d" because "use the other"`,
			`forbid program is "git" and arguments includes "push" and arguments includes "--option-%d" because "ask first"`,
			`forbid action is "edit" and folders includes "built/%d" because "it is generated"`,
		}[i%3], i))
	}
	for _, test := range []struct {
		name  string
		reply func(n int) string
		event []byte
		late  bool
		rules string // where the project gets 50 rules from first
	}{
		{name: "reply", reply: func(int) string { return replayed }},
		{name: "reply-and-write", reply: func(n int) string { return fenced(statements[1], fmt.Sprintf(`add "why %d?" to open-questions`, n)) }},
		{name: "late-transcript", reply: func(int) string { return replayed }, late: true},
		{name: "message", event: d.event("UserPromptSubmit", "", fields{"prompt": "Go on."})},
		{name: "no-block", reply: func(int) string { return "Nothing to record." }},
		{name: "other-tool", event: d.event("PreToolUse", "", fields{"tool_name": "Bash", "tool_input": fields{"command": "ls"}})},
		{name: "stored-rules", event: allowed, rules: "store"},
		{name: "shared-rules", event: allowed, rules: "AGENTS.limn"},
	} {
		b.Run(test.name, func(b *testing.B) {
			d := *d
			d.t = b
			if test.rules == "store" {
				d.must(strings.Join(rules, "\n"), "apply", "--session-id", "rules")
				defer d.must("", "undo", "--session-id", "rules")
			} else if test.rules != "" {
				defer os.Remove(d.write(test.rules, strings.Join(rules, "\n")))
			}
			var hook, baseline []time.Duration
			timed := func(cmd *exec.Cmd) time.Duration {
				began := time.Now()
				if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
					b.Fatalf("%v: %s", err, out)
				}
				return time.Since(began)
			}
			for b.Loop() {
				event := test.event
				if test.reply != nil {
					d.logPrompt("Go on.")
					d.logShell("cat plan.md", source.String())
					if !test.late {
						d.logReply(test.reply(len(hook)))
					}
					event = d.replyEvent(test.reply(len(hook)), false)
				}
				hook = append(hook, timed(d.hookCommand(bytes.NewReader(event))))
				if test.late {
					d.logReply(replayed)
				}
				if test.name == "reply-and-write" {
					d.must("", "undo", "--session-id", d.session) // back to 200 statements
				}
				nothing := d.hookCommand(bytes.NewReader(event))
				nothing.Path = empty
				baseline = append(baseline, timed(nothing))
			}
			median := func(times []time.Duration) float64 {
				slices.Sort(times)
				return times[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(hook), "ms")
			b.ReportMetric(median(hook)/median(baseline), "x-empty")
		})
	}
}
