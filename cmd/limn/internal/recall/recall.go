// Package recall searches what a project has on record, and writes the statements that cite what it finds.
package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/recall/rank"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang/phrase"
	"github.com/limn-lang/limn/runtime/cite"
)

// Query is a request to search what a project has on record.
type Query struct {
	Words string
	// SessionID is the session that will cite the hits; it need not have a contract yet.
	// If it is empty, their statements suit both the project's newest session and a new one.
	SessionID string
	Limit     int // the most hits to return; 5 unless it is positive
}

// Result is the answer to a Query, in the schema limn.recall/v1.
type Result struct {
	Schema   string `json:"schema"`
	Query    string `json:"query"`
	Hits     []Hit  `json:"hits"` // best first
	Searched struct {
		Contracts int `json:"contracts"`
		Snapshots int `json:"snapshots"`
	} `json:"searched"`
	Skipped []string `json:"skipped"` // what could not be searched, and why
}

// Hit is a passage that is on record.
type Hit struct {
	// Kind is "file" or "inline" for a source's text, and otherwise "decision",
	// "question", "correction", "claim", "list-item", "resume-state" or "excerpt".
	Kind   string  `json:"kind"`
	Text   string  `json:"text"`
	Reason string  `json:"reason,omitempty"`
	Score  float64 `json:"score"`
	Name   string  `json:"name,omitempty"` // of the source, claim or list
	// Path and Line are its place: in a file of the project for the kind "file", and else in a contract.
	Path      string `json:"path,omitempty"`
	Line      int    `json:"line,omitempty"`
	Page      int    `json:"page,omitempty"`
	Pin       string `json:"pin,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	// Statements cite the passage, after binding or declaring its source if the
	// session lacks it. There are none if it cannot be cited.
	Statements []string        `json:"statements"`
	Verdict    cite.Verdict    `json:"verdict,omitempty"` // that the gate will give
	Basis      contracts.Basis `json:"basis,omitempty"`
	Note       string          `json:"note,omitempty"`
}

// The kinds of hit, besides those of contracts.Kind.
const (
	kindFile     = "file"
	kindInline   = "inline"
	kindClaim    = "claim"
	kindListItem = "list-item"
	kindResume   = "resume-state"
	kindExcerpt  = "excerpt" // passages of a bound source that has neither file nor snapshot
)

const defaultHits = 5

// Search ranks the passages of the project's contracts and snapshots. Withdrawn
// items are left out. Finding nothing is not an error.
func Search(ctx context.Context, w *contracts.Workspace, query Query) (*Result, error) {
	if strings.TrimSpace(query.Words) == "" {
		return nil, errors.New("give some words to look for")
	}
	limit := cmp.Or(max(query.Limit, 0), defaultHits)
	citer, err := newCiter(ctx, w, query.SessionID)
	if err != nil {
		return nil, err
	}
	records, err := gather(ctx, w)
	if err != nil {
		return nil, err
	}
	r := &Result{Schema: "limn.recall/v1", Query: query.Words, Hits: []Hit{}, Skipped: records.skipped}
	r.Searched.Contracts, r.Searched.Snapshots = records.contracts, records.snapshots
	facts, texts := best(query.Words, records.facts, limit), best(query.Words, records.texts, limit)
	if len(texts) > 0 {
		// Facts come first, but leave a place for the best of the text.
		facts = facts[:min(len(facts), max(1, limit-1))]
		for i := range facts {
			facts[i].Score += texts[0].Score
		}
	}
	for _, m := range slices.Concat(facts, texts[:min(len(texts), limit-len(facts))]) {
		switch m.Kind {
		case kindFile:
			citer.citeFile(ctx, &m.Hit, m.document)
		case kindInline:
			citer.citeInline(&m.Hit, m.document)
		}
		r.Hits = append(r.Hits, m.Hit)
	}
	return r, ctx.Err()
}

// match is a hit and the document that it is in.
type match struct {
	Hit
	document *document
}

// best returns up to limit matches, best first.
func best(words string, documents []*document, limit int) []match {
	texts := make([]string, len(documents))
	for i, d := range documents {
		texts[i] = d.text.Text()
	}
	var matches []match
	shown := map[*document]bool{}
	// Several passages of one fact make one match, so more are ranked than are wanted.
	for _, found := range rank.Passages(words, texts, max(limit, limit*4)) {
		d := documents[found.Document]
		if shown[d] || len(matches) == limit {
			continue
		}
		hit, passage := d.hit, d.text.Passage(found.Start, found.End)
		hit.Score, hit.Statements = found.Score, []string{}
		shown[d] = hit.Text != ""
		if !shown[d] {
			hit.Text = passage.Text
		}
		if hit.Kind == kindFile {
			hit.Line, hit.Page = passage.Line, passage.Page
		}
		matches = append(matches, match{hit, d})
	}
	return matches
}

// Text returns the hits for a person or a model to read. Statements start at the margin, so that they can be copied as they are.
func (r *Result) Text() string {
	var p render.Page
	if len(r.Hits) == 0 {
		p.Line(`Nothing is on record for "%s", in this project's %s and %s.`, phrase.Clip(r.Query, render.ScreenWidth),
			phrase.Count(r.Searched.Contracts, "contract"), phrase.Count(r.Searched.Snapshots, "snapshot"))
	}
	for i, hit := range r.Hits {
		if i > 0 {
			p.Gap()
		}
		p.Line("%d. %s", i+1, hit.heading())
		p.Line("   > %s", strings.Join(strings.Fields(hit.Text), " "))
		if hit.Reason != "" {
			p.Line("   because %s", hit.Reason)
		}
		if hit.Note != "" {
			p.Line("   %s", hit.Note)
		}
		for _, statement := range hit.Statements {
			p.Line("%s", statement)
		}
	}
	for _, skipped := range r.Skipped {
		p.Line("Not searched: %s", skipped)
	}
	return p.String()
}

func (h Hit) heading() string {
	what := h.Kind
	switch h.Kind {
	case kindFile:
		if h.Page > 0 {
			return fmt.Sprintf("%s page %d, source %s", h.Path, h.Page, h.Name)
		}
		return fmt.Sprintf("%s:%d, source %s", h.Path, h.Line, h.Name)
	case kindInline:
		what = "pasted source " + h.Name
	case kindClaim:
		what = "claim " + h.Name
	case kindListItem:
		what = "item of " + h.Name
	case kindExcerpt:
		what = "excerpt of source " + h.Name
	case string(contracts.Question):
		what = "open question"
	}
	if h.Line == 0 {
		return what + ", recorded in session " + h.SessionID
	}
	return fmt.Sprintf("%s, recorded in session %s, line %d", what, h.SessionID, h.Line)
}
