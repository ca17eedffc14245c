package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// Executable returns how settings should name the running program. A link on
// PATH is preferred to its target, which a package manager replaces at each
// upgrade. Settings that a team shares get the bare name where that finds it.
func Executable(shared bool) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	onPath, err := exec.LookPath("limn")
	if err != nil || !sameFile(self, onPath) {
		return self, nil
	}
	if shared {
		return "limn", nil
	}
	return filepath.Abs(onPath)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// posixWord quotes text for sh. It closes the quotes after each $, because
// hosts expand $NAME in their settings before a shell sees it.
func posixWord(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(text) + "'"
}

// powerShellWord is posixWord for PowerShell, where typographic single quotes
// also end a string.
func powerShellWord(text string) string {
	word := "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛", "$", "$'+'").Replace(text) + "'"
	if strings.Contains(text, "$") {
		return "(" + word + ")"
	}
	return word
}

// program recovers the path from the first word of a command line that this
// package wrote, or from a plain one, and returns the words after it.
func program(command string) (path string, args []string) {
	command = strings.TrimSuffix(command, signature)
	if rest, ok := strings.CutPrefix(command, "try { & "); ok {
		end := strings.LastIndex(rest, "' ")
		if strings.HasPrefix(rest, "(") {
			end = strings.LastIndex(rest, "') ")
		}
		if end < 1 {
			return "", nil
		}
		path = strings.TrimPrefix(strings.TrimPrefix(rest[:end], "("), "'")
		path = strings.NewReplacer("$'+'", "$", "''", "'", "‘‘", "‘", "’’", "’", "‚‚", "‚", "‛‛", "‛").Replace(path)
		words, _, _ := strings.Cut(rest[end+2:], ";")
		return path, strings.Fields(words)
	}
	command = strings.TrimSuffix(command, " || exit 1")
	if end := strings.LastIndex(command, "' "); end > 0 && command[0] == '\'' {
		return strings.NewReplacer(`'\''`, "'", "$''", "$").Replace(command[1:end]), strings.Fields(command[end+2:])
	}
	path, words, _ := strings.Cut(command, " ")
	return path, strings.Fields(words)
}

// signature ends a command whose program has been renamed, so that a later
// install or uninstall still knows it. Both kinds of shell read it as a comment.
const signature = " # limn"

func isNamedLimn(path string) bool {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe") == "limn"
}

func (s Setup) signed(command string) string {
	if isNamedLimn(s.Executable) {
		return command
	}
	return command + signature
}

// runs reports whether a command line is limn, wherever it lives, with a given
// subcommand. One that does anything more is the user's own.
func runs(command, subcommand string) bool {
	path, args := program(command)
	return (isNamedLimn(path) || strings.HasSuffix(command, signature)) &&
		len(args) > 0 && args[0] == subcommand && !strings.ContainsAny(strings.Join(args, " "), ";&|<>")
}

func (s Setup) withStrict(args ...string) []string {
	if s.Strict {
		return append(args, "--strict")
	}
	return args
}

// hookCommand turns any failure to run into exit code 1, the only one that
// every host takes for a broken hook. Gemini CLI reads the shell's 127 for a
// deleted binary as a refusal, and asks the model again without end.
func (s Setup) hookCommand(h host.Host) string {
	args := strings.Join(s.withStrict("hook", string(h)), " ")
	if s.Windows {
		return s.signed("try { & " + powerShellWord(s.Executable) + " " + args + "; exit 0 } catch { exit 1 }")
	}
	return s.signed(posixWord(s.Executable) + " " + args + " || exit 1")
}

// statusCommand has no shell setting beside it. On Windows it goes to Git Bash
// if that is installed and to PowerShell if not; both take an unquoted path.
func (s Setup) statusCommand() string {
	path := s.Executable
	if s.Windows {
		path = strings.ReplaceAll(path, `\`, "/")
		special := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":/._-", r)
		}
		if !strings.ContainsFunc(path, special) {
			return s.signed(path + " statusline")
		}
	}
	return s.signed(posixWord(path) + " statusline")
}

// server is how a host starts `limn mcp`. No shell is involved, unless one is
// needed to keep the host from expanding a $ in the path.
func (s Setup) server(h host.Host) (command string, args []string) {
	args = s.withStrict("mcp")
	expanded := h == host.Gemini && strings.Contains(s.Executable, "$") ||
		h == host.ClaudeCode && strings.Contains(s.Executable, "${")
	switch {
	case !expanded:
		return s.Executable, args
	case s.Windows:
		return "powershell", []string{"-NoProfile", "-Command", "& " + powerShellWord(s.Executable) + " " + strings.Join(args, " ")}
	}
	return "sh", []string{"-c", "exec " + posixWord(s.Executable) + " " + strings.Join(args, " ")}
}
