package cite

import (
	"strings"
	"sync"
	"testing"
)

type findCase struct {
	source, quote string
	want          Verdict
	// passage is checked when it is set.
	passage string
}

func checkFind(t *testing.T, open func(string) *Source, cases []findCase) {
	t.Helper()
	for _, c := range cases {
		got := open(c.source).Find(c.quote)
		if got.Verdict != c.want || c.passage != "" && got.Passage.Text != c.passage {
			t.Errorf("Find(%q) in %q = %s %q, want %s %q", c.quote, c.source, got.Verdict, got.Passage.Text, c.want, c.passage)
		}
		checkInvariants(t, open(c.source), c.quote)
	}
}

func TestFoldsTypography(t *testing.T) {
	checkFind(t, NewSource, []findCase{
		{"it keeps\r\n\t 7 days.", "keeps 7 days", Equivalent, "keeps\r\n\t 7 days"},
		{"keeps 7 days", "\n keeps\u00a07  days ", Equivalent, "keeps 7 days"},
		{"said “don’t”.", `"don't"`, Equivalent, "“don’t”"},
		{`print("a")`, "print('a')", Equivalent, `print("a")`},
		{"dit «oui»", "'oui'", Equivalent, "«oui»"},
		{"in 1848–51 — or so", "1848-51 - or", Equivalent, "1848–51 — or"},
		{"at −5 °C", "-5 °C", Equivalent, "−5 °C"},
		{"un cafe\u0301 noir", "café", Equivalent, "cafe\u0301"},
		{"un café noir", "cafe\u0301", Equivalent, "café"},
		{"a\u0323\u0307 b", "a\u0307\u0323", Equivalent, "a\u0323\u0307"},
		{"\u1112\u1161\u11ab 글", "한", Equivalent, "\u1112\u1161\u11ab"},
		{"テ\u3099ータ", "データ", Equivalent, "テ\u3099ータ"},
		{"5 \u212b", "5 Å", Equivalent, "5 \u212b"},
		{"the oﬃce ﬁle", "office file", Equivalent, "oﬃce ﬁle"},
		{"the office", "oﬃce", Equivalent, "office"},
		{"\ufeffhy\u00adphen\u200b here", "hyphen here", Equivalent, "hy\u00adphen\u200b here"},
		{"a \u200b b\x00c", "a b c", Equivalent, "a \u200b b\x00c"},
		{"e\u00ad\u0301", "é", Equivalent, "e\u00ad\u0301"},
	})
}

func TestFoldsNothingElse(t *testing.T) {
	for _, c := range [][2]string{
		{"Keeps 7 days", "keeps 7 days"}, {"keeps 7 days", "keeps 8 days"}, {"café", "cafe"},
		{"if a < b {", "a > b"}, {"x <= 5", "x < 5"}, {"a != b", "a == b"}, {"a =\u0338 b", "a = b"},
		{"f(x[0])", "f(x(0))"}, {"a + b", "a+b"}, {"at 5", "at -5"}, {"at +5", "at -5"},
		{"1.5 m", "1.50 m"}, {"1,500", "1500"}, {"$5", "€5"}, {"5 %", "5%"}, {"10²", "102"}, {"５", "5"},
		{"wait… go", "wait... go"}, {"a — b", "a -- b"}, {"`a`", "'a'"}, {"æon", "aeon"},
		{"abc", "a.c"}, {"abc", "a*"}, {"one two three", "one ... three"}, {"exam-\nple", "example"},
		{"保留七天", "保留三天"}, {"می\u200cروم", "میروم"}, {"", "a"},
		{"a b", ""}, {"a b", " "}, {"a\n\u200bb", "\n\u200b"},
	} {
		checkFind(t, NewSource, []findCase{{source: c[0], quote: c[1], want: Absent}})
	}
}

