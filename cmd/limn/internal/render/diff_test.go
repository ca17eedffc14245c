package render

import (
	"strings"
	"testing"
)

func TestUnifiedKeepsLineEndsAndJoinsNearHunks(t *testing.T) {
	before := "a\r\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm"
	after := strings.NewReplacer("a\r", "A\r", "c\n", "", "m", "m\n").Replace(before)
	want := "--- x\n+++ y\n@@ -1,6 +1,5 @@\n-a\r\n+A\r\n b\n-c\n d\n e\n f\n" +
		"@@ -10,4 +9,4 @@\n j\n k\n l\n-m\n\\ No newline at end of file\n+m\n"
	if got := Unified("x", before, "y", after); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := Unified("x", before, "y", before); got != "" {
		t.Errorf("equal texts differ:\n%s", got)
	}
}

func TestChangedLinesLeaveOutOneThatRepeats(t *testing.T) {
	got := ChangedLines("a\nkey\nb\nkey\nc\n", "A\nkey\nB\nkey\nC\n")
	if len(got) != 6 {
		t.Errorf("got %+v", got)
	}
}
