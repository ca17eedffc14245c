package views

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const contextLines = 3

// markedLine is a line of a unified diff, with how many lines of each file precede it.
type markedLine struct {
	mark          byte
	text          string
	before, after int
}

// AddLines sets Unified to a unified diff of the two texts, which is empty if
// they are the same. CRLF counts as LF.
func (d *Difference) AddLines() error {
	lines, err := markLines(d.before.Text, d.after.Text)
	if err != nil {
		return err
	}
	var p page
	changed := func(l markedLine) bool { return l.mark != ' ' }
	for {
		first := slices.IndexFunc(lines, changed)
		if first < 0 {
			break
		}
		if p.Len() == 0 {
			p.line("--- %s", d.Before)
			p.line("+++ %s", d.After)
		}
		last := first
		for at := first; at < len(lines) && at-last <= 2*contextLines+1; at++ {
			if changed(lines[at]) {
				last = at
			}
		}
		end := min(len(lines), last+contextLines+1)
		p.hunk(lines[max(0, first-contextLines):end])
		lines = lines[end:]
	}
	d.Unified = new(p.String())
	return nil
}

func (p *page) hunk(lines []markedLine) {
	var before, after int
	for _, l := range lines {
		if l.mark != '+' {
			before++
		}
		if l.mark != '-' {
			after++
		}
	}
	p.line("@@ -%s +%s @@", lineRange(lines[0].before, before), lineRange(lines[0].after, after))
	for _, l := range lines {
		text, ended := strings.CutSuffix(l.text, "\n")
		if p.line("%c%s", l.mark, text); !ended {
			p.line(`\ No newline at end of file`)
		}
	}
}

// markLines compares texts as strings of runes, one for each distinct line.
func markLines(before, after string) ([]markedLine, error) {
	const firstRune = 0xE000 // past the surrogates, which a string cannot hold
	runes, texts := map[string]rune{}, []string{}
	encode := func(text string) (encoded []rune) {
		for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
			if _, known := runes[line]; !known {
				runes[line], texts = rune(firstRune+len(texts)), append(texts, line)
			}
			encoded = append(encoded, runes[line])
		}
		return encoded
	}
	a, b := encode(before), encode(after)
	if firstRune+len(texts) > unicode.MaxRune {
		return nil, errors.New("the contracts have more than a million different lines, which is the limit for comparing them as text")
	}
	var lines []markedLine
	var at markedLine
	for _, run := range diffmatchpatch.New().DiffMainRunes(a, b, false) {
		lines = slices.Grow(lines, utf8.RuneCountInString(run.Text))
		for _, r := range run.Text {
			at.mark, at.text = "- +"[run.Type-diffmatchpatch.DiffDelete], texts[r-firstRune]
			lines = append(lines, at)
			if at.mark != '+' {
				at.before++
			}
			if at.mark != '-' {
				at.after++
			}
		}
	}
	return lines, nil
}

// lineRange writes a hunk's range as diff(1) does. The first line counts from 0.
func lineRange(first, lines int) string {
	if lines > 0 {
		first++
	}
	return strconv.Itoa(first) + "," + strconv.Itoa(lines)
}
