package runtime

import (
	"maps"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
)

// Type is the tag of a symbol. Static checks read it rather than the value.
type Type string

// The types.
const (
	TypeNumber      Type = "number"
	TypeText        Type = "string"
	TypeDate        Type = "date"
	TypeRecord      Type = "record"
	TypeNumbers     Type = "list_of_numbers"
	TypeTexts       Type = "list_of_strings"
	TypeDates       Type = "list_of_dates"
	TypeRecords     Type = "list_of_records"
	TypeComposition Type = "composition"
	TypePredicate   Type = "predicate"
	TypeUnknown     Type = "unknown"
)

func (t Type) isList() bool { return strings.HasPrefix(string(t), "list_of_") }

func (t Type) element() Type { return t[len("list_of_") : len(t)-1] }

func (t Type) described() string {
	switch t {
	case TypeText:
		return "text"
	case TypeTexts:
		return "a list of texts"
	case TypeUnknown:
		return "of no single known kind"
	}
	return "a " + strings.ReplaceAll(string(t), "_", " ")
}

// kindOf is the type of a list element or a record's field, where lists are unknown.
func kindOf(v Value) Type {
	switch v.(type) {
	case integer, bigInteger, float:
		return TypeNumber
	case Text:
		return TypeText
	case date:
		return TypeDate
	case *Record:
		return TypeRecord
	}
	return TypeUnknown
}

func typeOf(v Value) Type {
	switch v := v.(type) {
	case *List:
		if len(v.items) == 0 {
			return TypeNumbers
		}
		switch kindOf(v.items[0]) {
		case TypeText:
			return TypeTexts
		case TypeDate:
			return TypeDates
		case TypeRecord:
			return TypeRecords
		}
		return TypeNumbers
	case composition:
		return TypeComposition
	case predicate:
		return TypePredicate
	}
	return kindOf(v)
}

// Symbol is a named value. Storing under a name makes a new Symbol; `add`,
// `remove` and the like change the one that is there.
type Symbol struct {
	Name       string
	Type       Type
	Descriptor string          // the words before `called`
	Binding    *Binding        // the file behind a bound source, or nil
	Origin     *lang.Statement // what stored it; nil for `today` and live values
	value      Value
	decay      *decay
}

// decay is the state of a number that `weakens`.
type decay struct {
	start, period float64
	ticks         int
}

// Value returns the current value.
func (s *Symbol) Value() Value {
	if d := s.decay; d != nil {
		// The conversion rounds the product, so no platform fuses it with the subtraction.
		return float(max(0, d.start-float64(d.start/d.period*float64(d.ticks))))
	}
	return s.value
}

// Symbol returns the symbol of that name, or nil.
func (in *Interpreter) Symbol(name string) *Symbol { return in.symbols[name] }

// Symbols returns all the symbols, sorted by name.
func (in *Interpreter) Symbols() []*Symbol {
	return slices.SortedFunc(maps.Values(in.symbols), func(a, b *Symbol) int { return strings.Compare(a.Name, b.Name) })
}

func (in *Interpreter) role(name string) lang.Role {
	if in.callables == 0 {
		return lang.RoleValue
	}
	switch s := in.symbols[name]; {
	case s == nil:
	case s.Type == TypeComposition:
		return lang.RoleComposition
	case s.Type == TypePredicate:
		return lang.RolePredicate
	}
	return lang.RoleValue
}

func (in *Interpreter) lookup(name lang.Name) (*Symbol, *fault) {
	if s := in.symbols[name.Text]; s != nil {
		return s, nil
	}
	return nil, in.unknownName(name)
}

// newSymbol detaches a list from its source, so that later appends to either stay apart.
func (in *Interpreter) newSymbol(name string, value Value) *Symbol {
	if list, ok := value.(*List); ok {
		value = &List{list.Items(), list.extent}
	}
	return &Symbol{Name: name, Type: typeOf(value), Origin: in.statement, value: value}
}

func (in *Interpreter) store(name lang.Name, value Value) *fault {
	return in.install(in.newSymbol(name.Text, value), name.Span)
}

func (in *Interpreter) install(s *Symbol, at lang.Span) *fault {
	if problem := in.admit(s.value, at); problem != nil {
		return problem
	}
	previous := in.symbols[s.Name]
	if previous != nil && previous.decay != nil && isNumber(s.value) {
		s.decay, s.Descriptor = &decay{start: toFloat(s.value), period: previous.decay.period}, previous.Descriptor
	}
	if s.Type == TypeComposition || s.Type == TypePredicate {
		in.callables++
	}
	in.listener.beforeChange(s.Name, previous)
	in.symbols[s.Name] = s
	in.observe(Event{Kind: Stored, Symbol: s, Value: s.value, Replaced: previous})
	return nil
}

// change gives an existing symbol a new value and leaves its type alone.
func (in *Interpreter) change(s *Symbol, value Value, at lang.Span) *fault {
	if problem := withinLimits(value, at); problem != nil {
		return problem
	}
	in.listener.beforeChange(s.Name, s)
	s.value = value
	return nil
}

// shadow puts s in the table until the returned function is called.
func (in *Interpreter) shadow(s *Symbol) (restore func()) {
	previous := in.symbols[s.Name]
	in.listener.beforeChange(s.Name, previous)
	in.symbols[s.Name] = s
	return func() {
		if previous == nil {
			delete(in.symbols, s.Name)
		} else {
			in.symbols[s.Name] = previous
		}
	}
}
