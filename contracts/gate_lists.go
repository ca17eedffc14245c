package contracts

import (
	"slices"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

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
			for _, other := range itemsOf(s.Value()) {
				if text, isText := other.(runtime.Text); isText && string(text) == item && item != "none" || !isText && other.String() == item {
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
