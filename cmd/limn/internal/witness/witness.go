// Package witness looks for a quotation in what the agent was shown, as opposed to what it wrote itself.
package witness

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/shell"
	"github.com/limn-lang/limn/runtime/cite"
)

// Conversation is one agent's transcript, which is read only if there is a question.
type Conversation struct {
	Transcript host.Transcript
	Prompt     string // the user's words, for a session without a transcript
	Delegated  bool   // a subagent's, whose messages come from a model
	Root       string
	Store      string

	entries []host.Entry
	uses    []host.Use
	sources map[string]*cite.Source // by text, so that each is folded once
}

func (w *Conversation) load() {
	if w.sources != nil {
		return
	}
	w.sources = map[string]*cite.Source{}
	w.entries, _ = w.Transcript.Tail() // without a transcript, nothing is witnessed
	if len(w.entries) == 0 {
		w.entries = []host.Entry{{Kind: host.Prompt, Text: w.Prompt}}
	}
	w.uses = host.Uses(w.entries)
}

// Saw answers the gate.
func (w *Conversation) Saw(quote, boundPath string) bool {
	w.load()
	turnStart, file := 0, ""
	if boundPath != "" {
		file = filepath.Join(w.Root, filepath.FromSlash(boundPath))
		turnStart = host.TurnStart(w.entries)
		began := w.entries[turnStart].Time
		if info, err := os.Stat(file); err != nil || began.IsZero() || info.ModTime().Before(began) {
			return false
		}
	}
	for _, entry := range w.entries {
		if (entry.Kind == host.Prompt || entry.Kind == host.Aside) && file == "" && !w.Delegated && !host.IsRefusal(entry.Text) && w.holds(entry.Text, quote) {
			return true
		}
	}
	for _, use := range w.uses {
		switch {
		case use.Index < turnStart || w.repeatsAgent(use):
		case w.mentions(use.Input, quote):
			if !onlySearches(use.Tool) {
				return false
			}
		case (file == "" || namesFile(use.Input, file)) && !host.IsRefusal(use.Output) &&
			mayHold(use.Output, quote) && (w.holds(use.Output, quote) || w.holds(withoutLineNumbers(use.Output), quote)):
			return true
		}
	}
	return false
}

// mayHold spares most of a long transcript from being folded. A text must have
// each plain word of the quotation as it is, unless typography could hide it.
func mayHold(text, quote string) bool {
	for word := range strings.FieldsSeq(quote) {
		isPlain := strings.TrimLeft(word, "abcdeghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == "" &&
			!strings.Contains(word, "st") // like f, it may be in a ligature
		if isPlain && !strings.Contains(text, word) {
			return slices.ContainsFunc([]rune{'\u00ad', '\u200b', '\u2060', '\ufeff'}, func(invisible rune) bool {
				return strings.ContainsRune(text, invisible)
			})
		}
	}
	return true
}

func (w *Conversation) find(text, quote string) cite.Verdict {
	source := w.sources[text]
	if source == nil {
		source = cite.NewSource(text)
		w.sources[text] = source
	}
	return source.Find(quote).Verdict
}

func (w *Conversation) holds(text, quote string) bool { return w.find(text, quote).Holds() }

// mentions is looser than holds: a command may spell the words with escapes.
func (w *Conversation) mentions(input, quote string) bool {
	if w.find(input, quote) != cite.Absent {
		return true
	}
	return strings.Contains(input, `\`) &&
		w.find(strings.NewReplacer(`\n`, " ", `\t`, " ", `'\''`, "'", `\`, "").Replace(input), quote) != cite.Absent
}

// repeatsAgent reports whether a call's result is a model's words: limn's
// output, a contract, the transcript, or another agent's report.
func (w *Conversation) repeatsAgent(call host.Use) bool {
	tool := strings.ToLower(call.Tool)
	if strings.Contains(tool, "limn") || strings.Contains(tool, "agent") || tool == "task" || tool == "taskoutput" {
		return true
	}
	input := strings.ReplaceAll(call.Input, `\`, "/")
	for _, path := range []string{w.Store, w.Transcript.Path} {
		if path != "" && strings.Contains(input, filepath.ToSlash(path)) {
			return true
		}
	}
	return strings.Contains(input, ".limn") || strings.Contains(input, "liminate/contracts") || shell.Runs(call.Input, "limn")
}

// onlySearches names the tools that cannot store their input anywhere.
func onlySearches(tool string) bool {
	tool = strings.ToLower(tool)
	return strings.Contains(tool, "grep") || strings.Contains(tool, "fetch") ||
		strings.Contains(tool, "search") && !strings.Contains(tool, "replace")
}

// namesFile reports whether a tool's input has file's path, or the end of it,
// as after `cd docs && cat plan.md`.
func namesFile(input, file string) bool {
	input, file = strings.ReplaceAll(input, `\`, "/"), filepath.ToSlash(file)
	isEdge := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|<>()=:,", r) }
	for tail := file; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		around := strings.Split(" "+input+" ", tail)
		for i, after := range around[1:] {
			before := around[i]
			for strings.HasSuffix(before, "./") {
				before = strings.TrimRight(strings.TrimSuffix(before, "/"), ".")
			}
			if strings.TrimRightFunc(before, isEdge) != before && strings.TrimLeftFunc(after, isEdge) != after {
				return true
			}
		}
	}
	return false
}

// withoutLineNumbers removes the margin that file-reading tools add, which
// would break a quotation that runs over a line end.
func withoutLineNumbers(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		number := strings.TrimLeft(line, " ")
		if rest := strings.TrimLeft(number, "0123456789"); rest != number {
			for _, separator := range []string{"\t", "→", ":", "|", " |"} {
				if content, ok := strings.CutPrefix(rest, separator); ok {
					line = content
				}
			}
		}
		out.WriteString(line)
	}
	return out.String()
}
