package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func (s *sandbox) recalled(words string, flags ...string) []hitDocument {
	s.t.Helper()
	o := s.run("", slices.Concat([]string{"recall", "--json"}, flags, []string{"--", words})...)
	hits := conforming[recallDocument](s.t, "recall", o.stdout).Hits
	if (o.code == 1) != (len(hits) == 0) || o.code > 1 {
		s.t.Fatalf("recall %q: %v", words, o)
	}
	return hits
}

// citeHit sends a hit's statements through the gate, which must say of them what recall said it would.
func (s *sandbox) citeHit(session string, hit hitDocument) {
	s.t.Helper()
	o := s.must(strings.Join(hit.Statements, "\n"), "apply", "--json", "--session-id", session)
	got := conforming[struct{ Citations []citationDocument }](s.t, "apply", o.stdout).Citations
	if len(got) != 1 || got[0].Verdict != hit.Verdict || got[0].Basis != hit.Basis {
		s.t.Fatalf("recall gave %+v, and the gate %v", hit, o)
	}
}

func (s *sandbox) deleteFiles(name string) {
	s.t.Helper()
	if err := os.RemoveAll(filepath.Join(s.project, name)); err != nil {
		s.t.Fatal(err)
	}
}

func TestRecallOffersWhatTheGateAccepts(t *testing.T) {
	const fact = "The heron nests beside the weir."
	rebind := func(s *sandbox, text string) {
		s.write("notes.md", text)
		s.must("", "bind", "notes", "notes.md", "--session-id", "first")
	}
	for _, c := range []struct {
		name, text string
		then       func(*sandbox)
		want, note string // the verdict, the basis and the number of statements
		line       int
	}{
		{"unchanged", fact, func(*sandbox) {}, "exact file 1", "", 1},
		{"deleted", fact, func(s *sandbox) { s.deleteFiles("notes.md") }, "exact snapshot 1", "is gone", 1},
		{"moved down", fact, func(s *sandbox) { s.write("notes.md", "Birds.\n\n"+fact) }, "exact file 1", "", 3},
		{"edited away", fact, func(s *sandbox) { s.write("notes.md", "Otters.") }, "stale file 1", "stale", 1},
		{"pinned again", fact, func(s *sandbox) { rebind(s, "Otters.") }, "stale file 1", "stale", 1},
		{"pinned again and deleted", fact, func(s *sandbox) { rebind(s, "Otters."); s.deleteFiles("notes.md") }, "exact snapshot 1", "older snapshot", 1},
		{"its name is another file's now", fact, func(s *sandbox) {
			s.write("other.md", "Otters.")
			s.must("", "bind", "notes", "other.md")
			s.deleteFiles("notes.md")
		}, "exact snapshot 2", "is gone", 1},
		{"the newest session inherited nothing", fact, func(s *sandbox) { s.must("", "init") }, "exact file 2", "", 1},
		{"quotes and CRLF", "\ufeffThe heron \"nests\"\r\nbeside the weir.\r\n", func(*sandbox) {}, "equivalent file 1", "", 1},
		{"control characters", "Red \x1b[31m The heron nests beside the weir \u202e now.", func(*sandbox) {}, "exact file 1", "", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandbox(t)
			rebind(s, c.text)
			c.then(s)
			hit := s.recalled("heron weir")[0]
			if got := fmt.Sprint(hit.Verdict, " ", hit.Basis, " ", len(hit.Statements)); got != c.want || hit.Line != c.line ||
				!strings.Contains(hit.Note, c.note) || (c.note == "") != (hit.Note == "") {
				t.Fatalf("want %s on line %d, with the note %q; got %+v", c.want, c.line, c.note, hit)
			}
			wantText(t, "the text form", s.must("", "recall", "heron", "weir").stdout, "\n"+strings.Join(hit.Statements, "\n")+"\n")
			s.citeHit("new", hit)
			s.citeHit("first", s.recalled("heron weir", "--session-id", "first")[0])
		})
	}
}

