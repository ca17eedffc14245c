// Package views presents contracts to people and to programs: what one holds,
// what to do next, how two differ, and what a project has on record.
//
// Each view is a struct that encodes as a document of package schemas. Where it
// also has a text form, a contract's words never add a line to it, but any other
// control characters in them are the caller's to escape.
package views

import (
	"context"
	"errors"
	"fmt"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
)

// specVersion is the revision of SDP's formats that the documents follow.
const specVersion = "v1.0"

// Subject is the contract that a view is about, or the lack of one.
type Subject struct {
	// Contract is nil if the session, or the project, has none.
	Contract *contracts.Contract
	// Flags are the command-line flags that stand for the options it was run
	// with. The commands that a view suggests repeat them.
	Flags []string

	workspace *contracts.Workspace
	session   string // if it is stored, or was asked for by id
	missing   error  // why Contract is nil
	legacy    contracts.Legacy
}

// Stored opens the contract of session id, or if id is empty the project's
// newest. That there is none is not an error.
func Stored(ctx context.Context, w *contracts.Workspace, id string, options contracts.Options) (*Subject, error) {
	c, err := w.OpenWith(ctx, id, options)
	if errors.Is(err, contracts.ErrNoContract) {
		s := &Subject{workspace: w, session: id, missing: err}
		if id == "" {
			return s, nil
		}
		s.legacy, err = w.Carried(ctx, id)
		return s, err
	} else if err != nil {
		return nil, err
	}
	return &Subject{Contract: c, workspace: w, session: c.SessionID}, nil
}

// Loose runs a contract that is not in the store. The name of f is its path,
// or "<stdin>".
func Loose(ctx context.Context, w *contracts.Workspace, f *lang.File, options contracts.Options) (*Subject, error) {
	c, err := w.Load(ctx, f, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return &Subject{Contract: c, workspace: w}, nil
}

func (s *Subject) stored() bool { return s.Contract != nil && s.session != "" }

// log notes an event for a stored contract. A loose one has no log, whatever id it claims.
func (s *Subject) log(eventType, summary string) {
	if s.stored() {
		s.workspace.Log(s.session, "views", eventType, summary)
	}
}
