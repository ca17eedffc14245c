package contracts

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/facts"
	"github.com/limn-lang/limn/contracts/internal/store"
	"github.com/limn-lang/limn/lang/phrase"
)

// Adopt makes this workspace's project and another one project, under the other's id. The workspace is out of date afterwards.
func (w *Workspace) Adopt(ctx context.Context, other string) error {
	p, err := w.project()
	if err != nil {
		return err
	}
	adopted := &project{st: p.st, id: other}
	if store.CheckID(other) == nil && other != p.id {
		if _, err := adopted.current(ctx, watchMany); err != nil {
			return err
		}
	}
	switch {
	case other == p.id:
		return nil
	case store.CheckID(other) != nil || !adopted.inUse():
		return fmt.Errorf("the store has %w of a project %q; `limn list --all` shows its projects", ErrNoContract, phrase.Brief(other))
	}
	w.identityIn(p.st)
	if err := p.st.MoveSnapshots(p.id, other); err != nil {
		return err
	}
	for _, member := range keptMembers() {
		set := p.readKept(ctx, &facts.Member{ID: member})
		for _, withdrawal := range set.Withdrawn {
			set.Held = append(set.Held, withdrawal.Held)
		}
		if err := adopted.update(ctx, func() error { return adopted.keep(member, set.Held) }); err != nil {
			return err
		}
	}
	ids, err := p.sessions(ctx)
	for _, id := range ids {
		if err == nil {
			_, err = p.st.RewriteSession(ctx, id, func(_, text string) (string, bool) { return strings.ReplaceAll(text, p.id, other), true })
		}
	}
	if err = cmp.Or(err, adopted.reindex(ctx)); err != nil {
		return err
	}
	if err := p.st.Repoint(ctx, p.id, other); err != nil {
		return err
	}
	return os.RemoveAll(p.st.ProjectFile(p.id))
}
