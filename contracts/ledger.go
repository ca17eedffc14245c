package contracts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// fact identifies something that can be inherited.
type fact struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`           // the item, or the name of a decision or source
	Path string `json:"path,omitempty"` // of a source
}

// holding is a fact with the acts that recorded it. An origin is a session's
// word, followed by ~N the Nth time that session recorded the fact. Withdrawing
// a fact withdraws the origins that the contract knew of, and no others; that is
// what lets parallel sessions merge.
type holding struct {
	fact
	Origins []string `json:"origins"`
	Reason  string   `json:"reason,omitempty"`
	Pin     string   `json:"pin,omitempty"`

	own       bool
	statement *lang.Statement
}

type tag struct {
	fact
	origin string
}

type holdings struct {
	held      []*holding
	withdrawn map[tag]bool
	pins      int // how many texts the contract has pinned
}

func (h holdings) tags() map[tag]bool {
	tags := make(map[tag]bool, len(h.held))
	for _, held := range h.held {
		for _, origin := range held.Origins {
			tags[tag{held.fact, origin}] = true
		}
	}
	return tags
}

// sessionWord spells a session id as a Liminate word, for `inherited … from`.
func sessionWord(id string) string {
	word := strings.ToLower(id)
	if !lang.IsName(word) {
		return "session-" + slug(word, "unnamed")
	}
	return word
}

func (h *holding) from() string {
	if h.own {
		return ""
	}
	session, _, _ := strings.Cut(h.Origins[0], "~")
	return session
}

// ledger replays a run's events to learn where each fact came from and which were withdrawn.
type ledger struct {
	session string
	times   map[fact]int
	places  map[string]map[string][]*holding // by list, then by item
	symbols map[string]*holding              // locked decisions and bound sources, by name
	holdings
}

func (l *ledger) record(f fact, s *lang.Statement) *holding {
	f.Text = cite.Spell(f.Text) // an item that is a record may print with quotes
	h := &holding{fact: f, statement: s}
	if s != nil && s.Reason != nil && f.Kind != boundSource {
		h.Reason = s.Reason.Value
	}
	if s != nil && s.Inherited && s.From != "" {
		for origin := range strings.SplitSeq(s.From, "+") {
			h.Origins = append(h.Origins, sessionWord(origin))
		}
		return h
	}
	l.times[f]++
	h.own, h.Origins = true, []string{l.session}
	if n := l.times[f]; n > 1 {
		h.Origins[0] += "~" + strconv.Itoa(n)
	}
	return h
}

func (l *ledger) withdraw(gone ...*holding) {
	for _, h := range gone {
		for _, origin := range h.Origins {
			l.withdrawn[tag{h.fact, origin}] = true
		}
	}
}

func (l *ledger) enter(list string, item runtime.Value, s *lang.Statement) {
	text := item.String()
	l.places[list][text] = append(l.places[list][text], l.record(fact{Kind: kindOfList(list), Text: text}, s))
}

// take removes and returns the earliest record of an item, or nil.
func (l *ledger) take(list, text string) *holding {
	records := l.places[list][text]
	if len(records) == 0 {
		return nil
	}
	l.places[list][text] = records[1:]
	return records[0]
}

func (l *ledger) replay(e runtime.Event) {
	name := e.Symbol.Name
	if e.Kind == runtime.Stored {
		l.store(e)
	}
	if kindOfList(name) == "" {
		return
	}
	switch e.Kind {
	case runtime.Stored:
		// Declaring a list again erases its items, but nobody withdrew them.
		l.places[name] = map[string][]*holding{}
		for _, item := range realItems(e.Value) {
			l.enter(name, item, e.Statement)
		}
	case runtime.Added:
		if l.places[name] != nil {
			l.enter(name, e.Value, e.Statement)
		}
	case runtime.Removed:
		if h := l.take(name, e.Value.String()); h != nil {
			l.withdraw(h)
		}
	}
}

func isLocked(s *runtime.Symbol) bool {
	return s != nil && s.Descriptor == "decision" && s.Value() == runtime.Text("locked")
}

func (l *ledger) store(e runtime.Event) {
	s := e.Symbol
	if isOwnPin(e) {
		l.pins++
	}
	if before := l.symbols[s.Name]; before != nil {
		if before.Kind == namedDecision && isLocked(s) {
			return
		}
		l.withdraw(before)
		delete(l.symbols, s.Name)
	}
	switch {
	case isLocked(s):
		l.symbols[s.Name] = l.record(fact{Kind: namedDecision, Text: s.Name}, e.Statement)
	case s.Binding != nil && !s.Binding.Given:
		l.symbols[s.Name] = l.record(fact{boundSource, s.Name, s.Binding.Path}, e.Statement)
		l.symbols[s.Name].Pin = s.Binding.Pin
	}
}

func itemsOf(v runtime.Value) []runtime.Value {
	if list, ok := v.(*runtime.List); ok {
		return list.Items()
	}
	return nil
}

// realItems returns a list's items without the `none` that stands for an empty one.
func realItems(v runtime.Value) []runtime.Value {
	return slices.DeleteFunc(slices.Clone(itemsOf(v)), func(item runtime.Value) bool { return item == runtime.Text("none") })
}

// collectFacts works out what the contract holds.
func (c *Contract) collectFacts() {
	l := &ledger{
		session: sessionWord(c.SessionID), times: map[fact]int{}, places: map[string]map[string][]*holding{},
		symbols: map[string]*holding{}, holdings: holdings{withdrawn: map[tag]bool{}},
	}
	for _, e := range c.Events {
		l.replay(e)
	}
	for _, s := range c.Symbols() {
		h := l.symbols[s.Name]
		if h != nil {
			l.held = append(l.held, h)
		}
		switch _, isList := s.Value().(*runtime.List); {
		case isList && kindOfList(s.Name) != "":
			c.stockList(l, s)
		case isList && isAuthored(s):
			list := List{Name: s.Name, Items: []string{}}
			for _, item := range realItems(s.Value()) {
				list.Items = append(list.Items, item.String())
			}
			c.Lists = append(c.Lists, list)
		case h != nil && h.Kind == namedDecision:
			c.Items = append(c.Items, h.item("", c.File))
		case s.Descriptor == "source":
			source := Source{Name: s.Name, Symbol: s, Binding: s.Binding, Line: lineOf(c.File, s.Origin)}
			if h != nil {
				source.From = h.from()
			}
			c.Sources = append(c.Sources, source)
		}
	}
	for held := range l.tags() {
		delete(l.withdrawn, held)
	}
	slices.SortStableFunc(l.held, func(a, b *holding) int { return cmp.Compare(spanOf(a.statement).Start, spanOf(b.statement).Start) })
	slices.SortStableFunc(c.Sources, func(a, b Source) int { return a.Line - b.Line })
	slices.SortStableFunc(c.Items, func(a, b Item) int { return a.Line - b.Line })
	seen := make(map[fact]bool, len(c.Items))
	c.Items = slices.DeleteFunc(c.Items, func(item Item) bool {
		key := fact{Kind: item.Kind, Text: item.Text}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	c.holdings = l.holdings
}

// isAuthored tells what a contract declared from what a pack's verb stored.
func isAuthored(s *runtime.Symbol) bool {
	if s.Origin == nil {
		return false
	}
	_, byPack := s.Origin.Action.(*lang.PackCall)
	return !byPack
}

func (c *Contract) stockList(l *ledger, s *runtime.Symbol) {
	for _, item := range realItems(s.Value()) {
		h := l.take(s.Name, item.String())
		if h == nil { // made by `transform`
			h = l.record(fact{Kind: kindOfList(s.Name), Text: item.String()}, nil)
		}
		l.held = append(l.held, h)
		c.Items = append(c.Items, h.item(s.Name, c.File))
	}
	for _, filteredOut := range l.places[s.Name] {
		l.withdraw(filteredOut...)
	}
}

func (h *holding) item(list string, f *lang.File) Item {
	item := Item{Kind: h.Kind, Text: h.Text, List: list, Reason: h.Reason, From: h.from(), Span: spanOf(h.statement), Line: lineOf(f, h.statement)}
	if h.Kind == namedDecision {
		item.Kind = Decision
	}
	return item
}

func spanOf(s *lang.Statement) lang.Span {
	if s == nil {
		return lang.Span{}
	}
	return s.Span
}

func lineOf(f *lang.File, s *lang.Statement) int {
	if s == nil {
		return 0
	}
	return f.Position(s.Start).Line
}
