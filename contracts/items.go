package contracts

import (
	"slices"

	"github.com/limn-lang/limn/lang"
)

// The names under which limn records a contract's provenance.
const (
	nameSession = "session-id"
	nameProject = "limn-project"
	nameParent  = "limn-parent"
)

// Kind is a kind of fact that a contract holds and the next one inherits.
type Kind string

// The kinds.
const (
	Decision   Kind = "decision"
	Question   Kind = "question"
	Correction Kind = "correction"

	namedDecision Kind = "named-decision" // a `decision` symbol whose value is `locked`
	boundSource   Kind = "source"
)

// lists returns the lists that hold items of a kind. New items go to the first,
// and inherited ones to the second.
func (k Kind) lists() []string {
	switch k {
	case Decision:
		return []string{"tracked-decisions", "inherited-decisions"}
	case Question:
		return []string{"open-questions", "unresolved-questions", "questions"}
	case Correction:
		return []string{"session-corrections", "active-corrections"}
	}
	return nil
}

func kindOfList(name string) Kind {
	for _, kind := range [...]Kind{Decision, Question, Correction} {
		if slices.Contains(kind.lists(), name) {
			return kind
		}
	}
	return ""
}

// isStandardName reports whether every contract may use a name, so that nothing inherited can have it.
func isStandardName(name string) bool {
	names := [...]string{"source-state", "claim-basis", "decision-count", "resume-state", "today", nameSession, nameProject, nameParent}
	return slices.Contains(names[:], name) || kindOfList(name) != ""
}

// Item is a locked decision, an open question or a correction.
type Item struct {
	Kind   Kind
	Text   string
	List   string // where it is kept; "" for a `decision` symbol, whose name is Text
	Reason string // its `because`
	From   string // the session that it was inherited from, or ""
	Span   lang.Span
	Line   int // 0 if the contract has yet to inherit it
}

// List is a list of the contract's own.
type List struct {
	Name  string
	Items []string
}
