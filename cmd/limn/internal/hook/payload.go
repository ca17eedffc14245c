package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const maxPayload = 32 << 20

// receive waits a short time for an event.
func receive(stdin io.Reader) ([]byte, error) {
	return within(inputWait, "no event came on stdin", func() ([]byte, error) { return readObject(stdin) })
}

// readObject returns the JSON object at the start of input and reads no
// further, because a host may leave the pipe open.
func readObject(input io.Reader) (object []byte, err error) {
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
			return nil, errors.New("stdin is empty")
		}
	}
	if first != '{' {
		return nil, errors.New("stdin does not hold a JSON object")
	}
	_ = text.UnreadRune()
	var raw json.RawMessage
	if err := json.NewDecoder(text).Decode(&raw); err != nil {
		if limited.N == 0 {
			return nil, fmt.Errorf("the event is over the limit of %d MiB", maxPayload>>20)
		}
		return nil, fmt.Errorf("stdin is not valid JSON: %w", err)
	}
	return raw, nil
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
