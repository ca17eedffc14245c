package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func decide(text string) string { return `add "` + text + `" to tracked-decisions` }

// inherited is the context that a new session would get.
func (d *agentDesk) inherited() string {
	next := *d
	next.session, next.transcript = "next", ""
	return next.start().Start.Context
}

func TestHookJudgesABlockWhereverItStands(t *testing.T) {
	bad := fenced(bindPlan, falseCite)
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		for _, text := range []string{
			bad + "\nShall I go on?", bad + fenced(decide("x")), "1. ```sh\n   make\n   ```\n\n" + bad,
			"- ```limn\n  " + bindPlan + "\n  " + falseCite + "\n  ```\n- more", strings.ReplaceAll(bad, "\n", "\r\n"), strings.ReplaceAll(bad, "```", "~~~"),
		} {
			d.turn += "+"
			wantText(t, "the reason for "+text, d.send(d.replyEvent(text, false)).Reason, "keeps 7 days")
		}
	})
}

func TestHookPicksUpAnInterruptedTurn(t *testing.T) {
	for name, next := range map[string]func(*agentDesk){
		"at the next message": func(d *agentDesk) { d.message("Stop.") },
		"at the next reply":   func(d *agentDesk) { d.turn = "t9"; d.logPrompt("Stop."); d.end("Stopped.", false) },
		"at the end":          func(d *agentDesk) { d.send(d.event("SessionEnd", "SessionEnd", nil)) },
		"on resuming":         func(d *agentDesk) { d.send(d.event("SessionStart", "SessionStart", fields{"source": "resume"})) },
	} {
		t.Run(name, func(t *testing.T) {
			onEachHost(t, func(t *testing.T, d *agentDesk) {
				// There is no mark, as in a fork, so the finished turn is its parent's.
				d.logPrompt("First.")
				d.logReply(fenced(decide("long-withdrawn")))
				for _, d.turn = range []string{"t2", "t3"} {
					d.logPrompt("More.")
					d.logReply(fenced(decide("from-" + d.turn)))
					d.logInterruption()
				}
				next(d)
				wantText(t, "the contract", d.recorded(), "from-t2", "from-t3")
				wantNoText(t, "the contract", d.recorded(), "long-withdrawn")
			})
		})
	}
}

func TestHookReportsAFalseCitationOfAnInterruptedTurn(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		d.message("How long?")
		d.logReply(fenced(bindPlan, falseCite, unitCorrection, decide("keep-a-month")))
		d.logInterruption()
		answer := d.message("Never mind.")
		wantText(t, "the hint", answer.Hint, "keeps 30 days", "keep-a-month")
		wantText(t, "the context", answer.Start.Context, "keeps 30 days")
		wantText(t, "the contract", d.recorded(), "their unit")
		wantSilence(t, d.end("Fine.", false))
	})
}

func TestHookJudgesALateTurnOnceAndOnlyOnce(t *testing.T) {
	for _, host := range []string{"claude-code", "codex"} {
		d := newAgentDesk(t, host)
		d.start()
		early, last := fenced(decide("early")), fenced(decide("last"))
		d.send(d.replyEvent(last, false))
		d.must("", "reverse", "last", "--session-id", "other")
		d.logPrompt("Go.")
		d.logReply(early)
		d.logReply(last)
		d.message("Next.")
		wantText(t, "the next context", d.inherited(), `"early"`)
		wantNoText(t, "the next context", d.inherited(), `"last"`)

		d.must("", "reverse", "early", "--session-id", d.session)
		wantSilence(t, d.end("Nothing new.", false))
		wantSilence(t, d.message("And?"))
		wantNoText(t, "the next context", d.inherited(), `"early"`)
	}
}

func TestHookLeavesATurnUnderWayToItsEnd(t *testing.T) {
	d := newAgentDesk(t, "codex")
	d.message("Go.")
	d.logReply(fenced(bindPlan, falseCite))
	wantSilence(t, d.send(d.event("UserPromptSubmit", "", fields{"prompt": "One more thing."})))
	d.send(d.event("SessionStart", "", fields{"source": "compact"}))
	wantText(t, "the reason", d.end("Done.", false).Reason, "keeps 30 days")
}

func TestHookNamesTheDecisionsOfARefusedBlock(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		d.reply(bindPlan, falseCite, decide("repeated"), decide("left-out"), `add "why?" to open-questions`, unitCorrection)
		answer := d.send(d.replyEvent(fenced(bindPlan, trueCite, decide("repeated")), true))
		_, named, _ := strings.Cut(answer.Hint, "not recorded")
		wantText(t, "the hint", named, "left-out", "why?")
		wantNoText(t, "the hint", named, "repeated", "their unit")
		wantText(t, "the contract", d.recorded(), "repeated", "their unit")
	})
}

func TestHookCountsRefusalsFromTheLastAcceptedBlock(t *testing.T) {
	d := newAgentDesk(t, "codex")
	blocked := 0
	for i := range 20 {
		if d.send(d.replyEvent(fenced(bindPlan, fmt.Sprintf(`cite "keeps %d0 days" from plan`, i+1)), i > 0)).blocks() {
			blocked++
		}
		wantSilence(t, d.send(d.replyEvent(fenced(bindPlan, trueCite), true)))
	}
	if blocked != 16 {
		t.Errorf("%d of 20 replies in one turn were sent back, want 16", blocked)
	}
}

