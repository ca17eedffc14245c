// Package lang reads Liminate: it decodes a file, splits it into lines and
// tokens, parses statements, and prints them back as canonical text.
//
// A contract cannot be parsed ahead of running it, because the grammar asks
// which names are compositions or predicates. So a Parser yields one Unit at a
// time, and the caller runs each before asking for the next.
package lang
