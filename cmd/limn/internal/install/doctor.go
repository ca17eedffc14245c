package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// Level says how a Finding bears on enforcement.
type Level string

// The levels. A Problem means that limn is registered but cannot work.
const (
	Fine    Level = "ok"
	Absent  Level = "-"
	Warning Level = "warning"
	Problem Level = "problem"
)

// Finding is one line of `limn doctor`.
type Finding struct {
	Level Level
	Text  string
}

type findings []Finding

func (f *findings) add(level Level, format string, args ...any) {
	*f = append(*f, Finding{level, fmt.Sprintf(format, args...)})
}

// Examine reports on a host's user and project settings. lastFired tells when
// the host last called the hook, or the zero time if it never has.
func (s Setup) Examine(h host.Host, lastFired func(host.Moment) time.Time) []Finding {
	var report findings
	scopes := []Setup{s.scoped(false)}
	if s.scoped(true).layout(h).hooks != scopes[0].layout(h).hooks {
		scopes = append(scopes, s.scoped(true))
	}
	registered := 0
	for _, scope := range scopes {
		if scope.examineHooks(h, &report) {
			registered++
			scope.examineExtras(h, &report)
		}
	}
	if registered == 0 {
		report.add(Absent, "not registered; `limn install %s` does that", h)
		return report
	}
	if registered > 1 {
		report.add(Warning, "registered for both the user and the project, so a hook may run twice; uninstall one")
	}
	for _, scope := range scopes {
		if path, setting := scope.offSwitch(h); setting != "" {
			report.add(Problem, "%s switches all hooks off: %s", path, setting)
		}
	}
	examineFiring(h, lastFired, &report)
	for _, warning := range s.upstreamWarnings(h) {
		report.add(Warning, "%s", warning)
	}
	return report
}

func (s Setup) installCommand(h host.Host) string {
	if s.Project {
		return fmt.Sprintf("`limn install %s --project`", h)
	}
	return fmt.Sprintf("`limn install %s`", h)
}

func (s Setup) examineHooks(h host.Host, report *findings) (registered bool) {
	path := s.layout(h).hooks
	settings, err := readSettings(path)
	if err != nil {
		report.add(Problem, "%v", err)
		return false
	}
	var missing, programs []string
	mode := ""
	for _, moment := range host.Moments() {
		own := ownHandlers(settings.get("hooks").get(h.Event(moment)))
		if len(own) == 0 {
			missing = append(missing, h.Event(moment))
			continue
		}
		executable, args := program(own[0].get("command").text())
		programs = append(programs, executable)
		if slices.Contains(args, "--strict") {
			mode = " (strict)"
		}
	}
	if len(programs) == 0 {
		return false
	}
	report.add(Fine, "hooks registered%s in %s", mode, path)
	if len(missing) > 0 {
		report.add(Problem, "no hook for %s; run %s", strings.Join(missing, " or "), s.installCommand(h))
	}
	for _, executable := range slices.Compact(programs) {
		if _, err := exec.LookPath(executable); err != nil {
			report.add(Problem, "the hooks run %s, which is missing or not executable; run %s", executable, s.installCommand(h))
		}
	}
	if settings.hasTrailingComma() {
		report.add(Problem, "%s", trailingCommaNote(path))
	}
	return true
}

func (s Setup) codexConfig() (codexConfig, error) {
	path := s.layout(host.Codex).servers
	file, err := readFile(path)
	if err != nil {
		return codexConfig{}, err
	}
	config, err := parseCodexConfig(file.Before)
	if err != nil {
		return codexConfig{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

func (s Setup) hasServer(h host.Host) (bool, error) {
	if h == host.Codex {
		config, err := s.codexConfig()
		return config.Servers.Limn != nil, err
	}
	settings, err := readSettings(s.layout(h).servers)
	return settings.get("mcpServers").get("limn").exists(), err
}

func (s Setup) examineExtras(h host.Host, report *findings) {
	files := s.layout(h)
	switch found, err := s.hasServer(h); {
	case err != nil:
		report.add(Problem, "%v", err)
	case found:
		report.add(Fine, "MCP server registered in %s", files.servers)
	default:
		report.add(Warning, "no MCP server in %s; run %s", files.servers, s.installCommand(h))
	}
	if _, err := os.Stat(files.skill()); err == nil {
		report.add(Fine, "skill at %s", files.skill())
	} else {
		report.add(Warning, "no skill at %s; run %s", files.skill(), s.installCommand(h))
	}
}

// offSwitch finds a setting that keeps the host from running any hook.
func (s Setup) offSwitch(h host.Host) (path, setting string) {
	files := s.layout(h)
	if h == host.Codex {
		if config, _ := s.codexConfig(); config.Features.Hooks != nil && !*config.Features.Hooks {
			return files.servers, "features.hooks is false"
		}
		return "", ""
	}
	for _, path := range []string{files.hooks, strings.TrimSuffix(files.hooks, ".json") + ".local.json"} {
		settings, _ := readSettings(path)
		switch {
		case settings.get("disableAllHooks").literal().Kind() == 't':
			return path, "disableAllHooks is true"
		case settings.get("hooksConfig").get("enabled").literal().Kind() == 'f':
			return path, "hooksConfig.enabled is false"
		}
	}
	return "", ""
}

func examineFiring(h host.Host, lastFired func(host.Moment) time.Time, report *findings) {
	silent := false
	for _, moment := range host.Moments() {
		switch when := lastFired(moment); {
		case !when.IsZero():
			report.add(Fine, "%s last fired %s", h.Event(moment), when.Local().Format(time.DateTime))
		case moment == host.BeforeTool:
			report.add(Absent, "%s has not fired for a git commit yet", h.Event(moment))
		default:
			report.add(Warning, "%s is registered but has never fired", h.Event(moment))
			silent = true
		}
	}
	switch {
	case silent && h == host.Codex:
		report.add(Warning, "%s", codexApproval)
	case silent:
		report.add(Warning, "Start a new %s session in a folder that it trusts, send a message, and look again.", h.Title())
	case h == host.Codex:
		report.add(Absent, "after an install that changes the command, approve the hooks again in /hooks")
	}
}

// upstreamWarnings looks for the Python session-contracts skill. It tells the
// agent to rewrite the whole contract file, which goes around the gate.
func (s Setup) upstreamWarnings(h host.Host) []string {
	folders := []string{s.scoped(false).layout(h).skills, s.scoped(true).layout(h).skills}
	if h != host.ClaudeCode {
		folders = append(folders, filepath.Join(s.Home, ".agents", "skills"), filepath.Join(s.Root, ".agents", "skills"))
	}
	slices.Sort(folders)
	var warnings []string
	for _, folder := range slices.Compact(folders) {
		skills, _ := os.ReadDir(folder)
		for _, skill := range skills {
			if path := filepath.Join(folder, skill.Name()); isUpstreamSkill(path) {
				warnings = append(warnings, "The session-contracts skill at "+path+
					" tells the agent to rewrite the contract file, which bypasses limn's checks. Remove it, and its SessionStart hook.")
			}
		}
	}
	return warnings
}

func isUpstreamSkill(folder string) bool {
	file, err := readFile(filepath.Join(folder, "SKILL.md"))
	if err != nil || !file.Existed {
		return false
	}
	for line := range strings.Lines(file.Before) {
		if name, ok := strings.CutPrefix(line, "name:"); ok {
			return strings.Contains(name, "session-contracts")
		}
	}
	return strings.Contains(filepath.Base(folder), "session-contracts")
}
