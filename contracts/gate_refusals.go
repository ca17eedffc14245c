package contracts

import (
	"cmp"
	"slices"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// refusal is a quotation that the gate has turned down.
type refusal struct {
	Quote string `json:"quote"`
	Lines int    `json:"lines"` // how long the contract was then
}

const (
	keptRefusals = 200
	// minEmbeddedLen is the length from which a refused quotation is recognised inside a longer one.
	minEmbeddedLen = 20
)

// repeatsRefusedQuote reports whether an asserted citation brings a refused quotation back under a source pasted since.
func (g *gate) repeatsRefusedQuote(c *Citation) bool {
	if g.session.notes.Refused == nil {
		return false
	}
	stored := slices.ContainsFunc(g.base.Sources, func(s Source) bool { return s.Symbol == c.Symbol })
	text := cite.NewSource(c.Quote)
	return slices.ContainsFunc(g.session.notes.Refused, func(r refusal) bool {
		if stored && lineOf(g.base.File, c.Symbol.Origin) <= r.Lines {
			return false
		}
		inside, around := text.Find(r.Quote).Verdict.Holds(), cite.NewSource(r.Quote).Find(c.Quote).Verdict.Holds()
		return inside && (around || len(r.Quote) >= minEmbeddedLen)
	})
}

func (g *gate) rememberRefusals() {
	s := g.session
	refused := s.notes.Refused
	for _, c := range g.out.Citations {
		// Naming the wrong source is a slip, not an invention.
		if c.Symbol == nil || c.Verdict.Holds() || c.Verdict == cite.Stale || c.ourFault || c.Elsewhere != "" {
			continue
		}
		if !slices.ContainsFunc(refused, func(r refusal) bool { return r.Quote == c.Quote }) {
			refused = append(refused, refusal{c.Quote, cmp.Or(s.file, &lang.File{}).Lines()})
		}
	}
	if len(refused) == len(s.notes.Refused) {
		return
	}
	s.notes.Refused = refused[max(0, len(refused)-keptRefusals):]
	if err := s.saveNotes(s.id, s.notes); err != nil {
		g.notice("the refusal could not be remembered: %v", err)
	}
}
