package contracts

import (
	"slices"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

// Claim is a value declared as a `claim`.
type Claim struct {
	Name string
	Text string
	// Source has the claim's very words, by a `cite` or a `verify`. Without one, the claim is inferred.
	Source string
	Line   int
}

// Claims returns the values declared as claims, in the order of the text.
func (c *Contract) Claims() []Claim {
	quoted := map[string]string{}
	for _, citation := range c.Citations {
		if citation.Verdict.Holds() {
			quoted[citation.Quote] = citation.Source
		}
	}
	verified := c.verifications()
	var claims []Claim
	for _, s := range c.Symbols() {
		if s.Descriptor != "claim" {
			continue
		}
		claim := Claim{Name: s.Name, Text: s.Value().String(), Line: c.declaredOn(s)}
		// A `verify` above the declaration was of an earlier value.
		if claim.Source = quoted[claim.Text]; claim.Source == "" && verified[s.Name].line >= claim.Line {
			claim.Source = verified[s.Name].source
		}
		claims = append(claims, claim)
	}
	slices.SortStableFunc(claims, func(a, b Claim) int { return a.Line - b.Line })
	return claims
}

type verification struct {
	source string
	line   int
}

// verifications finds, for each claim, the last top-level `verify` that passed.
func (c *Contract) verifications() map[string]verification {
	passed := map[string]verification{}
	for i := range c.Results {
		r := &c.Results[i]
		if r.Unit == nil || r.Status != runtime.Success {
			continue
		}
		for _, statement := range r.Unit.Body {
			if call, ok := statement.Action.(*lang.PackCall); ok && call.Verb.Word == "verify" && len(call.Arguments) == 2 && !slices.Contains(call.Arguments, nil) {
				passed[lang.ExprString(call.Arguments[0])] = verification{lang.ExprString(call.Arguments[1]), r.Unit.Line}
			}
		}
	}
	return passed
}

func (c *Contract) declaredOn(s *runtime.Symbol) int {
	if s.Origin == nil {
		return 0
	}
	return c.File.Position(s.Origin.Start).Line
}
