package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/contracts"
)

// stampsID keeps the stamps like a session's state, under an id that no host makes.
const stampsID = "limn-hooks"

// firedFile is an empty file whose time says when a host last called the hook.
func firedFile(w *contracts.Workspace, h host.Host, moment host.Moment) (string, error) {
	return w.SessionFile(stampsID, string(h)+"."+string(moment))
}

// noteFired gives up quietly: the stamp serves only `limn doctor`.
func noteFired(w *contracts.Workspace, h host.Host, moment host.Moment) {
	now := time.Now()
	if path, err := firedFile(w, h, moment); err == nil && os.Chtimes(path, now, now) != nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// LastFired returns when a host last called the hook at a moment, or the zero time.
func LastFired(w *contracts.Workspace, h host.Host, moment host.Moment) time.Time {
	if path, err := firedFile(w, h, moment); err == nil {
		if info, err := os.Stat(path); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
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
