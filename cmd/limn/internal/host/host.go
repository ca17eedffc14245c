// Package host names the agent programs that limn can hook into, and the
// moments at which they call it.
package host

import (
	"fmt"
	"slices"
)

// Host is an agent program, as the command line spells it.
type Host string

// The hosts with hooks.
const (
	ClaudeCode Host = "claude-code"
	Codex      Host = "codex"
	Gemini     Host = "gemini"
)

// All lists the hosts.
func All() []Host { return []Host{ClaudeCode, Codex, Gemini} }

// Parse reads a host's name. It also takes "claude" and "gemini-cli".
func Parse(name string) (Host, error) {
	switch {
	case slices.Contains(All(), Host(name)):
		return Host(name), nil
	case name == "claude":
		return ClaudeCode, nil
	case name == "gemini-cli":
		return Gemini, nil
	}
	return "", fmt.Errorf("unknown host %q: want claude-code, codex or gemini", name)
}

// Title is the product's name.
func (h Host) Title() string {
	switch h {
	case ClaudeCode:
		return "Claude Code"
	case Codex:
		return "Codex"
	default:
		return "Gemini CLI"
	}
}

// Moment is a point in a session at which limn acts.
type Moment string

// The moments. Every other event is Ignored.
const (
	Ignored    Moment = ""
	Start      Moment = "start"
	BeforeTool Moment = "tool"
	ReplyEnd   Moment = "reply"
)

// Moments lists the moments at which limn acts.
func Moments() []Moment { return []Moment{Start, BeforeTool, ReplyEnd} }

// Event is the host's name for a moment.
func (h Host) Event(m Moment) string {
	switch {
	case m == Start:
		return "SessionStart"
	case m == BeforeTool && h == Gemini:
		return "BeforeTool"
	case m == BeforeTool:
		return "PreToolUse"
	case m == ReplyEnd && h == Gemini:
		return "AfterAgent"
	case m == ReplyEnd:
		return "Stop"
	}
	return ""
}

// Moment is the inverse of Event.
func (h Host) Moment(event string) Moment {
	for _, m := range Moments() {
		if h.Event(m) == event {
			return m
		}
	}
	return Ignored
}

// ShellTools names the tools with which the host's agent runs a command line.
func (h Host) ShellTools() []string {
	switch h {
	case ClaudeCode:
		return []string{"Bash", "PowerShell"}
	case Codex:
		return []string{"Bash"}
	default:
		return []string{"run_shell_command"}
	}
}
