// Package known lists the hosts. A new one is a folder beside this, and a line here.
package known

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/host/claude"
	"github.com/limn-lang/limn/cmd/limn/internal/host/codex"
	"github.com/limn-lang/limn/cmd/limn/internal/host/copilot"
	"github.com/limn-lang/limn/cmd/limn/internal/host/gemini"
	"github.com/limn-lang/limn/cmd/limn/internal/host/hookless"
	"github.com/limn-lang/limn/cmd/limn/internal/host/opencode"
)

// Hosts lists every host.
func Hosts() []host.Host {
	return []host.Host{
		claude.Adapter{}, codex.Adapter{}, gemini.Adapter{}, copilot.Adapter{}, opencode.Adapter{},
		hookless.ClaudeDesktop{}, hookless.Any{},
	}
}

// Adapters lists the hosts that have hooks.
func Adapters() []host.Adapter {
	var adapters []host.Adapter
	for _, h := range Hosts() {
		if adapter, ok := h.(host.Adapter); ok {
			adapters = append(adapters, adapter)
		}
	}
	return adapters
}

// Names returns the usual name of each host.
func Names[H host.Host](hosts []H) []string {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = host.Name(h)
	}
	return names
}

// Find picks a host by any of its names.
func Find[H host.Host](hosts []H, name string) (found H, err error) {
	for _, h := range hosts {
		if slices.Contains(h.Names(), name) {
			return h, nil
		}
	}
	return found, fmt.Errorf("unknown host %q: want one of %s", name, strings.Join(Names(hosts), ", "))
}

// Decode reads a payload that came to a hook registered for one host, and
// returns the adapter of the host that really sent it.
func Decode(registered host.Adapter, payload []byte) (host.Adapter, host.Event) {
	for _, adapter := range Adapters() {
		if borrower, ok := adapter.(host.Borrower); ok && borrower.Sent(payload, registered) {
			event := borrower.Decode(payload)
			if borrower.HasOwnHooks(event) {
				event.Moment = host.Ignored
			}
			return borrower, event
		}
	}
	return registered, registered.Decode(payload)
}
