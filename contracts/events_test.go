package contracts

import (
	"slices"
	"testing"
)

func TestEventSummariesAgreeWithTheirNumbers(t *testing.T) {
	emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	mustApply(t, w, "s", ItemStatement(Question, "a", ""))
	mustApply(t, w, "s", ItemStatement(Question, "b", "")+"\n"+ItemStatement(Question, "c", ""))
	events, err := w.Events("s")
	var got []string
	for _, e := range events {
		got = append(got, e.Payload.Summary)
	}
	if want := []string{"opened the contract", "recorded 1 statement", "recorded 2 statements"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
