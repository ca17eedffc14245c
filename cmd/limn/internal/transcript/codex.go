package transcript

import (
	"cmp"
	"encoding/json"
	"strings"
)

type codexRow struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Type    string `json:"type"`
		TurnID  string `json:"turn_id"`
		Role    string `json:"role"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		Namespace string          `json:"namespace"`
		Name      string          `json:"name"`
		CallID    string          `json:"call_id"`
		Arguments string          `json:"arguments"`
		Input     string          `json:"input"`
		Output    json.RawMessage `json:"output"`
	} `json:"payload"`
}

// codexEntries takes task_started for the Prompt, because the user can add
// messages to a turn that is under way.
func codexEntries(line []byte) []Entry {
	row, ok := unmarshal[codexRow](line)
	item := row.Payload
	if ok && row.Type == "event_msg" && item.Type == "task_started" {
		return []Entry{{Kind: Prompt, Turn: item.TurnID, Time: parseTime(row.Timestamp)}}
	}
	if !ok || row.Type != "response_item" {
		return nil
	}
	switch item.Type {
	case "function_call", "custom_tool_call":
		input := cmp.Or(item.Input, stringsIn([]byte(item.Arguments)), item.Arguments)
		tool := strings.TrimPrefix(item.Namespace+"__"+item.Name, "__")
		return []Entry{{Kind: Call, Text: input, Tool: tool, CallID: item.CallID}}
	case "function_call_output", "custom_tool_call_output":
		return []Entry{{Kind: Result, Text: stringsIn(item.Output), CallID: item.CallID}}
	}
	var entries []Entry
	for _, part := range item.Content {
		switch {
		case item.Role == "assistant":
			entries = append(entries, Entry{Kind: Reply, Text: part.Text})
		case item.Role != "user":
		case strings.HasPrefix(part.Text, "<hook_prompt"):
			entries = append(entries, Entry{Kind: Feedback, Text: part.Text})
		default:
			typed := withoutElements(part.Text, "environment_context", "subagent_notification", "user_shell_command")
			entries = append(entries, Entry{Kind: Aside, Text: typed})
		}
	}
	return entries
}
