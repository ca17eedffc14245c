package contracts

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/contracts/internal/store"
	"github.com/limn-lang/limn/lang"
)

// Three members of an index are no session's. Each is a file of the project's
// folder that lists acts as `inherited` statements, and only ever grows.
const (
	// inheritedMember holds what contracts refer to in place of a copy. So in a
	// large project, as in a small one, a fact outlives the contract that recorded it.
	inheritedMember = "+inherited"
	// sharedMember ends the acts whose facts have moved to the project's contract.
	sharedMember = "+shared"
	// withdrawnMember ends those that an erased session had withdrawn.
	withdrawnMember = "+withdrawn"
)

func keptMembers() []string { return []string{inheritedMember, sharedMember, withdrawnMember} }

func (p *project) memberFile(id string) string {
	if name, kept := strings.CutPrefix(id, "+"); kept {
		return p.file(name + ".limn")
	}
	return p.st.ContractFile(id)
}

func keptSet(member string, held []*facts.Held) facts.Set {
	if member == inheritedMember {
		return facts.Set{Held: held}
	}
	var set facts.Set
	for _, h := range held {
		set.Withdrawn = append(set.Withdrawn, facts.Withdrawal{Held: h})
	}
	return set
}

// keep adds acts to one of those members. The project must be locked, and marked as behind until its index is saved.
func (p *project) keep(member string, held []*facts.Held) error {
	if len(held) == 0 {
		return nil
	}
	x, path := p.index, p.memberFile(member)
	known, lines := x.Member(member), facts.Inherited(held, false)
	isNew := store.StampOf(path) == store.Stamp{}
	if isNew {
		var declarations []string
		for _, kind := range facts.ListKinds() {
			declarations = append(declarations, facts.ListStatement(facts.InheritedList(kind)))
		}
		lines = append(declarations, lines...)
	}
	inStep := known != nil && !p.changed(*known)
	if err := disk.AppendLine(path, []byte(strings.Join(lines, "\n"))); err != nil {
		return err
	}
	p.raw = nil
	switch {
	case isNew:
		x.Put(p.justWritten(member), keptSet(member, held))
	case inStep:
		x.Extend(p.justWritten(member), keptSet(member, held))
	default:
		x.Behind = true
	}
	return nil
}

// update changes the project's own files under its lock, and keeps the index in step.
func (p *project) update(ctx context.Context, change func() error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	p.load()
	if err := p.markBehind(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	_ = p.save() // it is still marked
	return nil
}

func (p *project) readKept(ctx context.Context, m *facts.Member) facts.Set {
	data, err := os.ReadFile(p.memberFile(m.ID))
	if err != nil {
		m.Problem = err.Error()
		return facts.Set{}
	}
	// Each line stands alone, so one that a crash cut short costs no other.
	c, err := loadWithoutFiles(ctx, lang.NewFile(p.memberFile(m.ID), string(data)), "")
	if err != nil {
		m.Problem = p.memberFile(m.ID) + ": " + err.Error()
		return facts.Set{}
	}
	return keptSet(m.ID, slices.DeleteFunc(c.facts.Held, func(h *facts.Held) bool { return h.Own }))
}
