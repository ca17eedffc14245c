package cite

import (
	"crypto/sha256"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	benchSize = 10_000_000
	// benchPassage ends each source, so that a search reads all of it.
	benchPassage = "The event store keeps 7 days of events for each of the tenants, and then it moves them to the archive, " +
		"where they stay until the owner of the account asks for them to be deleted or the contract ends."
)

// BenchmarkTenMegabytes reports each check as a multiple of reading and
// hashing the same file. Every check starts from a new Source.
func BenchmarkTenMegabytes(b *testing.B) {
	b.Run("english", func(b *testing.B) {
		text := corpusText(readCorpus(b))
		benchmarkChecks(b, strings.Repeat(text, benchSize/len(text)+1)[:benchSize])
	})
	b.Run("generated", func(b *testing.B) { benchmarkChecks(b, prose(rand.New(rand.NewPCG(9, 9)), benchSize)) })
	b.Run("chinese", func(b *testing.B) {
		const line = "系统日志保留七天，之后移入归档，直到账户所有者要求删除。\n"
		benchmarkChecks(b, strings.Repeat(line, benchSize/len(line)))
	})
	b.Run("repetitive", func(b *testing.B) {
		line := benchPassage[:100] + "\n"
		benchmarkChecks(b, strings.Repeat(line, benchSize/len(line)))
	})
}

func benchmarkChecks(b *testing.B, filler string) {
	text := filler + "\n" + benchPassage
	path := filepath.Join(b.TempDir(), "source.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	checks := []struct {
		unit, quote string
		want        Verdict
	}{
		{"exact/read", benchPassage, Exact},
		{"equivalent/read", strings.Replace(benchPassage, " days", "\ndays", 1), Equivalent},
		{"miss/read", strings.Replace(benchPassage, "7", "30", 1), Absent},
	}
	var reading time.Duration
	checking := make([]time.Duration, len(checks))
	for b.Loop() {
		reading += timed(func() {
			data, err := os.ReadFile(path)
			if err != nil || sha256.Sum256(data) == [sha256.Size]byte{} {
				b.Fatal("cannot hash the source: ", err)
			}
		})
		for n, c := range checks {
			checking[n] += timed(func() {
				if verdict, passage := check(NewSource(text), c.quote); verdict != c.want || passage.Text != benchPassage {
					b.Fatalf("%s: got %s %q", c.unit, verdict, passage.Text)
				}
			})
		}
	}
	b.ReportMetric(reading.Seconds()*1000/float64(b.N), "read-ms")
	for n, c := range checks {
		b.ReportMetric(float64(checking[n])/float64(reading), c.unit)
	}
}

// check does all that a caller does for one citation.
func check(source *Source, quote string) (Verdict, Passage) {
	match := source.Find(quote)
	if match.Verdict.Holds() {
		return match.Verdict, match.Passage
	}
	nearest, _ := source.Nearest(quote)
	Diff(quote, nearest.Text)
	return match.Verdict, nearest
}

func timed(work func()) time.Duration {
	runtime.GC()
	start := time.Now()
	work()
	return time.Since(start)
}

// BenchmarkRepetitive reports how many times longer a check takes when source
// and quotation are both ten times longer: 10 is linear and 100 quadratic.
func BenchmarkRepetitive(b *testing.B) {
	large := repetitiveCases(benchSize)
	for n, small := range repetitiveCases(benchSize / 10) {
		b.Run(small.name, func(b *testing.B) {
			var short, long time.Duration
			for b.Loop() {
				short += timed(func() { check(small.open(small.source), small.quote) })
				long += timed(func() { check(small.open(large[n].source), large[n].quote) })
			}
			b.ReportMetric(float64(long)/float64(short), "growth")
		})
	}
}

// BenchmarkLargestSource reports all that a miss allocates, as a multiple of a 256 MiB source.
func BenchmarkLargestSource(b *testing.B) {
	const size = 256 << 20
	text := strings.Repeat(prose(rand.New(rand.NewPCG(9, 9)), size/64), 64) + "\n" + benchPassage
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		if _, nearest := check(NewSource(text), strings.Replace(benchPassage, "7", "30", 1)); nearest.Text != benchPassage {
			b.Fatalf("got %q", nearest.Text)
		}
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/size, "allocated/source")
}
