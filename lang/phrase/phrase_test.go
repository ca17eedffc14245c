package phrase

import "testing"

func TestClipCountsCharacters(t *testing.T) {
	for text, want := range map[string]string{"": "", "東京都": "東京都", "東京都庁": "東京都…", "abcdef": "abc…"} {
		if got := Clip(text, 3); got != want {
			t.Errorf("Clip(%q, 3) = %q, want %q", text, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 errors", "1 error", "2 errors"} {
		if got := Count(n, "error"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
