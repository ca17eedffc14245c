package contracts

import (
	"context"
	"slices"
	"sync"

	"github.com/limn-lang/limn/contracts/internal/sourcefile"
	"github.com/limn-lang/limn/runtime"
)

// earlierPins is how many of a file's past versions are searched for a lost quotation.
const earlierPins = 20

// pinner pins files for one change to a contract, be it the gate's or Init's.
type pinner struct {
	judge
	session *session
	keep    map[string]*sourceText // snapshots to store, by hash
	history func() []Pinned        // the project's pins, read when first needed
}

func newPinner(ctx context.Context, s *session) *pinner {
	p := &pinner{judge: judge{ctx: ctx, w: s.w, project: s.w.Project}, session: s, keep: map[string]*sourceText{}}
	p.history = sync.OnceValue(func() []Pinned {
		pinned, _ := s.pinned(ctx, p.project) // without the list, only this contract's pins count
		return pinned
	})
	return p
}

// pin binds a path to what the file says now or, if it is gone, to a snapshot that this project took of it.
func (p *pinner) pin(claimed runtime.Binding) (runtime.Binding, error) {
	path, err := sourcefile.Relative(p.w.Root, claimed.Path)
	if err != nil {
		return runtime.Binding{}, err
	}
	file := p.w.file(p.ctx, runtime.Binding{Path: path})
	if file.err == nil {
		p.keep[file.hash()] = file
		return runtime.Binding{Path: path, Pin: file.hash()}, nil
	}
	pins := p.pinsOf(path)
	if slices.Contains(pins, claimed.Pin) {
		pins = []string{claimed.Pin}
	}
	for _, pin := range pins {
		if p.fallback(file, pin) != nil {
			return runtime.Binding{Path: path, Pin: pin}, nil
		}
	}
	return runtime.Binding{}, file.err
}

// pinsOf lists the versions of a file that this contract and then its project have pinned, newest first.
func (p *pinner) pinsOf(path string) []string {
	var pins []string
	add := func(from, pin string) {
		if from == path && pin != "" && len(pins) < earlierPins && !slices.Contains(pins, pin) {
			pins = append(pins, pin)
		}
	}
	for _, source := range slices.Backward(p.sources) {
		if source.Binding != nil {
			add(source.Binding.Path, source.Binding.Pin)
		}
	}
	for _, earlier := range p.history() {
		add(earlier.Path, earlier.Pin)
	}
	return pins
}

// currentPin returns the pin of the text that a bound source reads as now.
func (p *pinner) currentPin(b *runtime.Binding) string {
	file := p.w.file(p.ctx, *b)
	if file.err != nil {
		return b.Pin
	}
	p.keep[file.hash()] = file
	return file.hash()
}

// keepSnapshots stores every text that was pinned.
func (p *pinner) keepSnapshots() error {
	for _, text := range p.keep {
		if err := p.w.keepSnapshot(p.session.store, p.project, text); err != nil {
			return err
		}
	}
	return nil
}