func TestPartial(t *testing.T) {
	// Each is a source, a quotation that cuts it, and the whole words around that.
	for _, c := range [][3]string{
		{"is unsafe.", "safe", "unsafe"}, {"is safer.", "is safe", "is safer"}, {"naïve", "ve", "naïve"},
		{"небезопасно", "безопасно", "небезопасно"}, {"un\u00adsafe", "safe", "un\u00adsafe"}, {"불가능", "가능", "불가능"},
		{"of 1,500.", "500", "1,500"}, {"of 1,500.", "of 1", "of 1,500"}, {"of 1,500.", "1,", "1,500"},
		{"is 5.2 m", "5", "5.2"}, {"is 1.50 m", "1.5", "1.50"}, {"v1.2.3", "2.3", "v1.2.3"}, {"p < .05", "05", ".05"},
		{"1\u202f500 km", "500 km", "1\u202f500 km"}, {"1\u00a0500", "1", "1\u00a0500"}, {"１，５００円", "５００", "１，５００"},
		{"at 10:30", "at 10", "at 10:30"}, {"1/2 cup", "2 cup", "1/2 cup"}, {"10²", "10", "10²"}, {"5kg", "5", "5kg"},
		{"at -5", "5", "-5"}, {"at −5", "5", "−5"}, {"at –5", "5", "–5"}, {"(+5)", "5", "+5"}, {"x=-5", "5", "-5"},
		{"±5", "5", "±5"}, {"-.5", ".5", "-.5"}, {"at -5", "at -", "at -5"}, {"温度-5度", "5度", "-5度"},
		{"-$5", "$5", "-$5"}, {"-$5", "5", "-$5"}, {"$-5", "5", "-5"},
		{"1e-5", "5", "1e-5"}, {"1e-5", "1e", "1e-5"}, {"5-7", "-7", "5-7"}, {"5–7", "-7", "5–7"},
		{"we can't go", "we can", "we can't"}, {"we can’t go", "can", "can’t"}, {"CAN'T", "CAN'", "CAN'T"}, {"isn’t", "'t", "isn’t"},
		{"a non-fatal bug", "fatal bug", "non-fatal bug"}, {"Non\u2011fatal", "fatal", "Non\u2011fatal"},
		{"is gluten-free", "is gluten", "is gluten-free"}, {"gluten-\nfree oats", "free oats", "gluten-\nfree oats"}, {"read-only", "read", "read-only"},
		{"Anti-rust paint", "rust paint", "Anti-rust paint"}, {"twenty-five days", "five days", "twenty-five days"}, {"two-thirds", "two", "two-thirds"},
		{"is 2.0-beta", "is 2.0", "is 2.0-beta"}, {"v3-rc1", "v3", "v3-rc1"}, {"in C++, or", "in C", "in C++"}, {"in C#.", "in C", "in C#"},
		{"a != b", "= b", "!= b"}, {"a <= b", "a <", "a <="}, {"a === b", "== b", "=== b"}, {"if !ok {", "ok {", "!ok {"}, {"x&&!(y)", "(y)", "!(y)"},
		{"max_retries", "retries", "max_retries"}, {"max_retries", "max_", "max_retries"}, {"a__b", "a", "a__b"},
		{"cafe\u0301 x", "cafe", "cafe\u0301"}, {"e\u0301a", "a", "e\u0301a"}, {"a =\u0338 b", "a =", "a =\u0338"},
		{"テ\u3099", "テ", "テ\u3099"}, {"किताब", "ताब", "किताब"}, {"👩\u200d🚀", "🚀", "👩\u200d🚀"},
		{"oﬀ x", "of", "oﬀ"}, {"ﬁle", "ile", "ﬁle"}, {"日本", "\xe6\x97", "日"}, {"保留15天", "5天", "15天"},
	} {
		checkFind(t, NewSource, []findCase{{source: c[0], quote: c[1], want: Partial}})
		if got, _ := NewSource(c[0]).Nearest(c[1]); got.Text != c[2] {
			t.Errorf("Nearest(%q) in %q = %q, want %q", c[1], c[0], got.Text, c[2])
		}
	}
}

func TestWordEdges(t *testing.T) {
	for _, c := range [][2]string{
		{"well-known", "known"}, {"canon-law", "law"}, {"non- and semi-", "and"}, {"non—fatal", "fatal"},
		{"a 2.0-compatible", "2.0"}, {"dough-freezer", "dough"}, {"chianti-red", "red"}, {"Stop!Go", "Go"}, {"![logo]", "[logo]"}, {"a+b", "a"}, {"PR#5", "PR"},
		{"Japan's win", "Japan"}, {"l'eau", "eau"}, {"'can' too", "can"},
		{"5-7", "7"}, {"5–7", "5"}, {"5%-7%", "7%"}, {"2026-12-25", "12-25"}, {"COVID-19", "19"}, {"f(x)-1", "1"},
		{"- 5 items", "5 items"}, {"then —5 left", "5 left"}, {"then --5 left", "5 left"}, {"at -5", "-5"},
		{"$5", "5"}, {"5%", "5"}, {"<5", "5"}, {"is 5.", "5"}, {"5, 6", "6"}, {"1..5", "5"}, {"Fig.5", "5"},
		{"127.0.0.1:8080", "8080"}, {"12/25/2026", "2026"}, {"in 2020\u00a0500 came", "500"}, {"1 500", "500"},
		{"_really_ so", "really"}, {"**bold**", "bold"}, {"os.Root", "Root"}, {"a[i]+=f(x)", "[i]+="}, {"x<-ch", "<-"},
		{"日志保留七天", "保留"}, {"保留15天", "15"}, {"用Go写", "Go"}, {"第1，500人", "500人"}, {"サーバー", "サーバ"},
		{"ภาษาไทย", "ไทย"}, {"500원", "500"}, {"unsafe, safe", "safe"}, {"a b c", " b "}, {"ba a a", "a a"},
	} {
		checkFind(t, NewSource, []findCase{{c[0], c[1], Exact, c[1]}})
	}
}

