package witness

import (
	"slices"
	"strings"

	"github.com/limn-lang/limn/runtime/cite"
)

// mayHold spares most of a long transcript from being folded. A text must have
// each plain word of the quotation as it is, unless typography could hide it.
func mayHold(text, quote string) bool {
	for word := range strings.FieldsSeq(quote) {
		isPlain := strings.TrimLeft(word, "abcdeghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == "" &&
			!strings.Contains(word, "st") // like f, it may be in a ligature
		if isPlain && !strings.Contains(text, word) {
			return slices.ContainsFunc([]rune{'\u00ad', '\u200b', '\u2060', '\ufeff'}, func(invisible rune) bool {
				return strings.ContainsRune(text, invisible)
			})
		}
	}
	return true
}

func (c *Conversation) source(text string) *cite.Source {
	source := c.sources[text]
	if source == nil {
		source = cite.NewSource(text)
		c.sources[text] = source
	}
	return source
}

func (c *Conversation) find(text, quote string) cite.Verdict {
	return c.source(text).Find(quote).Verdict
}

func (c *Conversation) holds(text, quote string) bool { return c.find(text, quote).Holds() }

// mentions is looser than holds: a command may spell the words with escapes.
func (c *Conversation) mentions(input, quote string) bool {
	if c.find(input, quote) != cite.Absent {
		return true
	}
	return strings.Contains(input, `\`) &&
		c.find(strings.NewReplacer(`\n`, " ", `\t`, " ", `'\''`, "'", `\`, "").Replace(input), quote) != cite.Absent
}

// withoutLineNumbers removes the margin that file-reading tools add, which
// would break a quotation that runs over a line end.
func withoutLineNumbers(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		number := strings.TrimLeft(line, " ")
		if rest := strings.TrimLeft(number, "0123456789"); rest != number {
			for _, separator := range []string{"\t", "→", ":", "|", " |"} {
				if content, ok := strings.CutPrefix(rest, separator); ok {
					line = content
				}
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

// shows reports whether a tool's output has a quotation.
func (c *Conversation) shows(output, quote string) bool {
	return mayHold(output, quote) && (c.holds(output, quote) || c.holds(withoutLineNumbers(output), quote))
}
