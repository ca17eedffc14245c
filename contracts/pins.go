package contracts

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/limn-lang/limn/runtime"
	"github.com/limn-lang/limn/runtime/cite"
)

// Pinned is a text that a source was once bound to.
type Pinned struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Pin  string `json:"pin"`
}

// pins lists the texts that the contract itself has pinned, in order.
func (c *Contract) pins() []Pinned {
	var pins []Pinned
	for _, e := range c.Events {
		if isOwnPin(e) {
			pins = append(pins, Pinned{e.Symbol.Name, e.Symbol.Binding.Path, e.Symbol.Binding.Pin})
		}
	}
	return pins
}

func isOwnPin(e runtime.Event) bool {
	return e.Kind == runtime.Stored && e.Symbol.Binding != nil && e.Symbol.Binding.Pin != "" && !e.Statement.Inherited
}

func pinLines(pins []Pinned) []byte {
	var lines []byte
	for _, pin := range pins {
		line, _ := json.Marshal(pin) // strings always encode
		lines = append(append(lines, line...), '\n')
	}
	return lines
}

// pinned lists the distinct texts that a project's contracts have pinned, newest first.
func (s *store) pinned(ctx context.Context, project string) ([]Pinned, error) {
	if _, err := s.current(ctx, project); err != nil {
		return nil, err
	}
	var pins []Pinned
	data, err := os.ReadFile(s.projectFile(project, pinsFile))
	if err != nil {
		if _, pins, err = s.rebuild(ctx, project); err != nil {
			return nil, err
		}
	}
	for line := range strings.Lines(string(data)) {
		var pin Pinned
		if json.Unmarshal([]byte(line), &pin) == nil {
			pins = append(pins, pin)
		}
	}
	slices.Reverse(pins)
	seen := map[Pinned]bool{}
	return slices.DeleteFunc(pins, func(pin Pinned) bool {
		defer func() { seen[pin] = true }()
		return seen[pin]
	}), nil
}

// Pinned lists the texts that the project's contracts have pinned, newest first.
func (w *Workspace) Pinned(ctx context.Context) ([]Pinned, error) {
	s, err := w.store()
	if err != nil {
		return nil, err
	}
	return s.pinned(ctx, w.Project)
}

// Snapshot returns the project's copy of a pinned text, with its credentials masked, or nil if there is none.
func (w *Workspace) Snapshot(pin string) *cite.Source {
	if text := w.snapshot(w.Project, "", pin); text != nil {
		return text.Masked().Raw()
	}
	return nil
}
