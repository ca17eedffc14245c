package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/install"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
)

// agentsFile stands for every host that has no hooks.
const agentsFile = "agents-md"

type installFlags struct{ remove, project, strict, dryRun bool }

func (a *app) installCommand() *cobra.Command {
	var flags installFlags
	cmd := a.settingsCommand(&flags)
	cmd.Use, cmd.Short = "install HOST", "Set up Claude Code, Codex or Gemini CLI to keep a contract"
	cmd.Long = `Add limn's hooks, MCP server and skill to the settings of claude-code, codex or gemini.
Your other settings stay as they are, and each changed file is backed up beside itself.
For a host without hooks, agents-md adds a paragraph to the project's AGENTS.md.`
	cmd.Example = "  limn install claude-code\n  limn install codex --project --dry-run"
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "also refuse citations that rest only on pasted text or a snapshot")
	return cmd
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := a.settingsCommand(&installFlags{remove: true})
	cmd.Use, cmd.Short = "uninstall HOST", "Remove what install added, keeping the contracts"
	return cmd
}

func (a *app) settingsCommand(flags *installFlags) *cobra.Command {
	cmd := &cobra.Command{
		ValidArgs: append(hostNames(), agentsFile),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one host: %s", strings.Join(cmd.ValidArgs, ", "))
			}
			plan, err := a.plan(args[0], flags)
			if err != nil {
				return err
			}
			return a.carryOut(plan, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.project, "project", false, "use the project's settings instead of your own")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the changes and make none")
	return cmd
}

func (a *app) setup(project bool) (install.Setup, error) {
	w, err := a.workspace()
	if err != nil {
		return install.Setup{}, err
	}
	return install.NewSetup(w.Root, project)
}

func (a *app) plan(name string, flags *installFlags) (*install.Plan, error) {
	setup, err := a.setup(flags.project || name == agentsFile)
	if err != nil {
		return nil, err
	}
	setup.Strict = flags.strict
	h, err := host.Parse(name)
	switch {
	case name == agentsFile && flags.remove:
		return setup.UninstallAgentsFile()
	case name == agentsFile:
		return setup.InstallAgentsFile()
	case err != nil:
		return nil, fmt.Errorf("%w, or %s for any other", err, agentsFile)
	case flags.remove:
		return setup.Uninstall(h)
	}
	return setup.Install(h)
}

func (a *app) carryOut(plan *install.Plan, flags *installFlags) error {
	changed := false
	describe := func(c *install.Change, backup string) {
		if !c.Changed() {
			return
		}
		changed = true
		verbs := [2]string{"updated", "would update"}
		if !c.Existed {
			verbs = [2]string{"created", "would create"}
		} else if c.After == "" {
			verbs = [2]string{"removed", "would remove"}
		}
		if flags.dryRun {
			a.say("%s %s (%s)", verbs[1], c.Path, strings.Join(c.Parts, ", "))
			a.printChangedLines(c.Before, c.After)
			return
		}
		a.say("%s %s (%s)", verbs[0], c.Path, strings.Join(c.Parts, ", "))
		if backup != "" {
			a.say("  the old file is kept as %s", backup)
		}
	}
	if flags.dryRun {
		for _, change := range plan.Changes {
			describe(change, "")
		}
	} else if err := plan.Apply(describe); err != nil {
		return failure(err)
	}
	switch {
	case !changed && flags.remove:
		a.say("limn is not in these settings; `limn doctor` shows where it is")
	case !changed:
		a.say("already installed; nothing was changed")
	}
	for _, note := range plan.Notes {
		a.say("%s", note)
	}
	return nil
}

// printChangedLines shows no context, since settings files hold credentials.
func (a *app) printChangedLines(before, after string) {
	for _, line := range render.ChangedLines(before, after) {
		a.say("  %c %s", line.Mark, strings.TrimRight(line.Text, "\r\n"))
	}
}
