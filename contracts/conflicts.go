package contracts

import (
	"slices"
	"strings"
)

// Conflict is two decisions that give one thing two values.
type Conflict struct{ Earlier, Later Item }

// Conflicts finds decisions such as use-postgres-15 and use-postgres-16: they
// open with use, pin, set, choose, prefer or select, name the same thing, and
// differ only in a number or in their last word. Each is paired with the latest
// earlier one that it conflicts with.
func Conflicts(items []Item) []Conflict {
	var conflicts []Conflict
	latest := map[string]Item{}
	for _, item := range items {
		if item.Kind != Decision {
			continue
		}
		words, reported := decisionWords(item.Text), false
		for _, stem := range stems(words) {
			if earlier, ok := latest[stem]; ok && !reported && !slices.Equal(decisionWords(earlier.Text), words) {
				conflicts, reported = append(conflicts, Conflict{earlier, item}), true
			}
			latest[stem] = item
		}
	}
	return conflicts
}

func decisionWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '-' || r == ' ' })
	if len(words) > 0 && strings.TrimSuffix(words[0], ":") == "decision" {
		return words[1:]
	}
	return words
}

// stems returns the decision with each word that may be its value left out.
func stems(words []string) []string {
	const longest = 12
	if len(words) < 3 || len(words) > longest || !slices.Contains([]string{"use", "pin", "set", "choose", "prefer", "select"}, words[0]) {
		return nil
	}
	var found []string
	for i := 2; i < len(words); i++ {
		// What follows one of these says where a decision applies, not what it is.
		scoped := slices.ContainsFunc(words[:i], func(word string) bool {
			return slices.Contains([]string{"for", "in", "on", "at", "with", "and", "over", "when"}, word)
		})
		if !scoped && (i == len(words)-1 || strings.ContainsAny(words[i], "0123456789")) {
			found = append(found, strings.Join(words[:i], " ")+" * "+strings.Join(words[i+1:], " "))
		}
	}
	return found
}
