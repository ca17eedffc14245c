package contracts

import (
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

func unitOf(s *lang.Statement) *lang.Unit { return &lang.Unit{Span: s.Span, Body: lang.Sequence{s}} }

// take judges one top-level statement. Each is stored on a line of its own.
func (g *gate) take(s *lang.Statement) {
	text := g.withoutProvenance(s)
	if !g.allowed(unitOf(s), s) {
		return
	}
	if call, ok := citeCall(s.Action); ok {
		g.takeCitation(s, call)
		return
	}
	switch a := s.Action.(type) {
	case *lang.Remember:
		if binding, ok := bindingIn(s); ok {
			g.takeBinding(s, a.Name, binding)
			return
		}
		if g.wouldErase(a.Name, a.Value) {
			return
		}
	case *lang.Assign:
		if g.wouldErase(a.Name, a.Value) {
			return
		}
	case *lang.Change:
		if g.takeListChange(s, a) {
			return
		}
	}
	g.declareLists(unitOf(s))
	events, ok := g.exec(unitOf(s))
	if !ok || !g.harmless(s, events) {
		return
	}
	if g.changesNothing(s, events) {
		g.out.Unchanged++
		return
	}
	for _, e := range events {
		if e.Kind == runtime.Measured && e.Symbol.Binding != nil {
			g.takeMeasurement(s, e)
		}
	}
	g.record(text, s.Span)
}

// withoutProvenance returns a statement's text without `inherited … from`, which is limn's to write.
func (g *gate) withoutProvenance(s *lang.Statement) string {
	text := g.Input.Slice(s.Span)
	if !s.Inherited {
		return text
	}
	if s.From != "" {
		text = strings.TrimSpace(text[:lastWord(text, "from")])
	}
	for at := range len(text) {
		if rest := text[at:]; len(rest) > len("inherited") && strings.EqualFold(rest[:len("inherited")], "inherited") {
			text = text[:at] + strings.TrimLeft(rest[len("inherited"):], " ,.")
			break
		}
	}
	g.warn("provenance", s.Span, "`inherited` was left out: limn marks what a contract inherits", "")
	s.Inherited, s.From = false, ""
	return text
}

// lastWord returns where word, which must be there, last stands before the final word of text.
func lastWord(text, word string) int {
	for at := strings.LastIndexAny(text, " \t") - len(word); at > 0; at-- {
		if strings.EqualFold(text[at:at+len(word)], word) {
			return at
		}
	}
	return len(text)
}

func bindingIn(s *lang.Statement) (runtime.Binding, bool) {
	if a, ok := s.Action.(*lang.Remember); !ok || a.Descriptor != "source" || s.Reason == nil {
		return runtime.Binding{}, false
	}
	return runtime.ParseBinding(s.Reason.Value)
}

// allowed refuses what the gate can vouch for only in a statement of its own, which is top.
func (g *gate) allowed(unit *lang.Unit, top *lang.Statement) bool {
	before := g.errors
	visitor := lang.Visitor{
		Statement: func(s *lang.Statement) {
			if _, binds := bindingIn(s); binds && s != top {
				g.refuse("misplaced", s.Span, "a source can be bound only in a statement of its own", "")
			} else if s.Inherited {
				g.refuse("provenance", s.Span, "`inherited` is for limn to write", "leave it out")
			}
		},
		Action: func(action lang.Action) {
			call, ok := action.(*lang.PackCall)
			if !ok || top != nil && action == top.Action {
				return
			}
			if _, cites := citeCall(call); cites {
				g.refuse("misplaced", call.Arguments[0].Extent(), "a `cite` must be a statement of its own, so that it is certain to be checked",
					"move it out of the `choose`, `each`, composition or handler")
			}
		},
		Name: func(name lang.Name, declares bool) {
			if declares && (name.Text == nameProject || name.Text == nameParent) {
				g.refuse("provenance", name.Span, "`"+name.Text+"` is for limn to write", "leave this statement out")
			}
		},
	}
	visitor.Walk(unit)
	return g.errors == before
}

func (g *gate) takeHandler(unit *lang.Unit) {
	if unit.When.Inherited {
		g.refuse("provenance", g.Input.Line(unit.Line), "`inherited` is for limn to write", "leave it out")
	}
	if !g.allowed(unit, nil) {
		return
	}
	if g.saidBefore(unit) {
		g.out.Unchanged++
		return
	}
	g.declareLists(unit)
	if _, ok := g.exec(unit); ok {
		g.record(strings.ReplaceAll(g.Input.Slice(unit.Span), "\r\n", "\n"), g.Input.Line(unit.Line))
	}
}

// saidBefore reports whether the contract has a unit with the same canonical text, and notes this one.
func (g *gate) saidBefore(unit *lang.Unit) bool {
	if g.said == nil {
		g.said = map[string]bool{}
		for i := range g.base.Results {
			if r := &g.base.Results[i]; !r.Status.Failed() {
				g.said[r.Canonical()] = true
			}
		}
	}
	canonical := unit.String()
	defer func() { g.said[canonical] = true }()
	return g.said[canonical]
}

// wouldErase skips a declaration that would wipe out the items of a list.
func (g *gate) wouldErase(name lang.Name, value lang.Expr) bool {
	s := g.base.Symbol(name.Text)
	if s == nil || !isAuthored(s) || len(realItems(s.Value())) == 0 {
		return false
	}
	if list, ok := value.(*lang.List); ok && slices.EqualFunc(list.Items, realItems(s.Value()), func(e lang.Expr, item runtime.Value) bool {
		text, ok := g.literalItem(e)
		return ok && text == item.String()
	}) {
		g.out.Unchanged++
		return true
	}
	g.warn("erased-list", name.Span, "this was skipped: declaring `"+name.Text+"` again would erase its items", "change it with `add` and `remove`")
	return true
}

// harmless refuses a statement that turned out to destroy something, however indirectly.
func (g *gate) harmless(s *lang.Statement, events []runtime.Event) bool {
	before := g.errors
	for _, e := range events {
		switch old := e.Replaced; {
		case e.Kind == runtime.Measured && e.Symbol.Binding != nil && e.Statement != s:
			g.refuse("misplaced", s.Span, "a `measure` of a bound source must be a statement of its own", "")
		case e.Kind != runtime.Stored:
		case e.Symbol.Binding != nil:
			g.refuse("misplaced", s.Span, "a source can be bound only in a statement of its own", "")
		case old == nil:
		case old.Binding != nil:
			g.refuse("bound-source", s.Span, "`"+old.Name+"` is bound to "+old.Binding.Path+", and cannot be replaced by pasted text or another value",
				"cite it as it is, or use another name")
		case isAuthored(old) && len(realItems(old.Value())) > 0:
			g.refuse("erased-list", s.Span, "this would erase the items of `"+old.Name+"`", "change it with `add` and `remove`")
		}
		if g.errors > before {
			return false
		}
	}
	return true
}

func (g *gate) changesNothing(s *lang.Statement, events []runtime.Event) bool {
	for _, e := range events {
		old := e.Replaced
		same := old != nil && old.Type == e.Symbol.Type && old.Descriptor == e.Symbol.Descriptor && old.Value().String() == e.Value.String()
		if e.Kind != runtime.Measured && !same {
			return false
		}
	}
	switch a := s.Action.(type) {
	case *lang.Remember, *lang.Assign, *lang.Compose, *lang.Define:
		return true
	case *lang.Show, *lang.Rule, *lang.RequireEach, *lang.Total, *lang.PackCall, *lang.Compare, *lang.Gather:
		return g.saidBefore(unitOf(s))
	case *lang.Select:
		return !a.InPlace && g.saidBefore(unitOf(s))
	}
	return false
}

// literalItem returns the text of an item that is written out.
func (g *gate) literalItem(e lang.Expr) (string, bool) {
	switch e := e.(type) {
	case *lang.Text:
		return e.Value, true
	case *lang.Number, *lang.Date:
		return lang.ExprString(e), true
	case *lang.Word:
		// Whoever names a locked decision means the decision, not the word "locked".
		if s := g.base.Symbol(e.Text); s != nil && !isLocked(s) {
			return s.Value().String(), s.Binding == nil
		}
		return e.Text, true
	}
	return "", false
}

// holders names a list once for each time that it has the item. The lists of one kind count as one.
func (g *gate) holders(list, item string) []string {
	lists := kindOfList(list).lists()
	if lists == nil {
		lists = []string{list}
	}
	var found []string
	for _, name := range lists {
		if s := g.base.Symbol(name); s != nil {
			for _, other := range realItems(s.Value()) {
				if other.String() == item {
					found = append(found, name)
				}
			}
		}
	}
	return found
}

// takeListChange settles an `add` that is not needed, or a `remove` of an item
// that is kept elsewhere than it says. It reports false for any other.
func (g *gate) takeListChange(s *lang.Statement, a *lang.Change) bool {
	item, ok := g.literalItem(a.Item)
	if !ok {
		return false
	}
	kind, holders := kindOfList(a.List.Text), g.holders(a.List.Text, item)
	named := kind == Decision && isLocked(g.base.Symbol(item))
	switch {
	case !a.Remove && item == "none":
		g.warn("bad-value", a.Item.Extent(), `this was skipped: "none" marks an empty list, so it cannot be an item`, "")
	case !a.Remove && (holders != nil || named), a.Remove && holders == nil && !named && g.removedBefore(a.List.Text, item):
		g.out.Unchanged++
	case !a.Remove || !named && (holders == nil || kind == "" || len(holders) == 1 && holders[0] == a.List.Text):
		return false
	default:
		reason := ""
		if s.Reason != nil {
			reason = because(s.Reason.Value)
		}
		for _, list := range holders {
			g.write(`remove "`+item+`" from `+list+reason, s.Span)
		}
		if named {
			g.write("remember a decision called "+item+` with "reversed"`+reason, s.Span)
		}
	}
	return true
}

func (g *gate) removedBefore(list, item string) bool {
	kind := kindOfList(list)
	return slices.ContainsFunc(g.base.Events, func(e runtime.Event) bool {
		if e.Kind == runtime.Removed {
			return (e.Symbol.Name == list || kind != "" && kindOfList(e.Symbol.Name) == kind) && e.Value.String() == item
		}
		return kind == Decision && e.Symbol.Name == item && isLocked(e.Replaced)
	})
}

// declareLists declares each list that a unit adds to and nothing has declared.
func (g *gate) declareLists(unit *lang.Unit) {
	local := map[string]bool{}
	visitor := lang.Visitor{
		Name: func(name lang.Name, declares bool) { local[name.Text] = local[name.Text] || declares },
		Action: func(action lang.Action) {
			a, ok := action.(*lang.Change)
			if !ok || a.Remove || local[a.List.Text] || g.base.Symbol(a.List.Text) != nil {
				return
			}
			standard := slices.Concat(Decision.lists(), Question.lists(), Correction.lists())
			if near := lang.Closest(a.List.Text, standard); near != "" && kindOfList(a.List.Text) == "" {
				g.warn("unknown-name", a.List.Span, "`"+a.List.Text+"` was declared as a new list, which later sessions will not inherit", "did you mean `"+near+"`?")
			}
			g.write(listStatement(a.List.Text), a.List.Span)
		},
	}
	visitor.Walk(unit)
}
