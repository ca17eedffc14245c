package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts"
)

// callLimit ends a call, such as one that waits for a lock, before hosts give up on it.
const callLimit = 45 * time.Second

// tool is a tool as clients see it, and what it does.
type tool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Input       schema      `json:"inputSchema"`
	Annotations annotations `json:"annotations"`

	// call answers in text, even if it fails, so that the model can read why.
	call func(context.Context, map[string]json.RawMessage) (text string, failed bool)
}

func (o Options) tools() []tool {
	reads := annotations{ReadOnly: true, Idempotent: true}
	adds := annotations{Idempotent: true}
	withdraws := annotations{Idempotent: true, Destructive: true}
	return []tool{
		newTool(o, "bind", adds, o.bind,
			"Bind a source name to a file of the project, so that quotations from it are checked against the real file. Keeps a snapshot for later sessions."),
		newTool(o, "cite", adds, o.cite,
			"Check a quotation against its source and record it. Call this before making the claim. If the source says something else, the answer shows what."),
		newTool(o, "recall", reads, search,
			"Search what this project's sessions have read and recorded, including files that are gone. Use it instead of answering from memory."),
		newTool(o, "record", withdraws, o.record,
			"Record or withdraw locked decisions, open questions, the user's corrections and rules that enforce them, with reasons and evidence. Later sessions inherit them. All of a call is recorded, or none."),
		newTool(o, "status", reads, status,
			"Show what the session's contract holds: sources, citations, decisions, questions and corrections."),
	}
}

// session is the argument that every tool takes.
type session struct {
	SessionID string `json:"session_id" about:"the session id that limn gave at the start of the session"`
}

func (s session) sessionID() string { return s.SessionID }

type input interface{ sessionID() string }

type action[In input] func(context.Context, *contracts.Workspace, In) (string, error)

func newTool[In input](o Options, name string, hints annotations, run action[In], description string) tool {
	arguments := argumentsOf(reflect.TypeFor[In]())
	call := func(ctx context.Context, given map[string]json.RawMessage) (string, bool) {
		var in In
		var text string
		err := arguments.decode(given, reflect.ValueOf(&in).Elem())
		if err == nil {
			text, err = run.guarded(ctx, o.Root, in)
		}
		if err != nil {
			text = err.Error()
		}
		if note := arguments.noteUnknown(given); note != "" {
			text = strings.TrimSuffix(text, "\n") + "\n" + note
		}
		return text, err != nil
	}
	return tool{name, description, arguments.schema(), hints, call}
}

// guarded runs the action within the time limit, and turns a panic into an error.
func (run action[In]) guarded(ctx context.Context, root string, in In) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = ownFault(fmt.Errorf("internal error: %v", cause))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	// A workspace reads each file once, and files change between calls.
	w, err := contracts.SessionWorkspace(root, "", in.sessionID())
	if err != nil {
		return "", ownFault(err)
	}
	return run(ctx, w, in)
}

func ownFault(err error) error {
	return fmt.Errorf("limn could not do this, so your input was neither judged nor recorded: %w", err)
}
