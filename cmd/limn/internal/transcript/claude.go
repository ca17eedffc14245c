package transcript

import (
	"encoding/json"
	"strings"
)

type claudeRow struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	PromptID  string `json:"promptId"`
	Subagent  bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Summary   bool   `json:"isCompactSummary"`
	Message   struct {
		Content claudeContent `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type   string        `json:"type"`
		Prompt claudeContent `json:"prompt"`
	} `json:"attachment"`
}

type claudeBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
}

// claudeContent is a list of blocks, or a string that stands for one of text.
type claudeContent []claudeBlock

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		text, _ := unmarshal[string](data)
		*c = claudeContent{{Type: "text", Text: text}}
	} else {
		*c, _ = unmarshal[[]claudeBlock](data)
	}
	return nil
}

func (c claudeContent) text() string {
	var parts []string
	for _, block := range c {
		if block.Type == "text" {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// typed leaves out what the host and other agents put in the user's messages.
func (c claudeContent) typed() string {
	return withoutElements(c.text(), "system-reminder", "task-notification", "bash-stdout", "local-command-stdout")
}

func claudeEntries(line []byte) []Entry {
	row, ok := unmarshal[claudeRow](line)
	if !ok || row.Subagent || row.Summary {
		return nil
	}
	if row.Attachment.Type == "queued_command" {
		return []Entry{{Kind: Aside, Text: row.Attachment.Prompt.typed()}}
	}
	content := row.Message.Content
	var entries []Entry
	for _, block := range content {
		switch {
		case block.Type == "text" && row.Type == "assistant":
			entries = append(entries, Entry{Kind: Reply, Text: block.Text})
		case block.Type == "tool_use":
			entries = append(entries, Entry{Kind: Call, Text: stringsIn(block.Input), Tool: block.Name, CallID: block.ID})
		case block.Type == "tool_result":
			result, _ := unmarshal[claudeContent](block.Content)
			entries = append(entries, Entry{Kind: Result, Text: withoutElements(result.text(), "system-reminder"), CallID: block.ToolUseID})
		}
	}
	switch {
	case row.Type != "user" || len(entries) > 0:
		return entries
	case strings.HasPrefix(content.text(), "Stop hook feedback:"):
		return []Entry{{Kind: Feedback, Text: content.text()}}
	case row.Meta:
		return nil
	}
	return []Entry{{Kind: Prompt, Text: content.typed(), Turn: row.PromptID, Time: parseTime(row.Timestamp)}}
}
