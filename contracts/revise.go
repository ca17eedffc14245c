package contracts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
	"github.com/limn-lang/limn/runtime/cite"
)

// errNothingToUndo means that limn keeps no earlier version of the contract.
var errNothingToUndo = errors.New("there is no earlier version to go back to")

// Undo takes a contract back by one change, be it limn's own or a direct edit.
// It returns the backup of the text that it replaced.
func (w *Workspace) Undo(ctx context.Context, id string) (backup string, err error) {
	s, err := w.begin(ctx, id)
	if err != nil {
		return "", err
	}
	defer s.unlock()
	versions := s.st.Versions(id)
	if !s.exists() && versions == nil {
		return "", fmt.Errorf("there is %w for session %s", ErrNoContract, id)
	}
	// The newest version is the contract itself, unless that was edited or deleted.
	steps := 2
	if s.file == nil || s.edited() {
		steps = 1
	}
	if len(versions) < steps {
		return "", errNothingToUndo
	}
	undone := versions[len(versions)-steps:]
	target, err := ReadFile(undone[0])
	if err != nil {
		return "", err
	}
	s.last = s.file // what is undone goes to the backups, not back among the versions
	if backup, err = s.replace(ctx, target.Text, ""); err != nil {
		return "", err
	}
	for _, version := range undone {
		_ = os.Remove(version) // the target was just kept again as the newest
	}
	s.log("store", eventRewritten, "undid one change")
	return backup, nil
}

// Retire turns citations into comments: those on the given lines, or without
// any, all the stale ones. It returns the citations that it retired.
func (w *Workspace) Retire(ctx context.Context, id string, lines []int) ([]*Citation, error) {
	s, err := w.begin(ctx, id)
	if err != nil {
		return nil, err
	}
	defer s.unlock()
	if s.broken != nil {
		return nil, s.broken
	}
	c, err := w.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, n := range lines {
		if !slices.ContainsFunc(c.Citations, func(citation *Citation) bool { return citation.Line == n }) {
			return nil, fmt.Errorf("line %d of %s holds no citation", n, s.path())
		}
	}
	var retired []*Citation
	var edits []lang.Edit
	for _, citation := range c.Citations {
		if lines == nil && citation.Verdict != cite.Stale || lines != nil && !slices.Contains(lines, citation.Line) {
			continue
		}
		line := c.File.Line(citation.Line)
		if !c.standsAlone(citation.Line) {
			return nil, fmt.Errorf("line %d of %s holds more than a citation, so edit it by hand", citation.Line, s.path())
		}
		retired = append(retired, citation)
		edits = append(edits, lang.Edit{Span: lang.Span{Start: line.Start, End: line.Start}, Text: "-- retired: "})
	}
	if retired == nil {
		return nil, nil
	}
	next, err := loadWithoutFiles(ctx, lang.NewFile(s.path(), c.File.Apply(edits)), id)
	if err == nil {
		err = s.write(ctx, next.File.Text, next.facts, cmp.Or(projectOf(s.st, c), s.notes.Project))
	}
	if err != nil {
		return nil, err
	}
	s.log("store", eventRewritten, "retired "+phrase.Count(len(retired), "citation"))
	return retired, nil
}

// standsAlone reports whether line n is one `cite`, or does not parse, so that commenting it out loses nothing else.
func (c *Contract) standsAlone(n int) bool {
	for i := range c.Results {
		if unit := c.Results[i].Unit; unit != nil && unit.Line == n && unit.LastLine == n {
			if len(unit.Body) != 1 {
				return unit.Faults != nil
			}
			_, ok := citeCall(unit.Body[0].Action)
			return ok
		}
	}
	return false
}
