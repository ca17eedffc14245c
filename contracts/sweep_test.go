package contracts

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/lang"
)

func mustProject(t *testing.T, w *Workspace) *project {
	t.Helper()
	p, err := w.project()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// An earlier release's index serves, whole, at each point at which a sweep can be stopped.
func TestAnInterruptedSweepKeepsItsProgressAndTheLastGoodState(t *testing.T) {
	emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	mustApply(t, w, "a", ItemStatement(Decision, "kept", "")+"\n"+ItemStatement(Decision, "withdrawn", ""))
	mustApply(t, w, "b", ItemStatement(Question, "why", ""))
	mustApply(t, w, "c", WithdrawStatement(Decision, "withdrawn", ""))
	p := mustProject(t, w)
	// The newest contract still has a copy of what an older one has withdrawn.
	later := time.Now().Add(time.Second)
	former := `{"live":[{"kind":"decision","text":"kept","origins":["a"]},{"kind":"question","text":"why","origins":["b"]}],"recent":[{"id":"b"}]}`
	for _, err := range []error{
		os.Chtimes(p.st.ContractFile("b"), later, later), os.Remove(p.file(indexFile)),
		os.WriteFile(p.file(formerIndexFile), []byte(former), 0o600), os.Chtimes(p.file(formerIndexFile), later, later),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	sweeps := 0
	for ; mustProject(t, w).load().Behind; sweeps++ {
		p = mustProject(t, w)
		p.load()
		if err := p.sweep(t.Context(), time.Time{}); err != nil || p.save() != nil || sweeps > 3 {
			t.Fatalf("sweep %d: %v", sweeps, err)
		}
		var got []string
		for _, e := range mustProject(t, w).load().Live() {
			got = append(got, e.Text)
		}
		if slices.Sort(got); !slices.Equal(got, []string{"kept", "why"}) {
			t.Errorf("after %d contracts the project has %q", sweeps+1, got)
		}
	}
	if sweeps != 3 || p.has(formerIndexFile) {
		t.Errorf("three contracts took %d sweeps of one each", sweeps)
	}
}

func TestAReaderWithADeadlineDoesNotWaitForAnothersSweep(t *testing.T) {
	emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	mustApply(t, w, "a", ItemStatement(Decision, "kept", ""))
	p := mustProject(t, w)
	unlock, err := p.lock(t.Context())
	if err != nil || p.markBehind() != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	record, err := w.Record(ctx)
	if err != nil || len(record.Facts) != 1 || len(record.Notices) != 1 {
		t.Errorf("got %+v, %v", record, err)
	}
	unlock()
	if concerns, err := w.Health(t.Context()); err != nil || len(concerns) != 1 || !strings.Contains(concerns[0], "was behind") {
		t.Errorf("got %q, %v", concerns, err)
	}
}

func TestALargeProjectsContractsReferToWhatTheyInherit(t *testing.T) {
	emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	if err := os.WriteFile(w.Root+"/a.md", []byte("some text"), 0o600); err != nil {
		t.Fatal(err)
	}
	mustApply(t, w, "first", padding()+`remember a source called doc with verified because "file:a.md"`+"\n"+ItemStatement(Decision, "old", ""))
	mustApply(t, w, "heir", `cite "some text" from doc`)
	c, err := w.Open(t.Context(), "heir")
	if err != nil || c.Errors() != nil || len(c.File.Text) > 1000 || len(c.Items) != 201 {
		t.Fatalf("%v, %v, %d items in:\n%s", err, c.Errors(), len(c.Items), c.File.Text)
	}
	// As with a copy, what was inherited outlives the contract that recorded it.
	p := mustProject(t, w)
	if err := os.Remove(p.st.ContractFile("first")); err != nil || os.Remove(p.file(indexFile)) != nil {
		t.Fatal(err)
	}
	if got := live(t, w); !slices.Equal(got, []string{"decision old", "source doc"}) {
		t.Errorf("the project has %q", got)
	}
}

func TestABatchAllocatesInStepWithItsSize(t *testing.T) {
	allocations := func(n int) float64 {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "add \"use-thing-%d\" to tracked-decisions\nadd \"note %[1]d\" to notes\n", i)
		}
		input := lang.NewFile("batch", text.String())
		return testing.AllocsPerRun(1, func() {
			emptyStore(t)
			if out, err := workspaceIn(t, t.TempDir()).Apply(t.Context(), Change{SessionID: "s", Input: input}); err != nil || len(out.Added) != n {
				t.Fatal(err)
			}
		})
	}
	if small, large := allocations(200), allocations(2000); large > 11*small {
		t.Errorf("ten times the statements make %.1f times the allocations", large/small)
	}
}

func TestIndexSurvivesEncodingAndNoticesDamage(t *testing.T) {
	var x facts.Index
	held := &facts.Held{Fact: facts.Fact{Kind: Decision, Text: "tab\there, 東京"}, Origins: []string{"a"}, Reason: "why"}
	for _, id := range []string{"a", "b", "c", "d"} {
		x.Put(facts.Member{ID: id, Changed: 1}, facts.Set{Held: []*facts.Held{held}})
	}
	x.Remove("b")
	data := x.Encode()
	for _, id := range []string{"a", "c", "d"} {
		decoded := facts.DecodeIndex(data)
		if live := decoded.Live(); len(live) != 1 || live[0].Text != held.Text || live[0].Reason != "why" {
			t.Fatalf("with %s still holding it: %+v", id, live)
		}
		for at := range data {
			damaged := slices.Clone(data)
			if damaged[at] ^= 1; facts.DecodeIndex(damaged) != nil || at < len(data)-1 && facts.DecodeIndex(data[:at]) != nil {
				t.Fatalf("damage at byte %d goes unnoticed", at)
			}
		}
		decoded.Remove(id)
		data = decoded.Encode()
	}
	if live := facts.DecodeIndex(data).Live(); len(live) != 0 {
		t.Errorf("with no holder: %+v", live)
	}
}