func TestWholeEquivalentBeatsPartialExact(t *testing.T) {
	checkFind(t, NewSource, []findCase{{"unsafe mode, safe\nmode", "safe mode", Equivalent, "safe\nmode"}})
}

func TestFindExact(t *testing.T) {
	source := NewSource("it’s unsafe\nhere")
	for quote, want := range map[string]Verdict{"it’s": Exact, "it's": Absent, "unsafe here": Absent, "safe": Partial, "": Absent, " ": Absent} {
		if got := source.FindExact(quote).Verdict; got != want {
			t.Errorf("FindExact(%q) = %s, want %s", quote, got, want)
		}
	}
}

func TestHolds(t *testing.T) {
	for verdict, want := range map[Verdict]bool{Exact: true, Equivalent: true, Partial: false, Absent: false, Stale: false, Unchecked: false, "": false} {
		if verdict.Holds() != want {
			t.Errorf("%q.Holds() = %t", verdict, !want)
		}
	}
}

func TestPagedSource(t *testing.T) {
	const text = "a well-\nknown exam-\n\fple of 5–\n7 un\u00ad\nsafe things"
	checkFind(t, NewPagedSource, []findCase{
		{text, "well-known example", Equivalent, "well-\nknown exam-\n\fple"},
		{text, "wellknown exam-ple", Equivalent, "well-\nknown exam-\n\fple"},
		{text, "well- known exam- ple", Equivalent, "well-\nknown exam-\n\fple"},
		{text, "of 5-7 unsafe", Equivalent, "of 5–\n7 un\u00ad\nsafe"},
		{text, "well known", Absent, ""},
		{text, "of 57", Absent, ""},
		{text, "exa-mple", Absent, ""},
		{text, "ple of", Partial, "ple of"},
		{text, "known exam", Partial, ""},
		{text, "safe things", Partial, ""},
		{"well-known", "wellknown", Absent, ""},
		{"pre- and post", "preand", Absent, ""},
		{"this -\nthat", "this that", Absent, ""},
		{"one\ftwo", "one two", Equivalent, ""},
	})
	if got, _ := NewPagedSource(text).Nearest("one example of 5-7"); got.Text != "well-\nknown exam-\n\fple of 5–\n7" {
		t.Errorf("Nearest = %q", got.Text)
	}
}

func TestPassage(t *testing.T) {
	const text = "one\r\nné x\rthree\n\ffour"
	for _, c := range []struct {
		source     *Source
		start, end int
		want       Passage
	}{
		{NewSource(text), 0, 3, Passage{0, 3, 1, 1, 0, "one"}},
		{NewSource(text), 9, 10, Passage{9, 10, 2, 4, 0, "x"}},
		{NewSource(text), 11, 16, Passage{11, 16, 3, 1, 0, "three"}},
		{NewSource(text), 18, 99, Passage{18, 22, 4, 2, 0, "four"}},
		{NewSource(text), -4, -9, Passage{0, 0, 1, 1, 0, ""}},
		{NewPagedSource(text), 0, 3, Passage{0, 3, 1, 1, 1, "one"}},
		{NewPagedSource(text), 18, 22, Passage{18, 22, 4, 1, 2, "four"}},
	} {
		if got := c.source.Passage(c.start, c.end); got != c.want {
			t.Errorf("Passage(%d, %d) = %+v, want %+v", c.start, c.end, got, c.want)
		}
	}
}

func TestSpell(t *testing.T) {
	for text, want := range map[string]string{
		`say "hi"`: "say 'hi'", "a \r\n\t b": "a b", "a  \tb\u00a0“c”": "a  \tb\u00a0“c”", "\na\n": " a ", "": "",
		"a\vb\fc\x1cd\x1de\x1ef\u0085g\u2028h\u2029i\x00j": "a b c d e f g h i j", `\n` + "\x1f\xff": `\n` + "\x1f\xff",
	} {
		if got := Spell(text); got != want {
			t.Errorf("Spell(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	source := NewSource(strings.Repeat("filler text\n", 2000) + "keeps\n7 days")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := source.Find("keeps 7 days"); got.Verdict != Equivalent || got.Passage.Line != 2001 {
				t.Errorf("Find = %+v", got)
			}
		})
	}
	group.Wait()
}
