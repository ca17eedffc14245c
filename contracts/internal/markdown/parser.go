package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// goldmark's own tables and strikethrough are not used: their package compiles
// patterns and builds an HTML renderer when a program starts.

const byteOrderMark = "\uFEFF"

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), withBlocks())
})

var fullParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		withBlocks(),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewRawHTMLParser(), 4),
			util.Prioritized(parser.NewEmphasisParser(), 5),
			util.Prioritized[parser.InlineParser](tildes{}, 6),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 1),
			util.Prioritized[parser.ParagraphTransformer](tables{}, 2),
		),
	)
})

func withBlocks() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1),
		util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized(parser.NewListParser(), 3),
		util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5),
		util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized[parser.BlockParser](fences{parser.NewFencedCodeBlockParser()}, 7),
		util.Prioritized(parser.NewBlockquoteParser(), 8),
		util.Prioritized[parser.BlockParser](rawBlocks{parser.NewHTMLBlockParser()}, 9),
		util.Prioritized(parser.NewParagraphParser(), 10),
	)
}

func (w *walker) parse(p parser.Parser, document string) {
	w.source, w.fenceEnds = withLineFeeds(document), map[ast.Node]int{}
	context := parser.NewContext()
	context.Set(fenceEndsKey, w.fenceEnds)
	w.children(p.ParseStringSource(w.source, parser.WithContext(context)), Block{})
}

// withLineFeeds replaces what goldmark would take for text, a byte order mark
// and a lone carriage return, and keeps every offset.
func withLineFeeds(document string) string {
	if rest, marked := strings.CutPrefix(document, byteOrderMark); marked {
		document = "\n\n\n" + rest
	}
	if strings.Count(document, "\r") == strings.Count(document, "\r\n") {
		return document
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(document)
}

var fenceEndsKey = parser.NewContextKey()

// fences notes where each fence is closed, which goldmark's tree does not say.
type fences struct{ parser.BlockParser }

func (f fences) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := f.BlockParser.Continue(node, reader, context)
	if state == parser.Close {
		context.Get(fenceEndsKey).(map[ast.Node]int)[node] = line.Stop
	}
	return state
}

// rawBlocks takes only the HTML that holds no prose. In CommonMark, a tag such
// as <details> would hide the text and the fences on the lines below it.
type rawBlocks struct{ parser.BlockParser }

func (r rawBlocks) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimLeft(line, " \t")
	for _, opening := range [...]string{"<!", "<?", "<script", "<style", "<pre", "<textarea"} {
		if len(line) >= len(opening) && bytes.EqualFold(line[:len(opening)], []byte(opening)) {
			return r.BlockParser.Open(parent, reader, context)
		}
	}
	return nil, parser.NoChildren
}

// struck is text between pairs of tildes.
type struck struct{ ast.BaseInline }

var kindStruck = ast.NewNodeKind("Struck")

func (*struck) Kind() ast.NodeKind          { return kindStruck }
func (s *struck) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(s, nil) }

type tildes struct{}

func (tildes) Trigger() []byte                           { return []byte{'~'} }
func (tildes) IsDelimiter(b byte) bool                   { return b == '~' }
func (tildes) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }

func (t tildes) Parse(_ ast.Node, block text.Reader, context parser.Context) ast.Node {
	return parser.ParseDelimiter(block, 2, t, context)
}

func (tildes) OnMatch(int) ast.Node {
	node := &struck{}
	node.Init(node)
	return node
}
