package install

import (
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// hookTimeout, in seconds, is longer than the hook's own deadline, so that the
// hook is the one to tell the user what it did not check.
const hookTimeout = 15

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Shell   string `json:"shell,omitempty"`
	Timeout int    `json:"timeout,omitempty"`
}

type handlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

func (s Setup) group(h host.Host, moment host.Moment) handlerGroup {
	entry := handler{Type: "command", Command: s.hookCommand(h), Timeout: hookTimeout}
	if h == host.Gemini {
		entry.Timeout *= 1000
	}
	if h == host.ClaudeCode && s.Windows {
		entry.Shell = "powershell"
	}
	group := handlerGroup{Hooks: []handler{entry}}
	if moment == host.BeforeTool {
		group.Matcher = strings.Join(h.ShellTools(), "|")
	}
	return group
}

// ownHandlers returns limn's entries in the list of an event's groups.
func ownHandlers(groups node) []node {
	var own []node
	for _, group := range groups.items() {
		for _, entry := range group.get("hooks").items() {
			if runs(entry.get("command").text(), "hook") {
				own = append(own, entry)
			}
		}
	}
	return own
}

// addHooks updates limn's entries where they stand, or else appends them:
// Codex ties the user's approval of each hook to its position.
func (s Setup) addHooks(settings node, h host.Host) error {
	hooks, err := settings.container("hooks", "{}")
	if err != nil {
		return err
	}
	for _, moment := range host.Moments() {
		groups, err := hooks.container(h.Event(moment), "[]")
		if err != nil {
			return err
		}
		wanted, own := s.group(h, moment), ownHandlers(groups)
		if len(own) == 0 {
			if err := groups.push(wanted); err != nil {
				return err
			}
		}
		for _, entry := range own {
			if err := entry.set("command", wanted.Hooks[0].Command); err != nil {
				return err
			}
			if shell := wanted.Hooks[0].Shell; shell != "" {
				if err := entry.set("shell", shell); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func removeHooks(settings node, h host.Host) {
	hooks := settings.get("hooks")
	for _, moment := range host.Moments() {
		groups := hooks.get(h.Event(moment))
		if len(ownHandlers(groups)) == 0 {
			continue
		}
		for i, group := range slices.Backward(groups.items()) {
			entries := group.get("hooks")
			for j, entry := range slices.Backward(entries.items()) {
				if !runs(entry.get("command").text(), "hook") {
					continue
				}
				if entries.removeItem(j); entries.empty() {
					groups.removeItem(i)
				}
			}
		}
		hooks.removeIfEmpty(h.Event(moment))
		settings.removeIfEmpty("hooks")
	}
}

func (s Setup) addServer(settings node, h host.Host) error {
	servers, err := settings.container("mcpServers", "{}")
	if err != nil {
		return err
	}
	entry, err := servers.container("limn", "{}")
	if err != nil {
		return err
	}
	command, args := s.server(h)
	if err := entry.set("command", command); err != nil {
		return err
	}
	return entry.set("args", args)
}

func removeServer(settings node) {
	if servers := settings.get("mcpServers"); servers.get("limn").exists() {
		servers.remove("limn")
		settings.removeIfEmpty("mcpServers")
	}
}

func ownsStatusLine(settings node) bool {
	return runs(settings.get("statusLine").get("command").text(), "statusline")
}

func hasOtherStatusLine(settings node) bool {
	return settings.get("statusLine").exists() && !ownsStatusLine(settings)
}

func (s Setup) addStatusLine(settings node) error {
	if ownsStatusLine(settings) {
		return settings.get("statusLine").set("command", s.statusCommand())
	}
	return settings.set("statusLine", handler{Type: "command", Command: s.statusCommand()})
}
