package rank

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

type nearMiss struct {
	ID, Source, Quote string
	Span              []int
}

// readCorpus returns the distinct sources of the quotes corpus, and its near misses.
func readCorpus(tb testing.TB) (documents []string, misses []nearMiss) {
	tb.Helper()
	const path = "../../../../../../shared/corpus/quotes/quotes.jsonl"
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		tb.Skipf("the quotes corpus is not at %s", path)
	}
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row nearMiss
		if err := decoder.Decode(&row); err != nil {
			tb.Fatal(err)
		}
		if !slices.Contains(documents, row.Source) {
			documents = append(documents, row.Source)
		}
		if row.Span != nil {
			misses = append(misses, row)
		}
	}
	return documents, misses
}

// isOrigin reports whether passage overlaps the altered span, where it stands
// in the miss's own source. Many sources share passages, and only one copy is returned.
func (m nearMiss) isOrigin(passage string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	source, passage := squeeze(m.Source), squeeze(passage)
	start, end := len(squeeze(m.Source[:m.Span[0]])), len(squeeze(m.Source[:m.Span[1]]))
	return strings.Contains(source[max(0, start-len(passage)+1):min(len(source), end+len(passage)-1)], passage)
}

func TestCorpusRecall(t *testing.T) {
	documents, misses := readCorpus(t)
	results := make([][]Hit, len(misses))
	var group sync.WaitGroup
	for n, miss := range misses {
		group.Go(func() { results[n] = Passages(miss.Quote, documents, 3) })
	}
	group.Wait()
	first, firstThree := 0, 0
	for n, miss := range misses {
		got := texts(results[n], documents)
		switch slices.IndexFunc(got, miss.isOrigin) {
		case -1:
			t.Logf("%s: %q gave %q", miss.ID, miss.Quote, got)
		case 0:
			first++
			firstThree++
		default:
			firstThree++
		}
	}
	t.Logf("among %d documents, the passage is first for %d and in the first three for %d of %d near misses",
		len(documents), first, firstThree, len(misses))
	if len(misses) == 0 || firstThree*100 < len(misses)*95 {
		t.Error("want at least 95% in the first three")
	}
}

func BenchmarkPassages(b *testing.B) {
	sources, misses := readCorpus(b)
	documents := slices.Repeat(sources, 50)
	b.SetBytes(int64(len(strings.Join(documents, ""))))
	for n := 0; b.Loop(); n++ {
		if len(Passages(misses[n%len(misses)].Quote, documents, 5)) == 0 {
			b.Fatal("no hits")
		}
	}
}
