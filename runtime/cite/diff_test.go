package cite

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"keeps 30 days", "keeps 7 days", "keeps [-30-]{+7+} days"},
		{"is not safe", "is safe", "is [-not-] safe"},
		{"is safe", "is not safe", "is {+not+} safe"},
		{"b c", "a b c d", "{+a+} b c {+d+}"},
		{"a b c d", "b c", "[-a-] b c [-d-]"},
		{"a one two b", "a three\nfour b", "a [-one two-]{+three four+} b"},
		{"500", "1,500", "[-500-]{+1,500+}"},
		{"The end", "the end", "[-The-]{+the+} end"},
		{"'file' 5-7 café x", "“ﬁle”\r\n 5–7\u00a0cafe\u0301 y", "“ﬁle” 5–7 cafe\u0301 [-x-]{+y+}"},
		{"保留三十天", "保留七天", "保留[-三十-]{+七+}天"},
		{"保留7天", "保留 7 天", "保留{+ +}7{+ +}天"},
		{"a well-known example of 5", "a well-\nknown exam-\nple of 6", "a well-known example of [-5-]{+6+}"},
		{"an example", "an exam-\nple", "an [-example-]{+exam- ple+}"},
		{" same ", "same\n", "same"},
		{"", "a", "{+a+}"},
		{"a", "", "[-a-]"},
		{"", "", ""},
	} {
		if got := Diff(c[0], c[1]).String(); got != c[2] {
			t.Errorf("Diff(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// side returns the folded text of the changes without those of one kind.
func side(changes Changes, without Op) string {
	var text strings.Builder
	for _, change := range changes {
		if change.Op != without {
			text.WriteString(change.Text)
		}
	}
	return foldQuote(text.String())
}

func TestDiffOfLongTexts(t *testing.T) {
	var quote, actual []string
	for n := range 70_000 {
		word := fmt.Sprint("w", n)
		quote = append(quote, word)
		if n%999 != 998 {
			actual = append(actual, word)
		}
	}
	got := Diff(strings.Join(quote, " "), strings.Join(actual, " ")).String()
	if removed := len(quote) - len(actual); strings.Count(got, "[-") != removed || strings.Contains(got, "{+") {
		t.Errorf("got %d removals and %d additions, want %d and 0", strings.Count(got, "[-"), strings.Count(got, "{+"), removed)
	}
}

func TestDiffKeepsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for n := range 300 {
		size := 60
		if n == 0 {
			size = 30_000
		}
		quote, actual := prose(random, size), prose(random, size)
		changes := Diff(quote, actual)
		if side(changes, Added) != foldQuote(quote) || side(changes, Removed) != foldQuote(actual) {
			t.Fatalf("Diff(%.200q, %.200q) = %.400q", quote, actual, changes)
		}
	}
}
