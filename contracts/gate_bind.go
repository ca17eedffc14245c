package contracts

import (
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

// passageSeparator stands between the passages in a bound source's value.
const passageSeparator = " … "

// boundLine is the statement that binds a source, whose value grows as passages are cited.
type boundLine struct {
	passages []string
	changed  bool
	line     *line     // if it is new
	value    lang.Span // if it is stored
}

func (g *gate) takeBinding(s *lang.Statement, name lang.Name, claimed runtime.Binding) {
	old := g.base.Symbol(name.Text)
	if isStandardName(name.Text) || old != nil && len(realItems(old.Value())) > 0 {
		g.refuse("bound-source", name.Span, "the contract uses `"+name.Text+"` for something else", "give the source another name")
		return
	}
	binding, err := g.pin(claimed)
	if err != nil {
		g.refuse("bound-source", s.Reason.Span, "`"+name.Text+"` cannot be bound: "+err.Error(), "")
		if failureOf(err) == sourcefile.Unreadable {
			g.internalErrors++
		}
		// Declared all the same, so that its citations report the real cause.
		binding = runtime.Binding{Path: claimed.Path}
	}
	if old != nil && old.Binding != nil && *old.Binding == binding {
		g.out.Unchanged++
		return
	}
	g.bind(name.Text, binding, s.Span)
}

func (g *gate) bind(name string, binding runtime.Binding, cause lang.Span) *boundLine {
	line := g.write(pinStatement(name, "", binding), cause)
	bound := &boundLine{line: line}
	if s := g.base.Symbol(name); s != nil && s.Binding != nil {
		g.bound[s] = bound
	}
	return bound
}

// addPassage makes a passage part of the value of the source's binding to pin, appending such a binding if need be.
func (g *gate) addPassage(source *runtime.Symbol, pin, passage string, cause lang.Span) {
	bound := g.bound[source]
	if bound == nil {
		bound = g.storedBinding(source)
	}
	if bound == nil || source.Binding.Pin != pin {
		bound = g.bind(source.Name, runtime.Binding{Path: source.Binding.Path, Pin: pin}, cause)
	}
	if !slices.Contains(bound.passages, passage) {
		bound.passages, bound.changed = append(bound.passages, passage), true
	}
}

// storedBinding returns the stored statement that binds a source, if its value can be rewritten.
func (g *gate) storedBinding(source *runtime.Symbol) *boundLine {
	remember, ok := source.Origin.Action.(*lang.Remember)
	if !ok {
		return nil
	}
	value, ok := remember.Value.(*lang.Text)
	if !ok {
		return nil
	}
	bound := &boundLine{passages: strings.Split(value.Value, passageSeparator), value: value.Span}
	if value.Value == noPassages && !g.citedValue(source) {
		bound.passages = nil
	}
	g.bound[source] = bound
	return bound
}

// citedValue reports whether a citation rests on the source's value, which is then a real passage.
func (g *gate) citedValue(source *runtime.Symbol) bool {
	for made := range g.made {
		if made.source == source.Name && strings.Contains(source.Value().String(), made.quote) {
			return true
		}
	}
	return false
}

func (g *gate) fillInPassages() {
	for source, bound := range g.bound {
		switch value := strings.Join(bound.passages, passageSeparator); {
		case !bound.changed:
		case bound.line != nil:
			bound.line.text = pinStatement(source.Name, value, *source.Binding)
		default:
			g.edits = append(g.edits, lang.Edit{Span: bound.value, Text: `"` + value + `"`})
		}
	}
}

func (g *gate) takeMeasurement(s *lang.Statement, e runtime.Event) {
	g.addPassage(e.Symbol, g.currentPin(e.Symbol.Binding), e.Value.String(), s.Span)
}
