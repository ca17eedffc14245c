package conformance

import (
	"os"
	"strings"
	"testing"
)

// TestStoryOfTwoSessions follows what one session learns into the next, after its source is gone.
func TestStoryOfTwoSessions(t *testing.T) {
	s := newSandbox(t)
	plan := s.write("docs/plan.md", "# Plan\n\nThe queue keeps 7 days of events.\n\nBackups run at 02:00 UTC and are\ncopied to the \"cold\" bucket in Lisbon.\n")
	s.must("I read the plan.\n\n```limn\n"+
		"remember a source called plan with verified because \"file:docs/plan.md\"\n"+
		"cite \"keeps 7 days of events\" from plan\n"+
		"add \"use-postgres-16\" to tracked-decisions because \"the team runs it already\"\n```\n", "apply", "--session-id", "monday")
	s.must("", "correct", "run the tests before calling work done", "--session-id", "monday")
	if strings.Contains(s.contract("monday"), "Lisbon") {
		t.Fatal("the fact that is to be recalled is in the contract")
	}
	if err := os.Remove(plan); err != nil {
		t.Fatal(err)
	}

	s.must("", "ask", "is one copy of the data enough?", "--session-id", "tuesday")
	held := conforming[statusDocument](t, "status", s.must("", "status", "--json", "--session-id", "tuesday").stdout).Contract
	if len(held.Decisions) != 1 || held.Decisions[0].Text != "use-postgres-16" || held.Decisions[0].From != "monday" ||
		len(held.Corrections) != 1 || held.Corrections[0].Text != "run the tests before calling work done" {
		t.Fatalf("the new session holds %+v", held)
	}

	// The statements are taken from the text, as a reader would copy them.
	found := s.must("", "recall", "where are backups copied to", "--limit", "1", "--session-id", "tuesday").stdout
	wantText(t, "recall", found, "docs/plan.md:5", "The file is gone")
	const citation = `cite "Backups run at 02:00 UTC and are copied to the 'cold' bucket in Lisbon." from plan`
	lines := strings.Split(strings.TrimSpace(found), "\n")
	if last := lines[len(lines)-1]; last != citation {
		t.Fatalf("recall offers %s", last)
	}
	s.must(citation, "apply", "--session-id", "tuesday")
	if o := s.run(strings.Replace(citation, "Lisbon", "Porto", 1), "apply", "--session-id", "tuesday"); o.code != 1 {
		t.Errorf("the snapshot let a false quotation through: %v", o)
	}
	wantText(t, "status", s.must("", "status").stdout, "Session tuesday", "by basis: 1 snapshot", "use-postgres-16", "run the tests")
	s.must("", "run", s.contractPath("tuesday"))
}
