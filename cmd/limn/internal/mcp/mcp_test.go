package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type args = map[string]any

type client struct {
	t           *testing.T
	session     *sdk.ClientSession
	root, store string
}

func connect(t *testing.T, strict bool) client {
	c := client{t: t, root: t.TempDir(), store: t.TempDir()}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("LIMINATE_CONTRACTS_DIR", c.store)
	c.put("The queue keeps \"7 days\"\nof events.\nBackups run nightly.\n")
	near, far := sdk.NewInMemoryTransports()
	_, err := newServer(Options{Root: c.root, Strict: strict}).Connect(t.Context(), far, nil)
	if err == nil {
		c.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.session.Close() })
	return c
}

func (c client) put(plan string) {
	if err := os.WriteFile(filepath.Join(c.root, "plan.md"), []byte(plan), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) contract() string {
	data, _ := os.ReadFile(filepath.Join(c.store, "s1.limn"))
	return string(data)
}

// expect calls a tool, in session s1 unless the arguments say otherwise.
func (c client) expect(tool string, arguments args, succeeds bool, want string) {
	c.t.Helper()
	if arguments["session_id"] == nil {
		arguments["session_id"] = "s1"
	}
	result, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	if text := result.Content[0].(*sdk.TextContent).Text; result.IsError == succeeds || !strings.Contains(text, want) {
		c.t.Errorf("%s %v: error %v, want %q in\n%s", tool, arguments, result.IsError, want, text)
	}
}

func TestCiteAnswersBeforeItRecords(t *testing.T) {
	c := connect(t, false)
	c.expect("cite", args{"source": "plan", "path": "plan.md", "quote": "Backups run weekly"}, false, "Backups run nightly")
	if c.contract() != "" {
		t.Fatalf("a refused call was recorded:\n%s", c.contract())
	}
	c.expect("bind", args{"name": "The Plan", "path": filepath.Join(c.root, "plan.md")}, true, "file:plan.md sha256:")
	c.expect("cite", args{"source": "The Plan", "quote": "keeps \"7 days\"\nof events"}, true, "plan.md, line 1")
	c.expect("cite", args{"source": "the-plan", "quote": "keeps '7 days' of events"}, true, "Already on record")
	c.put("Backups run hourly.\n")
	c.expect("cite", args{"source": "the-plan", "quote": "Backups run hourly"}, true, "basis: file")
	if n := strings.Count(c.contract(), "\ncite "); n != 2 {
		t.Errorf("%d citations in\n%s", n, c.contract())
	}
}

func TestRecordKeepsTextAsText(t *testing.T) {
	c := connect(t, false)
	c.expect("record", args{"decisions": []string{"use-postgres-15"}, "corrections": []string{"x\" to y\nshow \"z"}}, true, "Recorded")
	c.expect("record", args{"decisions": []string{"use-postgres-16"}}, true, "conflicts")
	c.expect("record", args{"reverse": []string{"use-postgres-15"}, "statements": "```limn\nadd \"a\" to findings\n```"}, true, "findings")
	c.expect("record", args{"questions": []string{"kept?"}, "resolve": []string{"never asked"}}, false, "never asked")
	if text := c.contract(); strings.Contains(text, "\nshow") || strings.Contains(text, "kept?") || !strings.Contains(text, `remove "use-postgres-15"`) {
		t.Errorf("the contract is:\n%s", text)
	}
}

func TestALaterSessionRecallsAFileThatIsGone(t *testing.T) {
	c := connect(t, false)
	c.expect("bind", args{"name": "plan", "path": "plan.md"}, true, "Recorded")
	c.expect("record", args{"corrections": []string{"be brief"}}, true, "Recorded")
	c.expect("status", args{}, true, "plan.md")
	if err := os.Remove(filepath.Join(c.root, "plan.md")); err != nil {
		t.Fatal(err)
	}
	c.expect("status", args{"session_id": "s2"}, true, "be brief")
	c.expect("recall", args{"session_id": "s2", "query": "when do backups run"}, true, "Backups run nightly")
	c.expect("recall", args{"session_id": "s2", "query": "zebra"}, true, "on record")
	c.expect("cite", args{"session_id": "s2", "source": "plan", "quote": "Backups run nightly"}, true, "basis: snapshot")
}

func TestBadCallsAreToolErrors(t *testing.T) {
	c := connect(t, true)
	c.expect("record", args{}, false, "nothing to record")
	c.expect("record", args{"session_id": "../x", "decisions": []string{"a"}}, false, "session id")
	c.expect("bind", args{"name": "x", "path": "../outside.md"}, false, "cannot be bound")
	c.expect("cite", args{"source": "x"}, false, "quote")
	c.expect("record", args{"statements": "remember a source called s with \"my words\"\ncite \"my words\" from s"}, false, "strict")
	if c.contract() != "" {
		t.Errorf("the contract is:\n%s", c.contract())
	}
}

func TestPipedRequestsAreAllAnswered(t *testing.T) {
	c := connect(t, false)
	requests := `{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"record","arguments":{"session_id":"s1","decisions":["piped"]}}}
`
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(requests), &out, Options{Root: c.root}); err != nil {
		t.Fatal(err)
	}
	if answers := out.String(); strings.Count(answers, `"result"`) != 3 || strings.Contains(answers, `"null"`) || !strings.Contains(c.contract(), "piped") {
		t.Errorf("answers:\n%s\ncontract:\n%s", answers, c.contract())
	}
}