func TestRecallKnowsHowFarBackTheGateLooks(t *testing.T) {
	s := newSandbox(t)
	const versions = 22
	for n := range versions {
		s.write("log.md", fmt.Sprintf("The token is zq%dx.", n))
		s.must("", "bind", "log", "log.md", "--session-id", "first")
	}
	s.write("log.md", "Empty.")
	offered := 0
	for n := range versions {
		if hit := s.recalled(fmt.Sprintf("zq%dx", n))[0]; len(hit.Statements) > 0 {
			s.citeHit(fmt.Sprint("later-", n), hit)
			offered++
		} else {
			wantText(t, "the note", hit.Note, "cannot be cited")
		}
	}
	if offered != 19 {
		t.Errorf("%d of %d versions were offered", offered, versions)
	}
}

func TestRecallSearchesContracts(t *testing.T) {
	s := newSandbox(t)
	s.must(`remember a source called ticket with "Exports time out for the okapi account. Billing is fine. The ibex account has no exports."
remember a claim called cause with "a lemur index is missing"
remember a string called resume-state with "halfway through the tapir migration"
add "the quokka cache leaks" to findings
add "use-walrus-2" to tracked-decisions because "narwhal is unmaintained"
add "who feeds the marmot?" to open-questions
add "never mention the dodo" to session-corrections`, "apply", "--session-id", "First")
	s.must(`remember a number called ticket with 7`, "apply", "--session-id", "second")
	for word, want := range map[string]string{
		"lemur": "claim", "tapir": "resume-state", "quokka": "list-item", "walrus": "decision", "narwhal": "decision", "marmot": "question", "dodo": "correction",
	} {
		hits := s.recalled(word)
		if len(hits) != 1 || hits[0].Kind != want || hits[0].SessionID != "First" || len(hits[0].Statements) != 0 ||
			!strings.Contains(strings.Split(s.contract("First"), "\n")[hits[0].Line-1], word) {
			t.Errorf("%s: want one %s, at its line in the first session, got %+v", word, want, hits)
		}
	}
	if hit := s.recalled("okapi", "--session-id", "First")[0]; len(hit.Statements) != 1 {
		t.Errorf("the session has the source, yet got %q", hit.Statements)
	}
	hits := s.recalled("okapi ibex")
	for _, hit := range hits {
		s.citeHit("second", hit)
		s.citeHit("third", hit)
	}
	if len(hits) != 2 || strings.Contains(s.contract("second"), "source called ticket ") {
		t.Errorf("want two hits that leave the number `ticket` alone, got %+v", hits)
	}

	other := newSandbox(t)
	other.env = s.env
	for _, word := range []string{"okapi", "walrus", "lemur"} {
		if hits := other.recalled(word); len(hits) != 0 {
			t.Errorf("another project recalls %+v", hits)
		}
	}
}

func TestRecallReadsFilesThatASavedContractBinds(t *testing.T) {
	s := newSandbox(t)
	s.write("notes.md", "The heron nests beside the weir.")
	s.must(`remember a source called notes with verified because "file:notes.md"
remember a source called lost with "the otter left" because "file:lost.md"`, "save", "--from", "-")
	s.citeHit("new", s.recalled("heron")[0])
	if hit := s.recalled("otter")[0]; hit.Kind != "excerpt" || len(hit.Statements) != 0 {
		t.Errorf("want an excerpt that cannot be cited, got %+v", hit)
	}
}

func TestRecallPutsAMatchingDecisionBeforeText(t *testing.T) {
	s := newSandbox(t)
	s.write("notes.md", "Diesel ferry engines are loud.\n\nThe diesel engines of the ferry cost less.\n\nPaint is cheap.")
	s.must("", "bind", "notes", "notes.md")
	for _, decision := range []string{"sell the ferry that burns diesel", "paint the ferry", "service the ferry's engines"} {
		s.must("", "decide", decision)
	}
	for query, want := range map[string]string{
		"diesel ferry engines": "decision decision file",
		"ferry":                "decision decision file", // though three decisions match
		"cheap paint":          "file decision",
		"paint prices":         "decision file",
	} {
		var kinds []string
		for _, hit := range s.recalled(query, "--limit", "3") {
			kinds = append(kinds, hit.Kind)
		}
		if strings.Join(kinds, " ") != want {
			t.Errorf("%s: got %s, want %s", query, kinds, want)
		}
	}
}

