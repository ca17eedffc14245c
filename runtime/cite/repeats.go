package cite

// edgeContext is how far from an occurrence the rules for word edges look.
const edgeContext = 64

// repeats finds out that a text repeats itself around occurrences that cut a
// word, so that the millions more which would do the same can be passed over.
type repeats struct {
	text    string
	earlier int // where one such occurrence starts; all since then were cut too
	count   int
	checked int // how far the text has been compared with itself
}

// after takes the next occurrence that cuts a word, and returns an offset before which all the others do.
func (r *repeats) after(at span) int {
	earlier := r.earlier
	// As in Brent's search for a cycle, moving on at each power of two finds any period.
	r.count++
	if r.count&(r.count-1) == 0 {
		r.earlier = at.start
	}
	if earlier < edgeContext || at.start <= max(earlier, r.checked) {
		return 0
	}
	from := at.start - edgeContext
	r.checked = from + commonPrefix(r.text[earlier-edgeContext:], r.text[from:])
	period := at.start - earlier
	return r.checked - (at.end - at.start) - period - edgeContext
}

func commonPrefix(a, b string) int {
	const block = 256
	n, most := 0, min(len(a), len(b))
	for n+block <= most && a[n:n+block] == b[n:n+block] {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}
