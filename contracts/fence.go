package contracts

import (
	"strings"

	"github.com/limn-lang/limn/lang"
)

// Fence is a fenced code block of a Markdown text.
type Fence struct {
	Tag    string // the first word after the opening fence, in lower case
	Body   string // without the fence's own indentation; each line ends in \n
	Line   int    // of the opening fence
	Closed bool
	Final  bool // only blank lines follow it
}

// Fences returns the outermost fenced blocks of a Markdown text. A fence shown
// inside a longer one, or in a quotation, is only text.
func Fences(markdown string) []Fence {
	var fences []Fence
	var marker string // of the open fence
	var indent, number int
	var body strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(markdown, "\r\n", "\n"), "\r", "\n")) {
		number++
		line = strings.TrimSuffix(line, "\n")
		text := strings.TrimLeft(line, " \t")
		depth := len(line) - len(text)
		run, info := fenceRun(text)
		switch last := len(fences) - 1; {
		case marker != "" && strings.HasPrefix(run, marker) && strings.TrimSpace(info) == "":
			fences[last].Body, fences[last].Closed, marker = body.String(), true, ""
			body.Reset()
		case marker != "":
			body.WriteString(line[min(indent, depth):] + "\n")
		case strings.TrimSpace(line) == "":
		default:
			if last >= 0 {
				fences[last].Final = false
			}
			if run != "" && (run[0] == '~' || !strings.Contains(info, "`")) {
				tag, _, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(info)), " "), " ")
				fences = append(fences, Fence{Tag: tag, Line: number, Final: true})
				marker, indent = run, depth
			}
		}
	}
	if marker != "" {
		fences[len(fences)-1].Body = body.String()
	}
	return fences
}

// fenceRun splits a line that opens with three or more backticks or tildes.
func fenceRun(text string) (run, rest string) {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", text
	}
	rest = strings.TrimLeft(text, text[:1])
	return text[:len(text)-len(rest)], rest
}

// Statements returns what the gate should judge of an input: all of it, or if
// it is Markdown with fences, the bodies of those tagged `limn`, on their own lines.
func Statements(input *lang.File) *lang.File {
	fences := Fences(input.Text)
	if fences == nil {
		return input
	}
	var text strings.Builder
	lines := 0
	for _, fence := range fences {
		if fence.Tag == "limn" {
			text.WriteString(strings.Repeat("\n", fence.Line-lines) + fence.Body)
			lines = fence.Line + strings.Count(fence.Body, "\n")
		}
	}
	return lang.NewFile(input.Name, text.String())
}
