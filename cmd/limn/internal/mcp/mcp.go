// Package mcp serves the gate and the views as Model Context Protocol tools.
//
// It speaks the protocol over jsonrpc2, because the official SDK's initialisers
// would run before every hook. The tests use that SDK as the client.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// Options configures a server.
type Options struct {
	Root    string // empty for the project around the working directory
	Strict  bool
	Version string
}

const instructions = "limn keeps this session's contract. Before you state something that rests on a file, check it with cite. " +
	"Record decisions, open questions and the user's corrections with record. Look up earlier sessions with recall. " +
	"Always pass the session id that limn gave you at the start; if it gave none, make one up and keep to it."

type server struct {
	identity *implementation
	tools    []tool

	// Only the goroutine that reads uses these two.
	initialized bool
	lastCall    chan struct{} // closed once every tool call so far is answered

	mu      sync.Mutex
	cancels map[jsonrpc2.ID]context.CancelFunc
}

// Serve answers a client until it closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options.tools(), options.Version).serve(ctx, in, out)
}

func newServer(tools []tool, version string) *server {
	s := &server{tools: tools, identity: &implementation{"limn", version}, lastCall: make(chan struct{}), cancels: map[jsonrpc2.ID]context.CancelFunc{}}
	close(s.lastCall)
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	messages := &stream{in: json.NewDecoder(in), out: out, settle: func() { <-s.lastCall }}
	<-jsonrpc2.NewConn(ctx, messages, s).DisconnectNotify()
	if err := ctx.Err(); err != nil || errors.Is(messages.failure, io.EOF) {
		return err
	}
	return fmt.Errorf("the MCP connection, which carries one JSON-RPC message a line, has failed: %w", messages.failure)
}

// exchange is a request and the means to answer it.
type exchange struct {
	conn   *jsonrpc2.Conn
	id     jsonrpc2.ID
	params params
	// stamp is on each result of the stateless protocol, and is otherwise empty.
	stamp stamp
}

// A reply fails only if the client has gone, which the end of the input then shows.
func (e *exchange) reply(ctx context.Context, result any) { _ = e.conn.Reply(ctx, e.id, result) }

func (e *exchange) refuse(ctx context.Context, code int64, format string, args ...any) {
	_ = e.conn.ReplyWithError(ctx, e.id, &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)})
}

// Handle is called for each message in turn.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	e := &exchange{conn: conn, id: request.ID}
	var err error
	if request.Params != nil {
		err = json.Unmarshal(*request.Params, &e.params)
	}
	version := e.params.Meta.Version
	switch {
	case request.Notif:
		if err == nil && request.Method == "notifications/cancelled" && e.params.RequestID != nil {
			s.cancel(*e.params.RequestID)
		}
	case err != nil:
		e.refuse(ctx, jsonrpc2.CodeInvalidParams, "the parameters of %s are malformed: %v", request.Method, err)
	case version == statelessVersion:
		e.stamp = stamp{"complete", &resultMeta{Server: s.identity}}
		s.answerStateless(ctx, request.Method, e)
	case version != "" && !slices.Contains(versions(), version):
		refusal := &jsonrpc2.Error{Code: codeUnsupportedVersion, Message: "unsupported protocol version"}
		refusal.SetError(unsupportedVersion{versions(), version})
		_ = conn.ReplyWithError(ctx, e.id, refusal)
	default:
		s.answerInSession(ctx, request.Method, e)
	}
}

// answerInSession serves the versions that open with a handshake.
func (s *server) answerInSession(ctx context.Context, method string, e *exchange) {
	switch method {
	case "initialize":
		s.initialized = true
		e.reply(ctx, initializeResult{Version: negotiate(e.params.Version), Server: s.identity, Instructions: instructions})
	case "ping", "logging/setLevel":
		e.reply(ctx, struct{}{})
	case "server/discover":
		e.refuse(ctx, jsonrpc2.CodeMethodNotFound, "server/discover needs the protocol version %s", statelessVersion)
	default:
		if s.initialized {
			s.answer(ctx, method, e)
		} else {
			e.refuse(ctx, jsonrpc2.CodeInvalidRequest, "the first request must be initialize")
		}
	}
}

// answerStateless serves the version in which each request stands alone.
func (s *server) answerStateless(ctx context.Context, method string, e *exchange) {
	switch method {
	case "server/discover":
		e.reply(ctx, discoverResult{cacheable: e.cacheable(), Versions: versions(), Instructions: instructions})
	case "subscriptions/listen":
		// Nothing ever changes, so the subscription is to nothing and ends at once.
		_ = e.conn.Notify(ctx, "notifications/subscriptions/acknowledged", acknowledgement{Meta: resultMeta{Subscription: &e.id}})
		e.stamp.Meta.Subscription = &e.id
		e.reply(ctx, e.stamp)
	default:
		s.answer(ctx, method, e)
	}
}

func (e *exchange) cacheable() cacheable { return cacheable{stamp: e.stamp, Scope: "public"} }

func (s *server) answer(ctx context.Context, method string, e *exchange) {
	list := listResult{cacheable: e.cacheable()}
	switch method {
	case "tools/call":
		s.call(ctx, e)
		return
	case "tools/list":
		list.Tools = s.tools
	// Some hosts ask for these whatever the capabilities say, and show a refusal to the user.
	case "prompts/list":
		list.Prompts = []struct{}{}
	case "resources/list":
		list.Resources = []struct{}{}
	case "resources/templates/list":
		list.Templates = []struct{}{}
	default:
		e.refuse(ctx, jsonrpc2.CodeMethodNotFound, "limn has no %s", method)
		return
	}
	e.reply(ctx, list)
}

// call runs a tool after those that were called before it, so that a `cite` sees the `bind` sent just ahead.
func (s *server) call(ctx context.Context, e *exchange) {
	at := slices.IndexFunc(s.tools, func(t tool) bool { return t.Name == e.params.Name })
	if at < 0 {
		e.refuse(ctx, jsonrpc2.CodeInvalidParams, "unknown tool %q", e.params.Name)
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	s.cancels[e.id] = cancel
	s.mu.Unlock()
	previous, done := s.lastCall, make(chan struct{})
	s.lastCall = done
	go func() {
		defer close(done)
		defer s.cancel(e.id)
		<-previous
		if ctx.Err() != nil {
			return
		}
		text, failed := s.tools[at].call(ctx, e.params.Arguments)
		if ctx.Err() == nil { // a cancelled request gets no answer
			e.reply(ctx, callResult{e.stamp, []textContent{{"text", text}}, failed})
		}
	}()
}

func (s *server) cancel(id jsonrpc2.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.cancels[id]; cancel != nil {
		cancel()
		delete(s.cancels, id)
	}
}
