package contracts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// Options configures how a contract is run.
type Options struct {
	// Packs replaces the session pack unless it is nil. An empty slice is no pack.
	Packs []*pack.Pack
	// Today is the current UTC date unless it is set.
	Today time.Time
	// Bind binds sources by name to files of the project that a person gave, secrets files included.
	Bind map[string]string
	// Confirm is asked whether a statement that mixes `and` with `or` may run.
	Confirm func(*lang.Unit, lang.Diagnostic) bool
}

func (o Options) interpreter(ctx context.Context, sources runtime.Sources, observe func(runtime.Event)) (*runtime.Interpreter, error) {
	if o.Packs == nil {
		o.Packs = []*pack.Pack{pack.Session()}
	}
	if o.Today.IsZero() {
		o.Today = time.Now().UTC()
	}
	return runtime.New(ctx, runtime.Options{Packs: o.Packs, Today: o.Today, Bind: o.Bind, Confirm: o.Confirm, Sources: sources, Observe: observe})
}

// Start returns an interpreter that checks bound sources against their files
// and keeps no results, for contracts of any size. Warnings go to warn.
func (w *Workspace) Start(ctx context.Context, options Options, warn func(lang.Diagnostic)) (*runtime.Interpreter, error) {
	sources := &streaming{judge{ctx: ctx, w: w, project: w.Project}, warn}
	return options.interpreter(ctx, sources, sources.observe)
}

type streaming struct {
	judge
	warn func(lang.Diagnostic)
}

func (s *streaming) Cite(q runtime.Quotation) *lang.Diagnostic {
	if passesRun(q) {
		return nil
	}
	c := s.weigh(q)
	if s.explain(c); !c.Verdict.Holds() {
		return c.Problem
	}
	if c.Problem != nil {
		s.warn(*c.Problem)
	}
	return nil
}

// Contract is a contract that has been run. What it holds is taken before its
// handlers start, since any failure would keep them from starting.
type Contract struct {
	File      *lang.File
	SessionID string // of a stored contract, else its `session-id`, else ""
	Managed   bool   // limn wrote it, and it names its project
	Topic     string // from `about`

	Results   []runtime.Result
	Warnings  []lang.Diagnostic // contradictions
	Events    []runtime.Event
	Citations []*Citation // in the order of the text
	Items     []Item
	Sources   []Source
	Lists     []List // other than those behind Items

	in       *runtime.Interpreter
	judge    *judge
	holdings holdings
	cited    map[citationKey]*Citation
}

type citationKey struct {
	call   *lang.PackCall
	source *runtime.Symbol
	quote  string
}

// Symbol returns the symbol of that name as the run left it, or nil.
func (c *Contract) Symbol(name string) *runtime.Symbol { return c.in.Symbol(name) }

// Symbols returns all the symbols, sorted by name.
func (c *Contract) Symbols() []*runtime.Symbol { return c.in.Symbols() }

// Text returns the value of a text symbol, or "".
func (c *Contract) Text(name string) string {
	if s := c.Symbol(name); s != nil && s.Type == runtime.TypeText {
		return s.Value().String()
	}
	return ""
}

// Errors returns what makes `limn run` fail, in order.
func (c *Contract) Errors() []lang.Diagnostic {
	var found []lang.Diagnostic
	for i := range c.Results {
		for _, d := range c.Results[i].Diagnostics {
			if d.Severity == lang.SeverityError {
				found = append(found, d)
			}
		}
	}
	return found
}

// maxKept bounds the results and events of a loaded contract, and so its memory.
const maxKept = 2_000_000

var errTooMany = errors.New("the contract makes more than 2 million results and changes, which is the limit for every command but `limn run`")

// Load runs a contract as `limn run` does and keeps everything that happened.
// The contract's own failures are in the result; the error is for packs that
// conflict, a limit, or a ctx that ended.
func (w *Workspace) Load(ctx context.Context, f *lang.File, options Options) (*Contract, error) {
	return (&judge{w: w, project: w.Project}).load(ctx, f, "", options)
}

