package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/lang"
)

func newSetup(t *testing.T) Setup {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Setup{Executable: self, Home: t.TempDir(), Root: t.TempDir()}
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
	}
	for _, h := range host.All() {
		for _, project := range []bool{false, true} {
			for name, saved := range savings {
				t.Run(string(h)+"/"+name, func(t *testing.T) {
					s, apply := newSetup(t).scoped(project), applier(t)
					at := s.layout(h)
					if saved != nil {
						put(t, at.servers, saved(map[bool]string{true: othersTOML, false: othersSettings}[h == host.Codex]))
						put(t, at.hooks, saved(othersSettings))
					}
					before := files(t, s)
					apply(s.Install(h))
					if backup, _ := os.ReadFile(at.hooks + ".limn-backup"); string(backup) != before[at.hooks] {
						t.Errorf("backup = %q", backup)
					}
					for _, finding := range s.Examine(h, func(host.Moment) time.Time { return time.Now() }) {
						if finding.Level == Warning || finding.Level == Problem || strings.Contains(finding.Text, "not registered") {
							t.Errorf("doctor: %+v", finding)
						}
					}
					if saved == nil && !json.Valid([]byte(files(t, s)[at.hooks])) {
						t.Errorf("not plain JSON: %s", files(t, s)[at.hooks])
					}
					if n := apply(s.Install(h)); n != 0 {
						t.Errorf("a second install changed %d files", n)
					}
					s.Strict, s.Executable = true, "/moved to/it's $here/limn"
					apply(s.Install(h))
					if text, _, _ := lang.Decode([]byte(files(t, s)[at.hooks])); strings.Count(text, "--strict || exit 1") != 3 {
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
		{host.ClaudeCode, ".claude/settings.json", "{\n\"a\": }", "line 2"},
		{host.ClaudeCode, ".claude.json", "[]", "JSON object"},
		{host.Gemini, ".gemini/settings.json", `{"hooks": []}`, `"hooks" is not`},
		{host.Gemini, ".gemini/settings.json", "{\"a\": \"\xd6\xd0\"}", "not UTF-8"},
		{host.Codex, ".codex/config.toml", "a = 1\nb = ", "line 2"},
		{host.Codex, ".codex/config.toml", "mcp_servers = { a = { command = \"a\" } }\n", "cannot edit safely"},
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
	path := s.layout(host.Codex).servers
	put(t, path, "[mcp_servers.\"limn\"]\ncommand = \"old\"\nargs = [\n  \"mcp\",\n]\nstartup_timeout_sec = 3\n\n[mcp_servers.limn.env]\nA = \"b\"\n\n# next\n[tui]\nx = 1\n")
	apply(s.Install(host.Codex))
	if text := files(t, s)[path]; strings.Contains(text, "old") || !strings.Contains(text, "startup_timeout_sec = 3") || !strings.Contains(text, `A = "b"`) {
		t.Errorf("after install:\n%s", text)
	}
	apply(s.Uninstall(host.Codex))
	if text := files(t, s)[path]; text != "\n# next\n[tui]\nx = 1\n" {
		t.Errorf("after uninstall: %q", text)
	}
}

func TestProjectDoesNotShadowTheUsersStatusLine(t *testing.T) {
	s := newSetup(t)
	put(t, s.layout(host.ClaudeCode).hooks, othersSettings)
	s.Project = true
	applier(t)(s.Install(host.ClaudeCode))
	if text := files(t, s)[s.layout(host.ClaudeCode).hooks]; strings.Contains(text, "statusLine") || !strings.Contains(text, "Stop") {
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
	applier(t)(s.Install(host.ClaudeCode))
	after, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || after.Mode() != before.Mode() || !strings.Contains(files(t, s)[target], "mcpServers") {
		t.Errorf("link: %v, mode %v, target %q", err, after.Mode(), files(t, s)[target])
	}
}

func TestAReadOnlyFileIsRespected(t *testing.T) {
	s := newSetup(t)
	path := s.layout(host.ClaudeCode).servers
	if err := os.WriteFile(path, []byte("{}"), 0o400); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Install(host.ClaudeCode); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("error = %v", err)
	}
}

func TestAHostsConcurrentWriteIsNotLost(t *testing.T) {
	s := newSetup(t)
	plan, err := s.Install(host.Gemini)
	if err != nil {
		t.Fatal(err)
	}
	put(t, s.layout(host.Gemini).hooks, `{"new": 1}`)
	if err := plan.Apply(func(*Change, string) {}); err == nil || files(t, s)[s.layout(host.Gemini).hooks] != `{"new": 1}` {
		t.Errorf("error = %v, files = %q", err, files(t, s))
	}
}

func TestAgentsFile(t *testing.T) {
	s, apply := newSetup(t), applier(t)
	path := filepath.Join(s.Root, "AGENTS.md")
	put(t, path, "# Ours\n")
	apply(s.InstallAgentsFile())
	if n := apply(s.InstallAgentsFile()); n != 0 || !strings.Contains(files(t, s)[path], "limn apply") {
		t.Errorf("changed %d, text %q", n, files(t, s)[path])
	}
	put(t, path, files(t, s)[path]+"\n## Later\n")
	apply(s.UninstallAgentsFile())
	if text := files(t, s)[path]; text != "# Ours\n\n## Later\n" {
		t.Errorf("after uninstall: %q", text)
	}
}

func TestHookCommandInRealShells(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for limn is a sh script")
	}
	for _, shell := range []string{"sh", "bash", "zsh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell, "is not installed")
			}
			s := Setup{Executable: filepath.Join(t.TempDir(), "my 'own' \"工具\" $HOME ${PATH} ’ `x` & $", "limn"), Windows: shell == "pwsh"}
			put(t, s.Executable, "#!/bin/sh\necho \"$*\"; cat\n")
			line := s.hookCommand(host.Gemini)
			if path, _ := program(line); path != s.Executable || strings.Contains(line, "$HOME") || strings.Contains(line, "${") {
				t.Errorf("%s reads back as %s", line, path)
			}
			run := func() (string, int) {
				cmd := exec.Command(shell, "-c", line)
				cmd.Env, cmd.Stdin = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT")}, strings.NewReader("{}")
				out, _ := cmd.Output()
				return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
			}
			if out, code := run(); out != "hook gemini\n{}" || code != 0 {
				t.Errorf("%s printed %q and exited %d", line, out, code)
			}
			if err := os.Remove(s.Executable); err != nil {
				t.Fatal(err)
			}
			if out, code := run(); out != "" || code != 1 {
				t.Errorf("with the binary gone: printed %q and exited %d, want nothing and 1", out, code)
			}
		})
	}
}

func TestDoctor(t *testing.T) {
	s := newSetup(t)
	report := func(h host.Host) (text string) {
		for _, finding := range s.Examine(h, func(host.Moment) time.Time { return time.Time{} }) {
			text += string(finding.Level) + ": " + finding.Text + "\n"
		}
		return text
	}
	s.Executable = filepath.Join(s.Home, "gone", "limn")
	put(t, s.layout(host.Codex).servers, "[features]\nhooks = false\n")
	put(t, filepath.Join(s.Home, ".agents/skills/x/SKILL.md"), "---\nname: liminate-session-contracts\n---\n")
	applier(t)(s.Install(host.Codex))
	for _, want := range []string{"ok: hooks registered", "problem: the hooks run " + s.Executable, "features.hooks is false", "Stop is registered but has never fired", "/hooks", "rewrite the contract file"} {
		if got := report(host.Codex); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	if got := report(host.Gemini); !strings.HasPrefix(got, "-: not registered") {
		t.Errorf("got %s", got)
	}
}
