package contracts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// Fact is something on a project's record.
type Fact struct {
	Kind Kind
	// Text is the item, the rule's condition, the name of the decision or source, or where the work stood.
	Text      string
	Reason    string
	Evidence  Evidence // zero if it rests on no quotation
	Path, Pin string   // of a source
	Session   string   // the first to record it; "" if it is shared
	Date      time.Time
	Shared    bool   // it is in the project's contract
	Line      int    // there
	Because   string // why it was withdrawn, or is to be

	key facts.Fact
}

// ID returns a short name for the fact, which is the same in every session and clone.
func (f Fact) ID() string { return f.identity().ID() }

// ReplacedBy returns the fact with the reason that it is withdrawn for when a decision takes its place.
func (f Fact) ReplacedBy(decision, reason string) Fact {
	f.Because = strings.TrimSuffix("replaced by "+decision+": "+strings.TrimSpace(reason), ": ")
	return f
}

// RecordedBy reports whether a session was the first to record the fact.
func (f Fact) RecordedBy(sessionID string) bool { return f.Session == facts.SessionWord(sessionID) }

// identity is how the fact is known to a ledger, which tells a named decision from an item.
func (f Fact) identity() facts.Fact {
	if f.key.Kind == "" {
		return facts.Fact{Kind: f.Kind, Text: f.Text}
	}
	return f.key
}

// Evidence is a quotation that a fact rests on.
type Evidence struct{ Path, Quote string }

// Reason returns a reason that ties its statement to the evidence. The gate verifies it.
func (e Evidence) Reason(words string) string {
	return facts.WithEvidence(words, facts.Evidence{Binding: runtime.Binding{Path: e.Path}.String(), Quote: e.Quote})
}

// SplitReason takes a statement's reason apart into its own words and its evidence, which may be zero.
func SplitReason(reason string) (string, Evidence) {
	words, evidence := facts.SplitReason(reason)
	binding, ok := runtime.ParseBinding(evidence.Binding)
	if !ok {
		return reason, Evidence{}
	}
	return words, Evidence{binding.Path, evidence.Quote}
}

func factOf(h *facts.Held) Fact {
	f := Fact{Kind: h.Plain().Kind, Text: h.Text, key: h.Fact}
	f.Reason, f.Evidence = SplitReason(h.Reason)
	if h.Kind == facts.Source {
		f.Path, f.Pin = h.Binding().Path, h.Pin
	}
	if session, _, _ := strings.Cut(h.Origins[0], "~"); session != facts.SharedOrigin {
		f.Session = session
	}
	return f
}

func recordedFact(e *facts.Entry) Fact {
	f := factOf(&e.Held)
	f.Date = time.Unix(0, e.Recorded)
	return f
}

// Record is what a project knows now: what all its sessions have recorded, and its contract.
type Record struct {
	// Facts are the live ones, oldest first, and then the shared ones.
	Facts []Fact
	// Withdrawn are those that were once live, each with its last withdrawal.
	Withdrawn []Fact
	// Notices say what may be missing from it, and what to do about that.
	Notices []string
}

// Record returns the project's record. Even with an error, it has what could be read.
func (w *Workspace) Record(ctx context.Context) (*Record, error) {
	r := &Record{}
	shared := w.readShared(ctx)
	r.Notices = shared.notices()
	p, err := w.project()
	var x *facts.Index
	if err == nil {
		x, err = p.current(ctx, watchMany)
	}
	if err != nil {
		r.Facts = shared.facts()
		return r, err
	}
	inFile := shared.facts()
	live := x.Live()
	known := make(map[facts.Fact]bool, len(live)+len(inFile))
	for _, f := range inFile {
		known[f.key.Plain()] = true
	}
	r.Facts = make([]Fact, 0, len(live)+len(inFile))
	for _, e := range live {
		if !known[e.Plain()] {
			known[e.Plain()] = true
			r.Facts = append(r.Facts, recordedFact(e))
		}
	}
	r.Facts = append(r.Facts, inFile...)
	r.Withdrawn = withdrawnFacts(x, known)
	r.Notices = append(r.Notices, indexNotices(x)...)
	if x.Newest(1, isContract) == nil {
		r.Notices = append(r.Notices, w.relatedNotices(p)...)
	}
	return r, nil
}

func withdrawnFacts(x *facts.Index, known map[facts.Fact]bool) []Fact {
	var withdrawn []Fact
	for _, e := range slices.Backward(x.Ended()) {
		if known[e.Plain()] || e.Kind == facts.Source || e.Kind == facts.Resume {
			continue
		}
		// A decision that was open and is now locked has not been withdrawn.
		if e.Name() != "" && e.Kind != facts.Locked && known[facts.Fact{Kind: Decision, Text: e.Text}] {
			continue
		}
		known[e.Plain()] = true
		f := recordedFact(e)
		if f.Because = e.Because; e.By == sharedMember && f.Because == "" {
			f.Because = "it was shared, and " + facts.SharedFile + " does not have it now"
		}
		withdrawn = append(withdrawn, f)
	}
	slices.Reverse(withdrawn)
	return withdrawn
}

