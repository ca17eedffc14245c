package render

import (
	"strings"
	"testing"

	"github.com/limn-lang/limn/lang"
)

func TestADiffIsColouredOrMarked(t *testing.T) {
	d := lang.Diagnostic{Severity: lang.SeverityError, Message: "wrong", Hint: "diff: keeps [-30-]{+7+} days\nto quote it: [-as is-]"}
	for color, want := range map[bool]string{
		false: "diff: keeps [-30-]{+7+} days\n",
		true:  "diff: keeps \x1b[9;31m30\x1b[0m\x1b[1;32m7\x1b[0m days",
	} {
		var out strings.Builder
		Printer{&out, color}.Diagnostic(nil, d)
		if got := out.String(); !strings.Contains(got, want) || !strings.Contains(got, "[-as is-]") || strings.Contains(got, "\x1b") != color {
			t.Errorf("with colour %t: %q", color, got)
		}
	}
}

func TestTheCaretFollowsTabsAndTheEndOfAFile(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\n": "  1 | a    b\n    |       ^\n",
		"":       "  1 | \n    | ^\n",
	} {
		var out strings.Builder
		end := int32(len(strings.TrimSuffix(text, "\n")))
		Printer{W: &out}.Diagnostic(lang.NewFile("f", text), lang.Diagnostic{Span: lang.Span{Start: end, End: end}})
		if !strings.HasSuffix(out.String(), want) {
			t.Errorf("%q gives\n%s", text, &out)
		}
	}
}

func TestEscapeSpellsOutWhatCannotBeSeen(t *testing.T) {
	for _, hidden := range []string{"\U000e0041", "\u200b", "\u200d", "\u2062", "\u200f", "\ufe01", "\U000e0100", "\u3164", "\u00ad", "\u034f"} {
		if got := Escape("a" + hidden + "b"); strings.Contains(got, hidden) || !strings.Contains(got, `\`) {
			t.Errorf("%+q became %+q", hidden, got)
		}
	}
	for _, text := range []string{"\u26a0\ufe0f", "\U0001f469\u200d\U0001f4bb", "\u2764\ufe0f\u200d\U0001f525", "\u0645\u06cc\u200c\u0631\u0648\u0645"} {
		if got := Escape(text); got != text {
			t.Errorf("%+q became %+q", text, got)
		}
	}
	if got := Escape("\u00e9\u200d\u200c\u200d"); got != "\u00e9\u200d"+`\u200c\u200d` {
		t.Errorf("a run of joiners became %+q", got)
	}
}
