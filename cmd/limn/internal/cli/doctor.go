package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/hook"
	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/install"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [HOST]",
		Short: "Show where limn is registered, and whether its hooks have fired",
		Long: `Show, for each agent host, whether limn's hooks are registered and when they last fired.
The exit code is 1 if something keeps limn from working.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hostNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.doctor(host.All()...)
			}
			h, err := host.Parse(args[0])
			if err != nil {
				return err
			}
			return a.doctor(h)
		},
	}
}

func (a *app) doctor(hosts ...host.Host) error {
	w, err := a.workspace()
	if err != nil {
		return err
	}
	setup, err := a.setup(false)
	if err != nil {
		return err
	}
	failed := false
	section := func(title string, findings ...install.Finding) {
		a.say("%s", title)
		for _, finding := range findings {
			a.say("  %-7s  %s", finding.Level, finding.Text)
			failed = failed || finding.Level == install.Problem
		}
	}
	if dir, err := hook.WritableStore(w); err != nil {
		section("Store", install.Finding{Level: install.Problem, Text: err.Error()})
	} else {
		section("Store", install.Finding{Level: install.Fine, Text: dir + " can be written"})
	}
	for _, h := range hosts {
		section(h.Title(), setup.Examine(h, func(moment host.Moment) time.Time { return hook.LastFired(w, h, moment) })...)
	}
	return failedIf(failed)
}
