package cite

const (
	// longestAligned is the longest quotation, in bytes, that is aligned word
	// by word. Alignment is quadratic, so a longer one is placed by its parts.
	longestAligned = 1024
	// closeEnough is the share of a quotation that a passage must have.
	closeEnough = 0.5
	// windowCount is how many places in a large source are aligned.
	windowCount = 12
)

// Nearest returns the passage that is most like quote. It is widened to whole
// words and numbers, so that Find(Spell(passage.Text)) holds; for a partial
// quotation it is the whole words around the first occurrence. The result is
// false when no passage has half of the quotation.
func (s *Source) Nearest(quote string) (Passage, bool) {
	match := s.Find(quote)
	at := span{match.Passage.Start, match.Passage.End}
	if match.Verdict == Absent {
		folded := foldQuote(quote)
		if folded == "" {
			return Passage{}, false
		}
		found, ok := locate(s.fold().text, folded)
		if !ok {
			return Passage{}, false
		}
		at, _ = s.unfolder().unfold(found)
	}
	at, ok := s.widen(at)
	if !ok {
		return Passage{}, false
	}
	return s.Passage(at.start, at.end), true
}

// locate returns the span of text that is most like quote. Both are folded.
func locate(text, quote string) (span, bool) {
	if len(quote) > longestAligned {
		return locateLong(text, quote)
	}
	quoted := tokenize(quote, span{0, len(quote)})
	var best alignment
	for _, window := range windows(text, quote) {
		found := align(quoted, tokenize(text, window))
		if found.share >= closeEnough && (best.end == 0 || found.score > best.score) {
			best = found
		}
	}
	return best.span, best.end > 0
}

// locateLong places a long quotation by its head, middle or tail, and then
// looks for each of its ends near where that puts it.
func locateLong(text, quote string) (span, bool) {
	const part = longestAligned / 2
	tail := len(quote) - part
	for _, offset := range [...]int{0, tail / 2, tail} {
		found, ok := locate(text, quote[offset:offset+part])
		if !ok {
			continue
		}
		start, slack := found.start-offset, len(quote)/2
		at := span{
			locateNear(text, quote[:part], start, slack).start,
			locateNear(text, quote[tail:], start+tail, slack).end,
		}
		if at.start < at.end && sharedWords(quote, text[at.start:at.end]) >= closeEnough {
			return at, true
		}
	}
	return span{}, false
}

// locateNear looks for part within slack bytes of expected, and settles for expected.
func locateNear(text, part string, expected, slack int) span {
	guess := clamp(span{expected, expected + len(part)}, text)
	// The nearest place is tried first, since a repetitive text matches in many.
	for _, reach := range [...]int{0, len(part) / 4, slack} {
		region := clamp(span{guess.start - reach, guess.end + reach}, text)
		if text[region.start:region.end] == part {
			break
		}
		found, ok := locate(text[region.start:region.end], part)
		// A match that touches the region's border may go on beyond it.
		if ok && (reach == slack || found.start > 1 && found.end < region.end-region.start-1) {
			return span{region.start + found.start, region.start + found.end}
		}
	}
	return guess
}

func clamp(at span, text string) span {
	return span{min(max(at.start, 0), len(text)), min(max(at.end, 0), len(text))}
}

// sharedWords returns the share of quote's pairs of adjacent words that passage also has.
func sharedWords(quote, passage string) float64 {
	unused := map[[2]string]int{}
	total, shared, previous := 0, 0, ""
	for word := range tokens(quote, span{0, len(quote)}) {
		unused[[2]string{previous, word.lower}]++
		previous = word.lower
		total++
	}
	previous = ""
	for word := range tokens(passage, span{0, len(passage)}) {
		if pair := [2]string{previous, word.lower}; unused[pair] > 0 {
			unused[pair]--
			shared++
		}
		previous = word.lower
	}
	return float64(shared) / float64(total)
}