// shownProblems is how many notices one cause may give.
const shownProblems = 3

func indexNotices(x *facts.Index) []string {
	var notices []string
	for _, m := range x.Newest(shownProblems, func(m facts.Member) bool { return m.Problem != "" }) {
		notices = append(notices, m.Problem)
	}
	if x.Behind {
		notices = append(notices, "limn is still reading this project's contracts, so the latest changes may be missing; `limn reindex` finishes that now")
	}
	return notices
}

// relatedNotices name the projects that this one may be.
func (w *Workspace) relatedNotices(p *project) []string {
	var notices, named []string
	for _, related := range w.identity.Related {
		if slices.Contains(named, related.Project) || related.Project == p.id || len(named) == shownProblems || !(&project{st: p.st, id: related.Project}).inUse() {
			continue
		}
		what := "a project of the same name"
		if related.Path == w.site.Folder {
			what = "another project that was at this path"
		} else if related.Path != "" {
			what = "the project last seen at " + related.Path
		}
		named = append(named, related.Project)
		notices = append(notices, fmt.Sprintf("the store has a record of %s, which is not used here; if this is the same project, run `limn adopt %s`", what, related.Project))
	}
	return notices
}

// Health checks every contract of the project against the index, and returns what a person should know.
func (w *Workspace) Health(ctx context.Context) ([]string, error) {
	notices := w.readShared(ctx).notices()
	p, err := w.project()
	if err != nil {
		return notices, err
	}
	x := p.load()
	wasBehind := p.inUse() && !p.upToDate(len(x.Members))
	if x, err = p.current(ctx, len(x.Members)); err != nil {
		return notices, err
	}
	if wasBehind && !x.Behind {
		notices = append(notices, "the project's index was behind its contracts, and has been brought up to date")
	}
	return slices.Concat(notices, indexNotices(x), w.relatedNotices(p)), nil
}

// Find returns the facts that a person means by an id, a text, a source's path or a rule's reason.
func Find(among []Fact, wanted string) []Fact {
	loose := func(text string) string {
		return strings.Join(strings.Fields(strings.ToLower(facts.Literal(text))), " ")
	}
	looseWanted := loose(wanted)
	isRule := func(f Fact) bool {
		return f.Kind == Rule && (f.Reason != "" && loose(f.Reason) == looseWanted || loose("forbid "+f.Text) == looseWanted)
	}
	const shortestID = 4
	for _, matches := range [...]func(Fact) bool{
		func(f Fact) bool { return f.Text == wanted || f.Kind == Rule && f.Reason == wanted && wanted != "" },
		func(f Fact) bool { return len(wanted) >= shortestID && strings.HasPrefix(f.ID(), wanted) },
		func(f Fact) bool {
			return loose(f.Text) == looseWanted || f.Path != "" && f.Path == wanted || isRule(f)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(among), func(f Fact) bool { return !matches(f) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Nearest returns the fact that is most like a text that Find did not find.
func Nearest(among []Fact, wanted string) (nearest Fact, found bool) {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	wantedWords, best := words(wanted), 0.0
	for _, f := range among {
		if lang.Closest(wanted, []string{f.Text, f.ID(), f.Reason}) != "" {
			return f, true
		}
		has, shared := words(f.Text+" "+f.Reason), 0
		for _, word := range wantedWords {
			if slices.Contains(has, word) || lang.Closest(word, has) != "" {
				shared += len(word)
			}
		}
		// Of two that have the same words, the shorter is nearer.
		if score := float64(shared) - float64(len(has))/1000; score > best && 3*shared >= len(wanted) {
			nearest, best = f, score
		}
	}
	return nearest, best > 0
}

// Doubt is a fact whose evidence does not hold now.
type Doubt struct {
	Fact     Fact
	Citation *Citation // with what the file says now as its Nearest, if anything is near
}

// Doubts verifies the evidence of the facts that have any.
func (w *Workspace) Doubts(ctx context.Context, among []Fact) []Doubt {
	var doubts []Doubt
	for _, f := range among {
		if f.Evidence == (Evidence{}) || ctx.Err() != nil {
			continue
		}
		if c := w.Verify(ctx, runtime.Binding{Path: f.Evidence.Path}, f.Evidence.Quote); !c.Verdict.Holds() && (c.Verdict != cite.Unchecked || ctx.Err() == nil) {
			doubts = append(doubts, Doubt{f, c})
		}
	}
	return doubts
}

// String says what has become of the evidence.
func (d Doubt) String() string {
	was := d.Fact.Evidence.Path + " no longer says " + quote(d.Fact.Evidence.Quote)
	switch c := d.Citation; {
	case c.Verdict == cite.Unchecked:
		return "its evidence cannot be checked: " + c.Reason
	case c.Nearest != nil:
		const whole = 300
		return fmt.Sprintf(`%s; %s now says "%s"`, was, c.Place(c.Nearest), phrase.Clip(cite.Spell(c.Nearest.Text), whole))
	}
	return was
}
