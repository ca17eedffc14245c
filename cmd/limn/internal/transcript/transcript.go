// Package transcript reads the end of a host's session log, from the last row
// backwards, so that the cost does not grow with the session.
//
// The hosts do not promise these formats. A row that is not understood is
// skipped, and so is one that is still being written.
package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// TailSize is how far from its end a transcript is read.
const TailSize = 32 << 20

// Kind says whose words an Entry holds.
type Kind uint8

// The kinds of Entry.
const (
	Prompt   Kind = iota // starts a turn; Text is what the user wrote, if anything
	Aside                // the user's words in the middle of a turn
	Feedback             // a hook sent the reply back
	Reply                // one text part of the agent's
	Call                 // Text is the tool's input: every string in it, one a line
	Result               // what the tool answered
)

// Entry is one thing that was said or done.
type Entry struct {
	Kind   Kind
	Text   string
	Tool   string    // of a Call
	CallID string    // joins a Result to its Call
	Turn   string    // the host's key for the turn of a Prompt, if it has one
	Time   time.Time // of a Prompt; zero if unknown
}

// Log is a host's transcript file.
type Log struct {
	Host host.Host
	Path string
	// FeedbackMark starts limn's own feedback. Gemini CLI logs that as if the
	// user had typed it.
	FeedbackMark string
}

// LastTurn returns the entries from the last Prompt on, in order. It may leave
// out Results, which are the bulk of a transcript.
func (l Log) LastTurn() ([]Entry, error) { return l.read(true) }

// Tail returns the entries of the last TailSize bytes, in order.
func (l Log) Tail() ([]Entry, error) { return l.read(false) }

func (l Log) read(lastTurnOnly bool) ([]Entry, error) {
	// Opening a named pipe would wait for a writer.
	info, err := os.Stat(l.Path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the transcript %s is not a regular file", l.Path)
	}
	file, err := os.Open(l.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	decode, resultMark := l.format()
	var entries []Entry
	for row, err := range rowsBackward(file, info.Size(), TailSize) {
		if err != nil {
			return nil, err
		}
		if lastTurnOnly && resultMark != "" && bytes.Contains(row, []byte(resultMark)) {
			continue
		}
		found := decode(bytes.TrimPrefix(row, []byte("\ufeff")))
		slices.Reverse(found)
		entries = append(entries, found...)
		if lastTurnOnly && slices.ContainsFunc(found, func(e Entry) bool { return e.Kind == Prompt }) {
			break
		}
	}
	slices.Reverse(entries)
	return entries, nil
}

// format returns the host's row decoder, and bytes that only a row of tool
// results holds: inside a JSON string their quotes would be escaped.
func (l Log) format() (decode func(row []byte) []Entry, resultMark string) {
	switch l.Host {
	case host.ClaudeCode:
		return claudeEntries, `"type":"tool_result"`
	case host.Codex:
		return codexEntries, `"type":"function_call_output"`
	default:
		return (&geminiDecoder{feedbackMark: l.FeedbackMark, seen: map[string]bool{}}).entries, ""
	}
}

// unmarshal fills in what it can: a field that has changed its type stays zero.
func unmarshal[T any](data []byte) (value T, ok bool) {
	err := json.Unmarshal(data, &value)
	var mismatch *json.UnmarshalTypeError
	return value, err == nil || errors.As(err, &mismatch)
}

func parseTime(stamp string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, stamp)
	return t
}

// stringsIn returns the string values of a JSON document, one a line, without
// the type tags that a host wraps around content.
func stringsIn(document []byte) string {
	var found []string
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case string:
			found = append(found, value)
		case []any:
			for _, item := range value {
				collect(item)
			}
		case map[string]any:
			keys := make([]string, 0, len(value))
			for key := range value {
				if key != "type" {
					keys = append(keys, key)
				}
			}
			slices.Sort(keys)
			for _, key := range keys {
				collect(value[key])
			}
		}
	}
	value, _ := unmarshal[any](document)
	collect(value)
	return strings.Join(found, "\n")
}

// withoutElements removes the <name>…</name> stretches that a host adds to a message.
func withoutElements(text string, names ...string) string {
	for _, name := range names {
		var kept strings.Builder
		for text != "" {
			before, rest, _ := strings.Cut(text, "<"+name+">")
			kept.WriteString(before)
			_, text, _ = strings.Cut(rest, "</"+name+">")
		}
		text = kept.String()
	}
	return strings.TrimSpace(text)
}
