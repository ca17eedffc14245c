//go:build linux

package hosts

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// screen is a host's interactive session, on a terminal that script(1) provides.
type screen struct {
	*desk
	keys io.Writer
	log  string
}

// openScreen takes arguments that need no quoting. The host ends with the test.
func (d *desk) openScreen(ready string, args ...string) *screen {
	d.t.Helper()
	s := &screen{desk: d, log: filepath.Join(d.t.TempDir(), "screen")}
	cmd := exec.Command("script", "-qfc", `stty cols 150 rows 50; exec "$HOST" `+strings.Join(args, " "), s.log)
	cmd.Dir = d.project
	cmd.Env = append(slices.Clone(d.environment), "TERM=xterm-256color", "SHELL=/bin/sh", "HOST="+d.programPath())
	var err error
	if s.keys, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		// A host that is hung up on runs its last hooks while the test's folder is being removed.
		_, _ = io.WriteString(s.keys, "/quit")
		time.Sleep(time.Second)
		_, _ = io.WriteString(s.keys, "\r")
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
	s.await(0, ready)
	return s
}

func (s *screen) shown() string {
	data, _ := os.ReadFile(s.log)
	return string(data)
}

// await returns once a text has been shown and the screen has come to rest.
func (s *screen) await(from int, text string) {
	s.t.Helper()
	for began, before := time.Now(), ""; time.Since(began) < time.Minute; time.Sleep(time.Second) {
		shown := s.shown()
		if shown == before && strings.Contains(shown[from:], text) {
			return
		}
		before = shown
	}
	s.t.Fatalf("the screen never showed %q; it ends:\n%s", text, s.shown()[max(0, len(s.shown())-3000):])
}

// enter types a line and waits for its effect.
func (s *screen) enter(line, effect string) {
	s.t.Helper()
	from := len(s.shown())
	_, _ = io.WriteString(s.keys, line)
	s.await(from, "")
	_, _ = io.WriteString(s.keys, "\r")
	s.await(from, effect)
}