func TestRecallKeepsWhatWasReversedOrAnswered(t *testing.T) {
	s := newSandbox(t)
	for _, command := range [][]string{
		{"decide", "Use diesel.", "--because", "it is cheap", "--session-id", "monday"},
		{"decide", "Use steam."},
		{"ask", "who steers?"},
		{"correct", "never mention the dodo"},
		{"reverse", "Use diesel.", "--because", "Too noisy.", "--session-id", "tuesday"},
		{"reverse", "Use steam.", "--because", "Too noisy."},
		{"resolve", "who steers?", "--because", "the harbour pilot"},
		{"lift", "never mention the dodo"},
	} {
		s.must("", command...)
	}
	wantText(t, "recall", s.must("", "recall", "diesel").stdout, "1. reversed decision, recorded in session monday", "because it is cheap", "It was reversed: Too noisy.\n")
	wantText(t, "recall", s.must("", "recall", "harbour pilot").stdout, "1. answered question", "> who steers?", "It was answered: the harbour pilot.")
	wantText(t, "the JSON", s.must("", "recall", "steam", "--json").stdout, `"withdrawn": true`, `"withdrawn_because": "Too noisy."`)
	if noisy, lifted := s.recalled("noisy"), s.recalled("dodo"); len(noisy) != 2 || len(lifted) != 0 {
		t.Errorf("want both noisy decisions and no lifted correction, got %+v and %+v", noisy, lifted)
	}
	s.must("", "decide", "Use diesel.")
	if hits := s.recalled("diesel"); len(hits) != 1 || hits[0].Note != "" {
		t.Errorf("a decision that was made again is %+v", hits)
	}
}

func TestRecallInAProjectTooLargeToCopy(t *testing.T) {
	s := newSandbox(t)
	s.write("notes.md", "The heron nests beside the weir.")
	s.write("other.md", "The otter left.")
	s.must("", "bind", "notes", "other.md", "--session-id", "first")
	s.must("", "bind", "notes", "notes.md")
	var decisions strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&decisions, "add \"keep shelf %d bare\" to tracked-decisions\n", n)
	}
	s.must(decisions.String(), "apply", "--session-id", "first")
	s.must("", "ask", "why?", "--session-id", "second")
	if strings.Contains(s.contract("second"), "shelf") {
		t.Fatal("the contract copies what it inherits")
	}
	heron, otter := s.recalled("heron")[0], s.recalled("otter")[0]
	if !strings.HasSuffix(heron.Statements[len(heron.Statements)-1], " notes") || len(otter.Statements) != 2 || !strings.HasSuffix(otter.Statements[1], "notes-2") {
		t.Errorf("got %q and %q", heron.Statements, otter.Statements)
	}
	for _, session := range []string{"second", "third"} {
		s.citeHit(session, otter)
		s.citeHit(session, heron)
	}
}

func TestRecallMasksCredentials(t *testing.T) {
	s := newSandbox(t)
	key := "ghp_" + strings.Repeat("Zq7Lw2", 6)
	s.write("bound.yml", "heron token: "+key)
	s.write("saved.yml", "otter token: "+key)
	s.must("", "bind", "bound", "bound.yml")
	s.must(`remember a source called saved with verified because "file:saved.yml"
remember a source called chat with "the ibex token is `+key+`"
remember a claim called guess with "the lemur token is `+key+`"
remember a list called tracked-decisions with "none"
add "rotate the tapir token" to tracked-decisions because "it is `+key+`"`, "save", "--from", "-")
	for _, word := range []string{"heron", "otter", "ibex", "lemur", "tapir"} {
		hit := s.recalled(word)[0]
		if strings.Contains(s.must("", "recall", word, "--json").stdout, key[:10]) {
			t.Errorf("%s: %+v", word, hit)
		}
		if len(hit.Statements) > 0 {
			s.citeHit("new-"+word, hit)
		}
	}
}

