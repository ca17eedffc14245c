// Package pack reads packs: JSON files that add verbs, nouns and scripted live
// values to Liminate. It also holds the session pack.
package pack

import "github.com/limn-lang/limn/lang"

// Pack is a loaded pack. Nothing changes it after loading, so runs may share it.
type Pack struct {
	Name         string
	Nouns        []string
	Verbs        []Verb
	Declarations []Declaration
	Script       []Update
}

// Declaration names a live value and its type, such as "number" or "list_of_strings".
type Declaration struct{ Name, Type string }

// Update is one scripted change of a live value.
type Update struct {
	Name  string
	Value Literal
}

// Verb is a verb's syntax and what it does.
type Verb struct {
	lang.Verb
	// Constraints has, for each slot, the descriptor that its symbol must have, or "".
	Constraints []string
	Execution   Execution
}

// Slot is the index of one of a verb's slots.
type Slot int

// NoSlot stands where a pack gave a fixed name or value instead of a slot.
const NoSlot Slot = -1

// Execution is one of the eight types from SetValue to ConformanceCheck. Their
// string fields name the symbols in which they store their findings.
type Execution interface{ execution() }

// Write says where a writing verb stores what: under Name unless there is a
// Target slot, and Literal unless there is a Source slot.
type Write struct {
	Name           string
	Target, Source Slot
	Literal        Literal
}

type (
	// SetValue stores a value.
	SetValue struct{ Write }
	// AppendToList adds a value to a list.
	AppendToList struct{ Write }
	// SetField sets a field of a record.
	SetField struct {
		Write
		Field string
	}
	// SubstringCheck requires a value to occur in a text.
	SubstringCheck struct{ Check, Against Slot }
	// CompareValues requires two symbols to match.
	CompareValues struct {
		Left, Right     Slot
		Structural      bool
		Status, Details string
	}
	// NumericCompare requires a text to hold a number near a claimed one.
	NumericCompare struct {
		Check, Against, Tolerance Slot
		Status, Matched, Delta    string
	}
	// RangeCheck requires a claimed range to be the one in a text.
	RangeCheck struct {
		Check, Against                         Slot
		Status, Claimed, Reference, Divergence string
	}
	// ConformanceCheck requires a record to have the fields of another.
	ConformanceCheck struct {
		Record, Shape                        Slot
		Status, Missing, TypeMismatch, Extra string
	}
)

func (SetValue) execution()         {}
func (AppendToList) execution()     {}
func (SetField) execution()         {}
func (SubstringCheck) execution()   {}
func (CompareValues) execution()    {}
func (NumericCompare) execution()   {}
func (RangeCheck) execution()       {}
func (ConformanceCheck) execution() {}

// Vocabulary returns the words that packs add to the language.
func Vocabulary(packs ...*Pack) lang.Vocabulary {
	var v lang.Vocabulary
	for _, p := range packs {
		v.Nouns = append(v.Nouns, p.Nouns...)
		for _, verb := range p.Verbs {
			v.Verbs = append(v.Verbs, verb.Verb)
		}
	}
	return v
}
