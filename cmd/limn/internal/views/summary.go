package views

import (
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/runtime/cite"
)

// Summary is what a contract holds. Its lists are never nil.
type Summary struct {
	SessionID   string `json:"session_id,omitempty"`
	Path        string `json:"path"`
	Stored      bool   `json:"stored"`
	Parent      string `json:"parent,omitempty"`
	Permalink   string `json:"permalink,omitempty"`
	Topic       string `json:"topic,omitempty"`
	SourceState string `json:"source_state,omitempty"`
	ClaimBasis  string `json:"claim_basis,omitempty"`
	ResumeState string `json:"resume_state,omitempty"`

	Sources   []Source                `json:"sources"`
	Citations []Citation              `json:"citations"`
	ByBasis   map[contracts.Basis]int `json:"citations_by_basis"` // of those that hold
	Claims    []Claim                 `json:"claims"`
	Items
	Conflicts [][2]string `json:"conflicts"`
	Lists     []List      `json:"lists"`
	Faults    []Fault     `json:"faults"`
}

// Source is a declared source and how it stands.
type Source struct {
	Name  string          `json:"name"`
	State contracts.State `json:"state"`
	Path  string          `json:"path,omitempty"`
	Pin   string          `json:"pin,omitempty"`
	// Declared is the word, such as "scanned", that an inline source has in place of a text.
	Declared string `json:"declared,omitempty"`
	Problem  string `json:"problem,omitempty"` // why its file cannot be read
	Holding  int    `json:"citations_holding"`
	From     string `json:"inherited_from,omitempty"`
	Line     int    `json:"line"`
}

// Citation is a quotation and the verdict on it.
type Citation struct {
	Line    int             `json:"line"`
	Source  string          `json:"source"`
	Quote   string          `json:"quote"`
	Verdict cite.Verdict    `json:"verdict"`
	Basis   contracts.Basis `json:"basis"`
}

// Claim is a value declared as a `claim`.
type Claim struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Source has the claim's very words, by a `cite` or a `verify`. Without one, the claim is inferred.
	Source string `json:"source,omitempty"`
	Line   int    `json:"line"`
}

// List is a list of the contract's own.
type List struct {
	Name  string   `json:"name"`
	Items []string `json:"items"`
}

// Fault is a statement that fails, or a citation that does not hold.
type Fault struct {
	Line    int    `json:"line"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// The conventional names that the views read.
const (
	nameSourceState = "source-state"
	nameClaimBasis  = "claim-basis"
	nameResumeState = "resume-state"
	nameProject     = "limn-project"
	nameParent      = "limn-parent"
)

// bases lists what a citation can rest on, strongest first.
func bases() []contracts.Basis {
	return []contracts.Basis{contracts.BasisFile, contracts.BasisSnapshot, contracts.BasisWitnessed, contracts.BasisAsserted}
}

func (s *Subject) summary() *Summary {
	c := s.Contract
	if c == nil {
		return nil
	}
	m := &Summary{
		SessionID: c.SessionID, Path: c.File.Name, Stored: s.stored(), Parent: c.Text(nameParent), Topic: c.Topic,
		SourceState: c.Text(nameSourceState), ClaimBasis: c.Text(nameClaimBasis), ResumeState: c.Text(nameResumeState),
		Sources: []Source{}, Citations: citationsOf(c), ByBasis: map[contracts.Basis]int{}, Claims: []Claim{},
		Items: s.items(), Conflicts: [][2]string{}, Lists: []List{}, Faults: []Fault{},
	}
	if m.Stored {
		m.Permalink = s.workspace.Permalink(s.session)
	}
	for _, f := range s.facts() {
		if f.Kind == contracts.ResumeState && m.ResumeState == "" {
			m.ResumeState = f.Text
		}
	}
	for _, basis := range bases() {
		m.ByBasis[basis] = 0
	}
	holding := map[string]int{}
	for _, citation := range m.Citations {
		if citation.Verdict.Holds() {
			m.ByBasis[citation.Basis]++
			holding[citation.Source]++
		}
	}
	for _, source := range c.Sources {
		described := describeSource(source, c.Read(source))
		described.Holding = holding[source.Name]
		m.Sources = append(m.Sources, described)
	}
	for _, claim := range c.Claims() {
		m.Claims = append(m.Claims, Claim(claim))
	}
	for _, conflict := range contracts.Conflicts(m.decisions()) {
		m.Conflicts = append(m.Conflicts, [2]string{conflict.Earlier.Text, conflict.Later.Text})
	}
	for _, list := range c.Lists {
		m.Lists = append(m.Lists, List(list))
	}
	for _, d := range c.Faults() {
		m.Faults = append(m.Faults, Fault{c.File.Position(d.Span.Start).Line, d.Rule, d.Message, d.Hint})
	}
	slices.SortStableFunc(m.Faults, func(a, b Fault) int { return a.Line - b.Line })
	return m
}

func describeSource(source contracts.Source, reading contracts.Reading) Source {
	described := Source{Name: source.Name, State: reading.State, From: source.From, Line: source.Line}
	if b := source.Binding; b != nil {
		described.Path, described.Pin = b.Path, b.Pin
	} else if text := reading.Text.Text(); contracts.IsStatusWord(text) {
		described.Declared = strings.ToLower(text)
	}
	if reading.Err != nil {
		described.Problem = reading.Err.Error()
	}
	return described
}

func citationsOf(c *contracts.Contract) []Citation {
	citations := make([]Citation, len(c.Citations))
	for i, one := range c.Citations {
		citations[i] = Citation{one.Line, one.Source, one.Quote, one.Verdict, one.Basis}
	}
	return citations
}

// grounded reports whether some citation holds on more than the agent's word.
func (m *Summary) grounded() bool {
	return m.ByBasis[contracts.BasisFile]+m.ByBasis[contracts.BasisSnapshot]+m.ByBasis[contracts.BasisWitnessed] > 0
}

func (m *Summary) inferred() []Claim {
	return slices.DeleteFunc(slices.Clone(m.Claims), func(c Claim) bool { return c.Source != "" })
}