func TestRecallSaysWhatItCouldNotSearch(t *testing.T) {
	s := newSandbox(t)
	s.write("notes.md", "The heron nests beside the weir.")
	s.must("", "bind", "notes", "notes.md")
	s.deleteFiles("notes.md")
	snapshots, _ := filepath.Glob(filepath.Join(filepath.Dir(s.contractPath("any")), ".limn", "projects", "*", "snapshots", "*"))
	if len(snapshots) != 1 || os.WriteFile(snapshots[0], []byte("The heron"), 0o600) != nil {
		t.Fatalf("cannot damage the one snapshot among %q", snapshots)
	}
	wantText(t, "recall", s.run("", "recall", "heron").stdout, "Nothing is on record", "Not searched: notes.md")
}

type recallRow struct {
	ID, Source, Quote string
	Span              []int
}

// cameFrom reports whether passage overlaps the altered span in the row's own
// source. Many sources share passages, and recall returns only one copy.
func (r recallRow) cameFrom(hit hitDocument) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	source, passage := squeeze(r.Source), squeeze(hit.Text)
	start, end := len(squeeze(r.Source[:r.Span[0]])), len(squeeze(r.Source[:r.Span[1]]))
	return strings.Contains(source[max(0, start-len(passage)+1):min(len(source), end+len(passage)-1)], passage)
}

// bindQuoteSources makes the corpus's sources one project's snapshots, and returns its near misses.
func bindQuoteSources(s *sandbox) (sources int, misses []recallRow) {
	file, err := os.Open(shared(s.t, "corpus/quotes/quotes.jsonl"))
	if err != nil {
		s.t.Fatal(err)
	}
	defer file.Close()
	var bindings strings.Builder
	seen := map[string]bool{}
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row recallRow
		if err := decoder.Decode(&row); err != nil {
			s.t.Fatal(err)
		}
		if !seen[row.Source] {
			seen[row.Source] = true
			s.write("sources/"+row.ID+".txt", row.Source)
			fmt.Fprintf(&bindings, "remember a source called %s with verified because \"file:sources/%[1]s.txt\"\n", row.ID)
		}
		if row.Span != nil {
			misses = append(misses, row)
		}
	}
	s.must(bindings.String(), "apply", "--session-id", "reader")
	s.deleteFiles("sources")
	return len(seen), misses
}

func TestRecallFindsTheOriginOfNearMisses(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs limn some 500 times")
	}
	s := newSandbox(t)
	sources, misses := bindQuoteSources(s)
	outputs := make([]string, len(misses))
	var running sync.WaitGroup
	const workers = 4
	for worker := range workers {
		running.Go(func() {
			for i := worker; i < len(misses); i += workers {
				outputs[i] = s.run("", "recall", "--json", "--limit", "3", "--", misses[i].Quote).stdout
			}
		})
	}
	running.Wait()
	var first, firstThree, offered int
	var statements []string
	for i, miss := range misses {
		hits := conforming[recallDocument](t, "recall", outputs[i]).Hits
		at := slices.IndexFunc(hits, miss.cameFrom)
		if at == 0 {
			first++
		}
		if at >= 0 {
			firstThree++
		}
		for _, hit := range hits {
			if offered++; len(hit.Statements) == 0 {
				t.Errorf("%s: a passage of a snapshot cannot be cited: %+v", miss.ID, hit)
			}
			statements = append(statements, hit.Statements...)
		}
	}
	t.Logf("among %d snapshots, the passage is first for %d and in the first three for %d of %d near misses; %d hits", sources, first, firstThree, len(misses), offered)
	if len(misses) == 0 || firstThree*100 < len(misses)*95 {
		t.Error("want at least 95% in the first three")
	}
	s.must(strings.Join(statements, "\n"), "apply", "--session-id", "writer")
}

func BenchmarkRecall(b *testing.B) {
	s := newSandbox(b)
	_, misses := bindQuoteSources(s)
	for n := 0; b.Loop(); n++ {
		s.must("", "recall", "--", misses[n%len(misses)].Quote)
	}
}
