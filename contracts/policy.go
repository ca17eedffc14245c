package contracts

import (
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// Policy says which citations are good enough.
type Policy struct {
	Strict     bool // deny those that are asserted or rest on a snapshot
	AllowStale bool
}

// Objection returns why the policy denies a citation, or nil if it does not.
func (p Policy) Objection(c *Citation) *lang.Diagnostic {
	if !c.Verdict.Holds() && (c.Verdict != cite.Stale || !p.AllowStale) {
		return c.Problem
	}
	if !p.Strict || c.Basis != BasisAsserted && c.Basis != BasisSnapshot {
		return nil
	}
	weak := &lang.Diagnostic{Rule: "weak-citation", Severity: lang.SeverityError, Span: c.Span}
	weak.Message = quote(c.Quote) + " was checked only against text pasted into the contract, which strict checking does not accept"
	weak.Hint = "bind the source to its file: " + bindingExample(c.Source)
	if c.Basis == BasisSnapshot {
		weak.Message = quote(c.Quote) + " was checked only against a snapshot, which strict checking does not accept"
		weak.Hint = "restore " + c.Path() + ", or bind the source to where the file is now"
	}
	return weak
}
