package lang

// Severity says how much a Diagnostic matters.
type Severity string

// The severities. An error is what makes a run fail.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityHint    Severity = "hint"
)

// Span is the bytes [Start, End) of a File's text.
type Span struct{ Start, End int32 }

// Extent returns s. Syntax nodes embed a Span, so they all have this method.
func (s Span) Extent() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Diagnostic is one finding about a contract. The terminal, JSON, SARIF, the
// language server and the hooks all present this one type.
type Diagnostic struct {
	Rule     string
	Severity Severity
	Span     Span   // resolve it with File.Position
	Message  string // the cause, in one line
	Hint     string // what to do about it; may run over several lines
	Edits    []Edit // together they fix it; they never overlap
}

// Edit replaces a span of a File's text.
type Edit struct {
	Span Span
	Text string
}
