package runtime

import (
	"fmt"

	"github.com/limn-lang/limn/lang"
)

// Status is the outcome of a statement or of a step of the handlers.
type Status string

// The statuses.
const (
	Success             Status = "success"
	AmberPrecedence     Status = "amber_precedence"
	ErrorParse          Status = "error_parse"
	ErrorSemantic       Status = "error_semantic"
	ErrorRuntime        Status = "error_runtime"
	RequirementNotMet   Status = "requirement_not_met"
	ProhibitionViolated Status = "prohibition_violated"
	PackVerbFailure     Status = "pack_verb_failure"
	Listening           Status = "listening"
	HandlerFire         Status = "handler_fire"
	Shutdown            Status = "shutdown"
)

// Failed reports whether the status makes the run fail.
func (s Status) Failed() bool {
	return s != Success && s != Listening && s != HandlerFire && s != Shutdown
}

func (s Status) blocksHandlers() bool {
	return s.Failed() && s != RequirementNotMet && s != ProhibitionViolated
}

// Result is what one line, `when` block or step of the handlers came to.
type Result struct {
	Status Status
	Unit   *lang.Unit // nil once the handlers have started
	Output []string
	// Diagnostics holds the errors of a failed result, after any warning that
	// a mixed condition was confirmed.
	Diagnostics []lang.Diagnostic
	Pack        string   // the pack whose verb ran alone or failed
	FailureType string   // how a pack's check failed, such as "outside_tolerance"
	Trigger     *Trigger // why a handler's action ran
	Watching    []string // for Listening
	Reason      string   // for Shutdown: "finish", "adapter_complete" or "no_adapters"
	action      lang.Sequence
}

// Canonical returns the canonical text of what ran, or "" if nothing parsed.
func (r *Result) Canonical() string {
	if r.Unit != nil {
		return r.Unit.String()
	}
	return r.action.String()
}

// Trigger says why a handler fired.
type Trigger struct {
	Source  string   `json:"source"` // "initial", "adapter_update", "cascade" or "decay_tick"
	Handler int      `json:"handler_index"`
	Changed []string `json:"values_changed,omitempty"`
	update  Value
}

// String returns the marker that is printed before a handler's output.
func (t *Trigger) String() string {
	switch t.Source {
	case sourceCascade:
		return "[cascade: " + joinNames(t.Changed) + " changed]"
	case sourceUpdate:
		return "[" + t.Changed[0] + " → " + summary(t.update) + "]"
	}
	return "[" + t.Source + "]"
}

func summary(v Value) string {
	switch v := v.(type) {
	case Text:
		return string(v)
	case *List:
		return fmt.Sprintf("<list of %d>", len(v.items))
	case *Record:
		if len(v.names) == 1 {
			return "<record with 1 field>"
		}
		return fmt.Sprintf("<record with %d fields>", len(v.names))
	}
	return raw(v)
}

// EventKind is what an Event reports.
type EventKind uint8

// The kinds of event.
const (
	Stored   EventKind = iota // Symbol was given Value, in place of Replaced if that is not nil
	Added                     // Value was added to the list Symbol
	Removed                   // Value was removed from the list Symbol
	Measured                  // Value, a Text, is the number that was found in the source Symbol
)

// Event is something that a statement did.
type Event struct {
	Kind      EventKind
	Statement *lang.Statement // the innermost one running
	Symbol    *Symbol
	Value     Value
	Replaced  *Symbol
}

func (in *Interpreter) observe(e Event) {
	if in.options.Observe != nil {
		e.Statement = in.statement
		in.options.Observe(e)
	}
}
