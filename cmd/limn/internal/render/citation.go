package render

import (
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime/cite"
)

// Citation is a citation as it appears in JSON.
type Citation struct {
	File      string          `json:"file,omitempty"`
	Line      int             `json:"line"`
	Source    string          `json:"source"`
	Path      string          `json:"path,omitempty"`
	Quote     string          `json:"quote"`
	Verdict   cite.Verdict    `json:"verdict"`
	Basis     contracts.Basis `json:"basis"`
	Allowed   bool            `json:"allowed"`
	Reason    string          `json:"reason,omitempty"`
	Message   string          `json:"message,omitempty"`
	Hint      string          `json:"hint,omitempty"`
	Span      *[2]int         `json:"span"`
	At        *Place          `json:"at,omitempty"`
	Nearest   *Nearest        `json:"nearest,omitempty"`
	Elsewhere string          `json:"found_in,omitempty"`
	Adjusted  []string        `json:"adjusted,omitempty"`
	Omitted   []string        `json:"omitted,omitempty"`
	SeenIn    string          `json:"seen_in,omitempty"`
	Warnings  []string        `json:"warnings,omitempty"`
}

// Place is where a passage starts in its source.
type Place struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Page   int `json:"page,omitempty"`
	Cell   int `json:"cell,omitempty"`
}

// Nearest is what a source says in place of a quotation.
type Nearest struct {
	Span [2]int `json:"span"`
	Place
	Text string `json:"text"`
	Diff string `json:"diff"`
}

// NewCitation describes a citation of f, which may be nil. It is allowed unless there is an objection.
func NewCitation(f *lang.File, c *contracts.Citation, objection *lang.Diagnostic) Citation {
	out := Citation{
		Line: c.Line, Source: c.Source, Path: c.Path(), Quote: c.Quote, Verdict: c.Verdict, Basis: c.Basis,
		Allowed: objection == nil, Reason: c.Reason, Elsewhere: c.Elsewhere, Adjusted: c.Adjusted, Omitted: c.Omitted, SeenIn: c.SeenIn,
	}
	for _, warning := range c.Warnings {
		out.Warnings = append(out.Warnings, warning.Rule)
	}
	if f != nil {
		out.File = f.Name
	}
	if objection == nil {
		objection = c.Problem
	}
	if objection != nil {
		out.Message, out.Hint = objection.Message, objection.Hint
	}
	if p := c.Passage; p != nil {
		out.Span, out.At = &[2]int{p.Start, p.End}, &Place{p.Line, p.Column, p.Page, c.Cell(p)}
	}
	if p := c.Nearest; p != nil {
		out.Nearest = &Nearest{[2]int{p.Start, p.End}, Place{p.Line, p.Column, p.Page, c.Cell(p)}, p.Text, c.Diff.String()}
	}
	return out
}
