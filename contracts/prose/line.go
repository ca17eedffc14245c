package prose

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

// Writers give lines loosely, so these are in lines.
const (
	overshoot = 5  // how far the end of a range may pass the end of its file
	near      = 3  // an anchor this close bears a reference out
	far       = 10 // a tied anchor further off than this refutes it
	veryFar   = 40 // and so do loose ones, if all are this far
)

// anchor is something that a document says is at some lines.
type anchor struct {
	label        string
	tied         bool // it is clearly what the reference points at, and no bystander
	weak         bool // it can bear a reference out, but not refute it
	mayBeProduct bool // it is a capitalised word outside backticks, such as FastAPI
	lines        func(*file) []int
}

// findLines returns a claim for each range of lines.
func findLines(j *judge) []*claim {
	var claims []*claim
	for _, r := range j.references {
		if r.ranges == nil || j.isHostedElsewhere(r) {
			continue
		}
		r.anchorToNames(j.plan)
		for i := range r.ranges {
			c := &claim{Claim: Claim{Kind: Line, Span: r.place(), Text: r.in.slice(r.at)}, about: r, lines: &r.ranges[i]}
			c.test = func(f *file) outcome { return j.testLines(c, f) }
			claims = append(claims, c)
		}
	}
	return claims
}

func (r *reference) anchorToNames(inPlan bool) {
	stem := strings.Split(path.Base(r.path), ".")[0]
	others := filesAmong(r.in.referencesIn(r.vicinity()))
	for _, m := range r.in.mentionsIn(r.vicinity()) {
		if r.tieTo(m) == loose && slices.ContainsFunc(others, func(other *reference) bool { return other.ranges != nil && other.tieTo(m) != loose }) {
			continue
		}
		distinct := m.isCode && (m.isName || isCodeShaped(m.name)) || isCodeShaped(m.name)
		r.anchors = append(r.anchors, anchor{
			label: inCode(m.name), tied: r.tieTo(m) != loose, weak: !distinct || m.name == stem || r.inferred && (inPlan || !isCodeShaped(m.name)),
			mayBeProduct: !m.isCode && isUpper(m.name[0]), lines: func(f *file) []int { return f.linesWith(m.name) },
		})
		for _, word := range identifiers(m.text) {
			if word != m.name && (isCodeShaped(word) && word != stem || !m.isName && len(word) > 3) {
				r.anchors = append(r.anchors, anchor{weak: true, lines: func(f *file) []int { return f.linesWith(word) }})
			}
		}
	}
}

// distance returns how far the nearest of some lines is from a range, and which it is.
// A range that lies in the body that a line opens is at no distance from it.
func (f *file) distance(lines []int, from lineRange) (distance, nearest int) {
	for _, n := range lines {
		d := max(0, from.first-n, n-from.last)
		if d > near && n < from.first && f.bodyEnd(n) >= from.first {
			d = 0
		}
		if nearest == 0 || d < distance {
			distance, nearest = d, n
		}
	}
	return distance, nearest
}

func (j *judge) testLines(c *claim, f *file) outcome {
	r, lines := c.about, *c.lines
	evidence := fmt.Sprintf("%s:%d", path.Base(r.path), lines.first)
	if f.text.Extracted() || path.Ext(f.path) == ".ipynb" {
		return unchecked()
	}
	if lines.first > f.lineCount()+1 || lines.last > f.lineCount()+max(overshoot, f.lineCount()/20) {
		return failed(evidence, func() *lang.Diagnostic { return j.pastEnd(c, f) })
	}
	var refuting *anchor
	closest, closestTied := -1, -1
	for i, a := range r.anchors {
		distance, line := f.distance(a.lines(f), lines)
		switch {
		case line == 0:
			continue
		case distance <= near:
			return held()
		case closest < 0 || distance < closest:
			closest = distance
		}
		if a.weak {
			continue
		}
		if a.tied && (closestTied < 0 || distance < closestTied) {
			closestTied, refuting = distance, &r.anchors[i]
		} else if refuting == nil {
			refuting = &r.anchors[i]
		}
	}
	isAlone := len(filesAmong(r.in.referencesIn(r.sentence()))) == 1
	if refuting == nil || len(r.ranges) > 1 || closest <= far || closestTied < 0 && (!isAlone || r.inferred || closest < veryFar) {
		return unchecked()
	}
	return failed(evidence, func() *lang.Diagnostic { return j.wrongLine(c, f, refuting) })
}

