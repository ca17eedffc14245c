package lang_test

import (
	"testing"

	"github.com/limn-lang/limn/lang"
)

func formatted(text string) string { return lang.Format(lang.NewFile("", text), lang.Vocabulary{}) }

func TestFormat(t *testing.T) {
	const same = "\x00"
	for _, c := range []struct{ name, text, want string }{
		{"empty", "", ""},
		{"spaces", "  show \t  x  \n \t\nshow\u00a0y", "show x\n\nshow y\n"},
		{"reserved words only", "REMEMBER A Value Called Fare With Red\n", "remember a Value called Fare with Red\n"},
		{"two-word operator", "require x is Equal,   TO 3\n", "require x is equal, to 3\n"},
		{"quoted text", `show"A  b : c "` + "\n", `show "A  b : c "` + "\n"},
		{"colon", "choose if x is 1 :show x\n", "choose if x is 1: show x\n"},
		{"punctuation", "remember a list called l with \"a\",   and 2 .\n", "remember a list called l with \"a\", and 2 .\n"},
		{"comments", "   --  Keep  THIS  \n--x\n", "--  Keep  THIS\n--x\n"},
		{"topic", " about The  Ferry at 9:30 \n", "about The  Ferry at 9:30\n"},
		{"block", "when x is 1 :\n     -- why\n     show x\n\n-- aside\n     finish\n", "when x is 1:\n  -- why\n  show x\n\n-- aside\n  finish\n"},
		{"call", "remember how to tidy: show x\n  tidy  \n", "remember how to tidy: show x\ntidy\n"},
		{"CRLF", "show  x\r\n \r\nshow y", "show x\r\n\r\nshow y\r\n"},
		{"CR before LF", "show x\r \nshow y\n", same},
		{"blank lines", "\n\nshow x\n\n\n", same},
		{"what canonical text would change", "show \"hello\"\nremember a list called bag from 0.00001\n", same},
		{"curly quotes", "cite  “two  spaces” from s \n", same},
		{"timestamp", "set t to 09:30:00\n", same},
		{"lines under a bad header", "when x is \"1\n    show x\n", same},
		{"stray indent", "when x is 1\n    show x\n  show y\n", same},
		{"indented when", "show x\n  when x is 1\n    show x\n", same},
		{"rule hidden from the pre-pass", "require x is 1\n  forbid x is 1\n", same},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.want == same {
				c.want = c.text
			}
			if got := formatted(c.text); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
			if again := formatted(c.want); again != c.want {
				t.Errorf("a second pass gave %q", again)
			}
		})
	}
}
