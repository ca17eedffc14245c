package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// Setup says where and how limn is installed.
type Setup struct {
	Executable string
	Home       string
	Root       string // the project's
	Project    bool   // use the project's settings, not the user's
	Strict     bool
	Windows    bool
	// The hosts' own ways to move their settings; empty where not in use.
	ClaudeDir, CodexDir, GeminiHome string
}

// NewSetup describes this machine and this program.
func NewSetup(root string, project bool) (Setup, error) {
	home, err := os.UserHomeDir()
	if err != nil && !project {
		return Setup{}, fmt.Errorf("cannot find the home folder, which holds the agent's settings: %w", err)
	}
	executable, err := Executable(project)
	if err != nil {
		return Setup{}, fmt.Errorf("cannot find limn's own path: %w", err)
	}
	return Setup{
		Executable: executable, Home: home, Root: root, Project: project, Windows: runtime.GOOS == "windows",
		ClaudeDir: os.Getenv("CLAUDE_CONFIG_DIR"), CodexDir: os.Getenv("CODEX_HOME"), GeminiHome: os.Getenv("GEMINI_CLI_HOME"),
	}, nil
}

// layout is where a host keeps what limn adds. hooks and servers may be one file.
type layout struct {
	hooks, servers, skills string
}

func (l layout) skill() string { return filepath.Join(l.skills, "limn", "SKILL.md") }

func (s Setup) layout(h host.Host) layout {
	if s.Project {
		s = Setup{Home: s.Root, Project: true}
	}
	switch h {
	case host.ClaudeCode:
		dir := cmp.Or(s.ClaudeDir, filepath.Join(s.Home, ".claude"))
		servers := filepath.Join(cmp.Or(s.ClaudeDir, s.Home), ".claude.json")
		if s.Project {
			servers = filepath.Join(s.Home, ".mcp.json")
		}
		return layout{filepath.Join(dir, "settings.json"), servers, filepath.Join(dir, "skills")}
	case host.Codex:
		dir := cmp.Or(s.CodexDir, filepath.Join(s.Home, ".codex"))
		return layout{filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml"), filepath.Join(dir, "skills")}
	default:
		dir := filepath.Join(cmp.Or(s.GeminiHome, s.Home), ".gemini")
		settings := filepath.Join(dir, "settings.json")
		return layout{settings, settings, filepath.Join(dir, "skills")}
	}
}

func (s Setup) scoped(project bool) Setup {
	s.Project = project
	return s
}
