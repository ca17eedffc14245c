package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/limn-lang/limn/cmd/limn/internal/shell"
)

const maxPayload = 32 << 20

// payload is what limn uses of a host's event.
type payload struct {
	Event      string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`

	Tool      string `json:"tool_name"`
	ToolInput struct {
		Command commandLine `json:"command"`
	} `json:"tool_input"`

	PromptID string `json:"prompt_id"` // Claude Code's key for the turn
	TurnID   string `json:"turn_id"`   // Codex's
	Retry    bool   `json:"stop_hook_active"`
	LastPart string `json:"last_assistant_message"`
	Prompt   string `json:"prompt"`          // Gemini CLI
	Response string `json:"prompt_response"` // Gemini CLI: all the turn's text so far

	garbled bool // it was not UTF-8, and some characters are lost
}

// commandLine is a shell tool's command, sent as a string or as a list of words.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) != nil {
		_ = json.Unmarshal(data, (*string)(c)) // another tool's "command" is no concern of limn's
		return nil
	}
	for i, word := range words {
		words[i] = shell.Quote(shell.POSIX, word)
	}
	*c = commandLine(strings.Join(words, " "))
	return nil
}

// readObject decodes the JSON object at the start of input and reads no
// further, because a host may leave the pipe open. A field of an unexpected
// type stays zero.
func readObject[T any](input io.Reader) (object T, isUTF8 bool, err error) {
	limited := &io.LimitedReader{R: input, N: maxPayload + 1}
	text := bufio.NewReader(limited)
	if start, _ := text.Peek(2); len(start) == 2 {
		switch {
		case string(start) == "\xff\xfe" || start[0] != 0 && start[1] == 0:
			text = bufio.NewReader(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(text))
		case string(start) == "\xfe\xff" || start[0] == 0:
			text = bufio.NewReader(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(text))
		}
	}
	// Each Windows program that relays the text may add a byte order mark.
	first := ' '
	for strings.ContainsRune("\ufeff \t\r\n", first) {
		if first, _, err = text.ReadRune(); err != nil {
			return object, false, errors.New("stdin is empty")
		}
	}
	if first != '{' {
		return object, false, errors.New("stdin does not hold a JSON object")
	}
	_ = text.UnreadRune()
	var raw json.RawMessage
	if err := json.NewDecoder(text).Decode(&raw); err != nil {
		if limited.N == 0 {
			return object, false, fmt.Errorf("the event is over the limit of %d MiB", maxPayload>>20)
		}
		return object, false, fmt.Errorf("stdin is not valid JSON: %w", err)
	}
	_ = json.Unmarshal(raw, &object)
	return object, utf8.Valid(raw), nil
}

func readPayload(input io.Reader) (payload, error) {
	p, isUTF8, err := readObject[payload](input)
	p.garbled = !isUTF8
	return p, err
}

// within runs work, and turns a panic or a wait past the limit into an error.
// Work that is late is left behind: the process is about to end.
func within[T any](limit time.Duration, late string, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("internal error: %v", cause)}
			}
		}()
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(limit):
		var none T
		return none, fmt.Errorf("%s within %v", late, limit)
	}
}
