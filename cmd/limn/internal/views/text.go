package views

import (
	"fmt"
	"strings"
	"unicode"
)

// page collects the lines of a text form.
type page struct{ strings.Builder }

// line writes exactly one line, whatever its arguments hold.
func (p *page) line(format string, args ...any) {
	p.WriteString(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

func (p *page) gap() { p.WriteByte('\n') }

// unprintable reports whether a terminal is shown r only as an escape, so that it cannot be copied from there.
func unprintable(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
