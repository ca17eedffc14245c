package sdp

import "github.com/limn-lang/limn/cmd/limn/internal/render"

// Step is the one thing to do next, as SDP's `instructions`. That format is
// closed, so the name of limn's schema is in Metadata.
type Step struct {
	ActionID     string        `json:"action_id"`
	Command      string        `json:"command"`
	Reason       string        `json:"reason"`
	Confidence   float64       `json:"confidence"`
	Category     string        `json:"category"`
	Version      string        `json:"version"`
	Alternatives []Alternative `json:"alternatives,omitempty"`
	Context      struct {
		Contract  string `json:"contract,omitempty"`
		SessionID string `json:"session_id,omitempty"`
		Line      int    `json:"line,omitempty"`
	} `json:"required_context"`
	Gates    []string `json:"policy_expectations,omitempty"`
	Owed     []string `json:"evidence_expectations,omitempty"`
	Metadata struct {
		Schema string `json:"schema"`
	} `json:"metadata"`
}

// Alternative is another command that fits.
type Alternative struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// Offer adds an alternative.
func (step *Step) Offer(command, reason string) {
	step.Alternatives = append(step.Alternatives, Alternative{command, reason})
}

// Text returns the step for a person to read.
func (step Step) Text() string {
	var p render.Page
	p.Line("Next (%s): %s", step.Category, step.Reason)
	p.Line("  %s", step.Command)
	for _, other := range step.Alternatives {
		p.Line("Or: %s", other.Reason)
		p.Line("  %s", other.Command)
	}
	return p.String()
}
