package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/host/claude"
	"github.com/limn-lang/limn/cmd/limn/internal/host/codex"
	"github.com/limn-lang/limn/cmd/limn/internal/host/gemini"
	"github.com/limn-lang/limn/cmd/limn/internal/host/hookless"
	"github.com/limn-lang/limn/cmd/limn/internal/host/known"
	"github.com/limn-lang/limn/lang"
)

func newSetup(t *testing.T) Setup {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Setup{Executable: self, Place: host.Place{Home: t.TempDir(), Root: t.TempDir(), Getenv: func(string) string { return "" }}}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o750)); err != nil {
		t.Fatal(err)
	}
}

// files returns what is under the home and the project, backups aside.
func files(t *testing.T, s Setup) map[string]string {
	found := map[string]string{}
	for _, dir := range []string{s.Home, s.Root} {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(path, ".limn-backup") {
				var data []byte
				data, err = os.ReadFile(path)
				found[path] = string(data)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

// applier returns a function that carries out a plan and counts the files that it changed.
func applier(t *testing.T) func(*Plan, error) int {
	return func(plan *Plan, err error) (changed int) {
		t.Helper()
		if err == nil {
			err = plan.Apply(func(c *Change, _ string) {
				if c.Changed() {
					changed++
				}
			})
		}
		if err != nil {
			t.Fatal(err)
		}
		return changed
	}
}

const othersSettings = `// my settings
{
	"model": "x", /* keep */
	"statusLine": {"type": "command", "command": "my-line"},
	"big": 12345678901234567890,
	"mcpServers": {"other": {"command": "o"}},
	"hooks": {
		"Stop": [{"hooks": [{"type": "command", "command": "'/bin/other' hook codex || exit 1"}]}],
		"SessionStart": [
			{"hooks": [{"type": "command", "command": "limn hook codex | tee log"}]} // mine
		]
	} // the end
}
`

const othersTOML = "# mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"o\"\n"

func TestInstallThenUninstallRestoresEveryByte(t *testing.T) {
	utf16 := func(text string) string {
		data, _ := lang.UTF16LE.Encode(text)
		return string(data)
	}
	savings := map[string]func(string) string{
		"no files": nil,
		"plain":    func(text string) string { return text },
		"Notepad":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":   utf16,
		"unended":  strings.TrimSpace,
	}
	for _, h := range known.Adapters() {
		for _, project := range []bool{false, true} {
			for name, saved := range savings {
				t.Run(host.Name(h)+"/"+name, func(t *testing.T) {
					s, apply := newSetup(t).scoped(project), applier(t)
					at := h.Settings(s.Place)
					if saved != nil {
						put(t, at.Server.File, saved(map[bool]string{true: othersTOML, false: othersSettings}[isTOML(at.Server.File)]))
					}
					if saved != nil && at.Hooks.Plugin == "" && !at.Hooks.Flat {
						put(t, at.Hooks.File, saved(othersSettings))
					}
					before := files(t, s)
					apply(s.Install(h))
					if backup, _ := os.ReadFile(at.Hooks.File + ".limn-backup"); string(backup) != before[at.Hooks.File] {
						t.Errorf("backup = %q", backup)
					}
					report, registered := s.Examine(h, map[host.Moment]time.Time{host.Start: time.Now(), host.ReplyEnd: time.Now()})
					for _, finding := range report {
						if finding.Level == Warning || finding.Level == Problem || !registered {
							t.Errorf("doctor: %+v", finding)
						}
					}
					if saved == nil && at.Hooks.Plugin == "" && !json.Valid([]byte(files(t, s)[at.Hooks.File])) {
						t.Errorf("not plain JSON: %s", files(t, s)[at.Hooks.File])
					}
					if n := apply(s.Install(h)); n != 0 {
						t.Errorf("a second install changed %d files", n)
					}
					s.Strict, s.Executable = true, "/moved to/it's $here/limn"
					apply(s.Install(h))
					if text, _, _ := lang.Decode([]byte(files(t, s)[at.Hooks.File])); at.Hooks.Plugin == "" && strings.Count(text, "--strict || echo") != len(at.Hooks.List) {
						t.Errorf("hooks were not updated in place:\n%s", text)
					}
					apply(s.Uninstall(h))
					if after := files(t, s); !maps.Equal(after, before) {
						t.Errorf("after uninstall:\n%q\nwant\n%q", after, before)
					}
				})
			}
		}
	}
}

func TestUnusableSettingsLeaveEveryFileUntouched(t *testing.T) {
	for _, test := range []struct {
		host             host.Host
		file, text, want string
	}{
		{claude.Adapter{}, ".claude/settings.json", "{\n\"a\": }", "line 2"},
		{claude.Adapter{}, ".claude.json", "[]", "JSON object"},
		{gemini.Adapter{}, ".gemini/settings.json", `{"hooks": []}`, `"hooks" is not`},
		{gemini.Adapter{}, ".gemini/settings.json", "{\"a\": \"\xd6\xd0\"}", "not UTF-8"},
		{codex.Adapter{}, ".codex/config.toml", "a = 1\nb = ", "line 2"},
		{codex.Adapter{}, ".codex/config.toml", "mcp_servers = { a = { command = \"a\" } }\n", "cannot edit safely"},
	} {
		s := newSetup(t)
		path := filepath.Join(s.Home, test.file)
		put(t, path, test.text)
		_, err := s.Install(test.host)
		if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: error %v, want the path and %q", test.text, err, test.want)
		}
		if got := files(t, s); !maps.Equal(got, map[string]string{path: test.text}) {
			t.Errorf("%q: files are now %q", test.text, got)
		}
	}
}

func TestReinstallKeepsWhatTheUserAddedToTheServer(t *testing.T) {
	s, apply := newSetup(t), applier(t)
	path := codex.Adapter{}.Settings(s.Place).Server.File
	put(t, path, "[mcp_servers.\"limn\"]\ncommand = \"old\"\nargs = [\n  \"mcp\",\n]\nstartup_timeout_sec = 3\n\n[mcp_servers.limn.env]\nA = \"b\"\n\n# next\n[tui]\nx = 1\n")
	apply(s.Install(codex.Adapter{}))
	if text := files(t, s)[path]; strings.Contains(text, "old") || !strings.Contains(text, "startup_timeout_sec = 3") || !strings.Contains(text, `A = "b"`) {
		t.Errorf("after install:\n%s", text)
	}
	apply(s.Uninstall(codex.Adapter{}))
	if text := files(t, s)[path]; text != "\n# next\n[tui]\nx = 1\n" {
		t.Errorf("after uninstall: %q", text)
	}
}

func TestProjectDoesNotShadowTheUsersStatusLine(t *testing.T) {
	s := newSetup(t)
	put(t, claude.Adapter{}.Settings(s.Place).Hooks.File, othersSettings)
	s.Project = true
	applier(t)(s.Install(claude.Adapter{}))
	if text := files(t, s)[(claude.Adapter{}).Settings(s.Place).Hooks.File]; strings.Contains(text, "statusLine") || !strings.Contains(text, "Stop") {
		t.Errorf("project settings:\n%s", text)
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	s := newSetup(t)
	target, link := filepath.Join(s.Root, "dotfiles.json"), filepath.Join(s.Home, ".claude.json")
	put(t, target, `{"a": 1}`)
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)
	applier(t)(s.Install(claude.Adapter{}))
	after, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || after.Mode() != before.Mode() || !strings.Contains(files(t, s)[target], "mcpServers") {
		t.Errorf("link: %v, mode %v, target %q", err, after.Mode(), files(t, s)[target])
	}
}

func TestAReadOnlyFileIsRespected(t *testing.T) {
	s := newSetup(t)
	path := claude.Adapter{}.Settings(s.Place).Server.File
	if err := os.WriteFile(path, []byte("{}"), 0o400); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Install(claude.Adapter{}); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("error = %v", err)
	}
}

func TestAHostsConcurrentWriteIsNotLost(t *testing.T) {
	s := newSetup(t)
	plan, err := s.Install(gemini.Adapter{})
	if err != nil {
		t.Fatal(err)
	}
	put(t, gemini.Adapter{}.Settings(s.Place).Hooks.File, `{"new": 1}`)
	if err := plan.Apply(func(*Change, string) {}); err == nil || files(t, s)[gemini.Adapter{}.Settings(s.Place).Hooks.File] != `{"new": 1}` {
		t.Errorf("error = %v, files = %q", err, files(t, s))
	}
}

func TestAgentsFile(t *testing.T) {
	s, apply := newSetup(t), applier(t)
	path := filepath.Join(s.Root, "AGENTS.md")
	put(t, path, "# Ours\n")
	apply(s.Install(hookless.Any{}))
	if n := apply(s.Install(hookless.Any{})); n != 0 || !strings.Contains(files(t, s)[path], "limn apply") {
		t.Errorf("changed %d, text %q", n, files(t, s)[path])
	}
	for _, name := range []string{"CLAUDE.md", ".agents/skills/limn/SKILL.md"} {
		if !strings.Contains(files(t, s)[filepath.Join(s.Root, name)], "limn apply") {
			t.Errorf("%s was not written", name)
		}
	}
	put(t, filepath.Join(s.Root, "CLAUDE.md"), "@AGENTS.md\n")
	if n := apply(s.Install(hookless.Any{})); n != 0 {
		t.Error("a file that imports the paragraph got a copy of it")
	}
	put(t, filepath.Join(s.Root, "CLAUDE.md"), paragraphOpen+paragraphClose)
	put(t, path, files(t, s)[path]+"\n## Later\n")
	apply(s.Uninstall(hookless.Any{}))
	if text := files(t, s)[path]; text != "# Ours\n\n## Later\n" || len(files(t, s)) != 1 {
		t.Errorf("after uninstall: %q", text)
	}
}

func TestDoctor(t *testing.T) {
	s := newSetup(t)
	report := func(h host.Host) (text string) {
		findings, _ := s.Examine(h, nil)
		for _, finding := range findings {
			text += string(finding.Level) + ": " + finding.Text + "\n"
		}
		return text
	}
	s.Executable = filepath.Join(s.Home, "gone", "limn")
	put(t, codex.Adapter{}.Settings(s.Place).Server.File, "[features]\nhooks = false\n")
	put(t, filepath.Join(s.Home, ".agents/skills/x/SKILL.md"), "---\nname: liminate-session-contracts\n---\n")
	applier(t)(s.Install(codex.Adapter{}))
	for _, want := range []string{"ok: hooks registered", "problem: the hooks run " + s.Executable, "features.hooks is false", "Stop is registered but has never fired", "/hooks", "rewrite the contract file"} {
		if got := report(codex.Adapter{}); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	if got := report(gemini.Adapter{}); !strings.HasPrefix(got, "note: not registered") {
		t.Errorf("got %s", got)
	}
}

func TestUninstallLeavesWhatWasThere(t *testing.T) {
	for _, text := range []string{
		"", "{}", "{ }\n", `{"hooks": {}, "mcpServers": { }}`, "{\n  \"hooks\": {\n    \"AfterAgent\": [],\n    \"SessionStart\": null\n  }\n}\n",
		`{"mcpServers": {"limn": {"command": "draw", "args": ["--serve"]}}}`,
	} {
		s, apply := newSetup(t), applier(t)
		path := gemini.Adapter{}.Settings(s.Place).Hooks.File
		put(t, path, text)
		apply(s.Install(gemini.Adapter{}))
		apply(s.Uninstall(gemini.Adapter{}))
		if got, exists := files(t, s)[path]; got != text || !exists {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestReleasedHooksAreBroughtUpToDate(t *testing.T) {
	for _, entry := range []string{
		`"command": "'/bin/limn' hook claude-code --strict || exit 1"`,
		`"command": "try { & 'C:\\my tools\\limn.exe' hook claude-code --strict; exit 0 } catch { exit 1 }", "shell": "powershell"`,
	} {
		s, apply, h := newSetup(t).scoped(true), applier(t), claude.Adapter{}
		path := h.Settings(s.Place).Hooks.File
		put(t, path, strings.ReplaceAll(`{"hooks": {"SessionStart": [{"hooks": [OLD]}], "Stop": [{"hooks": [OLD]}],
			"PreToolUse": [{"matcher": "Bash|PowerShell", "hooks": [{"command": "mine"}, OLD]}]}}`, "OLD", `{"type": "command", `+entry+`}`))
		report, _ := s.Examine(h, nil)
		if text := fmt.Sprint(report); !strings.Contains(text, "`limn install claude-code --strict --project` would add hooks for UserPromptSubmit") || strings.Contains(text, "no hook") {
			t.Errorf("doctor: %s", text)
		}
		s.Executable = "limn"
		apply(s.Install(h))
		text := files(t, s)[path]
		if strings.Count(text, `"limn hook claude-code || echo`) != len(h.Settings(s.Place).Hooks.List) || strings.Contains(text, "exit 1") || strings.Contains(text, "powershell") ||
			!strings.Contains(text, `{"matcher": "Bash|PowerShell", "hooks": [{"command": "mine"}]}`) || !strings.Contains(text, "|Write|") {
			t.Errorf("after installing again:\n%s", text)
		}
	}
}

func TestProjectSettingsAreTheSameOnEverySystem(t *testing.T) {
	for _, h := range known.Adapters() {
		s := newSetup(t).scoped(true)
		s.Executable = "limn"
		applier(t)(s.Install(h))
		s.OS = "windows"
		if n := applier(t)(s.Install(h)); n != 0 || strings.Contains(fmt.Sprint(slices.Collect(maps.Values(files(t, s)))), s.Root) {
			t.Errorf("%s: %d files changed: %q", h.Title(), n, files(t, s))
		}
	}
}

func TestClaudeDesktopServesTheProject(t *testing.T) {
	for system, folder := range map[string]string{"darwin": "Library/Application Support", "windows": "AppData/Roaming", "linux": ".config"} {
		s := newSetup(t)
		s.OS = system
		applier(t)(s.Install(hookless.ClaudeDesktop{}))
		args, err := lookUp(filepath.Join(s.Home, folder, "Claude", "claude_desktop_config.json"), "mcpServers", "limn", "args")
		if fmt.Sprint(args) != "[mcp --root "+s.Root+"]" {
			t.Errorf("%s: args = %v (%v)", system, args, err)
		}
		applier(t)(s.Uninstall(hookless.ClaudeDesktop{}))
		if left := files(t, s); len(left) > 0 {
			t.Errorf("%s: %q", system, left)
		}
	}
}
