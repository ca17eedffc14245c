package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/cmd/limn/internal/shell"
	"github.com/limn-lang/limn/cmd/limn/internal/transcript"
	"github.com/limn-lang/limn/runtime/cite"
)

// witness looks for a quotation in what the agent was shown, as opposed to
// what it wrote itself.
type witness struct {
	entries []transcript.Entry
	root    string
	// echoes are paths whose files repeat the agent's words: the store and the transcript.
	echoes []string

	sources map[string]*cite.Source // by text, so that each is folded once
}

// saw answers the gate. For an inline source boundPath is empty, and any user's
// message or tool result will do. For a bound file that lacks the quotation,
// the agent must have read it there in this turn, and the file changed since.
func (w *witness) saw(quote, boundPath string) bool {
	turnStart, file := 0, ""
	if boundPath != "" {
		file = filepath.Join(w.root, filepath.FromSlash(boundPath))
		var changed bool
		if turnStart, changed = w.changedThisTurn(file); !changed {
			return false
		}
	}
	calls := map[string]transcript.Entry{}
	planted := false // the agent has written the words somewhere that it could read them back from
	for i, entry := range w.entries {
		switch entry.Kind {
		case transcript.Prompt, transcript.Aside:
			if file == "" && !strings.Contains(entry.Text, render.RefusalMark) && w.holds(entry.Text, quote) {
				return true
			}
		case transcript.Call:
			switch {
			case planted || i < turnStart || w.repeatsAgent(entry):
			case w.mentions(entry.Text, quote):
				planted = !onlySearches(entry.Tool)
			default:
				calls[entry.CallID] = entry
			}
		case transcript.Result:
			call, trusted := calls[entry.CallID]
			if trusted && (file == "" || namesFile(call.Text, file)) && !strings.Contains(entry.Text, render.RefusalMark) &&
				mayHold(entry.Text, quote) && (w.holds(entry.Text, quote) || w.holds(withoutLineNumbers(entry.Text), quote)) {
				return true
			}
		}
	}
	return false
}

func (w *witness) changedThisTurn(file string) (turnStart int, changed bool) {
	for i, entry := range slices.Backward(w.entries) {
		if entry.Kind == transcript.Prompt {
			info, err := os.Stat(file)
			return i, err == nil && !entry.Time.IsZero() && !info.ModTime().Before(entry.Time)
		}
	}
	return 0, false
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

func (w *witness) find(text, quote string) cite.Verdict {
	source := w.sources[text]
	if source == nil {
		if w.sources == nil {
			w.sources = map[string]*cite.Source{}
		}
		source = cite.NewSource(text)
		w.sources[text] = source
	}
	return source.Find(quote).Verdict
}

func (w *witness) holds(text, quote string) bool { return w.find(text, quote).Holds() }

// mentions is looser than holds: a command may spell the words with escapes.
func (w *witness) mentions(input, quote string) bool {
	if w.find(input, quote) != cite.Absent {
		return true
	}
	return strings.Contains(input, `\`) &&
		w.find(strings.NewReplacer(`\n`, " ", `\t`, " ", `'\''`, "'", `\`, "").Replace(input), quote) != cite.Absent
}

// repeatsAgent reports whether a call's result is a model's words: limn's
// output, a contract, the transcript, or another agent's report.
func (w *witness) repeatsAgent(call transcript.Entry) bool {
	tool := strings.ToLower(call.Tool)
	if strings.Contains(tool, "limn") || strings.Contains(tool, "agent") || tool == "task" || tool == "taskoutput" {
		return true
	}
	input := strings.ReplaceAll(call.Text, `\`, "/")
	for _, path := range w.echoes {
		if path != "" && strings.Contains(input, filepath.ToSlash(path)) {
			return true
		}
	}
	return strings.Contains(input, ".limn") || strings.Contains(input, "liminate/contracts") || shell.Runs(call.Text, "limn")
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
