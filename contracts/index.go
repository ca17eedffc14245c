package contracts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/contracts/internal/store"
	"github.com/limn-lang/limn/runtime"
)

const (
	indexFile = "index"
	// dirtyFile exists while a contract may be ahead of the index.
	dirtyFile = "dirty"
	// formerIndexFile is what earlier releases keep. If it is there, one of them has written to the project.
	formerIndexFile = "index.json"
)

// How many of the newest contracts are checked for direct edits.
const (
	watchFew  = 16  // by what runs on every event
	watchMany = 256 // once in a session, or for a person
)

// project is a project's folder in the store, with its index. The index can always be made again from the contracts.
type project struct {
	st      *store.Store
	id      string
	watched string // a contract to check for edits, however old

	index *facts.Index // as it was last read or written
	raw   []byte
}

func (w *Workspace) project() (*project, error) {
	s, err := w.store()
	return &project{st: s, id: w.Project}, err
}

func (p *project) file(name string) string { return p.st.ProjectFile(p.id, name) }

func (p *project) has(name string) bool { return store.StampOf(p.file(name)) != store.Stamp{} }

func (p *project) lock(ctx context.Context) (unlock func(), err error) {
	return p.st.Lock(ctx, p.st.ProjectFile(p.id))
}

func (p *project) markBehind() error {
	if p.id == "" {
		return nil
	}
	return os.WriteFile(p.file(dirtyFile), nil, 0o600)
}

// load returns the index as it is stored, marked as behind if it is missing or a change was left unfinished.
func (p *project) load() *facts.Index {
	data, _ := os.ReadFile(p.file(indexFile)) // missing or damaged, it is made again
	if p.index == nil || p.raw == nil || !bytes.Equal(data, p.raw) {
		p.index, p.raw = facts.DecodeIndex(data), data
	}
	if p.index == nil {
		p.index, p.raw = &facts.Index{Behind: true, Others: map[string]int64{}}, nil
		p.seedFromFormer()
	}
	if p.has(dirtyFile) || p.has(formerIndexFile) {
		p.index.Behind = true
	}
	return p.index
}

// seedFromFormer lets an earlier release's index serve until the contracts have been read.
func (p *project) seedFromFormer() {
	var former struct {
		Live []struct {
			Kind                    Kind
			Text, Path, Reason, Pin string
			Origins                 []string
		}
		Recent []struct{ ID string }
	}
	data, err := os.ReadFile(p.file(formerIndexFile))
	if err != nil || json.Unmarshal(data, &former) != nil || len(former.Recent) == 0 {
		return
	}
	var set facts.Set
	for _, h := range former.Live {
		if h.Kind == facts.Source {
			h.Path = runtime.Binding{Path: h.Path}.String()
		}
		set.Held = append(set.Held, &facts.Held{Fact: facts.Fact{Kind: h.Kind, Text: h.Text, Path: h.Path}, Origins: h.Origins, Reason: h.Reason, Pin: h.Pin})
	}
	p.index.Put(facts.Member{ID: facts.Former, Changed: store.StampOf(p.file(formerIndexFile)).Modified}, set)
}

// save stores the index, which carries the mark of being behind from then on.
func (p *project) save() error {
	p.raw = p.index.Encode()
	if err := disk.ReplaceUnsynced(p.file(indexFile), p.raw); err != nil {
		return err
	}
	_ = os.Remove(p.file(dirtyFile)) // left behind, these only cost a sweep
	if os.Remove(p.file(formerIndexFile)) == nil {
		_ = os.Remove(p.file("pins.jsonl"))
	}
	return nil
}

func isContract(m facts.Member) bool { return !strings.HasPrefix(m.ID, "+") }

// inUse reports whether the project is known to have a contract, without reading any.
func (p *project) inUse() bool {
	x := p.load()
	return x.Member(facts.Former) != nil || x.Newest(1, isContract) != nil
}

func (p *project) changed(m facts.Member) bool {
	return store.StampOf(p.memberFile(m.ID)) != store.Stamp{Size: m.Size, Modified: m.Modified}
}

// upToDate checks the index against some of the newest contracts.
func (p *project) upToDate(watch int) bool {
	x := p.load()
	if x.Behind {
		return false
	}
	if m := x.Member(p.watched); p.watched != "" && m != nil && p.changed(*m) {
		return false
	}
	for _, m := range x.Newest(watch, isContract) {
		if p.changed(m) {
			return false
		}
	}
	return true
}

// current returns the index, brought up to date first. If ctx has a deadline, it
// spends half of the time on that, and may return the last good state, still Behind.
func (p *project) current(ctx context.Context, watch int) (*facts.Index, error) {
	if p.upToDate(watch) {
		return p.index, nil
	}
	if ids, err := p.st.IDs(); err != nil || ids == nil && p.raw == nil {
		return &facts.Index{}, err
	}
	err := p.catchUp(ctx)
	return p.index, err
}

// commit runs write, which stores a session's contract, and keeps the index in step.
func (p *project) commit(ctx context.Context, s *session, set facts.Set, write func() error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	x := p.load()
	if err := p.markBehind(); err != nil {
		return fmt.Errorf("cannot write to the store: %w", err)
	}
	if s.refers {
		if err := p.keep(inheritedMember, x.NotHeldBy(inheritedMember, inheritable(x))); err != nil {
			return err
		}
	}
	if err := write(); err != nil {
		return err
	}
	// The contract is safe. If the index cannot follow, it stays marked and catches up later.
	if s.batch {
		return nil
	}
	x.Put(p.justWritten(s.id), set)
	if x.Behind {
		_ = p.sweep(ctx, sliceEnd(ctx))
	}
	_ = p.save()
	return nil
}

// justWritten describes a member that limn has just changed, as the newest.
func (p *project) justWritten(id string) facts.Member {
	stamp := store.StampOf(p.memberFile(id))
	m := facts.Member{ID: id, Size: stamp.Size, Modified: stamp.Modified, Changed: time.Now().UnixNano()}
	for _, newest := range p.index.Newest(1, isContract) {
		m.Changed = max(m.Changed, newest.Changed+1)
	}
	return m
}

// Reindex reads all of the project's contracts again.
func (w *Workspace) Reindex(ctx context.Context) error {
	p, err := w.project()
	if err != nil {
		return err
	}
	return p.reindex(ctx)
}

func (p *project) reindex(ctx context.Context) error {
	err := p.update(ctx, func() error {
		p.rereadAll()
		return nil
	})
	for err == nil && p.index.Behind {
		err = p.catchUp(ctx)
	}
	return err
}

// rereadAll has the next sweep take every member for changed.
func (p *project) rereadAll() {
	for i := range p.index.Members {
		p.index.Members[i].Size = -1
	}
	p.index.Behind = true
}

// Newest returns the id of the project's most recently changed contract.
func (w *Workspace) Newest(ctx context.Context) (string, error) {
	p, err := w.project()
	if err != nil {
		return "", err
	}
	x, err := p.current(ctx, watchFew)
	if err != nil {
		return "", err
	}
	for _, m := range x.Newest(1, isContract) {
		return m.ID, nil
	}
	return "", fmt.Errorf("there is %w for the project in %s", ErrNoContract, w.Root)
}
