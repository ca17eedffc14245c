package contracts

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/limn-lang/limn/contracts/internal/disk"
)

const (
	indexFile = "index.json"
	// dirtyFile exists while a contract is ahead of the index.
	dirtyFile = "dirty"
	pinsFile  = "pins.jsonl"
	// watchedContracts is how many of the newest are checked for direct edits.
	watchedContracts = 16
)

// index is a project's current state. Its size follows what is live, not how
// many contracts there are, and it can always be rebuilt from them.
type index struct {
	Live   []*holding `json:"live"`
	Recent []watched  `json:"recent"` // newest first
}

type watched struct {
	ID string `json:"id"`
	stamp
}

// readIndex returns the index, or nil if it is missing or out of date.
func (s *store) readIndex(project string) *index {
	var x index
	data, err := os.ReadFile(s.projectFile(project, indexFile))
	if err != nil || json.Unmarshal(data, &x) != nil || stampOf(s.projectFile(project, dirtyFile)) != (stamp{}) {
		return nil
	}
	if slices.ContainsFunc(x.Live, func(h *holding) bool { return h == nil || len(h.Origins) == 0 }) ||
		slices.ContainsFunc(x.Recent, func(w watched) bool { return checkID(w.ID) != nil || stampOf(s.contractFile(w.ID)) != w.stamp }) {
		return nil
	}
	return &x
}

func (s *store) saveIndex(project string, x *index) error {
	data, err := json.Marshal(x)
	if err != nil {
		return err
	}
	if err := disk.ReplaceUnsynced(s.projectFile(project, indexFile), data); err != nil {
		return err
	}
	_ = os.Remove(s.projectFile(project, dirtyFile)) // left behind, it only costs a rebuild
	return nil
}

// current returns a project's index, rebuilding it if need be.
func (s *store) current(ctx context.Context, project string) (*index, error) {
	if x := s.readIndex(project); x != nil {
		return x, nil
	}
	if ids, err := s.ids(); err != nil || ids == nil {
		return &index{}, err
	}
	unlock, err := s.lock(ctx, s.projectFile(project))
	if err != nil {
		// A store that cannot be written can still be read.
		x, _, err := s.rebuild(ctx, project)
		return x, err
	}
	defer unlock()
	if x := s.readIndex(project); x != nil {
		return x, nil
	}
	return s.rebuildAndSave(ctx, project)
}

func (s *store) rebuild(ctx context.Context, project string) (*index, []Pinned, error) {
	x, withdrawn := &index{}, map[tag]bool{}
	var held []*holding
	var pins []Pinned
	err := s.scan(ctx, project, func(id string, when stamp, c *Contract, problem error) {
		x.touch(watched{id, when})
		if problem != nil {
			return
		}
		held = append(held, c.holdings.held...)
		for gone := range c.holdings.withdrawn {
			withdrawn[gone] = true
		}
		pins = append(pins, c.pins()...)
	})
	x.merge(held, withdrawn)
	return x, pins, err
}

func (s *store) rebuildAndSave(ctx context.Context, project string) (*index, error) {
	x, pins, err := s.rebuild(ctx, project)
	if err != nil {
		return nil, err
	}
	// Both are caches: failing to keep them only costs another rebuild.
	if disk.ReplaceUnsynced(s.projectFile(project, pinsFile), pinLines(pins)) == nil {
		_ = s.saveIndex(project, x)
	}
	return x, nil
}

func (x *index) touch(w watched) {
	x.Recent = slices.Insert(slices.DeleteFunc(x.Recent, func(old watched) bool { return old.ID == w.ID }), 0, w)
	x.Recent = x.Recent[:min(len(x.Recent), watchedContracts)]
}

// merge adds what is held, and then drops what is withdrawn.
func (x *index) merge(held []*holding, withdrawn map[tag]bool) {
	live := make(map[fact]*holding, len(x.Live))
	for _, h := range x.Live {
		live[h.fact] = h
	}
	for _, h := range held {
		for _, origin := range h.Origins {
			if withdrawn[tag{h.fact, origin}] {
				continue
			}
			entry := live[h.fact]
			if entry == nil {
				entry = &holding{fact: h.fact, Reason: h.Reason, Pin: h.Pin}
				live[h.fact], x.Live = entry, append(x.Live, entry)
			}
			if !slices.Contains(entry.Origins, origin) {
				entry.Origins, entry.Pin = append(entry.Origins, origin), h.Pin
			}
		}
	}
	x.Live = slices.DeleteFunc(x.Live, func(h *holding) bool {
		h.Origins = slices.DeleteFunc(h.Origins, func(origin string) bool { return withdrawn[tag{h.fact, origin}] })
		return len(h.Origins) == 0
	})
}

// advance applies one contract's change, and reports false if the index cannot
// tell the outcome alone: a withdrawal was undone, say, or an item deleted outright.
func (x *index) advance(before, after holdings) bool {
	was, is, live := before.tags(), after.tags(), holdings{held: x.Live}.tags()
	for t := range was {
		if !is[t] && !after.withdrawn[t] {
			return false
		}
	}
	for t := range before.withdrawn {
		if !after.withdrawn[t] {
			return false
		}
	}
	var added []*holding
	for _, h := range after.held {
		for _, origin := range h.Origins {
			switch t := (tag{h.fact, origin}); {
			case was[t] || live[t]:
			case h.own:
				added = append(added, h)
			default:
				return false
			}
		}
	}
	x.merge(added, after.withdrawn)
	return true
}

// indexed runs write, which stores next, and keeps the project's index in step.
func (s *session) indexed(ctx context.Context, project string, next *Contract, previous *holdings, write func() error) error {
	if project == "" {
		return write()
	}
	unlock, err := s.lock(ctx, s.projectFile(project))
	if err != nil {
		return err
	}
	defer unlock()
	x := s.readIndex(project)
	if err := os.WriteFile(s.projectFile(project, dirtyFile), nil, 0o600); err != nil {
		return fmt.Errorf("cannot write to the store: %w", err)
	}
	if err := write(); err != nil {
		return err
	}
	// The contract is safe. If the index cannot follow, it stays dirty and is rebuilt later.
	if s.batch {
		return nil
	}
	if x == nil || previous == nil || !x.advance(*previous, next.holdings) {
		_, _ = s.rebuildAndSave(ctx, project)
		return nil
	}
	x.touch(watched{next.SessionID, stampOf(s.contractFile(next.SessionID))})
	if pins := next.pins()[min(previous.pins, next.holdings.pins):]; len(pins) == 0 || disk.AppendLine(s.projectFile(project, pinsFile), pinLines(pins)) == nil {
		_ = s.saveIndex(project, x)
	}
	return nil
}

// Reindex rebuilds the project's index from its contracts.
func (w *Workspace) Reindex(ctx context.Context) error {
	s, err := w.store()
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx, s.projectFile(w.Project))
	if err != nil {
		return err
	}
	defer unlock()
	_, err = s.rebuildAndSave(ctx, w.Project)
	return err
}

// Newest returns the id of the project's most recently changed contract.
func (w *Workspace) Newest(ctx context.Context) (string, error) {
	s, err := w.store()
	if err != nil {
		return "", err
	}
	x, err := s.current(ctx, w.Project)
	if err != nil {
		return "", err
	}
	if len(x.Recent) == 0 {
		return "", fmt.Errorf("there is %w for the project in %s", ErrNoContract, w.Root)
	}
	return x.Recent[0].ID, nil
}
