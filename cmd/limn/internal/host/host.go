// Package host describes an agent program in terms that fit all of them: an
// event, an answer, a transcript and settings files. Each folder below it holds
// all that is particular to one program, and package known lists them.
package host

// Host is a program that limn can be installed in.
type Host interface {
	// Names lists its spellings on the command line, the usual one first.
	Names() []string
	// Title is the product's name.
	Title() string
	// Settings says where the host keeps what limn adds, and in which form.
	Settings(Place) Settings
}

// Adapter is a Host with hooks.
type Adapter interface {
	Host
	// Decode reads a JSON object. What it does not know is an Ignored event.
	Decode(payload []byte) Event
	// Encode returns the JSON values to print, one a line.
	Encode(Event, Answer) []any
}

// Borrower is an Adapter whose host also runs the hooks that were written for another.
type Borrower interface {
	Adapter
	// Sent reports whether this host has sent a payload to another's hook.
	Sent(payload []byte, to Adapter) bool
	// HasOwnHooks reports whether the event also reaches limn through this host's own settings.
	HasOwnHooks(Event) bool
}

// Name is the usual spelling of a host's name.
func Name(h Host) string { return h.Names()[0] }
