//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/host/gemini"
)

const standIn = "#!/bin/sh\necho \"$*\"; cat\n"

func inEachShell(t *testing.T, test func(t *testing.T, shell string, run func(line, bin string) string)) {
	for _, shell := range []string{"sh", "bash", "zsh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell, "is not installed")
			}
			test(t, shell, func(line, bin string) string {
				cmd := exec.Command(shell, "-c", line)
				cmd.Env = []string{
					"HOME=" + t.TempDir(), "PATH=" + bin + ":/usr/bin:/bin", "DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"),
					"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
				}
				cmd.Stdin = strings.NewReader("{}")
				out, err := cmd.Output()
				if err != nil {
					t.Errorf("%s: %v", line, err)
				}
				return strings.TrimSpace(string(out))
			})
		})
	}
}

func TestHookCommandInRealShells(t *testing.T) {
	inEachShell(t, func(t *testing.T, shell string, run func(line, bin string) string) {
		bin := filepath.Join(t.TempDir(), "my 'own' \"工具\" $HOME ${PATH} ’ `x` & $")
		byPath := hookCommands{Setup{Executable: filepath.Join(bin, "limn")}, gemini.Adapter{}}
		byName := hookCommands{Setup{Executable: "limn"}, gemini.Adapter{}}
		line := byPath.POSIX()
		if shell == "pwsh" {
			line = byPath.PowerShell()
		}
		if got := parseCommand(line).program; got != byPath.Executable || strings.Contains(line, "$HOME") || strings.Contains(line, "${") {
			t.Errorf("%s reads back as %s", line, got)
		}
		for _, line := range []string{line, byName.POSIX()} {
			if out := run(line, bin); !strings.HasPrefix(out, `{"systemMessage":"limn: `) {
				t.Errorf("without limn, %s printed %q", line, out)
			}
		}
		run(byName.Portable(), bin)
		put(t, byPath.Executable, standIn)
		for _, line := range []string{line, byName.POSIX(), byName.Portable()} {
			if out := run(line, bin); out != "hook gemini\n{}" || !runs(line, "hook") {
				t.Errorf("%s printed %q", line, out)
			}
		}
	})
}

func TestWindowsStatusLineRunsInEitherShell(t *testing.T) {
	inEachShell(t, func(t *testing.T, _ string, run func(line, bin string) string) {
		s := Setup{Executable: filepath.Join(t.TempDir(), "Program Files (x86)", "O'Neil", "limn"), Place: host.Place{OS: "windows"}}
		put(t, s.Executable, standIn)
		if line := s.statusCommand(); run(line, "/none") != "statusline\n{}" || !runs(line, "statusline") {
			t.Errorf("%s does not run limn", line)
		}
	})
}
