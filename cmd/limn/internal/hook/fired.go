package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/contracts"
)

// stampsID keeps the stamps like a session's state, under an id that no host makes.
const stampsID = "limn-hooks"

// watched lists the moments whose last firing is noted.
func watched() []host.Moment { return []host.Moment{host.Start, host.BeforeTool, host.ReplyEnd} }

// firedFile is an empty file whose time says when a host last called the hook.
func firedFile(w *contracts.Workspace, h host.Host, moment host.Moment) (string, error) {
	return w.SessionFile(stampsID, host.Name(h)+"."+string(moment))
}

// noteFired gives up quietly: the stamp serves only `limn doctor`.
func noteFired(w *contracts.Workspace, h host.Host, moment host.Moment) {
	if !slices.Contains(watched(), moment) {
		return
	}
	now := time.Now()
	if path, err := firedFile(w, h, moment); err == nil && os.Chtimes(path, now, now) != nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// LastFired returns when a host last called the hook, for each moment at which it has.
func LastFired(w *contracts.Workspace, h host.Host) map[host.Moment]time.Time {
	times := map[host.Moment]time.Time{}
	for _, moment := range watched() {
		path, _ := firedFile(w, h, moment) // without a store, nothing has fired
		if info, err := os.Stat(path); err == nil {
			times[moment] = info.ModTime()
		}
	}
	return times
}

// WritableStore returns the store's folder if a hook could write a contract there.
func WritableStore(w *contracts.Workspace) (string, error) {
	path, err := w.Path(stampsID)
	if err == nil {
		_, err = w.PrepareStore()
	}
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(path)
	probe, err := os.CreateTemp(dir, ".tmp-*")
	if err != nil {
		return "", fmt.Errorf("%s cannot be written: %w", dir, errors.Unwrap(err))
	}
	return dir, errors.Join(probe.Close(), os.Remove(probe.Name()))
}
