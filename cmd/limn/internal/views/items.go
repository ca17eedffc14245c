package views

import (
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts"
)

// Items are the facts that pass from one session to the next.
type Items struct {
	Decisions   []Item `json:"decisions"`
	Questions   []Item `json:"questions"`
	Corrections []Item `json:"corrections"`
	Rules       []Item `json:"rules"`
	Undecided   []Item `json:"undecided"` // open and deferred decisions
}

// Item is one of them.
type Item struct {
	Text     string         `json:"text"`
	Reason   string         `json:"reason,omitempty"`
	From     string         `json:"inherited_from,omitempty"`
	Line     int            `json:"line,omitempty"`
	ID       string         `json:"id"`
	Kind     contracts.Kind `json:"kind"`
	Date     string         `json:"date,omitempty"`
	Shared   bool           `json:"shared,omitempty"`
	Evidence *Evidence      `json:"evidence,omitempty"`
}

// Evidence is the quotation that an item rests on.
type Evidence struct {
	Path    string `json:"path"`
	Quote   string `json:"quote"`
	Problem string `json:"problem,omitempty"` // if it does not hold now
}

// Since is how a project's record differs from one session's contract.
type Since struct {
	Added     []Item `json:"added"`
	Withdrawn []Item `json:"withdrawn"`
}

type factKey struct {
	kind contracts.Kind
	text string
}

func (s *Subject) held() map[factKey]contracts.Item {
	held := map[factKey]contracts.Item{}
	if s.Contract != nil {
		for _, item := range s.Contract.Items {
			held[factKey{item.Kind, item.Text}] = item
		}
	}
	return held
}

// facts returns what the view is about: the project's record as it is now or,
// for a contract that was named, what that holds and what the project gives every session.
func (s *Subject) facts() []contracts.Fact {
	if s.record != nil && (s.Contract == nil || !s.named) {
		return s.record.Facts
	}
	held := s.held()
	var facts, inProject []contracts.Fact
	recorded := map[factKey]contracts.Fact{}
	if s.record != nil {
		for _, f := range s.record.Facts {
			_, isHeld := held[factKey{f.Kind, f.Text}]
			recorded[factKey{f.Kind, f.Text}] = f
			if !isHeld && (f.Shared || f.Kind == contracts.Rule || isUndecided(f.Kind)) {
				inProject = append(inProject, f)
			}
		}
	}
	for _, item := range s.Contract.Items {
		f := recorded[factKey{item.Kind, item.Text}]
		f.Kind, f.Text = item.Kind, item.Text
		f.Reason, f.Evidence = contracts.SplitReason(item.Reason)
		facts = append(facts, f)
	}
	return append(facts, inProject...)
}

func isUndecided(kind contracts.Kind) bool {
	return kind == contracts.OpenDecision || kind == contracts.DeferredDecision
}

func (s *Subject) items() Items {
	items, held := Items{[]Item{}, []Item{}, []Item{}, []Item{}, []Item{}}, s.held()
	lists := map[contracts.Kind]*[]Item{
		contracts.Decision: &items.Decisions, contracts.Question: &items.Questions, contracts.Correction: &items.Corrections,
		contracts.Rule: &items.Rules, contracts.OpenDecision: &items.Undecided, contracts.DeferredDecision: &items.Undecided,
	}
	for _, f := range s.facts() {
		list := lists[f.Kind]
		if list == nil {
			continue
		}
		item := s.itemOf(f)
		if own, isHeld := held[factKey{f.Kind, f.Text}]; isHeld {
			item.From, item.Line = own.From, own.Line
		}
		*list = append(*list, item)
	}
	return items
}

func (s *Subject) itemOf(f contracts.Fact) Item {
	item := Item{Text: f.Text, Reason: f.Reason, ID: f.ID(), Kind: f.Kind, Shared: f.Shared}
	if !f.RecordedBy(s.session) {
		item.From = f.Session
	}
	if !f.Date.IsZero() {
		item.Date = f.Date.Format(time.DateOnly)
	}
	if f.Evidence != (contracts.Evidence{}) {
		item.Evidence = &Evidence{Path: f.Evidence.Path, Quote: f.Evidence.Quote}
		if at := slices.IndexFunc(s.doubts, func(d contracts.Doubt) bool { return d.Fact.Evidence == f.Evidence }); at >= 0 {
			item.Evidence.Problem = s.doubts[at].String()
		}
	}
	return item
}

// since returns nil unless a named contract of this project is behind it.
func (s *Subject) since() *Since {
	if !s.named || s.Contract == nil || s.record == nil {
		return nil
	}
	since, held := Since{[]Item{}, []Item{}}, s.held()
	var opened time.Time
	if events, _ := s.workspace.Events(s.session); len(events) > 0 {
		opened = events[0].Timestamp
	}
	for _, f := range s.record.Withdrawn() {
		if _, isHeld := held[factKey{f.Kind, f.Text}]; isHeld {
			f.Reason = f.Because
			since.Withdrawn = append(since.Withdrawn, s.itemOf(f))
		}
	}
	for _, f := range s.record.Facts {
		_, isHeld := held[factKey{f.Kind, f.Text}]
		// A contract that was opened to inherit nothing is not behind for lacking the older ones.
		if !isHeld && !f.Shared && f.Date.After(opened) && slices.Contains([]contracts.Kind{contracts.Decision, contracts.Question, contracts.Correction}, f.Kind) {
			since.Added = append(since.Added, s.itemOf(f))
		}
	}
	if len(since.Added)+len(since.Withdrawn) == 0 {
		return nil
	}
	return &since
}

func (items Items) empty() bool {
	return len(items.Decisions)+len(items.Questions)+len(items.Corrections)+len(items.Rules)+len(items.Undecided) == 0
}

func (items Items) decisions() []contracts.Item {
	return each(items.Decisions, func(i Item) contracts.Item { return contracts.Item{Kind: contracts.Decision, Text: i.Text} })
}

func (i Item) text() string {
	text := i.Text
	if i.Kind == contracts.Rule {
		text = "forbid " + text
	} else if isUndecided(i.Kind) {
		text += ", " + strings.TrimSuffix(string(i.Kind), "-decision")
	}
	if i.Reason != "" {
		text += " (because " + i.Reason + ")"
	}
	if i.Evidence != nil {
		text += " [" + i.Evidence.Path + ` says "` + i.Evidence.Quote + `"]`
	}
	if i.Shared {
		text += " [shared]"
	} else if i.From != "" {
		text += " [from " + i.From + "]"
	}
	return strings.Join(slices.DeleteFunc([]string{i.ID, i.Date, text}, func(part string) bool { return part == "" }), "  ")
}
