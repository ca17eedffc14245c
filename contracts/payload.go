package contracts

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Payload is what a new contract starts with.
type Payload struct {
	Sources     []PayloadSource `json:"sources"`
	Decisions   []string        `json:"decisions"`
	Questions   []string        `json:"open_questions"`
	Corrections []string        `json:"corrections"`
	ResumeState string          `json:"resume_state"`
}

// PayloadSource is a source with its text, or with the path of its file.
type PayloadSource struct {
	Name string `json:"name"`
	Text string `json:"text"`
	Path string `json:"path"`
}

// UnmarshalJSON also takes a bare string, as the text of an unnamed source.
func (s *PayloadSource) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Text) == nil {
		return nil
	}
	type fields PayloadSource
	if err := json.Unmarshal(data, (*fields)(s)); err != nil {
		return errors.New("each of `sources` must be a string, or an object whose `name`, `text` and `path` are strings")
	}
	if s.Text != "" && s.Path != "" {
		return fmt.Errorf("the source %q has both `text` and `path`; a bound source takes its text from the file", s.Name)
	}
	return nil
}

// ParsePayload reads a payload from JSON. Blank text is an empty payload.
func ParsePayload(text string) (Payload, error) {
	var p Payload
	trimmed := strings.TrimSpace(text)
	if trimmed == "" {
		return p, nil
	}
	err := json.Unmarshal([]byte(text), &p)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return p, fmt.Errorf("line %d is not valid JSON: %w", strings.Count(text[:syntax.Offset], "\n")+1, err)
	}
	if trimmed[0] != '{' {
		return p, errors.New(`the payload must be a JSON object, such as {"decisions": ["use-postgres"]}`)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := "an array of strings"
		switch wrong.Field {
		case "resume_state":
			want = "a string"
		case "sources":
			want = "an array"
		}
		return p, fmt.Errorf("`%s` must be %s, but has a JSON %s", wrong.Field, want, wrong.Value)
	}
	return p, err
}
