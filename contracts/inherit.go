package contracts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/runtime"
)

// Legacy is what a session starts from.
type Legacy struct {
	Exists  bool // the session has a contract, and this is what it holds
	Items   []Item
	Sources []Source // the bound ones
}

// Carried returns what a session's contract holds or, if there is none yet,
// what it would inherit. It reads no bound file and creates no contract.
func (w *Workspace) Carried(ctx context.Context, id string) (Legacy, error) {
	s, err := w.storeFor(id)
	if err != nil {
		return Legacy{}, err
	}
	if f, err := s.read(id); err == nil {
		c, err := loadWithoutFiles(ctx, f, id)
		bound := slices.DeleteFunc(c.Sources, func(s Source) bool { return s.Binding == nil })
		return Legacy{true, c.Items, bound}, err
	} else if !errors.Is(err, ErrNoContract) {
		return Legacy{}, err
	}
	e, err := s.estate(ctx, w.Project)
	var legacy Legacy
	for _, h := range e.holdings {
		switch h.Kind {
		case boundSource:
			legacy.Sources = append(legacy.Sources, Source{Name: h.Text, Binding: &runtime.Binding{Path: h.Path, Pin: h.Pin}, From: h.from()})
		case namedDecision:
			legacy.Items = append(legacy.Items, h.item("", nil))
		default:
			legacy.Items = append(legacy.Items, h.item(h.Kind.lists()[1], nil))
		}
	}
	return legacy, err
}

// estate is what a new contract inherits.
type estate struct {
	parent   string
	holdings []*holding
}

// estate returns the project's current state.
func (s *store) estate(ctx context.Context, project string) (estate, error) {
	x, err := s.current(ctx, project)
	if err != nil || len(x.Recent) == 0 {
		return estate{}, err
	}
	return estate{x.Recent[0].ID, withoutNameClashes(x.Live)}, nil
}

// estateOf returns what one contract holds, less what its project has since withdrawn.
func (s *store) estateOf(ctx context.Context, id, project string) (estate, error) {
	if err := checkID(id); err != nil {
		return estate{}, err
	}
	f, err := s.read(id)
	if err != nil {
		return estate{}, err
	}
	c, err := loadWithoutFiles(ctx, f, id)
	if err != nil {
		return estate{}, err
	}
	withdrawn := c.holdings.tags()
	switch s.projectOf(c) {
	case "":
		clear(withdrawn)
	case project:
		x, err := s.current(ctx, project)
		if err != nil {
			return estate{}, err
		}
		for live := range (holdings{held: x.Live}).tags() {
			delete(withdrawn, live)
		}
	default:
		return estate{}, fmt.Errorf("session %s belongs to another project, %s, so nothing can be inherited from it here", id, s.projectOf(c))
	}
	var x index
	x.merge(c.holdings.held, withdrawn)
	return estate{id, withoutNameClashes(x.Live)}, nil
}

// withoutNameClashes keeps the latest when parallel sessions gave one name to different things.
func withoutNameClashes(live []*holding) []*holding {
	named := func(h *holding) bool { return h.Kind == boundSource || h.Kind == namedDecision }
	latest := map[string]*holding{}
	for _, h := range live {
		// A decision outranks a source, which `limn recall` can still find.
		if named(h) && !isStandardName(h.Text) && (latest[h.Text] == nil || latest[h.Text].Kind == boundSource) {
			latest[h.Text] = h
		}
	}
	return slices.DeleteFunc(slices.Clone(live), func(h *holding) bool { return named(h) && latest[h.Text] != h })
}

// statements writes the estate as Liminate.
func (e estate) statements() []string {
	var lines []string
	if e.parent != "" {
		lines = append(lines, textStatement(nameParent, e.parent))
	}
	for _, kind := range [...]Kind{Correction, Decision, namedDecision, Question, boundSource} {
		declared := kind.lists() == nil
		for _, h := range e.holdings {
			if h.Kind != kind {
				continue
			}
			if !declared {
				lines, declared = append(lines, listStatement(kind.lists()[1])), true
			}
			lines = append(lines, "inherited "+h.restatement()+" from "+strings.Join(h.Origins, "+"))
		}
	}
	return lines
}

func (h *holding) restatement() string {
	switch h.Kind {
	case boundSource:
		return pinStatement(h.Text, "", runtime.Binding{Path: h.Path, Pin: h.Pin})
	case namedDecision:
		return "remember a decision called " + h.Text + ` with "locked"` + because(h.Reason)
	}
	// Not literal(): trimming the text would make it another item.
	return `add "` + h.Text + `" to ` + h.Kind.lists()[1] + because(h.Reason)
}

// opening returns the statements that every contract of limn's making starts with.
func opening() []string {
	return []string{
		textStatement("source-state", "unscanned"),
		textStatement("claim-basis", "none"),
		listStatement(Decision.lists()[0]),
		listStatement(Question.lists()[0]),
		listStatement(Correction.lists()[0]),
	}
}

// paragraphs joins groups of lines with a blank line between them.
func paragraphs(groups ...[]string) string {
	var parts []string
	for _, group := range groups {
		if len(group) > 0 {
			parts = append(parts, strings.Join(group, "\n")+"\n")
		}
	}
	return strings.Join(parts, "\n")
}
