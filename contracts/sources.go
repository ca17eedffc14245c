package contracts

import (
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// Source is a source that a contract declares.
type Source struct {
	Name    string
	Symbol  *runtime.Symbol  // nil if the contract has yet to inherit it
	Binding *runtime.Binding // nil for an inline source
	From    string           // the session that it was inherited from, or ""
	Line    int
}

// State is how a source stands.
type State string

// The states.
const (
	Inline     State = "inline"     // its text is in the contract
	Current    State = "current"    // its file is as pinned, or has no pin
	Changed    State = "changed"    // its file differs from the pin
	Snapshot   State = "snapshot"   // its file cannot be read, but a snapshot can
	Unreadable State = "unreadable" // neither can
)

// Reading is a source's text as it can be had now.
type Reading struct {
	State State
	Text  *cite.Source // nil if Unreadable
	Hash  string       // the SHA-256 of Text with \n line ends
	Err   error        // why the file cannot be read
}

// Read returns the text of one of the contract's sources.
func (c *Contract) Read(s Source) Reading {
	if s.Binding == nil {
		text := s.Symbol.Value().String()
		return Reading{State: Inline, Text: cite.NewSource(text), Hash: hash(text)}
	}
	file := c.judge.w.file(c.judge.ctx, *s.Binding)
	if file.err != nil {
		if snapshot := c.judge.fallback(file, s.Binding.Pin); snapshot != nil {
			return Reading{Snapshot, snapshot.Source, s.Binding.Pin, file.err}
		}
		return Reading{State: Unreadable, Err: file.err}
	}
	if s.Binding.Pin != "" && s.Binding.Pin != file.hash() {
		return Reading{State: Changed, Text: file.Source, Hash: file.hash()}
	}
	return Reading{State: Current, Text: file.Source, Hash: file.hash()}
}
