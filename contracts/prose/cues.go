package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/limn-lang/limn/contracts/internal/markdown"
)

// cue is a set of signs, in the words around a reference, of what the writer means by it.
type cue uint8

const (
	making  cue = 1 << iota // it is to be made, or a program makes it
	editing                 // what it holds is to change, or has been changed
	absent                  // it is not there, or no longer
	hedged                  // it is an example, a wish or a guess
	present                 // it is said to be so now
	outside                 // it belongs to another project
)

func (c cue) has(some cue) bool { return c&some != 0 }

func cueOf(word string) cue {
	switch word {
	case "create", "creates", "created", "creating", "creation", "new", "add", "adds", "added", "adding", "addition", "additions",
		"generate", "generates", "generated", "write", "writes", "written", "wrote", "writing", "save", "saves", "saved",
		"output", "outputs", "produce", "produces", "rename", "renames", "renamed", "renaming", "move", "moved", "moving",
		"extract", "extracted", "introduce", "introduces", "scaffold", "split", "copy", "copied", "put", "implement",
		"will", "propose", "proposed", "proposal", "planned", "future", "todo", "needed", "deliverable", "deliverables", "gains":
		return making
	case "update", "updated", "updates", "change", "changed", "changes", "replace", "replaces", "replacing", "replacement",
		"fix", "fixed", "modify", "modified", "insert", "append", "extend", "rewrite", "rewritten", "refactor", "refactored",
		"edit", "become", "becomes", "after", "desired", "recommended", "recommendation", "recommendations", "suggested",
		"suggest", "solution", "option", "reword", "correct", "corrected", "ensure", "confirm", "verify", "expect", "expected":
		return editing
	case "no", "not", "never", "none", "nor", "neither", "without", "missing", "absent", "lacks", "gone", "nonexistent", "cannot",
		"delete", "deletes", "deleted", "deleting", "deletion", "remove", "removes", "removed", "removing", "removal",
		"drop", "dropped", "replaced", "instead", "formerly", "former", "previously", "originally", "old", "was", "were", "had",
		"legacy", "obsolete", "stale", "retired", "superseded", "wrong", "said", "merged", "eliminated", "gitignored", "untracked":
		return absent
	case "if", "unless", "whether", "would", "should", "could", "might", "may", "maybe", "perhaps", "consider", "optional",
		"optionally", "example", "examples", "eg", "such", "like", "equivalent", "hypothetical", "suppose", "imagine",
		"your", "sample", "template", "alternative", "alternatively", "sketch", "pseudocode", "simplified", "conceptually", "usage":
		return hedged
	case "current", "currently", "existing", "today", "related", "references", "historical", "sources":
		return present
	case "upstream", "external", "vendored", "sibling":
		return outside
	}
	if strings.HasSuffix(word, "n't") {
		return absent
	}
	return 0
}

// cuesIn returns the cues in a part of p, apart from those in code, in paths and in quotations.
func (p *passage) cuesIn(s span) cue {
	text := []byte(p.slice(s))
	blank := func(skipped span) {
		for i := max(skipped.start, s.start); i < min(skipped.end, s.end); i++ {
			text[i-s.start] = ' '
		}
	}
	for _, r := range p.referencesIn(s) {
		blank(r.at)
	}
	for _, skipped := range slices.Concat(overlapping(p.code, s), overlapping(p.quotes, s)) {
		blank(skipped)
	}
	plain := strings.NewReplacer("e.g", "eg", "E.g", "eg", "’", "'").Replace(string(text))
	var found cue
	for _, word := range words(plain) {
		found |= cueOf(word)
	}
	if strings.Contains(plain, "?") {
		found |= hedged
	}
	if strings.ContainsAny(plain, "❌✗") {
		found |= absent
	}
	return found
}

// overlapping returns those of some ordered spans that share a byte with s.
func overlapping(spans []span, s span) []span {
	first, _ := slices.BinarySearchFunc(spans, s.start, func(c span, start int) int { return c.end - start - 1 })
	last, _ := slices.BinarySearchFunc(spans, s.end, func(c span, end int) int { return c.start - end })
	return spans[first:max(first, last)]
}

// lastCues returns the cues in the last sentence of p, which may be nil.
func (p *passage) lastCues() cue {
	if p == nil || !p.isProse() {
		return 0
	}
	return p.cuesIn(p.sentences[len(p.sentences)-1])
}

// inheritedCues returns the cues of what p stands under: its lead, and its
// nearest heading. One that speaks of the present outweighs those above it.
func (p *passage) inheritedCues() cue {
	var found cue
	for lead := p.lead; lead != nil && !found.has(present); lead = lead.lead {
		found |= lead.lastCues()
	}
	if !found.has(present) && p.Kind != markdown.Heading {
		found |= p.section.heading.lastCues()
	}
	return found
}

// underProposal reports whether some heading above p says that what follows is yet to be done.
func (p *passage) underProposal() bool {
	for s := p.section; s.heading != nil && s.heading.Level > 1; s = s.parent {
		if s.heading.lastCues().has(present) {
			return false
		}
		if hasWord(s.heading.text, "proposed", "proposal", "recommended", "recommendation", "recommendations", "suggested",
			"future", "option", "options", "solution", "solutions", "required", "needed", "example", "examples", "next") {
			return true
		}
	}
	return false
}

// words returns the words of text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '\'' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func hasWord(text string, some ...string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return slices.Contains(some, word) })
}

// onlyWords reports whether text has no word but those allowed.
func onlyWords(text string, allowed ...string) bool {
	return !slices.ContainsFunc(words(text), func(word string) bool { return !slices.Contains(allowed, word) })
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool { return isUpper(b) || isLower(b) || isDigit(b) || b == '_' }
