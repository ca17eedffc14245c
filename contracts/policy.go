package contracts

import (
	"slices"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// Policy says what is good enough. The zero value wants every statement to
// run and every citation to hold.
type Policy struct {
	Strict     bool // deny citations that are asserted or rest on a snapshot
	AllowStale bool
	// AllowUnchecked lets a citation pass that could not be checked, unless its own statement is at fault.
	AllowUnchecked bool
	// CitationsOnly passes over the failures of other statements.
	CitationsOnly bool
}

// Finding is an error if it fails the contract, and otherwise a warning.
type Finding struct {
	lang.Diagnostic
	Citation *Citation // nil if it is about another statement
}

// Findings is what a policy has to say of a contract.
type Findings []Finding

// Pass reports whether none is an error.
func (f Findings) Pass() bool {
	return !slices.ContainsFunc(f, func(finding Finding) bool { return finding.Severity == lang.SeverityError })
}

// Check decides whether a contract passes. It returns the statements that fail,
// and then at most one finding for each citation.
func (p Policy) Check(c *Contract) Findings {
	type problem struct {
		span    lang.Span
		message string
	}
	ofCitation := map[problem]bool{}
	for _, citation := range c.Citations {
		if citation.Problem != nil {
			ofCitation[problem{citation.Span, citation.Problem.Message}] = true
		}
	}
	var findings Findings
	failedLines := map[int]bool{}
	for _, d := range c.Errors() {
		failedLines[c.File.Position(d.Span.Start).Line] = true
		if !p.CitationsOnly && !ofCitation[problem{d.Span, d.Message}] {
			findings = append(findings, Finding{Diagnostic: d})
		}
	}
	for _, citation := range c.Citations {
		malformed := citation.Symbol == nil && (citation.Source == "" || failedLines[citation.Line])
		findings = append(findings, p.checkCitation(citation, malformed)...)
	}
	return findings
}

// CheckCitation is Check for a quotation that stands in no contract. It has at most one finding.
func (p Policy) CheckCitation(c *Citation) Findings { return p.checkCitation(c, false) }

func (p Policy) checkCitation(c *Citation, malformed bool) Findings {
	if objection := p.objection(c, malformed); objection != nil {
		return Findings{{*objection, c}}
	}
	if c.Problem == nil {
		return nil
	}
	warning := *c.Problem
	warning.Severity = lang.SeverityWarning
	return Findings{{warning, c}}
}

// Objection is Check for one citation: why the policy denies it, or nil if it does not.
func (p Policy) Objection(c *Citation) *lang.Diagnostic { return p.objection(c, false) }

func (p Policy) objection(c *Citation, malformed bool) *lang.Diagnostic {
	switch {
	case c.Verdict == cite.Unchecked && p.AllowUnchecked && !malformed:
		return nil
	case c.Verdict == cite.Stale && p.AllowStale:
	case !c.Verdict.Holds():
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

// Faults returns the errors that the zero Policy finds. A line whose statement
// fails is not reported again for its citation.
func (c *Contract) Faults() []lang.Diagnostic {
	var faults []lang.Diagnostic
	failedLines := map[int]bool{}
	for _, finding := range (Policy{}).Check(c) {
		line := c.File.Position(finding.Span.Start).Line
		if finding.Citation == nil {
			failedLines[line] = true
		}
		if finding.Severity == lang.SeverityError && (finding.Citation == nil || !failedLines[line]) {
			faults = append(faults, finding.Diagnostic)
		}
	}
	return faults
}
