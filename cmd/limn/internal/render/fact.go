package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang/phrase"
)

// longestFact is how much of a fact's text a message shows.
const longestFact = 200

// Fact names a fact in a sentence.
func Fact(f contracts.Fact) string {
	text := phrase.Clip(contracts.MaskCredentials(f.Text), longestFact)
	switch f.Kind {
	case contracts.Rule:
		return "the rule `forbid " + text + "`"
	case contracts.BoundSource:
		return "the source `" + text + "` (" + f.Path + ")"
	}
	return "the " + strings.Replace(string(f.Kind), "-decision", " decision", 1) + ` "` + text + `"`
}

// Choose returns what somebody means by an id or a text: one fact, a correction
// with its rules, or the names of one file. The error offers the nearest, or the ids to choose from.
func Choose(among []contracts.Fact, wanted string) ([]contracts.Fact, error) {
	found := contracts.Find(among, wanted)
	if found == nil {
		advice := "`limn status --all` shows what is"
		if near, ok := contracts.Nearest(among, wanted); ok {
			advice = fmt.Sprintf("did you mean %s, %s?", near.ID(), Fact(near))
		}
		return nil, fmt.Errorf(`"%s" is not on record; %s`, phrase.Brief(wanted), advice)
	}
	subject := func(f contracts.Fact) string {
		switch {
		case f.Kind == contracts.BoundSource:
			return "file " + f.Path
		case f.Kind == contracts.Rule && f.Reason != "":
			return string(contracts.Correction) + f.Reason
		}
		return string(f.Kind) + f.Text
	}
	if !slices.ContainsFunc(found, func(f contracts.Fact) bool { return subject(f) != subject(found[0]) }) {
		return found, nil
	}
	choices := make([]string, len(found))
	for i, f := range found {
		choices[i] = f.ID() + " for " + Fact(f)
	}
	return nil, fmt.Errorf(`"%s" could mean several facts; give %s`, phrase.Brief(wanted), FirstFew(choices))
}
