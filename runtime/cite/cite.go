// Package cite decides whether a quotation occurs in a source, and finds what
// the source says instead when it does not.
//
// It compares wording only. Typography is folded (whitespace, quote marks,
// dashes, Unicode composition, ligatures), but case, digits, signs and words
// never are, and a quotation is never a pattern. The package does no I/O,
// reads no clock and keeps no global state.
package cite

import (
	"iter"
	"strings"
	"sync"
)

// Verdict is the outcome of checking one quotation.
type Verdict string

// The verdicts. This package gives the first four; Stale and Unchecked are for
// callers, which know a source's history and whether it could be read.
const (
	// Exact means that the quotation's bytes occur in the source.
	Exact Verdict = "exact"
	// Equivalent means that they occur once typography is folded.
	Equivalent Verdict = "equivalent"
	// Partial means that every occurrence starts or ends inside a word or number.
	Partial Verdict = "partial"
	// Absent means that the quotation does not occur.
	Absent Verdict = "absent"
	// Stale means that it held in an earlier version of the source only.
	Stale Verdict = "stale"
	// Unchecked means that the check could not be made.
	Unchecked Verdict = "unchecked"
)

// Holds reports whether the source bears the quotation out.
func (v Verdict) Holds() bool { return v == Exact || v == Equivalent }

// Match is a verdict and its place in the source.
type Match struct {
	Verdict Verdict
	// Passage is the first occurrence that earns the verdict. It is zero for Absent.
	Passage Passage
}

// Source is a text that quotations are checked against. It is folded at most
// once, when first needed, and is safe for concurrent use.
type Source struct {
	original

	foldOnce sync.Once
	folded   foldedText

	placesOnce sync.Once
	places     []place
}

// original is a text as it was given, and how to read its line ends.
type original struct {
	text  string
	paged bool
}

// span is a range of bytes, [start, end).
type span struct{ start, end int }

// NewSource returns a source for text, without reading it.
func NewSource(text string) *Source { return &Source{original: original{text: text}} }

// NewPagedSource returns a source for text laid out in pages, as pdftotext
// prints it. A form feed ends a page, and a word hyphenated across a line end
// matches both with and without its hyphen.
func NewPagedSource(text string) *Source {
	return &Source{original: original{text: text, paged: true}}
}

// Text returns the text that the source was made from.
func (s *Source) Text() string { return s.text }

// Find looks for quote, and answers Exact, Equivalent, Partial or Absent.
// A blank quotation is Absent.
func (s *Source) Find(quote string) Match {
	exact := s.FindExact(quote)
	if exact.Verdict == Exact {
		return exact
	}
	folded := s.firstWhole(s.foldedOccurrences(foldQuote(quote)), Equivalent)
	if folded.Verdict == Equivalent || exact.Verdict == Absent {
		return folded
	}
	return exact
}

// FindExact is Find without folding: it answers Exact, Partial or Absent.
func (s *Source) FindExact(quote string) Match {
	words := trimBlank(quote, span{0, len(quote)})
	if words.start == words.end {
		return Match{Verdict: Absent}
	}
	return s.firstWhole(func(yield func(span, bool) bool) {
		for at := range occurrences(s.text, quote) {
			if !yield(span{at, at + len(quote)}, s.isWhole(span{at + words.start, at + words.end})) {
				return
			}
		}
	}, Exact)
}

// firstWhole gives verdict to the first occurrence that cuts no word or
// number, and falls back on the first that does.
func (s *Source) firstWhole(found iter.Seq2[span, bool], verdict Verdict) Match {
	var partial span
	for at, whole := range found {
		if whole {
			return Match{verdict, s.Passage(at.start, at.end)}
		}
		if partial.end == 0 {
			partial = at
		}
	}
	if partial.end == 0 {
		return Match{Verdict: Absent}
	}
	return Match{Partial, s.Passage(partial.start, partial.end)}
}

// foldedOccurrences yields each span of the original text that folds to quote,
// and whether it is whole.
func (s *Source) foldedOccurrences(quote string) iter.Seq2[span, bool] {
	return func(yield func(span, bool) bool) {
		if quote == "" {
			return
		}
		folded := s.fold()
		back := s.unfolder()
		for at := range occurrences(folded.text, quote) {
			found, clean := back.unfold(span{at, at + len(quote)})
			if !yield(found, clean && s.isWhole(found)) {
				return
			}
		}
		if !folded.hasBreaks {
			return
		}
		for at := range occurrencesAcrossBreaks(folded.text, quote) {
			found, clean := back.unfold(at)
			if !yield(found, clean && s.isWhole(found)) {
				return
			}
		}
	}
}

// Spell returns text as a Liminate string can hold it. A double quote becomes
// a single one, and each run of whitespace that holds a line end or a NUL
// becomes one space. Folding undoes both, so the result still matches text.
func Spell(text string) string {
	var spelled strings.Builder
	spelled.Grow(len(text))
	for text != "" {
		rest := strings.TrimLeftFunc(text, isSpace)
		if gap := text[:len(text)-len(rest)]; strings.ContainsFunc(gap, endsString) {
			spelled.WriteByte(' ')
		} else {
			spelled.WriteString(gap)
		}
		end := strings.IndexFunc(rest, isSpace)
		if end < 0 {
			end = len(rest)
		}
		spelled.WriteString(strings.ReplaceAll(rest[:end], `"`, "'"))
		text = rest[end:]
	}
	return spelled.String()
}

func endsString(r rune) bool { return r == 0 || isLineEnd(r) }
