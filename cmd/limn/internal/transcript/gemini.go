package transcript

import (
	"encoding/json"
	"strings"
)

type geminiRow struct {
	ID        string        `json:"id"`
	Type      string        `json:"type"`
	Timestamp string        `json:"timestamp"`
	Content   geminiContent `json:"content"`
	ToolCalls []struct {
		ID   string          `json:"id"`
		Name string          `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"toolCalls"`
}

type geminiPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Response *struct {
		ID    string          `json:"id"`
		Value json.RawMessage `json:"response"`
	} `json:"functionResponse"`
}

// geminiContent is a list of parts, or a string that stands for one of text.
type geminiContent []geminiPart

func (c *geminiContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		text, _ := unmarshal[string](data)
		*c = geminiContent{{Text: text}}
	} else {
		*c, _ = unmarshal[[]geminiPart](data)
	}
	return nil
}

// geminiDecoder is given the rows last first. A message is logged again each
// time it changes, so the first copy that it sees is the one that counts.
type geminiDecoder struct {
	feedbackMark string
	seen         map[string]bool
}

func (d *geminiDecoder) entries(line []byte) []Entry {
	row, ok := unmarshal[geminiRow](line)
	if !ok || row.Type != "user" && row.Type != "gemini" || d.seen[row.ID] {
		return nil
	}
	d.seen[row.ID] = row.ID != ""

	var entries []Entry
	var whole strings.Builder
	for _, part := range row.Content {
		if part.Response != nil {
			entries = append(entries, Entry{Kind: Result, Text: stringsIn(part.Response.Value), CallID: part.Response.ID})
		} else if !part.Thought {
			whole.WriteString(part.Text)
		}
	}
	if row.Type == "gemini" {
		if whole.Len() > 0 {
			entries = append(entries, Entry{Kind: Reply, Text: whole.String()})
		}
		for _, call := range row.ToolCalls {
			entries = append(entries, Entry{Kind: Call, Text: stringsIn(call.Args), Tool: call.Name, CallID: call.ID})
		}
		return entries
	}
	typed := GeminiPrompt(whole.String()).Text
	switch {
	case len(entries) > 0 || typed == "":
		return entries
	case d.feedbackMark != "" && strings.Contains(typed, d.feedbackMark):
		return []Entry{{Kind: Feedback, Text: typed}}
	}
	return []Entry{{Kind: Prompt, Text: typed, Time: parseTime(row.Timestamp)}}
}

// GeminiPrompt is a user's message without what Gemini CLI has added to it.
func GeminiPrompt(text string) Entry {
	return Entry{Kind: Prompt, Text: withoutElements(text, "hook_context", "session_context", "state_snapshot")}
}
