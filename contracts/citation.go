package contracts

import (
	"context"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// Basis is what a citation was checked against.
type Basis string

// The bases, from strongest to weakest.
const (
	BasisFile      Basis = "file"      // the bound file
	BasisSnapshot  Basis = "snapshot"  // the stored copy of a file that is gone
	BasisWitnessed Basis = "witnessed" // a hook saw it in a user's message or a tool's result
	BasisAsserted  Basis = "asserted"  // only the agent's word
)

// Citation is one quotation and the verdict on it.
type Citation struct {
	Span    lang.Span // of the quotation, or of the line if it does not parse
	Line    int
	Source  string
	Symbol  *runtime.Symbol // the source as it was then; nil if the `cite` never ran
	Quote   string
	Verdict cite.Verdict
	Basis   Basis
	Reason  string // why it is unchecked

	Text      *cite.Source  // what it was checked against, or nil
	Passage   *cite.Passage // where it is in Text, or nil
	Nearest   *cite.Passage // what Text says instead, or nil
	Diff      cite.Changes  // from Quote to Nearest
	Elsewhere string        // another source of the contract that does have it

	// Problem is an error unless the citation holds, and a warning if it rests on a snapshot.
	Problem *lang.Diagnostic

	statement *lang.Statement
	ourFault  bool // unchecked through no fault of the contract
}

// Path returns the file that the source is bound to, or "".
func (c *Citation) Path() string {
	if c.Symbol == nil || c.Symbol.Binding == nil {
		return ""
	}
	return c.Symbol.Binding.Path
}

// CheckQuote checks one quotation against any file, or stdin if path is "-".
func CheckQuote(ctx context.Context, text, path string) *Citation {
	c := &Citation{Symbol: &runtime.Symbol{Binding: &runtime.Binding{Path: path, Given: true}}, Quote: text, Basis: BasisFile}
	var file sourceText
	if file.fill(sourcefile.Read(ctx, path)); file.err != nil {
		c.leaveUnchecked(file.err.Error())
	} else {
		c.settle(file.Source, file.Find(text), BasisFile)
	}
	(&judge{ctx: ctx}).explain(c)
	c.Source = path
	return c
}

// judge decides on the citations of one contract.
type judge struct {
	ctx        context.Context
	w          *Workspace
	project    string                     // whose snapshots may be used
	trustsMark func(*lang.Statement) bool // whether a `witnessed` mark is limn's own; nil trusts all
	sources    []*runtime.Symbol          // every one declared so far
	inline     map[*runtime.Symbol]*cite.Source
	searched   int // bytes read to explain failures
}

func (j *judge) observe(e runtime.Event) {
	if e.Kind == runtime.Stored && e.Symbol.Descriptor == "source" && e.Symbol.Type == runtime.TypeText {
		j.sources = append(j.sources, e.Symbol)
	}
}

// witnessMark opens the `because` of a citation that a hook has witnessed.
const witnessMark = "witnessed"

func isMarked(s *lang.Statement) bool {
	return s != nil && s.Reason != nil && (s.Reason.Value == witnessMark || strings.HasPrefix(s.Reason.Value, witnessMark+": "))
}

func (j *judge) witnessed(s *lang.Statement) bool {
	return isMarked(s) && (j.trustsMark == nil || j.trustsMark(s))
}

func (j *judge) inlineText(source *runtime.Symbol) *cite.Source {
	if j.inline[source] == nil {
		if j.inline == nil {
			j.inline = map[*runtime.Symbol]*cite.Source{}
		}
		j.inline[source] = cite.NewSource(source.Value().String())
	}
	return j.inline[source]
}

func (c *Citation) settle(text *cite.Source, match cite.Match, basis Basis) {
	c.Text, c.Verdict, c.Basis, c.Passage = text, match.Verdict, basis, nil
	if match.Verdict != cite.Absent {
		c.Passage = &match.Passage
	}
}

func (c *Citation) leaveUnchecked(reason string) {
	c.Verdict, c.Reason, c.Text, c.Passage = cite.Unchecked, reason, nil, nil
}

// weigh gives the verdict and the basis; explain adds the rest.
func (j *judge) weigh(q runtime.Quotation) *Citation {
	c := &Citation{Span: q.Span, Source: q.Source.Name, Symbol: q.Source, Quote: q.Text, Basis: BasisFile, statement: q.Statement}
	switch {
	case j.ctx.Err() != nil:
		c.ourFault = true
		c.leaveUnchecked("limn ran out of time")
	case q.Source.Binding != nil:
		j.weighBound(c, *q.Source.Binding)
	default:
		text, basis := j.inlineText(q.Source), BasisAsserted
		if j.witnessed(q.Statement) {
			basis = BasisWitnessed
		}
		c.settle(text, text.FindExact(q.Text), basis)
	}
	return c
}

func (j *judge) weighBound(c *Citation, b runtime.Binding) {
	file := j.w.file(j.ctx, b)
	if file.err != nil {
		if snapshot := j.fallback(file, b.Pin); snapshot != nil {
			c.settle(snapshot.Source, snapshot.Find(c.Quote), BasisSnapshot)
			return
		}
		c.ourFault = failureOf(file.err) == sourcefile.Unreadable
		c.leaveUnchecked(file.err.Error())
		return
	}
	c.settle(file.Source, file.Find(c.Quote), BasisFile)
	switch {
	case c.Verdict.Holds() || b.Pin == "":
	case j.witnessed(c.statement):
		c.Verdict, c.Basis, c.Passage = cite.Stale, BasisWitnessed, nil
	case b.Pin != file.hash():
		if snapshot := j.w.snapshot(j.project, b.Pin); snapshot == nil {
			c.Verdict, c.Passage = cite.Unchecked, nil
			c.Reason = b.Path + " has changed since it was pinned and does not have the quotation now, and there is no snapshot of the pinned text"
		} else if snapshot.Find(c.Quote).Verdict.Holds() {
			c.Verdict, c.Passage = cite.Stale, nil
		}
	}
}

// fallback returns the snapshot that stands in for an unreadable file. A refused path has none.
func (j *judge) fallback(file *sourceText, pin string) *sourceText {
	if failureOf(file.err) == sourcefile.Refused {
		return nil
	}
	return j.w.snapshot(j.project, pin)
}

// Text implements part of runtime.Sources.
func (j *judge) Text(source *runtime.Symbol) (string, *lang.Diagnostic) {
	file := j.w.file(j.ctx, *source.Binding)
	if file.err == nil {
		return file.Text(), nil
	}
	if snapshot := j.fallback(file, source.Binding.Pin); snapshot != nil {
		return snapshot.Text(), nil
	}
	return "", &lang.Diagnostic{Rule: ruleUnchecked, Message: "`" + source.Name + "` could not be read: " + file.err.Error()}
}
