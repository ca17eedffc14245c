package cite

import "slices"

// A band gathers the votes for the quotation starting within bandWidth bytes.
type band struct {
	votes uint16
	// reached is how far into the quotation the votes have come. Counting only
	// those beyond it keeps a run of one character from winning.
	reached uint16
}

const bandWidth = 32

// windows returns the stretches of text that are worth aligning with quote,
// in the order of the text.
func windows(text, quote string) []span {
	margin := len(quote)/2 + 2*bandWidth
	if len(text) <= windowCount*(len(quote)+2*margin) {
		return []span{{0, len(text)}}
	}
	var found []span
	for _, n := range bestBands(vote(text, quote)) {
		start := n*bandWidth - len(quote)
		found = append(found, clamp(span{start - margin, start + len(quote) + 2*bandWidth + margin}, text))
	}
	return found
}

// vote has each short run of bytes that text shares with quote, in either
// case, vote for the place where quote would then start. Band n holds the
// starts from n*bandWidth-len(quote).
func vote(text, quote string) []band {
	const hashBits = 15
	size := 4
	switch {
	case len(quote) >= 64:
		size = 6
	case len(quote) < 16:
		size = min(3, len(quote))
	}
	// A gram is the last size bytes read, moved to the top of a word. Setting
	// bit 5 folds the case of ASCII and of most Latin, Greek and Cyrillic letters.
	shift := uint(64-8*size) & 63
	hash := func(gram uint64) uint64 {
		return (gram | 0x20*eachByte) << shift * 0x9e3779b97f4a7c15 >> (64 - hashBits)
	}
	ends := new([1 << hashBits]uint16)
	var gram uint64
	for i := range len(quote) {
		gram = gram<<8 | uint64(quote[i])
		if h := hash(gram); i+1 >= size && ends[h] == 0 {
			ends[h] = uint16(i + 1)
		}
	}
	bands := make([]band, (len(text)+len(quote))/bandWidth+2)
	for i := range len(text) {
		gram = gram<<8 | uint64(text[i])
		if end := ends[hash(gram)]; end != 0 {
			if b := &bands[uint(i+1-int(end)+len(quote))/bandWidth]; end > b.reached {
				b.votes++
				b.reached = end
			}
		}
	}
	return bands
}

// bestBands returns, in order, where the pairs of neighbouring bands with the
// most votes start. Pairs are taken because an edit moves the later votes along.
func bestBands(bands []band) []int {
	votes := func(n int) int {
		if n < 0 || n+1 >= len(bands) {
			return 0
		}
		return int(bands[n].votes) + int(bands[n+1].votes)
	}
	var best []int
	least := 0
	for n := range bands {
		count := votes(n)
		if count <= least || count < votes(n-1) || count < votes(n+1) || slices.Contains(best, n-1) {
			continue
		}
		rank := 0
		for rank < len(best) && votes(best[rank]) >= count {
			rank++
		}
		if best = slices.Insert(best, rank, n); len(best) >= windowCount {
			best = best[:windowCount]
			least = votes(best[windowCount-1])
		}
	}
	slices.Sort(best)
	return best
}
