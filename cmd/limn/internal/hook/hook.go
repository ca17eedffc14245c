// Package hook answers the events of an agent host: it gives a new session its
// contract, passes each reply's block through the gate, and guards commits.
//
// A hook must never break the conversation. It always exits 0, only the agent's
// faults refuse anything, and of limn's own the user is told.
package hook

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/shell"
	"github.com/limn-lang/limn/contracts"
)

const (
	inputWait = 2 * time.Second
	// deadline is the work's own; one that does not heed it is cut off a second later.
	deadline = 5 * time.Second
)

// Claims reports whether a command line is `limn hook …` or `limn cite --hook …`.
// Those must not reach a flag parser that exits 2, which hosts read as a refusal.
func Claims(args []string) bool {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return false
	}
	command, rest := splitCommand(args)
	return command == "hook" || command == "cite" && slices.ContainsFunc(rest, isHookFlag) && !slices.Contains(rest, "--quote")
}

func isHookFlag(arg string) bool { return arg == "--hook" || strings.HasPrefix(arg, "--hook=") }

// splitCommand passes over --root, which may come before the command.
func splitCommand(args []string) (command string, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--root" {
			i++
		} else if !strings.HasPrefix(args[i], "--root=") {
			return args[i], slices.Concat(args[:i], args[i+1:])
		}
	}
	return "", nil
}

// Main runs a command line that Claims, and returns the exit code.
func Main(args []string) int { return serve(args, handle) }

func serve(args []string, handler func(context.Context, options, payload) ([]message, error)) int {
	signal.Ignore(syscall.SIGPIPE)
	// From here on, only the emitter has the real stdout.
	stdout := os.Stdout
	os.Stdout = nil

	opts, messages := parseArgs(args)
	moment := host.Ignored
	if opts.host != "" {
		var answers []message
		moment, answers = answerEvent(opts, os.Stdin, handler)
		messages = append(messages, answers...)
	}
	return emit(stdout, os.Stderr, opts.host, moment, messages)
}

type options struct {
	host        host.Host
	root        string
	strict      bool
	repliesOnly bool // limn cite --hook
}

// parseArgs passes over what it does not know, so that settings written by a
// newer limn do not switch an older one off.
func parseArgs(args []string) (opts options, messages []message) {
	command, args := splitCommand(args)
	opts.repliesOnly = command == "cite"
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		if (name == "--root" || name == "--hook") && !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		}
		named, err := host.Parse(name)
		if name == "--hook" {
			named, err = host.Parse(value)
		}
		switch {
		case name == "--root":
			opts.root = value
		case name == "--strict":
			opts.strict = value != "false"
		case err == nil:
			opts.host = named
		default:
			messages = append(messages, say(asDiagnostic, "ignoring the unknown argument %q", args[i])...)
		}
	}
	if opts.host == "" {
		messages = append(messages, say(asStatus, "nothing was checked: name the host, one of claude-code, codex and gemini")...)
	}
	return opts, messages
}

func answerEvent(opts options, stdin io.Reader, handler func(context.Context, options, payload) ([]message, error)) (host.Moment, []message) {
	p, err := within(inputWait, "no event came on stdin", func() (payload, error) { return readPayload(stdin) })
	if err != nil {
		return host.Ignored, say(asStatus, "nothing was checked: %v", err)
	}
	moment := opts.host.Moment(p.Event)
	if moment == host.Ignored || opts.repliesOnly && moment != host.ReplyEnd {
		return host.Ignored, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	messages, err := within(deadline+time.Second, "the check did not finish", func() ([]message, error) { return handler(ctx, opts, p) })
	if err != nil {
		messages = append(messages, say(asStatus, "%s: %s", undone(moment), err)...)
	}
	return moment, messages
}

func undone(moment host.Moment) string {
	switch moment {
	case host.Start:
		return "the agent was not given the project's earlier decisions and corrections"
	case host.BeforeTool:
		return "the contract's citations were not checked before this command"
	default:
		return "this reply was not checked or recorded"
	}
}

// event is a payload with the place where it happened.
type event struct {
	options
	payload
	workspace *contracts.Workspace
	contract  string // its path; the file may not exist
}

// handle returns an error for a fault of limn's own.
func handle(ctx context.Context, opts options, p payload) ([]message, error) {
	moment := opts.host.Moment(p.Event)
	if moment == host.BeforeTool && (!slices.Contains(opts.host.ShellTools(), p.Tool) || !shell.Commits(string(p.ToolInput.Command))) {
		return nil, nil
	}
	e, err := locate(opts, p)
	switch {
	case err != nil && moment == host.ReplyEnd && blocksIn([]string{p.LastPart, p.Response}) == "":
		return nil, nil // nothing to check, so nothing to warn of
	case err != nil:
		return nil, err
	}
	noteFired(e.workspace, opts.host, moment)
	switch moment {
	case host.Start:
		return e.startSession(ctx)
	case host.BeforeTool:
		return e.guardCommit(ctx)
	default:
		return e.judgeReply(ctx)
	}
}

func locate(opts options, p payload) (e event, err error) {
	e = event{options: opts, payload: p}
	if p.garbled && strings.Contains(p.Dir, "\ufffd") {
		return e, errGarbled
	}
	if p.SessionID == "" {
		return e, fmt.Errorf("%s sent no session id", opts.host.Title())
	}
	if e.workspace, err = workspaceAt(opts.root, p.Dir); err != nil {
		return e, err
	}
	e.contract, err = e.workspace.Path(p.SessionID)
	return e, err
}

// workspaceAt falls back on the folder that the host started limn in when dir
// is gone, as after an agent has removed the folder that it was in.
func workspaceAt(root, dir string) (*contracts.Workspace, error) {
	if _, err := os.Stat(dir); err != nil {
		dir = ""
	}
	return contracts.NewWorkspace(root, dir)
}