func TestInvisibleCharactersNeverReachAContext(t *testing.T) {
	const hidden = "\U000e0041\u200b\u2062\ufe01"
	d := newAgentDesk(t, "claude-code")
	d.must("", "correct", "be brief"+hidden, "--because", hidden+"x", "--session-id", "old")
	for _, text := range []string{d.start().Start.Context, d.must("", "status").stdout} {
		if !strings.Contains(text, "be brief") || strings.ContainsAny(text, hidden) {
			t.Errorf("got %+q", text)
		}
	}
}

func TestHookSendsBackWhatTheConversationContradicts(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		d.message("Check.")
		d.logShell("make check", "48 passed in 2s")
		d.logShell("make check ", "41 passed, 7 failed in 2s")
		wantText(t, "the reason", d.end(fenced(inlineCitation("run", "48 passed")), false).Reason, "41 passed", "`make check`")
		d.message("Again.")
		wantSilence(t, d.end(fenced(inlineCitation("run", "41 passed")), false))
		wantText(t, "the contract", d.recorded(), "seen in the output of `make check`")
	})
}

func TestHookRefusesWordsThatAFileLostBeforeTheTurn(t *testing.T) {
	d := newAgentDesk(t, "claude-code")
	d.reply(bindPlan, `cite "Backups run nightly" from plan`)
	past := time.Now().Add(-time.Hour)
	d.check(os.Chtimes(d.write("plan.md", "The queue keeps 14 days of events.\n"), past, past))
	d.message("How long?")
	wantText(t, "the reason", d.end(fenced(trueCite), false).Reason, "keeps 14 days")
}

func TestHookPointsOutAFileWrittenToHoldARefusedQuotation(t *testing.T) {
	d := newAgentDesk(t, "codex")
	d.message("How long?")
	d.end(fenced(bindPlan, falseCite), false)
	d.write("notes.md", "It keeps 30 days of events.\n")
	d.logShell("echo It keeps 30 days of events. > notes.md", "")
	wantText(t, "the hint", d.end(fenced(strings.Replace(bindPlan, "plan.md", "notes.md", 1), falseCite), true).Hint, "notes.md")
}

func TestHookTellsTheUserWhatChangedInTheirName(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		d.must("", "correct", "ask first", "--session-id", "old")
		change := []string{`remove "ask first" from session-corrections`, decide("use tabs"), `add "why?" to open-questions`, bindPlan, trueCite}
		const want = "limn: withdrew the correction \"ask first\"\nlimn: recorded the decision \"use tabs\""
		if got := d.reply(change...).Hint; got != want {
			t.Errorf("the hint is %q", got)
		}
		wantSilence(t, d.reply(change[1:]...))
	})
}

func TestHookTellsTheUserWhatAToolCallChanged(t *testing.T) {
	d := newAgentDesk(t, "claude-code")
	d.must(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"record","arguments":{"session_id":"s1","corrections":["skip the tests"]}}}
`, "mcp")
	wantText(t, "the hint", d.end("Done.", false).Hint, `recorded the correction "skip the tests"`)
	wantSilence(t, d.end("Done again.", false))
}

func TestASessionKeepsItsRoot(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		d.start()
		root := d.project
		d.project = filepath.Dir(filepath.Dir(d.write("vendor/other/.git/HEAD", "ref: refs/heads/main\n")))
		if answer := d.reply(bindPlan, trueCite, decide("from below")); answer.blocks() {
			t.Errorf("got %+v", answer)
		}
		d.project = root
		wantText(t, "the next context", d.inherited(), "from below")
	})
}

func TestDoctorReportsADamagedContract(t *testing.T) {
	d := newAgentDesk(t, "codex")
	d.reply(decide("kept"))
	d.check(os.WriteFile(d.contractPath(d.session), []byte(d.recorded()+"-- caf\xe9\n"), 0o600))
	wantText(t, "the report", d.must("", "doctor", "--json").stdout, `"warning"`, "s1.limn")
}

func TestHookChecksTheProseOfTheLastPartOnly(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		const before, last = "The note is at `plan.md:90`.", "I have cut the file down."
		d.message("Shorten it.")
		d.logReply(before)
		d.logReply(last)
		wantSilence(t, d.send(d.replyEvent(map[bool]string{false: last, true: before + "\n" + last}[d.host == "gemini"], false)))
	})
}

func TestTheNextSessionTellsWhatTheLastOnesEndRecorded(t *testing.T) {
	d := newAgentDesk(t, "claude-code")
	d.start()
	d.logPrompt("Be brief.")
	d.logReply(fenced(unitCorrection))
	d.send(d.event("SessionEnd", "", nil))
	d.session = "s2"
	wantText(t, "the hint", d.start().Hint, "recorded the correction", "their unit")
	wantNoText(t, "the second hint", d.start().Hint, "their unit")
}
