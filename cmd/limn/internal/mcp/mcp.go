// Package mcp serves the gate and the views as Model Context Protocol tools.
package mcp

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/limn-lang/limn/contracts"
)

// Options configures a server.
type Options struct {
	Root    string // empty for the project around the working directory
	Strict  bool
	Version string
}

// callLimit ends a call, such as one that waits for a lock, before hosts give up on it.
const callLimit = 45 * time.Second

const instructions = "limn keeps this session's contract. Before you state something that rests on a file, check it with cite. " +
	"Record decisions, open questions and the user's corrections with record. Look up earlier sessions with recall. " +
	"Always pass the session id that limn gave you at the start; if it gave none, make one up and keep to it."

// Serve answers a client until it closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	if err := newServer(options).Run(ctx, transport{in, out}); err != nil {
		return fmt.Errorf("the MCP connection, which carries one JSON-RPC message a line, has failed: %w", err)
	}
	return nil
}

func newServer(o Options) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "limn", Version: o.Version}, &sdk.ServerOptions{Instructions: instructions})
	writes := &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	add(server, o, "bind", writes, o.bind,
		"Bind a source name to a file of the project, so that quotations from it are checked against the real file. Keeps a snapshot for later sessions.")
	add(server, o, "cite", writes, o.cite,
		"Check a quotation against its source and record it. Call this before making the claim. If the source says something else, the answer shows what.")
	add(server, o, "record", writes, o.record,
		"Record or withdraw locked decisions, open questions and the user's corrections, which later sessions inherit. All of a call is recorded, or none.")
	add(server, o, "status", reads, status,
		"Show what the session's contract holds: sources, citations, decisions, questions and corrections.")
	add(server, o, "recall", reads, search,
		"Search what this project's sessions have read and recorded, including files that are gone. Use it instead of answering from memory.")
	return server
}

// add registers a tool that answers in text. An error becomes a result that the model can read.
func add[Input any](server *sdk.Server, o Options, name string, annotations *sdk.ToolAnnotations,
	run func(context.Context, *contracts.Workspace, Input) (string, error), description string,
) {
	// By default a list's type is ["null", "array"], which some model APIs reject.
	schema, err := jsonschema.For[Input](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[texts](): {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
	}})
	if err != nil {
		panic(err) // as the SDK does for an input type that has no schema
	}
	tool := &sdk.Tool{Name: name, Description: description, Annotations: annotations, InputSchema: schema}
	sdk.AddTool(server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, input Input) (result *sdk.CallToolResult, _ any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = ownFault(fmt.Errorf("internal error: %v", cause))
			}
		}()
		ctx, cancel := context.WithTimeout(ctx, callLimit)
		defer cancel()
		// A workspace reads each file once, and files change between calls.
		workspace, err := contracts.NewWorkspace(o.Root, "")
		if err != nil {
			return nil, nil, ownFault(err)
		}
		text, err := run(ctx, workspace, input)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
	})
}

func ownFault(err error) error {
	return fmt.Errorf("limn could not do this, so your input was neither judged nor recorded: %w", err)
}
