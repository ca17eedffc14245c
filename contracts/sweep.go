package contracts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/contracts/internal/store"
	"github.com/limn-lang/limn/lang"
)

const (
	// sweepSlice is the longest that a sweep holds the lock, and the most work that a kill can lose.
	sweepSlice = time.Second
	// sweepPause lets a waiting hook take the lock between two slices.
	sweepPause = 20 * time.Millisecond
)

// halfway returns when half of ctx's time is used, or false if it has no deadline.
func halfway(ctx context.Context) (time.Time, bool) {
	deadline, limited := ctx.Deadline()
	return time.Now().Add(time.Until(deadline) / 2), limited
}

func sliceEnd(ctx context.Context) time.Time {
	end := time.Now().Add(sweepSlice)
	if half, limited := halfway(ctx); limited && half.Before(end) {
		return half
	}
	return end
}

// catchUp sweeps slice by slice, saving each, until the index is up to date or half of ctx's time is used.
func (p *project) catchUp(ctx context.Context) error {
	waiting := ctx
	if half, limited := halfway(ctx); limited {
		var cancel func()
		waiting, cancel = context.WithDeadline(ctx, half)
		defer cancel()
	}
	for {
		unlock, err := p.lock(waiting)
		if err == nil {
			p.load()
			err = p.sweep(ctx, sliceEnd(waiting))
			saved := p.save()
			unlock()
			if err == nil && saved != nil {
				return p.sweepUnsaved(ctx)
			}
		} else if waiting.Err() == nil {
			return p.sweepUnsaved(ctx)
		} else {
			p.index.Behind, err = true, ctx.Err()
		}
		if err != nil || !p.index.Behind || waiting.Err() != nil {
			return err
		}
		time.Sleep(sweepPause)
	}
}

// sweepUnsaved serves a store that can be read but not written.
func (p *project) sweepUnsaved(ctx context.Context) error {
	end, limited := halfway(ctx)
	if !limited {
		end = time.Now().Add(24 * time.Hour)
	}
	return p.sweep(ctx, end)
}

// sweep reads the contracts that the index does not have as they are now, the
// newest first. It reads at least one, and leaves the index Behind if it stops at end.
func (p *project) sweep(ctx context.Context, end time.Time) error {
	x := p.index
	x.Behind, p.raw = true, nil
	ids, err := p.st.IDs()
	if err != nil {
		return err
	}
	var unread []facts.Member
	present := map[string]bool{}
	for _, id := range append(ids, keptMembers()...) {
		stamp := store.StampOf(p.memberFile(id))
		present[id] = stamp != store.Stamp{}
		m := facts.Member{ID: id, Size: stamp.Size, Modified: stamp.Modified, Changed: stamp.Modified}
		known := x.Member(id)
		if known != nil && known.Modified == m.Modified {
			m.Changed = known.Changed
		}
		if present[id] && x.Others[id] != m.Modified && (known == nil || known.Size != m.Size || known.Modified != m.Modified) {
			unread = append(unread, m)
		}
	}
	slices.SortStableFunc(unread, func(a, b facts.Member) int { return cmp.Compare(b.Changed, a.Changed) })
	for i, m := range unread {
		if i > 0 && time.Now().After(end) {
			return nil
		}
		set, ours := p.read(ctx, &m)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case ours:
			x.Put(m, set)
		default:
			x.Remove(m.ID)
			x.Others[m.ID] = m.Modified
		}
	}
	for _, m := range x.Members {
		if m.ID != "" && !present[m.ID] {
			x.Remove(m.ID)
		}
	}
	clear(x.Others)
	x.Behind = false
	return nil
}

// runStored runs a stored contract without reading any other file. It returns nil
// for another project's. A project with no id takes them all.
func (p *project) runStored(ctx context.Context, id string) (*Contract, error) {
	f, notice, err := readOrLastCopy(p.st, id)
	// Only a contract that might belong to the project is worth running.
	if p.id != "" && (err != nil || !strings.Contains(f.Text, p.id)) && notesOf(p.st, id).Project != p.id {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	c, err := loadWithoutFiles(ctx, f, id)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	if p.id != "" && projectOf(p.st, c) != p.id {
		return nil, nil
	}
	c.addNotice(notice)
	return c, nil
}

// withLinesThatBroke takes a contract that has stopped parsing for a damaged
// one, and not for an edit: what limn's last copy had still counts.
func (p *project) withLinesThatBroke(ctx context.Context, c *Contract, m *facts.Member) facts.Set {
	var last *lang.File
	var written map[string]int
	for i := range c.Results {
		unit := c.Results[i].Unit
		if unit == nil || unit.Faults == nil {
			continue
		}
		if written == nil {
			if last = lastCopy(p.st, m.ID); last == nil {
				break
			}
			written = countLines(last)
		}
		line := c.File.Position(unit.Faults[0].Span.Start).Line
		if written[strings.TrimSpace(c.File.Slice(c.File.Line(line)))] > 0 {
			continue
		}
		before, err := loadWithoutFiles(ctx, last, m.ID)
		if err != nil {
			break
		}
		m.Problem = fmt.Sprintf("%s:%d no longer parses, so what limn's last copy had still counts; mend the line, or go back with `limn undo --session-id %s`", c.File.Name, line, m.ID)
		return facts.Set{Held: append(before.facts.Held, c.facts.Held...), Withdrawn: append(before.facts.Withdrawn, c.facts.Withdrawn...)}
	}
	return c.facts
}

// read returns what a member holds, or false if it is another project's. It notes in m what is wrong with it.
func (p *project) read(ctx context.Context, m *facts.Member) (set facts.Set, ours bool) {
	if !isContract(*m) {
		return p.readKept(ctx, m), true
	}
	switch c, problem := p.runStored(ctx, m.ID); {
	case problem != nil:
		m.Problem = problem.Error() + "; what it recorded is left out"
		return facts.Set{}, true
	case c == nil:
		return facts.Set{}, false
	case c.Notices != nil:
		m.Problem = c.Notices[0]
		return c.facts, true
	default:
		return p.withLinesThatBroke(ctx, c, m), true
	}
}
