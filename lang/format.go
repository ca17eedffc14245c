package lang

import (
	"iter"
	"strings"
)

const actionIndent = "  "

// Format returns the text of f laid out in the standard way: one space between
// words, reserved words in lower case, actions indented by two spaces, and no
// space at the end of a line.
//
// It works on tokens, never on canonical text, so the contract does exactly
// what it did. No line moves and each keeps its line end. Comments and quoted
// text keep their words, and a statement that does not parse is left as it is.
func Format(f *File, v Vocabulary) string {
	lines := make([]lineKind, f.Lines()+1)
	for unit := range Parse(f, v) {
		for n := unit.Line; n <= unit.LastLine; n++ {
			if !f.Skipped(n) {
				lines[n] = kindOfLine(unit, n)
			}
		}
	}
	w := formatter{file: f, lexicon: newLexicon(v), lines: lines}
	w.out.Grow(len(f.Text) + 2)
	for first := 1; first <= f.Lines(); {
		first = w.group(first)
	}
	return w.out.String()
}

// Parse reads f without running it. It takes every composition and predicate
// to exist from the line that defines it on, which only a run can confirm.
func Parse(f *File, v Vocabulary) iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		roles := map[string]Role{}
		parser := NewParser(v, func(name string) Role { return roles[name] })
		learn := Visitor{Action: func(action Action) {
			switch a := action.(type) {
			case *Compose:
				roles[a.Name.Text] = RoleComposition
			case *Define:
				roles[a.Name.Text] = RolePredicate
			}
		}}
		for unit := range parser.Units(f, 1) {
			learn.Walk(unit)
			if !yield(unit) {
				return
			}
		}
	}
}

type lineKind uint8

const (
	lineInert lineKind = iota // blank, a comment or bare punctuation
	lineStatement
	lineTopic
	lineHeader
	lineAction
	lineFaulty
)

func kindOfLine(unit *Unit, n int) lineKind {
	switch {
	case unit.Faults != nil:
		return lineFaulty
	case unit.Topic != "":
		return lineTopic
	case unit.When == nil:
		return lineStatement
	case n == unit.Line:
		return lineHeader
	}
	return lineAction
}

type formatter struct {
	file    *File
	lexicon *lexicon
	lines   []lineKind // by line number
	tokens  []token
	out     strings.Builder
}

// group writes line first and the indented lines under it, and returns the line after them.
func (w *formatter) group(first int) int {
	block := w.lines[first] == lineHeader
	// Where a fault or a stray indent leaves it unclear which lines were meant
	// as actions, indenting them anew would settle that by guessing.
	unclear := w.lines[first] == lineFaulty
	end := first + 1
	for ; end <= w.file.Lines() && (w.file.Skipped(end) || w.lead(end) != ""); end++ {
		kind := w.lines[end]
		unclear = unclear || kind == lineFaulty || kind == lineHeader || block && kind == lineStatement
	}
	for n := first; n < end; n++ {
		lead := w.lead(n)
		switch {
		case unclear, w.lines[n] == lineStatement && seenByPrepass(w.file.Opener(n)):
		case w.lines[n] == lineAction, block && lead != "" && w.file.Skipped(n):
			lead = actionIndent
		default:
			lead = ""
		}
		w.line(n, lead)
	}
	return end
}

// seenByPrepass reports whether the search for contradictions reads a line with
// this first word. It passes over indented ones, so their indent has a meaning.
func seenByPrepass(opener string) bool {
	return opener == "require" || opener == "forbid" || opener == "define"
}

func (w *formatter) lead(n int) string {
	text := w.file.Slice(w.file.Line(n))
	return text[:len(text)-len(strings.TrimLeftFunc(text, isSpace))]
}

func (w *formatter) line(n int, lead string) {
	line := w.file.Line(n)
	text, ending := w.file.Slice(line), w.file.Text[line.End:w.file.Line(n+1).Start]
	if ending == "" {
		ending = w.file.LineEnd()
	}
	switch content := strings.TrimFunc(text, isSpace); {
	case w.lines[n] == lineFaulty:
		w.out.WriteString(text)
	case content == "":
		// Emptied, this line would let a CR and an LF join into one line end.
		if ending == "\n" && strings.HasSuffix(w.out.String(), "\r") {
			w.out.WriteString(text)
		}
	case w.lines[n] == lineInert, w.lines[n] == lineTopic:
		w.out.WriteString(lead + content)
	default:
		w.out.WriteString(lead)
		start := line.Start + int32(len(w.lead(n)))
		w.statement(Span{start, start + int32(len(content))})
	}
	w.out.WriteString(ending)
}

func (w *formatter) statement(content Span) {
	w.tokens, _ = w.lexicon.tokenize(w.file, content, w.tokens[:0])
	done := content.Start
	for i, t := range w.tokens {
		gap := w.file.Text[done:t.Start]
		switch {
		case strings.ContainsAny(gap, decoration):
			w.squeezed(gap)
		case i > 0 && !t.is(":"):
			w.out.WriteByte(' ')
		}
		if t.isVerb() || t.class == classKeyword || t.class == classArticle {
			w.squeezed(lower(w.file.Slice(t.Span)))
		} else {
			w.out.WriteString(w.file.Slice(t.Span))
		}
		done = t.End
	}
	w.squeezed(w.file.Text[done:content.End])
}

// squeezed writes text with one space for each run of whitespace.
func (w *formatter) squeezed(text string) {
	inRun := false
	for _, r := range text {
		switch space := isSpace(r); {
		case !space:
			w.out.WriteRune(r)
			inRun = false
		case !inRun:
			w.out.WriteByte(' ')
			inRun = true
		}
	}
}

// LineEnd returns the line end that new lines of f should have: that of its
// first line if that is CR LF or CR, and otherwise LF.
func (f *File) LineEnd() string {
	if ending := f.Text[f.Line(1).End:f.Line(2).Start]; ending == "\r\n" || ending == "\r" {
		return ending
	}
	return "\n"
}
