// Package verify decides whether a source bears a quotation out. It needs no
// interpreter and does no I/O.
package verify

import (
	"github.com/limn-lang/limn/contracts/internal/source"
	"github.com/limn-lang/limn/runtime/cite"
)

// Quotation is what to look for.
type Quotation struct {
	Text string
	// Code is set for an excerpt, which must be in the raw text as it stands, typography aside.
	Code bool
	// Line, unless it is 0, picks the occurrence nearest to it.
	Line int
}

// Result is a verdict and what a reader should know of it.
type Result struct {
	Verdict cite.Verdict
	// Passage is where the source has it, with the text as it reads. It is zero for Absent.
	Passage  cite.Passage
	Adjusted []string
	Omitted  []string // what each ellipsis stands for
	// Hidden says why a reader would not take the passage for the source's word, or is empty.
	Hidden  string
	Negated *Negation // nil unless the quotation starts just after a negation
}

// Negation is a word such as "not" that a quotation leaves out at its start.
type Negation struct {
	Words    string // from the negation up to the quotation
	Restored string // the quotation with those words
	Sentence string
}

// Find gives the verdict: Exact, Equivalent, Partial or Absent.
func Find(text *source.Text, q Quotation) Result {
	match := text.Raw().Find(q.Text)
	return Result{Verdict: match.Verdict, Passage: match.Passage}
}

// Pasted is Find for text that stands in a contract, which must be quoted exactly.
func Pasted(text *source.Text, quote string) Result {
	match := text.Raw().FindExact(quote)
	return Result{Verdict: match.Verdict, Passage: match.Passage}
}

// Nearest returns the passage that is most like a quotation, with its credentials masked.
func Nearest(text *source.Text, q Quotation) (cite.Passage, bool) {
	return text.Masked().Raw().Nearest(q.Text)
}
