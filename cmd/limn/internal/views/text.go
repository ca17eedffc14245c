package views

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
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

// shellWord quotes a word for a POSIX shell or, on Windows, for PowerShell.
func shellWord(word string) string {
	plain := func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./:", r))
	}
	if word != "" && strings.TrimFunc(word, plain) == "" {
		return word
	}
	if runtime.GOOS == "windows" {
		// PowerShell takes typographic single quotes for plain ones.
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
