package lsp

import (
	"strings"
	"unicode"

	"github.com/limn-lang/limn/lang/phrase"
)

// format is how a hover is written.
type format string

const (
	plainText format = "plaintext"
	markdown  format = "markdown"
)

func (f format) bold(text string) string {
	if f == plainText {
		return f.plain(text)
	}
	return "**" + f.plain(text) + "**"
}

// fenced shows text as it is. The fence is longer than any run of backticks in it.
func (f format) fenced(text string) string {
	text = strings.TrimRight(printable(strings.ReplaceAll(text, "\r\n", "\n")), "\n") + "\n"
	if f == plainText {
		return text
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + fence + "\n"
}

// plain keeps text from being read as Markdown.
func (f format) plain(text string) string {
	var out strings.Builder
	for _, r := range printable(clipped(text)) {
		if f == markdown && strings.ContainsRune("\\`*_[]<>&~|", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func clipped(text string) string { return phrase.Clip(text, maxShown) }
