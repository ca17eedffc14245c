package rank

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/limn-lang/limn/runtime/cite"
)

func texts(hits []Hit, documents []string) []string {
	var found []string
	for _, hit := range hits {
		found = append(found, documents[hit.Document][hit.Start:hit.End])
	}
	return found
}

func TestBestPassage(t *testing.T) {
	documents := []string{
		"# Storage plan\r\n\r\nEvents arrive in batches. The store keeps 7 days of\r\nevents, e.g. logins. Dr. J. Smith signs off.\r\n\r\n" +
			"- Backups are encrypted\r\n- Restores run weekly\r\n1. Rotate the keys\r\n2. Audit the vault\r\n",
		"use-postgres-15",
		"func dial() error {\n\tconst maxRetries = 3;\n\treturn open(pool_size)\n}\n",
		"系统很稳定。日志保留七天，之后删除。备份已加密。",
		"\ufeffLe café de l’oﬃce ferme tôt.",
		"The man bites the dog.", "The dog bites the man.",
		"We migrated the queue. It now lives in Frankfurt. Nobody noticed.",
		"서울은 수도이다", "Журнал хранится неделю.",
	}
	for query, want := range map[string]string{
		"how many days do we KEEP?": "The store keeps 7 days of\r\nevents, e.g. logins.",
		"smith":                     "Dr. J. Smith signs off.",
		"backup encryption":         "- Backups are encrypted",
		"rotating a key":            "1. Rotate the keys",
		"storage":                   "# Storage plan",
		"which postgres is used":    "use-postgres-15",
		"max retry":                 "const maxRetries = 3;",
		"MAXRETRIES":                "const maxRetries = 3;",
		"pool size":                 "return open(pool_size)",
		"日志保留多久":                    "日志保留七天，之后删除。",
		"密":                         "备份已加密。",
		"cafe office":               "Le café de l’oﬃce ferme tôt.",
		"dog bites man":             "The dog bites the man.",
		"man bites dog":             "The man bites the dog.",
		"queue migration frankfurt": "We migrated the queue. It now lives in Frankfurt.",
		"서울":                        "서울은 수도이다",
		"журнал":                    "Журнал хранится неделю.",
	} {
		if got := texts(Passages(query, documents, 1), documents); !slices.Equal(got, []string{want}) {
			t.Errorf("Passages(%q) = %q, want %q", query, got, want)
		}
	}
}

func TestNothingRelevant(t *testing.T) {
	documents := []string{"", "What is it that the store keeps for us?", "日志保留七天"}
	for _, query := range []string{
		"", " ?! ", "what is the", "what is the weather", "use", "数据库",
		"kubernetes ingress timeout annotation for the store",
	} {
		if got := Passages(query, documents, 5); got != nil {
			t.Errorf("Passages(%q) = %q, want none", query, texts(got, documents))
		}
	}
	if Passages("store", nil, 5) != nil || Passages("store", documents, 0) != nil {
		t.Error("want no hits without documents or without room")
	}
}

func TestVersionsOfOneFile(t *testing.T) {
	documents := []string{
		"The cache holds tokens. Entries expire after 5 minutes.",
		"The cache holds tokens. Entries expire after 5 minutes.",
		"Intro.\n\nThe cache holds\ntokens. Entries expire after 9 minutes.",
	}
	hits := Passages("cache entries expire", documents, 10)
	want := []string{documents[0], "Entries expire after 9 minutes."}
	if got := texts(hits, documents); !slices.Equal(got, want) || hits[0].Document != 0 {
		t.Errorf("got %q from %v, want %q, the first from document 0", got, hits, want)
	}
}

func TestStem(t *testing.T) {
	seen := map[string]string{}
	for _, family := range []string{
		"retry retries retried retrying", "use uses used using", "run runs running", "cache caches cached caching",
		"migrate migration migrations", "deploy deploys deployed deployment", "class classes", "status statuses",
		"need needs needed", "string strings", "add adds added", "call called", "100", "10", "ring", "red",
	} {
		words := strings.Fields(family)
		want := string(stem([]byte(words[0])))
		if other, ok := seen[want]; ok {
			t.Errorf("%q and %q share a stem", other, words[0])
		}
		seen[want] = words[0]
		for _, word := range words[1:] {
			if got := string(stem([]byte(word))); got != want {
				t.Errorf("stem(%q) = %q, want %q", word, got, want)
			}
		}
	}
}

func TestTextWithoutSentences(t *testing.T) {
	for name, filler := range map[string]string{"words": "and so on ", "json": `"key":1,`, "code": "a=b;", "chinese": "没有句号"} {
		documents := []string{strings.Repeat(filler, 2000) + `"needle",` + strings.Repeat(filler, 2000)}
		got := texts(Passages("needle", documents, 5), documents)
		if len(got) != 1 || len(got[0]) > longestPassage || !strings.Contains(got[0], "needle") {
			t.Errorf("%s: got %.500q", name, got)
		}
	}
}

func TestHitsCanBeCited(t *testing.T) {
	fragments := []string{
		"alpha", "Beta", "gamma ", "non-\nfatal ", "exam-\nple ", "can't ", "-1,500.25 ", "1\u00a0500 ", " ", " ", ". ", "\n", "\n\n",
		"\n- ", ";", "{", `"`, ",", "日志", "。", "テ\u3099", "e\u0301", "\u00ad", "\xff", strings.Repeat("long run ", 20),
	}
	random := rand.New(rand.NewPCG(1, 1))
	total := 0
	for range 300 {
		var text strings.Builder
		for range 150 {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		source := cite.NewPagedSource(text.String())
		hits := Passages("alpha gamma fatal 日志", []string{source.Text()}, 20)
		total += len(hits)
		for n, hit := range hits {
			if passage := source.Text()[hit.Start:hit.End]; !source.Find(cite.Spell(passage)).Verdict.Holds() {
				t.Fatalf("%q does not hold in %q", passage, source.Text())
			}
			for _, better := range hits[:n] {
				if better.Score < hit.Score || better.Start < hit.End && hit.Start < better.End {
					t.Fatalf("%v and %v overlap or are out of order", better, hit)
				}
			}
		}
	}
	if total < 1000 {
		t.Errorf("only %d hits were checked", total)
	}
}
