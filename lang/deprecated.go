package lang

import "github.com/limn-lang/limn/lang/phrase"

// Clip shortens text that is quoted in a message.
//
// Deprecated: it is plumbing for limn's own messages. Use [phrase.Brief].
func Clip(text string) string { return phrase.Brief(text) }
