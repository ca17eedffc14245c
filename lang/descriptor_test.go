package lang_test

import (
	"testing"

	"github.com/limn-lang/limn/lang"
)

func TestDescriptorKeepsEveryWord(t *testing.T) {
	for text, want := range map[string]string{
		"remember a big red list called x with 1": "remember a big red list called x with 1",
		"remember a list the colours called x":    "remember a list colours called x",
		"remember called x with 1":                "remember a value called x with 1",
		"old remember the source called x with 1": "remember an old source called x with 1",
	} {
		unit := lang.NewParser(lang.Vocabulary{}, nil).Line(lang.NewFile("", text), 1)
		if got := unit.String(); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
