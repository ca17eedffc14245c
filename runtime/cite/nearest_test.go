package cite

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	filler := prose(rand.New(rand.NewPCG(1, 1)), 50_000)
	for _, c := range []struct{ source, quote, want string }{
		{"The log keeps 7 days of events. Then", "keeps 30 days of events", "keeps 7 days of events"},
		{"The log keeps 7 days of events. Then", "KEEPS 7 DAYS", "keeps 7 days"},
		{"It costs 1,500.25 a year", "It costs 1", "It costs 1,500.25"},
		{"The limit is -1,500 now", "The limit is 2", "The limit is -1,500"},
		{"The limit is **five** now", "The limit is two", "The limit is **five"},
		{"uses a complicated retry policy", "a retry policy", "a complicated retry policy"},
		{"we receive mail", "receve", "receive"},
		{"we use\n“Postgres 15” here", `use "Postgres 16"`, "use\n“Postgres 15”"},
		{"\tif retries >= maxRetries {\n\t\treturn err\n\t}", "if retries > maxRetries { return nil }", "if retries >= maxRetries {\n\t\treturn err\n\t}"},
		{"系统日志保留七天，之后删除。", "日志保留三十天，之后", "日志保留七天，之后"},
		{"Журнал хранится семь дней подряд", "хранится десять дней", "хранится семь дней"},
		{"The log keeps 7 days of events", "backups are encrypted at rest", ""},
		{"The log keeps 7 days of events", " ", ""},
		{"日志保留七天", "数据库已加密", ""},
		{strings.Repeat("A", 3*longestWord), "AAAA", ""},
	} {
		for _, text := range []string{c.source, filler + "\n" + c.source + "\n" + filler} {
			got, ok := NewSource(text).Nearest(c.quote)
			if got.Text != c.want || ok != (c.want != "") {
				t.Errorf("Nearest(%q) in %d bytes = %.80q, %t, want %q", c.quote, len(text), got.Text, ok, c.want)
			}
		}
	}
}

func TestNearestAmongSimilarLines(t *testing.T) {
	var log strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&log, "request %d from worker %d finished with status 200 after %d ms\n", 10000+n, n%7, n%90)
	}
	source := NewSource(log.String())
	for n := 100; n < 5000; n += 97 {
		got, _ := source.Nearest(fmt.Sprintf("request %d from worker %d finished with status 500 after %d ms", 10000+n, n%7, n%90))
		if got.Line != n+1 {
			t.Errorf("Nearest is line %d, %q, want line %d", got.Line, got.Text, n+1)
		}
	}
}

func TestNearestToLongQuotation(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range []int{900, 1100, 5000, 100_000} {
		passage := prose(random, size)
		source := NewSource(prose(random, 50_000) + " " + passage + " " + prose(random, 50_000))
		words := strings.Fields(passage)
		words[3] = "invented"
		words = slices.Delete(words, len(words)/2, len(words)/2+len(words)/20)
		if got, _ := source.Nearest(strings.Join(words, " ")); got.Text != passage {
			t.Errorf("for %d bytes at 50,000, Nearest = [%d, %d)", len(passage), got.Start, got.End)
		}
		if got, ok := source.Nearest(prose(random, size)); ok {
			t.Errorf("for %d unrelated bytes, Nearest = [%d, %d)", size, got.Start, got.End)
		}
	}
}

// BenchmarkRepetitive measures how the time for these grows.
func TestRepetitiveText(t *testing.T) {
	for _, c := range repetitiveCases(1 << 18) {
		source := c.open(c.source)
		if got := source.Find(c.quote).Verdict; got != c.want {
			t.Errorf("%s: Find = %s, want %s", c.name, got, c.want)
		}
		if got, ok := source.Nearest(c.quote); ok {
			if !source.Find(Spell(got.Text)).Verdict.Holds() {
				t.Errorf("%s: the nearest passage does not hold", c.name)
			}
			Diff(c.quote, got.Text)
		}
	}
}

type repetitiveCase struct {
	name          string
	open          func(string) *Source
	source, quote string
	want          Verdict
}

// repetitiveCases returns sources of about size bytes, most with a quotation of a tenth of that.
func repetitiveCases(size int) []repetitiveCase {
	fill := func(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }
	const line = "the same line of a log\n"
	return []repetitiveCase{
		{"one letter", NewSource, fill("a", size), fill("a", size/10), Partial},
		{"one number", NewSource, fill("1,", size) + "1", fill("1,", size/10) + "1", Partial},
		{"one word", NewSource, fill("a ", size), fill("a ", size/10) + "b", Absent},
		{"one line", NewSource, fill(line, size), fill(line, size/10) + "ends", Absent},
		{"many partials", NewSource, fill("unﬁt\n", size) + "ﬁt", "fit", Equivalent},
		{"long partials", NewSource, fill("ab\n", size), "b " + fill("ab ", size/10), Partial},
		{"marks", NewSource, "a" + fill("\u0301", size), "\u0301\u0301", Partial},
		{"blanks", NewSource, "a" + fill(" \u200b", size) + "b", "a b", Equivalent},
		{"underscores", NewSource, fill("_", size), fill("_", size/10) + "x", Absent},
		{"hyphenation", NewPagedSource, fill("ab-\ncd ", size), fill("abcd ", size/10) + "e", Absent},
	}
}
