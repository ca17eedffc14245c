package lang

import (
	"math/big"
	"time"
)

// Unit is what yields one result: a line, or a `when` block. If it has Faults
// it did not parse; otherwise one of Body, When and Topic is set.
type Unit struct {
	Span
	Line, LastLine int
	Body           Sequence
	When           *When
	Topic          string
	Faults         []Diagnostic
	Mixed          []*Condition // those that mix `and` with `or`, and so need confirming
}

// When is a handler.
type When struct {
	Condition *Condition
	Unless    *Condition // nil if there is no guard
	Inherited bool
	From      string
	Actions   []Sequence
}

// Sequence is statements joined by `and` or `then`.
type Sequence []*Statement

// Statement is an action with its modifiers, none of which affects evaluation.
type Statement struct {
	Span
	Action          Action
	Reason          *Text // after `because`, or nil
	Starting, Until string
	From            string
	Inherited       bool
	Then            bool // joined to the statement before by `then`
}

// Name is a word that names a symbol or a field. An absent one has no Text.
type Name struct {
	Span
	Text string
}

// Action is one of the pointer types from Remember to PackCall.
type Action interface{ print(*printer) }

type (
	// Remember stores a value. Value may also be a *List, *Record or *Capture.
	Remember struct {
		Descriptor string
		Name       Name
		Value      Expr
	}
	// Compose is `remember how to`.
	Compose struct {
		Name, Parameter Name
		Body            Sequence
	}
	// Call runs a composition. Argument may be nil.
	Call struct {
		Name     Name
		Argument Expr
	}
	// Define names a predicate.
	Define struct {
		Name Name
		Body *Condition
	}
	// Show prints Value, or the current item if it is nil, and any More fields.
	Show struct {
		Value Expr
		More  []Name
	}
	// Select is `keep`, or `filter` if InPlace.
	Select struct {
		InPlace bool
		List    Name
		Where   *Condition
	}
	// Total is `count`, or `sum` if Sum.
	Total struct {
		Sum  bool
		List Name
	}
	// Gather stores a range of integers. Step may be nil.
	Gather struct {
		Name           Name
		From, To, Step *Number
	}
	// Each runs Body for every element.
	Each struct {
		List Name
		Body *Statement
	}
	// Choose runs the first branch that holds. A final `otherwise` has no condition.
	Choose struct{ Branches []Branch }
	// Change is `add`, or `remove` if Remove.
	Change struct {
		Remove bool
		Item   Expr
		List   Name
	}
	// Weakens makes a number decay.
	Weakens struct {
		Name   Name
		Period *Number
	}
	// Rule is `require`, `forbid`, `permit` or `expect`. Unless may be nil.
	Rule struct {
		Verb              string
		Condition, Unless *Condition
	}
	// RequireEach requires a condition of every element.
	RequireEach struct {
		Binding, List Name
		Condition     *Condition
	}
	// Assign stores a value without a descriptor.
	Assign struct {
		Name  Name
		Value Expr
	}
	// Sort orders records by a field.
	Sort struct {
		List, Field Name
		Reverse     bool
	}
	// Compare stores the record `comparison`.
	Compare struct{ Left, Right Name }
	// Transform replaces each element, or its Field if there is one.
	Transform struct {
		Field, List Name
		By          Expr
	}
	// Finish stops the handlers.
	Finish struct{}
	// PackCall uses a pack's verb. Arguments has one entry per slot, nil where it was left out.
	PackCall struct {
		Verb      *Verb
		Arguments []Expr
	}
)

// Branch is one arm of a Choose.
type Branch struct {
	Condition *Condition
	Body      Sequence
}

// Condition holds if all the tests of any one group do.
type Condition struct {
	Span
	Groups [][]*Test
}

// Relation is what a Test asks of its subject.
type Relation string

// The relations, as they are written.
const (
	Is        Relation = "is"
	EqualTo   Relation = "equal to"
	Above     Relation = "above"
	Below     Relation = "below"
	Within    Relation = "within"
	Includes  Relation = "includes"
	Satisfies Relation = "predicate"
)

// Test is one comparison.
type Test struct {
	Span
	Subject   Expr
	Relation  Relation
	Negated   bool
	Operand   Expr // nil for Satisfies
	Tolerance Expr // only for Within
	Predicate Name // only for Satisfies
}

// Expr is one of the pointer types from Number to Capture.
type Expr interface {
	Extent() Span
	printValue(*printer)
}

type (
	// Number is the integer Int, or Float if Int is nil.
	Number struct {
		Span
		Int   *big.Int
		Float float64
	}
	// Date is a day, held as its midnight in UTC.
	Date struct {
		Span
		Day time.Time
	}
	// Text is a quoted text. Its span includes the quotes.
	Text struct {
		Span
		Value string
	}
	// Word is a name. Unless it is a Reference, it stands for its own spelling
	// when nothing has that name.
	Word struct {
		Name
		Reference bool
	}
	// Item is the pronoun `each`.
	Item struct{ Span }
	// Field is `field of record`.
	Field struct {
		Span
		Field, Record Name
	}
	// Extreme is `highest` or `lowest`, of a Field if there is one.
	Extreme struct {
		Span
		Highest     bool
		Field, List Name
	}
	// Arithmetic is operands of one precedence, with Operators[i] after Operands[i].
	Arithmetic struct {
		Span
		Operands  []Expr
		Operators []Operator
	}
	// List is the items of a `remember`.
	List struct {
		Span
		Items []Expr
	}
	// Record is the fields of a `remember`, with Values[i] for Fields[i].
	Record struct {
		Span
		Fields []Name
		Values []Expr
	}
	// Capture is the value that an action yields, after `remember … from`.
	Capture struct {
		Span
		Action Action
	}
)

// Operator is an arithmetic operator.
type Operator string

// The operators, as they are written.
const (
	Plus         Operator = "plus"
	Minus        Operator = "minus"
	MultipliedBy Operator = "multiplied by"
	DividedBy    Operator = "divided by"
)
