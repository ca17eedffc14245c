package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// recording keeps every citation. They are explained after the run, when all
// of the contract's sources are known.
type recording struct {
	*judge
	contract *Contract
}

func (r recording) Cite(q runtime.Quotation) *lang.Diagnostic {
	key := citationKey{q.Call, q.Source, q.Text}
	c := r.contract.cited[key]
	if c == nil {
		c = r.weigh(q)
		r.contract.cited[key] = c
		r.contract.Citations = append(r.contract.Citations, c)
	}
	if c.Verdict.Holds() || passesRun(q) {
		return nil
	}
	return c.failure()
}

func (c *Contract) explainCitations() {
	c.Citations = append(c.Citations, c.skippedCitations()...)
	slices.SortStableFunc(c.Citations, func(a, b *Citation) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	c.judge.explain(c.Citations...)
	problems := map[lang.Span]*lang.Diagnostic{}
	for _, citation := range c.Citations {
		citation.Line = c.File.Position(citation.Span.Start).Line
		if citation.Problem != nil {
			problems[citation.Span] = citation.Problem
		}
	}
	for i := range c.Results {
		addHints(c.Results[i].Diagnostics, problems)
	}
}

// addHints gives the diagnostics that were made before their citations were explained the advice that they lack.
func addHints(diagnostics []lang.Diagnostic, problems map[lang.Span]*lang.Diagnostic) {
	for i, d := range diagnostics {
		if problem := problems[d.Span]; problem != nil && problem.Message == d.Message {
			diagnostics[i].Hint, diagnostics[i].Edits = problem.Hint, problem.Edits
		}
	}
}

// skippedCitations finds each `cite` that did not parse or never ran, so that none passes unseen.
func (c *Contract) skippedCitations() []*Citation {
	ran := make(map[*lang.PackCall]bool, len(c.cited))
	for key := range c.cited {
		ran[key.call] = true
	}
	var skipped []*Citation
	var result *runtime.Result
	visitor := lang.Visitor{Action: func(action lang.Action) {
		if call, ok := citeCall(action); ok && !ran[call] {
			skipped = append(skipped, c.neverRan(call, result))
		}
	}}
	lastLine := 0
	for i := range c.Results {
		if result = &c.Results[i]; result.Unit == nil {
			continue
		}
		visitor.Walk(result.Unit)
		if lastLine = result.Unit.LastLine; result.Status == runtime.ErrorParse {
			skipped = append(skipped, c.citesIn(result.Unit.Line, lastLine, "it does not parse: "+result.Diagnostics[0].Message)...)
		}
	}
	if c.in.Stopped() {
		skipped = append(skipped, c.citesIn(lastLine+1, c.File.Lines(), "the run stopped before it")...)
	}
	return skipped
}

func citeCall(action lang.Action) (*lang.PackCall, bool) {
	call, ok := action.(*lang.PackCall)
	return call, ok && call.Verb.Word == "cite" && len(call.Arguments) == 2 && call.Arguments[0] != nil && call.Arguments[1] != nil
}

func (c *Contract) neverRan(call *lang.PackCall, result *runtime.Result) *Citation {
	citation := &Citation{
		Span: call.Arguments[0].Extent(), Source: lang.ExprString(call.Arguments[1]), Quote: lang.ExprString(call.Arguments[0]),
		Verdict: cite.Unchecked, Basis: BasisAsserted, Reason: "the `cite` never ran",
	}
	if text, ok := call.Arguments[0].(*lang.Text); ok {
		citation.Quote = text.Value
	}
	if result.Status.Failed() {
		d := result.Diagnostics[len(result.Diagnostics)-1]
		citation.Reason += ", because " + strings.TrimSuffix(d.Message+"; "+d.Hint, "; ")
	}
	return citation
}

// citesIn returns an unchecked citation for each of the lines that has the word `cite` outside quotes.
func (c *Contract) citesIn(first, last int, reason string) []*Citation {
	var found []*Citation
	for n := first; n <= last; n++ {
		if line := c.File.Line(n); !c.File.Skipped(n) && mentionsCite(c.File.Slice(line)) {
			found = append(found, &Citation{Span: line, Verdict: cite.Unchecked, Basis: BasisAsserted, Reason: reason})
		}
	}
	return found
}

func mentionsCite(line string) bool {
	if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//") {
		return false
	}
	for i, part := range strings.Split(strings.ToLower(line), `"`) {
		words := strings.FieldsFunc(part, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(":,.?!", r) })
		if i%2 == 0 && slices.Contains(words, "cite") {
			return true
		}
	}
	return false
}
