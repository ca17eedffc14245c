package render

import (
	"fmt"
	"strings"
)

// ScreenWidth is the length at which an entry is cut short for a screen.
const ScreenWidth = 116

// Page collects lines of text. What is put in a line cannot add another.
type Page struct{ strings.Builder }

// Line writes exactly one line, whatever its arguments hold.
func (p *Page) Line(format string, args ...any) {
	p.WriteString(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

// Gap writes an empty line.
func (p *Page) Gap() { p.WriteByte('\n') }

// Unprintable reports whether a terminal is shown r only as an escape, so that it cannot be copied from there.
func Unprintable(r rune) bool {
	return unsafe(r) && !shapes('\u2714', r) // a joiner or selector usually follows a symbol
}
