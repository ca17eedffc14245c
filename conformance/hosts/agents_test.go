//go:build linux

package hosts

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// agent says how to run one host offline. In its texts, {url} is the mock
// model's address and {project} the throwaway project.
type agent struct {
	name, program          string
	args, env              []string // the prompt follows args
	settingsFile, settings string
	skillEntry             string // how the host lists limn's skill to the model
	shell                  func(command string) *toolCall
	limnTool               func(name string, args object) *toolCall
}

func agents() []agent {
	return []agent{{
		name:    "claude-code",
		program: "@anthropic-ai/claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/claude",
		args:    []string{"--allowedTools", "Bash,mcp__limn", "-p"},
		env: []string{
			"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		},
		skillEntry:   "- limn: Keep the session contract",
		settingsFile: ".claude/settings.json",
		settings:     "{}\n",
		shell:        func(command string) *toolCall { return &toolCall{name: "Bash", args: object{"command": command}} },
		limnTool:     func(name string, args object) *toolCall { return &toolCall{name: "mcp__limn__" + name, args: args} },
	}, {
		name:         "codex",
		program:      ".bin/codex",
		args:         []string{"exec", "--dangerously-bypass-hook-trust"},
		env:          []string{"SCRIPTED_KEY=unused"},
		skillEntry:   "limn/SKILL.md",
		settingsFile: ".codex/config.toml",
		settings: `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "{url}/v1", wire_api = "responses", env_key = "SCRIPTED_KEY" }
projects.'{project}'.trust_level = "trusted"
`,
		shell:    func(command string) *toolCall { return &toolCall{name: "exec_command", args: object{"cmd": command}} },
		limnTool: func(name string, args object) *toolCall { return &toolCall{"mcp__limn", name, args} },
	}, {
		name:         "gemini",
		program:      ".bin/gemini",
		args:         []string{"--skip-trust", "-y", "-m", "gemini-2.5-flash", "-p"},
		env:          []string{"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY=unused", "GEMINI_CLI_NO_RELAUNCH=true"},
		skillEntry:   "Keep the session contract with limn",
		settingsFile: ".gemini/settings.json",
		settings: `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "telemetry": {"enabled": false}
}
`,
		shell: func(command string) *toolCall {
			return &toolCall{name: "run_shell_command", args: object{"command": command}}
		},
		limnTool: func(name string, args object) *toolCall { return &toolCall{name: "mcp_limn_" + name, args: args} },
	}}
}

// desk is a throwaway home and project, with a mock model for the agent.
type desk struct {
	agent
	t                    *testing.T
	model                *model
	home, project, store string
	environment          []string
}

func newDesk(t *testing.T, a agent) *desk {
	d := &desk{agent: a, t: t, model: &model{}, home: t.TempDir(), project: t.TempDir()}
	server := httptest.NewServer(d.model)
	t.Cleanup(server.Close)
	// The store is moved, to show that the hooks and the MCP server both follow it.
	data := filepath.Join(d.home, "data")
	d.store = filepath.Join(data, "liminate", "contracts")
	d.environment = []string{"HOME=" + d.home, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "XDG_DATA_HOME=" + data}
	for _, variable := range a.env {
		d.environment = append(d.environment, strings.ReplaceAll(variable, "{url}", server.URL))
	}
	d.write(filepath.Join(d.home, a.settingsFile), strings.NewReplacer("{url}", server.URL, "{project}", d.project).Replace(a.settings))
	d.run("git", "init", "-q")
	return d
}

func (d *desk) write(path, text string) {
	d.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) run(program string, args ...string) string {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = d.project, d.environment, 5*time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (d *desk) limn(args ...string) string {
	d.t.Helper()
	return d.run(os.Getenv(binaryVariable), args...)
}

func (d *desk) host(args ...string) string {
	d.t.Helper()
	return d.run(filepath.Join(os.Getenv(hostsVariable), "node_modules", d.program), args...)
}

// session runs one turn of a new session, which must use up the script exactly,
// and returns the requests that the model got.
func (d *desk) session(prompt string, script ...func(request string) step) []string {
	d.t.Helper()
	d.model.play(script...)
	out := d.host(append(slices.Clone(d.args), prompt)...)
	requests := d.model.received()
	if len(requests) != len(script) {
		d.t.Fatalf("the model was asked %d times, want %d; the host printed:\n%s", len(requests), len(script), out)
	}
	return requests
}
