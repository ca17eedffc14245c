package contracts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

const ruleUnchecked = "unchecked-citation"

// maxSearched bounds the text that is read to explain one contract's failed
// citations. Past it they keep their verdicts but get no nearest passage.
const (
	maxSearched    = 1 << 30
	searchOverhead = 256
)

func quote(text string) string { return `"` + phrase.Brief(cite.Spell(text)) + `"` }

func bindingExample(name string) string {
	return "remember a source called " + name + ` with verified because "file:PATH"`
}

// IsStatusWord reports whether a source's value only says how far it was read, and so holds no text.
func IsStatusWord(value string) bool {
	words := [...]string{"verified", "unverified", "scanned", "unscanned", "referenced", "unavailable", "read", "none"}
	return len(value) < 16 && slices.Contains(words[:], strings.ToLower(value))
}

func (j *judge) afford(text *cite.Source, passes int) bool {
	j.searched += len(text.Text()) * passes
	return j.searched < maxSearched && j.ctx.Err() == nil
}

// explain fills in what the source says instead, and the Problem.
func (j *judge) explain(c *Citation) {
	if c.Verdict.Holds() {
		if c.Basis == BasisSnapshot {
			c.Problem = &lang.Diagnostic{Rule: "snapshot-citation", Severity: lang.SeverityWarning, Span: c.Span,
				Message: c.Path() + " cannot be read, so " + quote(c.Quote) + " was checked against its snapshot"}
		}
		return
	}
	if c.Text != nil && j.afford(c.Text, 4) {
		if nearest, ok := c.Text.Nearest(c.Quote); ok {
			c.Nearest, c.Diff = &nearest, cite.Diff(c.Quote, nearest.Text)
		}
	}
	if c.Verdict == cite.Absent || c.Verdict == cite.Partial {
		c.Elsewhere = j.elsewhere(c)
	}
	c.Problem = &lang.Diagnostic{Rule: string(c.Verdict) + "-citation", Severity: lang.SeverityError, Span: c.Span}
	c.Problem.Message, c.Problem.Hint = c.describe(), strings.Join(c.advice(), "\n")
}

func (j *judge) elsewhere(c *Citation) string {
	for _, source := range slices.Backward(j.sources) {
		if j.searched += searchOverhead; j.searched >= maxSearched {
			break
		} else if source.Name == c.Source {
			continue
		}
		var text *cite.Source
		find := (*cite.Source).FindExact
		if source.Binding == nil {
			text = j.inlineText(source)
		} else {
			text, find = j.w.file(j.ctx, *source.Binding).Source, (*cite.Source).Find
		}
		if !j.afford(text, 1) {
			break
		}
		if find(text, c.Quote).Verdict.Holds() {
			return source.Name
		}
	}
	return ""
}

func (c *Citation) sourceName() string {
	switch {
	case c.Source == "":
		return c.Path()
	case c.Path() == "":
		return "`" + c.Source + "`"
	case c.Basis == BasisSnapshot:
		return "`" + c.Source + "` (the snapshot of " + c.Path() + ")"
	}
	return "`" + c.Source + "` (" + c.Path() + ")"
}

func (c *Citation) holdsNoText() bool {
	return c.Symbol != nil && c.Symbol.Binding == nil && IsStatusWord(c.Symbol.Value().String())
}

func (c *Citation) describe() string {
	switch {
	case c.Verdict == cite.Unchecked && c.Quote == "":
		return "this citation was not checked: " + c.Reason
	case c.Verdict == cite.Unchecked:
		return quote(c.Quote) + " was not checked: " + c.Reason
	case c.holdsNoText():
		return fmt.Sprintf("the source `%s` holds no text, only the word %q, so nothing can be cited from it", c.Source, c.Symbol.Value())
	case strings.TrimSpace(c.Quote) == "":
		return "the quotation is blank"
	case c.Verdict == cite.Partial:
		return quote(c.Quote) + " occurs in " + c.sourceName() + " only as part of a longer word or number"
	case c.Verdict == cite.Stale:
		return quote(c.Quote) + " was in " + c.sourceName() + ", but the file has changed and no longer has it"
	}
	return quote(c.Quote) + " is not in " + c.sourceName()
}

func (c *Citation) advice() []string {
	if c.holdsNoText() {
		return []string{"bind it to the file that it stands for: " + bindingExample(c.Source), "or make the source's own text its value, in quotes"}
	}
	var lines []string
	if c.Elsewhere != "" {
		lines = append(lines, "it is in `"+c.Elsewhere+"`: "+CiteStatement(c.Quote, c.Elsewhere))
	}
	switch {
	case c.Nearest != nil:
		lines = append(lines, "the nearest passage"+c.place()+" reads differently:", "diff: "+c.Diff.String())
		if c.Path() == "" && c.Text.Find(c.Quote).Verdict == cite.Equivalent {
			lines = append(lines[:len(lines)-2], "only spacing or typography differs, but pasted text must be quoted exactly")
		}
		if c.Source != "" {
			lines = append(lines, "to quote it: "+CiteStatement(c.Nearest.Text, c.Source))
		} else {
			lines = append(lines, "it says: "+literal(c.Nearest.Text))
		}
		lines = append(lines, "the claim that rests on this quotation may need to change too")
	case c.Verdict == cite.Stale:
		lines = append(lines, "nothing in the file is close to it now:", "diff: "+cite.Diff(c.Quote, "").String())
	case c.Verdict == cite.Absent && c.Elsewhere == "":
		lines = append(lines, "nothing in the source is close; quote what it does say, or withdraw the citation and call the claim inferred")
	}
	if c.Verdict == cite.Stale {
		lines = append(lines, "in a stored contract, `limn retire` takes stale citations out")
	}
	return lines
}

func (c *Citation) place() string {
	switch p := c.Nearest; {
	case c.Path() == "":
		return ""
	case p.Page > 0:
		return fmt.Sprintf(", on page %d of %s,", p.Page, c.Path())
	default:
		return fmt.Sprintf(", at %s:%d:%d,", c.Path(), p.Line, p.Column)
	}
}

// passesRun reports whether `limn run` accepts a quotation without a closer
// look: from an inline source it only has to be a substring, as in the reference.
func passesRun(q runtime.Quotation) bool {
	return q.Source.Binding == nil && strings.Contains(q.Source.Value().String(), q.Text)
}
