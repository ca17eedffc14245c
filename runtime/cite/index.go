package cite

import (
	"index/suffixarray"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// indexAfter is about how many searches it takes to pay for an index.
	indexAfter = 500
	// Between these sizes an index is quicker than reading on, and fits in memory.
	smallestIndexed, largestIndexed = 8 << 10, 32 << 20
	// mostLookedUp is how many occurrences are worth sorting. With more, reading on soon meets one.
	mostLookedUp = 32
)

// searchable is a text that gets an index once it has been searched often, so
// that citing every line of a file does not take quadratic time.
type searchable struct {
	searches atomic.Int64
	once     sync.Once
	index    *suffixarray.Index
}

// occurrences yields the offsets of pattern in text, which is the same at each call, from an offset on.
func (s *searchable) occurrences(text, pattern string, from int) iter.Seq[int] {
	if from == 0 && smallestIndexed <= len(text) && len(text) <= largestIndexed && s.searches.Add(1) > indexAfter {
		s.once.Do(func() { s.index = suffixarray.New([]byte(text)) })
		if found := s.index.Lookup([]byte(pattern), mostLookedUp); len(found) < mostLookedUp {
			slices.Sort(found)
			return slices.Values(found)
		}
	}
	return func(yield func(int) bool) {
		for at := range occurrences(text[from:], pattern) {
			if !yield(from + at) {
				return
			}
		}
	}
}
