package contracts

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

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

func TestAReaderWithADeadlineDoesNotWaitForAnothersSweep(t *testing.T) {
	emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	mustApply(t, w, "a", ItemStatement(Decision, "kept", ""))
	p := mustProject(t, w)
	unlock, err := p.Store.Lock(t.Context(), p.Store.ProjectFile(p.ID))
	if err != nil || p.MarkBehind() != nil {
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
	if err := os.Remove(p.Store.ContractFile("first")); err != nil || os.Remove(p.Store.ProjectFile(p.ID, "index")) != nil {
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