func (j *judge) load(ctx context.Context, f *lang.File, id string, options Options) (*Contract, error) {
	j.ctx = ctx
	c := &Contract{File: f, SessionID: id, judge: j, cited: map[citationKey]*Citation{}}
	if err := c.run(ctx, options, recording{j, c}, true); err != nil {
		return nil, err
	}
	c.Warnings = c.in.Contradictions(f)
	c.explainCitations()
	return c, ctx.Err()
}

// run fills in the results, the events and what the contract holds.
func (c *Contract) run(parent context.Context, options Options, sources runtime.Sources, handlers bool) (err error) {
	// The interpreter outlives this call in the gate, so its context is not released here.
	ctx, stop := context.WithCancelCause(context.WithoutCancel(parent))
	defer context.AfterFunc(parent, func() { stop(parent.Err()) })()
	full := func() bool {
		if len(c.Results)+len(c.Events) < maxKept {
			return false
		}
		stop(errTooMany)
		return true
	}
	keep := func(r runtime.Result) {
		if !full() {
			c.Results = append(c.Results, r)
		}
	}
	c.in, err = options.interpreter(ctx, sources, func(e runtime.Event) {
		if !full() {
			c.Events = append(c.Events, e)
			if c.judge != nil {
				c.judge.observe(e)
			}
		}
	})
	if err != nil {
		return err
	}
	c.Results = make([]runtime.Result, 0, min(c.File.Lines(), maxKept/10))
	for unit := range c.in.Parser().Units(c.File, 1) {
		if unit.Topic != "" {
			c.Topic = unit.Topic
			continue
		}
		if keep(c.in.Exec(unit)); c.in.Stopped() || ctx.Err() != nil {
			break
		}
	}
	c.SessionID = cmp.Or(c.SessionID, c.Text(nameSession))
	c.Managed = c.Text(nameProject) != ""
	c.takeStock()
	if handlers && !c.in.Stopped() {
		c.in.Listen(keep)
	}
	return cmp.Or(context.Cause(ctx), parent.Err())
}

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
	return &lang.Diagnostic{Rule: string(c.Verdict) + "-citation", Message: c.describe()}
}

func (c *Contract) explainCitations() {
	c.Citations = append(c.Citations, c.skippedCitations()...)
	slices.SortStableFunc(c.Citations, func(a, b *Citation) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	problems := map[lang.Span]*lang.Diagnostic{}
	for _, citation := range c.Citations {
		citation.Line = c.File.Position(citation.Span.Start).Line
		if c.judge.explain(citation); citation.Problem != nil {
			problems[citation.Span] = citation.Problem
		}
	}
	for i := range c.Results {
		for j := range c.Results[i].Diagnostics {
			d := &c.Results[i].Diagnostics[j]
			if problem := problems[d.Span]; problem != nil && problem.Message == d.Message {
				d.Hint = problem.Hint
			}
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

// pasted judges as the reference does, by the text in the contract alone. It
// serves the runs that only want to know what a contract holds.
type pasted struct{}

func (pasted) Cite(q runtime.Quotation) *lang.Diagnostic {
	if strings.Contains(q.Source.Value().String(), q.Text) {
		return nil
	}
	return &lang.Diagnostic{Rule: "absent-citation", Message: quote(q.Text) + " is not among the passages kept for `" + q.Source.Name + "`"}
}

func (pasted) Text(source *runtime.Symbol) (string, *lang.Diagnostic) {
	return source.Value().String(), nil
}

// survey runs a contract's statements without reading any file.
func survey(ctx context.Context, f *lang.File, id string) (*Contract, error) {
	c := &Contract{File: f, SessionID: id}
	return c, c.run(ctx, Options{}, pasted{}, false)
}
