package mcp

import (
	"encoding/json"
	"io"
	"sync"
)

const invalidRequest = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"not a JSON-RPC message"}}`

// stream carries one message a line. It adds what jsonrpc2's own lacks: batches, and
// answers to the requests that were read before the input ended, as from a script.
type stream struct {
	in      *json.Decoder
	settle  func() // waits until every request so far is answered
	inBatch bool
	unread  []json.RawMessage // the rest of a batch
	failure error             // why the input ended

	mu      sync.Mutex
	out     io.Writer
	answers []json.RawMessage // not nil while a batch is being answered
}

func (s *stream) ReadObject(message any) error {
	for {
		raw, err := s.next()
		if err != nil {
			s.settle()
			s.failure = err
			return io.EOF // Serve reports it
		}
		if raw[0] == '{' && json.Unmarshal(raw, message) == nil {
			return nil
		}
		_ = s.WriteObject(json.RawMessage(invalidRequest)) // if the client has gone, the input ends too
	}
}

func (s *stream) next() (raw json.RawMessage, err error) {
	if len(s.unread) == 0 {
		if err := s.endBatch(); err != nil {
			return nil, err
		}
		if err := s.in.Decode(&raw); err != nil {
			return nil, err
		}
		if json.Unmarshal(raw, &s.unread) != nil || len(s.unread) == 0 {
			return raw, nil
		}
		s.inBatch = true
		s.settle()
		s.swapAnswers([]json.RawMessage{})
	}
	raw, s.unread = s.unread[0], s.unread[1:]
	return raw, nil
}

func (s *stream) endBatch() error {
	if !s.inBatch {
		return nil
	}
	s.inBatch = false
	s.settle()
	if answers := s.swapAnswers(nil); len(answers) > 0 {
		return s.WriteObject(answers)
	}
	return nil
}

func (s *stream) swapAnswers(answers []json.RawMessage) []json.RawMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	answers, s.answers = s.answers, answers
	return answers
}

func (s *stream) WriteObject(message any) error {
	line, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answers != nil {
		s.answers = append(s.answers, line)
		return nil
	}
	_, err = s.out.Write(append(line, '\n'))
	return err
}

// Close leaves the streams open: they are the process's own.
func (s *stream) Close() error { return nil }
