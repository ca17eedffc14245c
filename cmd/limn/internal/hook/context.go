package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
)

// told is what the model has in its context.
type told struct {
	Protocol bool                `json:"protocol,omitempty"`
	Lines    map[string][]string `json:"lines,omitempty"` // by heading

	file savedFile
}

func (e event) loadTold() *told {
	t := &told{}
	t.file = e.load("told.json", t)
	return t
}

// note adds the lines that sections show. A failure to save only means that they are given again.
func (t *told) note(sections []*section) {
	if t.Lines == nil {
		t.Lines = map[string][]string{}
	}
	for _, s := range sections {
		t.Lines[s.heading] = append(t.Lines[s.heading], s.visible()...)
	}
	_ = t.file.save(t)
}

func (e event) startSession(ctx context.Context, p *progress) ([]message, error) {
	var later []message
	if e.Opening != host.MidTurn {
		later = e.catchUp(ctx, p)
	}
	p.ContextOwed = e.Opening == host.Deaf
	give := e.giveContext
	if e.Opening == host.Continued {
		give = e.giveChanges
	}
	messages, err := give(ctx)
	return append(messages, later...), err
}

// takeMessage runs before the model reads a message of the user's.
func (e event) takeMessage(ctx context.Context, p *progress) ([]message, error) {
	later := e.catchUp(ctx, p)
	if !p.ContextOwed {
		return later, nil
	}
	p.ContextOwed = false
	messages, err := e.giveContext(ctx)
	return append(messages, later...), err
}

// giveContext gives the protocol even when the record cannot be read.
func (e event) giveContext(ctx context.Context) ([]message, error) {
	record, err := e.workspace.Carried(ctx, e.Session)
	text, sections := e.opening(ctx, record)
	t := e.loadTold()
	t.Protocol, t.Lines = true, nil
	t.note(sections)
	return []message{{asContext, text}}, err
}

// giveChanges tells a model that still has its context only how the record differs from that.
func (e event) giveChanges(ctx context.Context) ([]message, error) {
	t := e.loadTold()
	if !t.Protocol {
		return e.giveContext(ctx)
	}
	record, err := e.workspace.Carried(ctx, e.Session)
	if err != nil {
		return nil, err
	}
	_, now := e.opening(ctx, record)
	var added []*section
	live := map[string]bool{}
	for _, s := range now {
		lines := slices.DeleteFunc(slices.Clone(s.visible()), func(line string) bool { return slices.Contains(t.Lines[s.heading], line) })
		added = append(added, &section{heading: s.heading, lines: lines})
		for _, line := range s.lines {
			live[s.heading+line] = true
		}
	}
	withdrawn := &section{heading: "No longer on record"}
	for heading, lines := range t.Lines {
		t.Lines[heading] = nil
		for _, line := range lines {
			if live[heading+line] {
				t.Lines[heading] = append(t.Lines[heading], line)
			} else {
				withdrawn.lines = append(withdrawn.lines, line)
			}
		}
	}
	slices.Sort(withdrawn.lines)
	changes := withoutEmpty(append([]*section{withdrawn}, added...))
	if len(changes) == 0 {
		return nil, nil
	}
	text := changesIntro + fit(changes, render.MaxFeedback-len(changesIntro), e.statusCommand())
	t.note(added)
	return []message{{asContext, text}}, nil
}

// briefSubagent gives a subagent the corrections, and nothing if there are none.
func (e event) briefSubagent(ctx context.Context) ([]message, error) {
	record, err := e.workspace.Carried(ctx, e.Session)
	sections := withoutEmpty([]*section{itemSection(record.Items, contracts.Correction)})
	if len(sections) == 0 {
		return nil, err
	}
	text := strings.ReplaceAll(subagentIntro, "{id}", e.Session)
	return []message{{asContext, text + fit(sections, maxBriefing-len(text), e.statusCommand())}}, err
}
