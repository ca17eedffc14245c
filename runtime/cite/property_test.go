package cite

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// prose returns at least size bytes of made-up words, some far commoner than
// others, in wrapped lines with numbers and a little typography.
func prose(random *rand.Rand, size int) string {
	syllables := strings.Fields("the an ter in con es ti ra de lo ment ing or al pro su ble ka vi ne")
	zipf := rand.NewZipf(random, 1.1, 2, 50_000)
	var text strings.Builder
	for n := 1; ; n++ {
		switch rank := int(zipf.Uint64()); {
		case n%37 == 0:
			text.WriteString(strconv.Itoa(rank))
		case n%101 == 0:
			text.WriteString("“café”")
		default:
			for rank++; rank > 0; rank /= len(syllables) {
				text.WriteString(syllables[rank%len(syllables)])
			}
		}
		switch {
		case text.Len() >= size:
			return text.String()
		case n%12 == 0:
			text.WriteByte('\n')
		default:
			text.WriteByte(' ')
		}
	}
}

// awkward returns count fragments chosen to meet at every kind of edge.
func awkward(random *rand.Rand, count int) string {
	fragments := []string{
		"a", "e", "non", "can", "t", "plain words that run on", "5", "500", " ", " ", "  ", "\n", "\r\n", "\r", "\f", "\x00",
		"-", "-\n", "–", "—", "−", "+", ".", ",", ":", "_", "$", "=", "'", `"`, "’", "“", "é", "\u0301", "\u0323", "\u0338", "ﬁ", "ﬃ",
		"\u00ad", "\u200b", "\u200d", "\u00a0", "\u202f", "日", "テ", "\u3099", "하", "\u11ab", "\u212b", "я", "🚀",
	}
	var text strings.Builder
	for range count {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String()
}

// slowFold is the definition of folding, with none of the shortcuts.
func slowFold(text string) string {
	var mapped strings.Builder
	for _, r := range text {
		switch {
		case isIgnored(r):
		case isQuoteMark(r):
			mapped.WriteByte('\'')
		case isDash(r):
			mapped.WriteByte('-')
		case 'ﬀ' <= r && r <= 'ﬆ':
			mapped.WriteString(norm.NFKC.String(string(r)))
		default:
			mapped.WriteRune(r)
		}
	}
	return norm.NFC.String(strings.Join(strings.FieldsFunc(mapped.String(), isSpace), " "))
}

// checkInvariants checks what must be true of any source and quotation.
func checkInvariants(t *testing.T, source *Source, quote string) {
	t.Helper()
	text, match := source.Text(), source.Find(quote)
	found, folded := match.Passage.Text, foldQuote(quote)
	fail := func(problem string) {
		t.Helper()
		t.Fatalf("%s: Find(%q) in %q (paged: %t) = %s %q", problem, quote, text, source.paged, match.Verdict, found)
	}
	unbroken := strings.NewReplacer("-", "", " ", "").Replace
	switch {
	case found != text[match.Passage.Start:match.Passage.End]:
		fail("the span is not the text")
	case match.Verdict == Exact && found != quote:
		fail("exact, but other bytes")
	case match.Verdict == Equivalent && !source.paged && foldQuote(found) != folded,
		match.Verdict == Equivalent && unbroken(foldQuote(found)) != unbroken(folded):
		fail("the span does not fold to the quotation")
	case match.Verdict == Absent && folded != "" && (strings.Contains(text, quote) || strings.Contains(foldQuote(text), folded)):
		fail("an occurrence was missed")
	case match.Verdict.Holds() && !source.Find(Spell(quote)).Verdict.Holds():
		fail("it does not hold once spelled")
	}
	nearest, ok := source.Nearest(quote)
	if ok && !source.Find(Spell(nearest.Text)).Verdict.Holds() {
		fail("the nearest passage " + strconv.Quote(nearest.Text) + " does not hold")
	}
	if strings.ContainsFunc(Diff(quote, nearest.Text).String(), endsString) {
		fail("the diff is not one line")
	}
}

func TestFoldAgreesWithItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for n := range 3000 {
		text := awkward(random, 30)
		if n%10 == 0 {
			text = strings.Repeat("x", anchorSpacing-random.IntN(40)) + text
		}
		if got, want := foldQuote(text), slowFold(text); got != want {
			t.Fatalf("%+q folds to %+q, want %+q", text, got, want)
		}
	}
}

func TestStableCharactersAreStable(t *testing.T) {
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if s := string(r); isStable(r) && (slowFold(s) != s || unicode.IsMark(r) || !norm.NFC.PropertiesString(s).BoundaryBefore()) {
			t.Errorf("%U is not stable", r)
		}
	}
}

func TestSpansFoldToTheQuotation(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	seen := map[Verdict]int{}
	for n := range 6000 {
		count := 12
		if n%100 < 2 {
			count = 2000 // Past several anchors.
		}
		runes := []rune(awkward(random, count))
		start := random.IntN(len(runes))
		quote := string(runes[start:min(len(runes), start+1+random.IntN(12))])
		if n%3 > 0 {
			quote = norm.NFD.String(slowFold(quote))
		}
		source := NewSource(string(runes))
		if n%2 == 1 {
			source = NewPagedSource(string(runes))
		}
		checkInvariants(t, source, quote)
		seen[source.Find(quote).Verdict]++
	}
	if min(seen[Exact], seen[Equivalent], seen[Partial]) < 500 {
		t.Errorf("too few of some verdict to tell: %v", seen)
	}
}

func TestOneChangeNeverPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	gaps := []string{" ", " ", "\n", "\r\n  ", "\u2003"}
	for range 2000 {
		// No two words are alike, so a changed quotation cannot hold elsewhere.
		var words []string
		var text strings.Builder
		for n := range 20 {
			word := []string{"ﬁ", "é", "w", "", "-", "1,", "0."}[random.IntN(7)] + strconv.Itoa(100+n*40+random.IntN(40))
			words = append(words, word)
			text.WriteString(word + gaps[random.IntN(len(gaps))])
		}
		source, start := NewSource(text.String()), random.IntN(15)
		quoted := words[start : start+3+random.IntN(3)]
		if quote := strings.Join(quoted, " "); !source.Find(quote).Verdict.Holds() {
			t.Fatalf("%q does not hold in %q", quote, text.String())
		}
		at := random.IntN(len(quoted))
		word := quoted[at]
		stem, digit := word[:len(word)-1], word[len(word)-1]-'0'
		_, firstSize := utf8.DecodeRuneInString(word)
		for _, changed := range [][]string{
			slices.Replace(slices.Clone(quoted), at, at+1, stem+strconv.Itoa((int(digit)+1+random.IntN(9))%10)),
			slices.Replace(slices.Clone(quoted), at, at+1, stem),
			slices.Replace(slices.Clone(quoted), at, at+1, word[firstSize:]),
			slices.Replace(slices.Clone(quoted), at, at+1, word+"0"),
			slices.Replace(slices.Clone(quoted), at, at+1, "other"),
			slices.Insert(slices.Clone(quoted), at, "not"),
			slices.Delete(slices.Clone(quoted), 1, 2),
		} {
			if quote := strings.Join(changed, " "); source.Find(quote).Verdict.Holds() {
				t.Fatalf("%q holds in %q", quote, text.String())
			}
		}
	}
}

func TestOccurrencesAreAllFound(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 500 {
		text := make([]byte, 300)
		for i := range text {
			text[i] = "ab"[min(1, random.IntN(30))]
		}
		start := random.IntN(200)
		pattern := string(text[start : start+1+random.IntN(80)])
		var want []int
		for i := range text {
			if strings.HasPrefix(string(text[i:]), pattern) {
				want = append(want, i)
			}
		}
		if got := slices.Collect(occurrences(string(text), pattern)); !slices.Equal(got, want) {
			t.Fatalf("%q occurs in %q at %v, want %v", pattern, text, got, want)
		}
	}
}

func TestPassageAgreesWithCounting(t *testing.T) {
	text := strings.Repeat("日", placeSpacing) + "\r\n" + strings.Repeat("x", placeSpacing-3) + "\r\n" + awkward(rand.New(rand.NewPCG(8, 8)), 4000)
	source := NewPagedSource(text)
	line, column, page := 1, 1, 1
	for i, r := range text {
		if got := source.Passage(i, i); got.Line != line || got.Column != column || got.Page != page {
			t.Fatalf("Passage(%d) = %+v, want %d:%d on page %d", i, got, line, column, page)
		}
		column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			line, column = line+1, 1
		} else if r == '\f' {
			page, column = page+1, 1
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("It keeps\r\n7 days of “events”.", `7 days of "events"`, false)
	f.Add("non-fatal, can’t, -$1,500.25, 1e-5, 5–7, max_retries", "500", false)
	f.Add("oﬃce cafe\u0301 hy\u00adphen\u200b \u1112\u1161\u11ab", "fice café", false)
	f.Add("a well-\nknown exam-\n\fple un\u00ad\nsafe", "well-known example", true)
	f.Add("日志保留15天 👩\u200d🚀\x00\xff", "保留16天", false)
	f.Add(strings.Repeat("many words here ", 300), "many wards here", true)
	f.Fuzz(func(t *testing.T, text, quote string, paged bool) {
		source := NewSource(text)
		if paged {
			source = NewPagedSource(text)
		}
		checkInvariants(t, source, quote)
	})
}

// Skipping what repeats, and the index, must find what reading all of the text finds.
func TestShortcutsMissNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 10))
	for range 60 {
		var text strings.Builder
		for range 4 {
			text.WriteString(strings.Repeat([]string{"a", "ab", "aab ", "1,", "xa a\u00adx ", "a-free\n"}[random.IntN(6)], random.IntN(9000)))
			text.WriteString([]string{"", " a ", " ", " 1 ", "\n"}[random.IntN(5)])
		}
		quote := []string{"a", "aa", "1", "a ", "ab"}[random.IntN(5)]
		s := NewSource(text.String())
		var want []int
		for at := range occurrences(s.text, quote) {
			if s.isWhole(trimBlank(s.text, span{at, at + len(quote)})) {
				want = append(want, at)
			}
		}
		for _, searches := range []int64{0, indexAfter} {
			s.inText.searches.Store(searches)
			var got []int
			for match := range s.Matches(quote) {
				if match.Verdict == Exact {
					got = append(got, match.Passage.Start)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%q: got %v, want %v", quote, got, want)
			}
		}
	}
}

func TestIndexFindsTheFirst(t *testing.T) {
	text := prose(rand.New(rand.NewPCG(11, 11)), 4*smallestIndexed)
	indexed := NewSource(text)
	for n := range 3 * indexAfter {
		quote := strings.ReplaceAll(text[n*20:n*20+15], "\n", " ")
		if got, want := indexed.Find(quote), NewSource(text).Find(quote); got != want {
			t.Fatalf("%q: got %+v, want %+v", quote, got, want)
		}
	}
	if indexed.inText.index == nil {
		t.Error("no index was built")
	}
}
