package contracts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// These functions write statements for the gate. Whatever text they are given
// stays text: it cannot end its string or add a statement.

// literal quotes text. A blank one becomes "", which no statement accepts.
func literal(text string) string {
	return `"` + strings.TrimSpace(cite.Spell(strings.ToValidUTF8(text, "\ufffd"))) + `"`
}

func because(reason string) string {
	if quoted := literal(reason); quoted != `""` {
		return " because " + quoted
	}
	return ""
}

// slug lower-cases text and turns each run outside a-z, 0-9 and - into one hyphen.
func slug(text, fallback string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-'
	})
	if joined := strings.Trim(strings.Join(parts, "-"), "-"); joined != "" {
		return joined
	}
	return fallback
}

func isFreeName(name string) bool {
	session := pack.Session()
	if slices.Contains(session.Nouns, name) || slices.ContainsFunc(session.Verbs, func(v pack.Verb) bool { return v.Word == name }) {
		return false
	}
	return lang.IsName(name) && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) && strings.ToValidUTF8(name, "") == name
}

// SourceName returns text if it can name a source, or else the nearest thing that can.
func SourceName(text string) string {
	if name := strings.ToLower(text); isFreeName(name) {
		return name
	}
	name := slug(text, "unnamed-source")
	if !isFreeName(name) {
		return name + "-source"
	}
	return name
}

// CiteStatement returns the statement that cites text from a source.
func CiteStatement(text, source string) string {
	return "cite " + literal(text) + " from " + SourceName(source)
}

// BindStatement returns the statement that binds a source to a file of the project.
func BindStatement(name, path string) (string, error) {
	reason := runtime.Binding{Path: path}.String()
	if parsed, _ := runtime.ParseBinding(reason); parsed.Path != path || literal(reason) != `"`+reason+`"` || path == "" {
		return "", fmt.Errorf("the path %q cannot be written in a contract: it is empty, or has a double quote, a line break or a space at one end", path)
	}
	return "remember a source called " + SourceName(name) + " with verified" + because(reason), nil
}

// ItemStatement returns the statement that locks a decision, opens a question
// or notes a correction. The reason may be empty.
func ItemStatement(kind Kind, text, reason string) string {
	return "add " + literal(text) + " to " + kind.lists()[0] + because(reason)
}

// WithdrawStatement returns the statement that takes an item back. The gate finds the list that holds it.
func WithdrawStatement(kind Kind, text, reason string) string {
	return "remove " + literal(text) + " from " + kind.lists()[0] + because(reason)
}

func textStatement(name, value string) string {
	return "remember a string called " + name + " with " + literal(value)
}

func listStatement(name string) string { return "remember a list called " + name + ` with "none"` }

// noPassages is the value of a bound source that has not been cited.
const noPassages = "none"

// pinStatement is a bound source as limn writes it: its value is the passages cited so far.
func pinStatement(name, passages string, b runtime.Binding) string {
	if passages == "" {
		passages = noPassages
	}
	return "remember a source called " + name + ` with "` + passages + `" because "` + b.String() + `"`
}
