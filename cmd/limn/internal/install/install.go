// Package install registers limn's hooks, MCP server and skill with an agent
// host, removes them again, and reports on what is there.
package install

import (
	_ "embed" // for the skill and the AGENTS.md paragraph
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

var (
	//go:embed skill.md
	skillText string
	//go:embed agents.md
	agentsText string
)

const (
	skillMark  = "<!-- Written by `limn install`"
	agentsOpen = "<!-- limn:begin -->"
	agentsEnd  = "<!-- limn:end -->"
)

// Plan is a set of edits, all worked out before any is made, so that one
// unreadable file leaves every file untouched.
type Plan struct {
	Changes []*Change
	Notes   []string // what the user should know or do next

	newFileMode fs.FileMode
}

// Apply makes the changes, and calls done after each file with the path of its
// backup, if one was needed.
func (p *Plan) Apply(done func(c *Change, backup string)) error {
	for _, change := range p.Changes {
		backup := ""
		if change.Changed() {
			var err error
			if backup, err = change.write(p.newFileMode); err != nil {
				return err
			}
		}
		done(change, backup)
	}
	return nil
}

func (s Setup) newPlan() *Plan {
	if s.Project {
		return &Plan{newFileMode: 0o644}
	}
	return &Plan{newFileMode: 0o600} // a host may later add credentials to its settings
}

func (p *Plan) edit(path, part string, edit func(text string) (string, error)) error {
	i := slices.IndexFunc(p.Changes, func(c *Change) bool { return c.Path == path })
	if i < 0 {
		change, err := readFile(path)
		if err != nil {
			return fmt.Errorf("%w; nothing was changed", err)
		}
		i, p.Changes = len(p.Changes), append(p.Changes, change)
	}
	change := p.Changes[i]
	edited, err := edit(change.After)
	// A rename would succeed over a file that its owner has protected.
	if err == nil && edited != change.Before && change.Existed && change.mode&0o222 == 0 {
		err = errors.New("it is read-only")
	}
	if err != nil {
		return fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	change.After, change.Parts = edited, append(change.Parts, part)
	return nil
}

func (p *Plan) editJSON(path, part string, edit func(settings node) error) error {
	return p.edit(path, part, func(text string) (string, error) {
		settings, err := parseSettings(text)
		if err != nil {
			return "", err
		}
		if note := trailingCommaNote(path); settings.hasTrailingComma() && !slices.Contains(p.Notes, note) {
			p.Notes = append(p.Notes, note)
		}
		before := settings.String()
		if err := edit(settings); err != nil || settings.String() == before {
			return text, err
		}
		if strings.TrimSpace(settings.String()) == "{}" {
			return "", nil
		}
		return settings.String(), nil
	})
}

func trailingCommaNote(path string) string {
	return path + " has had a comma before a closing bracket; the host does not load the file while one is there."
}

// Install plans the registration of limn with a host.
func (s Setup) Install(h host.Host) (*Plan, error) {
	plan, files := s.newPlan(), s.layout(h)
	if err := plan.editJSON(files.hooks, "hooks", func(settings node) error { return s.addHooks(settings, h) }); err != nil {
		return nil, err
	}
	if h == host.ClaudeCode {
		if s.statusLineTaken() {
			plan.Notes = append(plan.Notes, "Your status line was kept. To show the contract in it, pipe its input to `limn statusline`.")
		} else if err := plan.editJSON(files.hooks, "status line", s.addStatusLine); err != nil {
			return nil, err
		}
	}
	var err error
	if h == host.Codex {
		command, args := s.server(h)
		err = plan.edit(files.servers, "MCP server", func(text string) (string, error) {
			return setCodexServer(text, &codexServer{command, args})
		})
		plan.Notes = append(plan.Notes, codexApproval)
	} else {
		err = plan.editJSON(files.servers, "MCP server", func(settings node) error { return s.addServer(settings, h) })
	}
	if err != nil {
		return nil, err
	}
	if s.Project {
		plan.Notes = append(plan.Notes, h.Title()+" reads a project's settings only in a folder that you have told it to trust.")
	}
	if s.Project && filepath.IsAbs(s.Executable) {
		plan.Notes = append(plan.Notes, "These settings name limn by its path on this machine. Before you commit them, put limn on PATH and install again.")
	}
	plan.Notes = append(plan.Notes, s.upstreamWarnings(h)...)
	return plan, plan.edit(files.skill(), "skill", func(text string) (string, error) {
		if text != "" && !strings.Contains(text, skillMark) {
			plan.Notes = append(plan.Notes, files.skill()+" is not the skill that limn writes, so it was kept.")
			return text, nil
		}
		return skillText, nil
	})
}

const codexApproval = "Codex skips a new or changed hook, silently, until you approve it: start Codex, enter /hooks and approve limn's three."

// statusLineTaken also looks at the user's settings, which a project's would override.
func (s Setup) statusLineTaken() bool {
	return slices.ContainsFunc([]Setup{s, s.scoped(false)}, func(scope Setup) bool {
		settings, err := readSettings(scope.layout(host.ClaudeCode).hooks)
		return err == nil && hasOtherStatusLine(settings)
	})
}

func readSettings(path string) (node, error) {
	file, err := readFile(path)
	if err != nil {
		return node{}, err
	}
	settings, err := parseSettings(file.Before)
	if err != nil {
		return node{}, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// Uninstall plans the removal of what Install added. Contracts stay.
func (s Setup) Uninstall(h host.Host) (*Plan, error) {
	plan, files := s.newPlan(), s.layout(h)
	err := plan.editJSON(files.hooks, "hooks", func(settings node) error {
		removeHooks(settings, h)
		if ownsStatusLine(settings) {
			settings.remove("statusLine")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if h == host.Codex {
		if hooks := plan.Changes[0]; hooks.Changed() && hooks.After != "" {
			plan.Notes = append(plan.Notes, "Codex approves hooks by position, so check in /hooks that your others are still active.")
		}
		err = plan.edit(files.servers, "MCP server", func(text string) (string, error) { return setCodexServer(text, nil) })
	} else {
		err = plan.editJSON(files.servers, "MCP server", func(settings node) error { removeServer(settings); return nil })
	}
	if err != nil {
		return nil, err
	}
	return plan, plan.edit(files.skill(), "skill", func(text string) (string, error) {
		if strings.Contains(text, skillMark) {
			return "", nil
		}
		return text, nil
	})
}

// InstallAgentsFile plans a paragraph in the project's AGENTS.md, for hosts without hooks.
func (s Setup) InstallAgentsFile() (*Plan, error) {
	text := agentsText
	if s.Strict {
		text = strings.ReplaceAll(text, "limn apply", "limn apply --strict")
	}
	return s.setAgentsParagraph(agentsOpen + "\n" + text + agentsEnd + "\n")
}

// UninstallAgentsFile plans the removal of that paragraph.
func (s Setup) UninstallAgentsFile() (*Plan, error) { return s.setAgentsParagraph("") }

func (s Setup) setAgentsParagraph(paragraph string) (*Plan, error) {
	plan := s.scoped(true).newPlan()
	return plan, plan.edit(filepath.Join(s.Root, "AGENTS.md"), "instructions", func(text string) (string, error) {
		before, rest, opened := strings.Cut(text, agentsOpen)
		_, after, closed := strings.Cut(rest, agentsEnd)
		switch {
		case !opened && paragraph == "":
			return text, nil
		case !opened:
			return appendParagraph(text, paragraph), nil
		case !closed:
			return "", errors.New("it has " + agentsOpen + " without " + agentsEnd)
		case paragraph == "" && strings.HasSuffix(before, "\n\n"):
			before = before[:len(before)-1]
		}
		return before + paragraph + strings.TrimPrefix(after, "\n"), nil
	})
}
