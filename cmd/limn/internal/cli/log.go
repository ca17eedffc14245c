package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/cmd/limn/internal/views"
	"github.com/limn-lang/limn/contracts"
)

type logDocument struct {
	Schema    string            `json:"schema"`
	SessionID string            `json:"session_id"`
	Events    []contracts.Event `json:"events"`
}

func (a *app) logCommand() *cobra.Command {
	var session string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "log [FILE]",
		Short: "Show what has happened to a stored contract, oldest first",
		Long: `Show a session's events: opened, checked, decided, saved, handed over. The log is
kept in the store, so FILE only names the session, by its session-id.`,
		ValidArgsFunction: contractFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := oneContract(cmd, args, session)
			if err != nil {
				return err
			}
			log, err := a.readLog(cmd.Context(), path, session)
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(log)
			}
			return a.printLog(log)
		},
	}
	storedSessionFlag(cmd, &session)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func (a *app) readLog(ctx context.Context, path, id string) (log logDocument, err error) {
	w, err := a.workspace()
	switch {
	case err != nil:
	case path != "":
		var s *views.Subject
		if s, err = a.subject(ctx, path, "", &languageFlags{}); err == nil {
			if id = s.Contract.SessionID; id == "" {
				err = fmt.Errorf("%s has no session-id, and only stored sessions have a log", s.Contract.File.Name)
			}
		}
	case id == "":
		id, err = w.Newest(ctx)
	}
	if err != nil {
		return log, err
	}
	// A session whose every change was refused has a log but no contract.
	events, err := w.Events(id)
	if err == nil && len(events) == 0 {
		stored, _ := w.Path(id) // Events has checked the id
		if _, err := os.Stat(stored); errors.Is(err, os.ErrNotExist) {
			return log, fmt.Errorf("there is %w for session %s, and no log", contracts.ErrNoContract, id)
		}
	}
	return logDocument{"limn.log/v1", id, events}, err
}

func (a *app) printLog(log logDocument) error {
	if len(log.Events) == 0 {
		a.say("session %s has no events", log.SessionID)
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, e := range log.Events {
		fmt.Fprintf(table, "%s\t%s\t%s\n", e.Timestamp.Local().Format(time.DateTime), render.Escape(e.Type), render.Escape(e.Payload.Summary))
	}
	return table.Flush()
}
