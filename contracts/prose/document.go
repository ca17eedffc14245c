package prose

import (
	"path"
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/markdown"
	"github.com/limn-lang/limn/lang"
)

// document is a Markdown text, read for what it says about files.
type document struct {
	*lang.File
	path       string // from the root; "" for a reply
	passages   []*passage
	references []*reference

	plan   bool   // it says what is to be done
	dated  bool   // it is a record of its day
	sample bool   // it is a template, a fixture or a log of changes, whose paths need not be those of today
	stamp  string // the commit that it says it describes
}

// passage is a block as one line of text. Code keeps one backtick on each side, and a tab ends each cell.
type passage struct {
	*markdown.Block
	text       string
	offsets    []int32 // in the document, of each byte of text
	code       []span  // without the backticks
	quotes     []span  // without the quotation marks
	links      []label
	sentences  []span
	references []*reference

	previous *passage
	lead     *passage // the list item, table header or "…:" paragraph that it stands under
	section  *section
}

// span is the bytes [start, end) of a passage's text.
type span struct{ start, end int }

func (s span) holds(offset int) bool { return s.start <= offset && offset < s.end }

// label is the text of a link.
type label struct {
	span
	*markdown.Link
}

// section is what lies under a heading.
type section struct {
	heading *passage // nil before the first
	parent  *section
	// How many of its paths, with those of its subsections, are in the project and in some other.
	local, foreign int
}

func readDocument(name string, f *lang.File) *document {
	d := &document{File: f, path: name}
	blocks := markdown.Parse(f.Text)
	current := &section{}
	var previous *passage
	for i := range blocks {
		p := newPassage(&blocks[i])
		if p.Kind == markdown.Heading {
			for current.heading != nil && current.heading.Level >= p.Level {
				current = current.parent
			}
			current = &section{heading: p, parent: current}
		}
		p.previous, p.section = previous, current
		p.lead = p.findLead()
		d.passages = append(d.passages, p)
		previous = p
	}
	d.classify()
	return d
}

func (p *passage) isProse() bool {
	return p.Kind == markdown.Paragraph || p.Kind == markdown.Heading || p.Kind == markdown.Row
}

func newPassage(block *markdown.Block) *passage {
	p := &passage{Block: block}
	if !p.isProse() {
		return p
	}
	var text strings.Builder
	write := func(s string, offset, step int) {
		text.WriteString(s)
		for i := range len(s) {
			p.offsets = append(p.offsets, int32(offset+i*step))
		}
	}
	for _, run := range block.Runs {
		start := text.Len()
		switch {
		case run.Struck:
			continue
		case run.Kind == markdown.Code:
			write("`", run.Start-1, 0)
			write(run.Text, run.Start, 1)
			write("`", run.End, 0)
			p.code = append(p.code, span{start + 1, text.Len() - 1})
		case run.Kind == markdown.Break, run.Kind == markdown.Tag:
			write(" ", run.Start, 0)
		case len(run.Text) == run.End-run.Start:
			write(run.Text, run.Start, 1)
		default:
			write(run.Text, run.Start, 0)
		}
		if last := len(p.links) - 1; last >= 0 && p.links[last].Link == run.Link {
			p.links[last].end = text.Len()
		} else if run.Link != nil {
			p.links = append(p.links, label{span{start, text.Len()}, run.Link})
		}
	}
	p.text = text.String()
	p.split()
	return p
}

func (p *passage) findLead() *passage {
	before := p.previous
	switch {
	case before == nil || p.Kind == markdown.Heading:
		return nil
	case p.Kind == markdown.Row && !p.Header && before.Header:
		return before
	case p.Kind == markdown.Row && !p.Header:
		return before.lead
	}
	for before != nil && before.Depth > 0 && (before.Depth > p.Depth || before.Depth == p.Depth && p.Item) {
		if before.Item && before.Depth == p.Depth {
			return before.lead
		}
		before = before.previous
	}
	if before != nil && before.Kind == markdown.Paragraph && (before.Depth > 0 && p.Item || before.introduces()) {
		return before
	}
	return nil
}

// introduces reports whether p leads into what follows it, as a label or a sentence that ends in a colon does.
func (p *passage) introduces() bool {
	text := strings.TrimSpace(p.text)
	return strings.HasSuffix(text, ":") || len(text) < 60 && !strings.HasSuffix(text, ".")
}

func (p *passage) slice(s span) string { return p.text[s.start:s.end] }

// place returns where s is in the document.
func (p *passage) place(s span) lang.Span {
	return lang.Span{Start: p.offsets[s.start], End: p.offsets[s.end-1] + 1}
}

