package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const contextLines = 3

// DiffLine is a line of either of two texts.
type DiffLine struct {
	Mark byte   // '-' if only the first has it, '+' if only the second, else ' '
	Text string // with its line end

	before, after int // how many lines of each text precede it
}

func (l DiffLine) changed() bool { return l.Mark != ' ' }

// ChangedLines returns the lines that differ, without those around them.
func ChangedLines(before, after string) []DiffLine {
	return slices.DeleteFunc(markLines(before, after), func(l DiffLine) bool { return !l.changed() })
}

// Unified returns a patch that turns before into after, or "" if they are the same.
func Unified(beforeName, before, afterName, after string) string {
	var p Page
	lines := markLines(before, after)
	for {
		first := slices.IndexFunc(lines, DiffLine.changed)
		if first < 0 {
			return p.String()
		}
		if p.Len() == 0 {
			p.Line("--- %s", beforeName)
			p.Line("+++ %s", afterName)
		}
		last := first
		for at := first; at < len(lines) && at-last <= 2*contextLines+1; at++ {
			if lines[at].changed() {
				last = at
			}
		}
		end := min(len(lines), last+contextLines+1)
		p.hunk(lines[max(0, first-contextLines):end])
		lines = lines[end:]
	}
}

func (p *Page) hunk(lines []DiffLine) {
	var before, after int
	for _, l := range lines {
		if l.Mark != '+' {
			before++
		}
		if l.Mark != '-' {
			after++
		}
	}
	p.Line("@@ -%s +%s @@", lineRange(lines[0].before, before), lineRange(lines[0].after, after))
	for _, l := range lines {
		p.WriteByte(l.Mark)
		p.WriteString(l.Text)
		if !strings.HasSuffix(l.Text, "\n") {
			p.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// lineRange writes a hunk's range as diff(1) does. The first line counts from 0.
func lineRange(first, lines int) string {
	if lines > 0 {
		first++
	}
	return strconv.Itoa(first) + "," + strconv.Itoa(lines)
}

// markLines returns the lines of both texts in the order of a patch.
func markLines(before, after string) []DiffLine {
	old, edited := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var lines []DiffLine
	var next DiffLine
	a, b := encodeLines(old, edited)
	for _, run := range diffmatchpatch.New().DiffMainRunes(a, b, false) {
		for range run.Text {
			line := next
			switch run.Type {
			case diffmatchpatch.DiffDelete:
				line.Mark, line.Text = '-', old[next.before]
				next.before++
			case diffmatchpatch.DiffInsert:
				line.Mark, line.Text = '+', edited[next.after]
				next.after++
			default:
				line.Mark, line.Text = ' ', old[next.before]
				next.before++
				next.after++
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// encodeLines gives each line a rune, since the library compares strings. Lines that only one
// side has share a rune, as do those past the last one, which are then shown as changed.
func encodeLines(old, edited []string) (a, b []rune) {
	const onlyOld, onlyEdited = '-', '+'
	const firstRune = 0xE000 // past the surrogates, which a string cannot hold
	inOld := make(map[string]bool, len(old))
	for _, line := range old {
		inOld[line] = true
	}
	common := map[string]rune{}
	for _, line := range edited {
		if next := rune(firstRune + len(common)); inOld[line] && common[line] == 0 && next <= unicode.MaxRune {
			common[line] = next
		}
	}
	encode := func(lines []string, otherwise rune) []rune {
		runes := make([]rune, len(lines))
		for i, line := range lines {
			runes[i] = cmp.Or(common[line], otherwise)
		}
		return runes
	}
	return encode(old, onlyOld), encode(edited, onlyEdited)
}
