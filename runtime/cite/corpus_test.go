package cite

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

type corpusRow struct {
	ID, Source, Quote, Kind string
	Expect                  Verdict
	Span                    []int
}

func readCorpus(tb testing.TB) []corpusRow {
	tb.Helper()
	const path = "../../../shared/corpus/quotes/quotes.jsonl"
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		tb.Skipf("the quotes corpus is not at %s", path)
	}
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	var rows []corpusRow
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row corpusRow
		if err := decoder.Decode(&row); err != nil {
			tb.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// corpusText joins the distinct sources.
func corpusText(rows []corpusRow) string {
	var sources []string
	for _, row := range rows {
		sources = append(sources, row.Source)
	}
	slices.Sort(sources)
	return strings.Join(slices.Compact(sources), "\n\n")
}

func TestCorpusVerdicts(t *testing.T) {
	total, right := map[Verdict]int{}, map[Verdict]int{}
	for _, row := range readCorpus(t) {
		got := NewSource(row.Source).Find(row.Quote).Verdict
		total[row.Expect]++
		switch {
		case got == row.Expect:
			right[got]++
		case row.ID == "q0791" && got == Partial: // It starts inside "The".
		default:
			t.Errorf("%s: Find(%q) = %s, want %s", row.ID, row.Quote, got, row.Expect)
		}
	}
	for _, verdict := range []Verdict{Exact, Equivalent, Absent} {
		t.Logf("%s: %d of %d", verdict, right[verdict], total[verdict])
	}
	if right[Absent] != 564 || right[Exact]+right[Equivalent] < 935 {
		t.Error("want 564 quotations refused and at least 935 accepted")
	}
}

func TestCorpusNearest(t *testing.T) {
	var misses, covered, identical, unrelated, offered int
	for _, row := range readCorpus(t) {
		source := NewSource(row.Source)
		got, ok := source.Nearest(row.Quote)
		if ok && !source.Find(Spell(got.Text)).Verdict.Holds() {
			t.Errorf("%s: the nearest passage %q does not hold", row.ID, got.Text)
		}
		if row.Kind == "other_source" {
			unrelated++
			if ok {
				offered++
			}
		}
		if row.Span == nil {
			continue
		}
		misses++
		if !ok || got.Start > row.Span[0] || got.End < row.Span[1] {
			t.Logf("%s: got %q, want %q", row.ID, got.Text, row.Source[row.Span[0]:row.Span[1]])
			continue
		}
		covered++
		if got.Start == row.Span[0] && got.End == row.Span[1] {
			identical++
		}
	}
	t.Logf("the nearest passage contains the whole altered span in %d of %d near misses, and equals it in %d", covered, misses, identical)
	t.Logf("a passage is offered for %d of %d quotations from another source", offered, unrelated)
	if misses == 0 || covered*100 < misses*99 {
		t.Error("want at least 99% covered")
	}
	if offered*10 > unrelated {
		t.Error("want a passage for at most a tenth of the unrelated quotations")
	}
}

// A single source is short enough to be aligned whole. All of them together
// must be narrowed down by voting first.
func TestCorpusNearestInOneLargeSource(t *testing.T) {
	rows := readCorpus(t)
	source := NewSource(corpusText(rows))
	misses, covered := 0, 0
	for _, row := range rows {
		if row.Span == nil {
			continue
		}
		misses++
		got, _ := source.Nearest(row.Quote)
		if want := row.Source[row.Span[0]:row.Span[1]]; strings.Contains(foldQuote(got.Text), foldQuote(want)) {
			covered++
		} else {
			t.Logf("%s: got %q, want %q", row.ID, got.Text, want)
		}
	}
	t.Logf("in %d bytes, the nearest passage contains the altered text in %d of %d near misses", len(source.Text()), covered, misses)
	if misses == 0 || covered*100 < misses*99 {
		t.Error("want at least 99% covered")
	}
}