// spanAt returns the one of some ordered spans that holds offset.
func spanAt(spans []span, offset int) (span, bool) {
	i, _ := slices.BinarySearchFunc(spans, offset, func(s span, offset int) int { return s.end - offset - 1 })
	if i < len(spans) && spans[i].holds(offset) {
		return spans[i], true
	}
	return span{}, false
}

func (p *passage) sentenceAt(offset int) span {
	sentence, _ := spanAt(p.sentences, offset)
	return sentence
}

// referencesIn returns the references that start in s.
func (p *passage) referencesIn(s span) []*reference {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(p.references, offset, func(r *reference, offset int) int { return r.at.start - offset })
		return i
	}
	return p.references[from(s.start):from(s.end)]
}

// longestSentence cuts text without full stops, so that the work for each reference is bounded.
const longestSentence = 2000

// split finds the quotations and the sentences.
func (p *passage) split() {
	start, open := 0, -1
	code := p.code
	for i := 0; i < len(p.text); i++ {
		rest := p.text[i:]
		switch {
		case len(code) > 0 && i == code[0].start-1:
			i, code = code[0].end, code[1:]
		case open < 0 && rest[0] == '"' && (i == 0 || !isWordByte(p.text[i-1])):
			open = i + 1
		case open < 0 && strings.HasPrefix(rest, "“"):
			open = i + len("“")
		case open >= 0 && (rest[0] == '"' || strings.HasPrefix(rest, "”")):
			p.quotes = append(p.quotes, span{open, i})
			if strings.HasSuffix(p.text[:i], ".") && opensSentence(strings.TrimLeft(rest, `"”`)) {
				i += strings.IndexByte(rest, ' ')
				p.sentences = append(p.sentences, span{start, i})
				start = i
			}
			open = -1
		case rest[0] == '\t':
			open = -1
		case rest[0] == ' ' && i-start > longestSentence, open < 0 && p.Kind != markdown.Row && endsSentence(p.text, i):
			p.sentences = append(p.sentences, span{start, i + 1})
			start, open = i+1, -1
		}
	}
	p.sentences = append(p.sentences, span{start, len(p.text)})
}

func opensSentence(text string) bool {
	return len(text) > 1 && text[0] == ' ' && (isUpper(text[1]) || text[1] == '`')
}

func endsSentence(text string, i int) bool {
	if !strings.ContainsRune(".?!", rune(text[i])) || !strings.HasPrefix(text[i+1:], " ") {
		return false
	}
	return !slices.ContainsFunc([]string{"e.g", "i.e", " vs", " cf", "..", "etc"}, func(short string) bool {
		return strings.HasSuffix(text[:i], short)
	})
}

// headerLength is how far into a document its date and its commit are looked for.
const headerLength = 1500

// classify tells plans and dated notes from documents that describe the project as it is.
func (d *document) classify() {
	title := ""
	if i := slices.IndexFunc(d.passages, func(p *passage) bool { return p.Level == 1 }); i >= 0 {
		title = d.passages[i].text
	}
	d.plan = hasWord(d.path, "plan", "plans", "spec", "specs", "proposal", "proposals", "rfc", "rfcs", "roadmap", "todo", "tasks") ||
		hasWord(title, "plan", "proposal", "rfc", "roadmap")
	isLog := slices.Contains([]string{"changelog md", "changes md", "history md", "news md", "release notes md"}, strings.Join(words(path.Base(d.path)), " "))
	d.dated = hasDate(d.path) || isLog || hasWord(path.Dir(d.path), "adr", "adrs")
	d.sample = isLog || hasWord(d.path, "template", "templates", "fixtures", "testdata")
	for line := range strings.Lines(d.Text[:min(len(d.Text), headerLength)]) {
		key, value, _ := strings.Cut(strings.ToLower(line), ":")
		value, _, _ = strings.Cut(strings.TrimLeft(value, " *_`\"'["), " ")
		value = strings.TrimRight(value, "*_`\"'].,\r\n")
		switch strings.Join(words(key), " ") {
		case "date", "created":
			d.dated = d.dated || hasDate(value)
		case "commit", "git commit", "base commit", "revision", "commit sha", "commit hash":
			if isCommit(value) && d.stamp == "" {
				d.stamp, d.dated = value, true
			}
		}
	}
}

// hasDate reports whether text has a date such as 2026-01-31.
func hasDate(text string) bool {
	shape := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, text)
	return strings.Contains(shape, "0000-00-00")
}

func isCommit(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}
