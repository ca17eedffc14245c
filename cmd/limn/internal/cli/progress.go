package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
)

// progress keeps a count on the last line of a terminal, once a run has proved long.
type progress struct {
	app         *app
	done, total int
	next        time.Time // when to draw again; zero if stderr is no terminal
	drawn       bool
}

func (a *app) newProgress(total int) *progress {
	p := &progress{app: a, total: total}
	if render.IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		p.next = time.Now().Add(500 * time.Millisecond)
	}
	return p
}

func (p *progress) step() {
	p.done++
	if p.next.IsZero() || time.Now().Before(p.next) {
		return
	}
	fmt.Fprintf(p.app.diagnostics.W, "\rchecked %d of %d files", p.done, p.total)
	p.next, p.drawn = time.Now().Add(100*time.Millisecond), true
}

// clear makes room for other output.
func (p *progress) clear() {
	if p.drawn {
		fmt.Fprint(p.app.diagnostics.W, "\r\x1b[K")
		p.next, p.drawn = time.Now(), false
	}
}
