package cite

import (
	"math/bits"
	"strings"
)

// Passage is a stretch of a source's original text.
type Passage struct {
	// Start and End are byte offsets, [Start, End).
	Start, End int
	// Line and Column locate Start, counting from 1. Column counts characters.
	// Lines end at LF, CRLF or CR, and their count runs on across pages.
	Line, Column int
	// Page counts from 1 in a paged source, and is 0 in any other.
	Page int
	Text string
}

// place counts the line ends and form feeds before an offset, and the
// characters since the last of them.
type place struct{ lines, characters, pages int }

// placeSpacing is the distance in bytes between remembered places.
const placeSpacing = 4096

// Passage returns the text between two byte offsets and where it stands.
// Offsets outside the text are moved to its nearer end.
func (s *Source) Passage(start, end int) Passage {
	start = min(max(start, 0), len(s.text))
	end = min(max(end, start), len(s.text))
	var at place
	block := start / placeSpacing
	if block > 0 {
		s.placesOnce.Do(s.indexPlaces)
		at = s.places[block]
	}
	at = s.advance(at, span{block * placeSpacing, start})
	passage := Passage{Start: start, End: end, Line: at.lines + 1, Column: at.characters + 1, Text: s.text[start:end]}
	if s.paged {
		passage.Page = at.pages + 1
	}
	return passage
}

func (s *Source) indexPlaces() {
	s.places = make([]place, len(s.text)/placeSpacing+1)
	for n := 1; n < len(s.places); n++ {
		s.places[n] = s.advance(s.places[n-1], span{(n - 1) * placeSpacing, n * placeSpacing})
	}
}

// advance returns the place at the end of over, given the one at its start.
func (o original) advance(at place, over span) place {
	text := o.text[over.start:over.end]
	lineStart := 0
	if n := strings.Count(text, "\n"); n > 0 {
		at.lines += n
		lineStart = strings.LastIndexByte(text, '\n') + 1
	}
	for i := 0; ; {
		skip := strings.IndexByte(text[i:], '\r')
		if skip < 0 {
			break
		}
		i += skip + 1
		if !strings.HasPrefix(o.text[over.start+i:], "\n") {
			at.lines++
			lineStart = max(lineStart, i)
		}
	}
	if o.paged && strings.Contains(text, "\f") {
		at.pages += strings.Count(text, "\f")
		lineStart = max(lineStart, strings.LastIndexByte(text, '\f')+1)
	}
	if lineStart > 0 {
		at.characters = 0
	}
	at.characters += countCharacters(text[lineStart:])
	return at
}

// countCharacters counts the bytes that start a character, so that a block may
// end in the middle of one.
func countCharacters(text string) int {
	count, i := len(text), 0
	for ; i+8 <= len(text); i += 8 {
		x := load64(text, i)
		count -= bits.OnesCount64(x &^ (x << 1) & highBits)
	}
	for ; i < len(text); i++ {
		if text[i]&0xc0 == 0x80 {
			count--
		}
	}
	return count
}