// hasOtherAnchor reports whether anything that r's sentence names is at its lines.
func (j *judge) hasOtherAnchor(r *reference, f *file) bool {
	return slices.ContainsFunc(r.in.mentionsIn(r.vicinity()), func(m mention) bool {
		distance, line := f.distance(f.linesWith(m.name), r.ranges[0])
		return line > 0 && distance <= near
	})
}

func (j *judge) pastEnd(c *claim, f *file) *lang.Diagnostic {
	r := c.about
	if r.inferred && !slices.ContainsFunc(r.anchors, func(a anchor) bool { return a.tied && !a.weak && a.lines(f) != nil }) {
		return nil
	}
	beyond := c.lines.first
	if beyond <= f.lineCount() {
		beyond = c.lines.last
	}
	isRough := r.inferred || strings.Contains(c.Text, "~") || r.in.cuesIn(span{r.sentence().start, r.at.start}).has(absent)
	finding := &lang.Diagnostic{
		Rule: "line-past-end", Span: c.Span,
		Severity: severity(c.lines.first > f.lineCount() && !isRough && !r.in.section.isMixed()),
		Message:  fmt.Sprintf("%s has %s, so it has no line %d", f.path, phrase.Count(f.lineCount(), "line"), beyond),
	}
	for _, a := range r.anchors {
		if lines := a.lines(f); !a.weak && lines != nil && finding.Hint == "" {
			line := f.likeliestLine(lines, *c.lines)
			finding.Hint = fmt.Sprintf("%s is at line %d", a.label, line)
			finding.Edits = c.lines.startAt(line, f)
		}
	}
	return finding
}

func (j *judge) wrongLine(c *claim, f *file, a *anchor) *lang.Diagnostic {
	if !a.tied && c.about.in.cuesIn(c.about.sentence()).has(making|editing|absent|hedged) {
		return nil
	}
	if !a.tied && a.mayBeProduct && !slices.ContainsFunc(a.lines(f), f.isDefinition) {
		return nil
	}
	// The lines may have the name in another case, or as part of a longer one.
	plain := strings.NewReplacer("_", "", "`", "")
	for n := c.lines.first - near; n <= min(c.lines.last+near, f.lineCount()); n++ {
		if strings.HasPrefix(a.label, "`") && strings.Contains(strings.ToLower(plain.Replace(f.line(n))), strings.ToLower(plain.Replace(a.label))) {
			return nil
		}
	}
	line := f.likeliestLine(a.lines(f), *c.lines)
	return &lang.Diagnostic{
		Rule: "wrong-line", Severity: lang.SeverityWarning, Span: c.Span,
		Message: fmt.Sprintf("%s is at line %d of %s, not at %s", a.label, line, f.path, c.lines),
		Hint:    fmt.Sprintf("line %d reads: %s", firstWithText(f, *c.lines), f.shown(firstWithText(f, *c.lines))),
		Edits:   c.lines.startAt(line, f),
	}
}

// startAt returns the edits that move a range to a line of f.
func (l lineRange) startAt(line int, f *file) []lang.Edit {
	return l.moveTo(lineRange{first: line, last: min(line+l.last-l.first, f.lineCount())})
}

// likeliestLine returns the one of some lines that looks like a definition, or else the nearest to a range.
func (f *file) likeliestLine(lines []int, from lineRange) int {
	if i := slices.IndexFunc(lines, f.isDefinition); i >= 0 {
		return lines[i]
	}
	_, nearest := f.distance(lines, from)
	return nearest
}

func (f *file) isDefinition(n int) bool {
	head, _, _ := strings.Cut(f.line(n), "(")
	return hasWord(head, "func", "fn", "def", "function", "class", "struct", "type", "interface", "enum") && f.bodyEnd(n) > n
}
