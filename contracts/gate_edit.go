package contracts

import (
	"fmt"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

// shownLines is how many lines a notice about a direct edit lists.
const shownLines = 10

// reviewEdit reports what a direct edit of the file dropped or broke. It blocks
// nothing: the new statements are not to blame.
func (g *gate) reviewEdit() error {
	now, last := g.session.file, g.session.last
	var dropped, broken []string
	for _, n := range linesOnlyIn(last, now) {
		dropped = append(dropped, phrase.Brief(strings.TrimSpace(last.Slice(last.Line(n)))))
	}
	changed := map[int]bool{}
	for _, n := range linesOnlyIn(now, last) {
		changed[n] = true
	}
	c, err := (&judge{w: g.w, project: g.project, trustsMark: g.trustsMark}).load(g.ctx, now, g.SessionID, Options{})
	if err != nil {
		return err
	}
	for _, d := range c.Faults() {
		if n := now.Position(d.Span.Start).Line; changed[n] {
			broken = append(broken, fmt.Sprintf("line %d: %s", n, d.Message))
		}
	}
	for _, citation := range c.Citations {
		if s := citation.statement; isMarked(s) && changed[citation.Line] {
			g.edits = append(g.edits, lang.Edit{Span: s.Reason.Span, Text: `"not ` + s.Reason.Value + `"`})
		}
	}
	if dropped != nil {
		g.notice("the contract was edited directly, which dropped or changed these statements (`limn undo` goes back):%s", listed(dropped))
	}
	if broken != nil {
		g.notice("the contract was edited directly, and these changed statements fail:%s", listed(broken))
	}
	return nil
}

// linesOnlyIn returns the statement lines of f that other lacks.
func linesOnlyIn(f, other *lang.File) []int {
	remaining := countLines(other)
	var only []int
	for n := 1; n <= f.Lines(); n++ {
		text := strings.TrimSpace(f.Slice(f.Line(n)))
		if remaining[text]--; remaining[text] < 0 && !f.Skipped(n) {
			only = append(only, n)
		}
	}
	return only
}

// listed shows the last of lines, since a contract's opening matters least.
func listed(lines []string) string {
	if hidden := len(lines) - shownLines; hidden > 0 {
		lines = append([]string{fmt.Sprintf("(%d earlier ones, then)", hidden)}, lines[hidden:]...)
	}
	return "\n  " + strings.Join(lines, "\n  ")
}
