package mcp

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheOfficialClientSpeaksEveryVersion(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			c := newProject(t).connect(false, version)
			hello := c.session.InitializeResult()
			if hello.ProtocolVersion != version || hello.ServerInfo.Name != "limn" || hello.Capabilities.Tools == nil || hello.Instructions == "" {
				t.Errorf("the server says %+v", hello)
			}
			c.expect("cite", args{"source": "plan", "path": "plan.md", "quote": "Backups run nightly"}, true, "Verdict: exact")
			c.expect("cite", args{"source": "plan", "quote": "Backups run weekly"}, false, "nightly")
			if prompts, err := c.session.ListPrompts(t.Context(), nil); err != nil || len(prompts.Prompts) > 0 {
				t.Errorf("prompts: %v, %v", prompts, err)
			}
			if _, err := c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "forget"}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
				t.Errorf("an unknown tool: %v", err)
			}
		})
	}
}

func TestToolsKeepTheirReleasedArguments(t *testing.T) {
	// Those before the bar are required.
	released := map[string]string{
		"bind":   "session_id:string name:string path:string |",
		"cite":   "session_id:string source:string quote:string | path:string",
		"recall": "session_id:string query:string | limit:integer",
		"record": "session_id:string | decisions:array questions:array corrections:array reverse:array resolve:array retract:array statements:string",
		"status": "session_id:string | all:boolean",
	}
	listed, err := connect(t, false).session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		var input schema
		data, _ := json.Marshal(tool.InputSchema)
		if err := json.Unmarshal(data, &input); err != nil {
			t.Fatal(err)
		}
		var has []string
		for name, property := range input.Properties {
			has = append(has, name+":"+property.Type)
		}
		required, optional, _ := strings.Cut(released[tool.Name], "|")
		if !slices.Equal(input.Required, strings.Fields(strings.ReplaceAll(required, ":string", ""))) {
			t.Errorf("%s requires %v", tool.Name, input.Required)
		}
		for want := range strings.FieldsSeq(required + optional) {
			if !slices.Contains(has, want) {
				t.Errorf("%s has lost %s", tool.Name, want)
			}
		}
		hints := tool.Annotations
		if *hints.DestructiveHint != (tool.Name == "record") || hints.ReadOnlyHint != (tool.Name == "recall" || tool.Name == "status") {
			t.Errorf("%s is marked %+v", tool.Name, hints)
		}
		delete(released, tool.Name)
	}
	if len(released) > 0 {
		t.Errorf("gone: %v", slices.Collect(maps.Keys(released)))
	}
}

const handshake = `{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-03-26"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func toolCall(id, name, arguments string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"` + name + `","arguments":{"session_id":"s1",` + arguments + `}}}`
}

func TestPipedMessages(t *testing.T) {
	bind := toolCall("2", "bind", `"name":"plan","path":"plan.md"`)
	cite := toolCall("3", "cite", `"source":"plan","quote":"run nightly"`)
	for name, test := range map[string]struct {
		input   string
		answers []string // a pattern for each line
		failure string
	}{
		"in order, after the input ends": {input: handshake + bind + "\n" + cite, answers: []string{"2025-03-26", `"id":2.*Recorded`, `"id":3.*Verdict: exact`}},
		"a batch": {
			input:   handshake + "[" + bind + `,{"jsonrpc":"2.0","method":"notifications/other"},7,` + cite + "]\n" + `{"jsonrpc":"2.0","id":4,"method":"ping"}`,
			answers: []string{"limn", `^\[.*"id":2.*Verdict: exact.*\]$`, `^{"id":4,"result":{}`},
		},
		"a batch of notifications": {input: `[{"jsonrpc":"2.0","method":"notifications/other"}]`},
		"not JSON-RPC":             {input: "[]\nnull\n{}\n" + handshake, answers: []string{"-32600", "-32600", "-32600", "limn"}},
		"not JSON":                 {input: handshake + bind + "\nhello", answers: []string{"limn", "Recorded"}, failure: "invalid character"},
		"no handshake":             {input: bind, answers: []string{"-32600.*initialize"}},
		"an unknown method":        {input: handshake + `{"jsonrpc":"2.0","id":2,"method":"x"}`, answers: []string{"limn", "-32601"}},
		"malformed parameters":     {input: handshake + `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":[]}`, answers: []string{"limn", "-32602"}},
		"an unknown handshake":     {input: strings.Replace(handshake, "2025-03-26", "2031-01-01", 1), answers: []string{`"protocolVersion":"2025-11-25"`}},
		"an unknown version": {
			input:   `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2031-01-01"}}}`,
			answers: []string{`-32022.*"supported":\["2026-07-28"`},
		},
		"a subscription": {
			input:   `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`,
			answers: []string{`acknowledged.*subscriptionId":1`, `"complete".*subscriptionId":1`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			err := Serve(t.Context(), strings.NewReader(test.input), &out, Options{Root: newProject(t).root})
			if (err != nil) != (test.failure != "") || err != nil && !strings.Contains(err.Error(), test.failure) {
				t.Errorf("it ended with %v", err)
			}
			lines := strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
			if !slices.EqualFunc(test.answers, lines, func(want, line string) bool { return regexp.MustCompile(want).MatchString(line) }) {
				t.Errorf("want %q in\n%s", test.answers, out.String())
			}
		})
	}
}

func TestCancellingStopsACallAndOneThatWaits(t *testing.T) {
	started := make(chan string, 3)
	s := newServer([]tool{{Name: "wait", call: func(ctx context.Context, given map[string]json.RawMessage) (string, bool) {
		started <- string(given["n"])
		if string(given["n"]) != "3" {
			<-ctx.Done()
		}
		return "done", false
	}}}, "")
	requests, toServer := io.Pipe()
	go func() {
		_, _ = io.WriteString(toServer, handshake+toolCall("1", "wait", `"n":1`)+toolCall("2", "wait", `"n":2`)+toolCall("3", "wait", `"n":3`))
		<-started
		for _, id := range []string{"2", "1"} {
			_, _ = io.WriteString(toServer, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":`+id+`}}`)
		}
		_ = toServer.Close()
	}()
	var out strings.Builder
	if err := s.serve(t.Context(), requests, &out); err != nil {
		t.Fatal(err)
	}
	if next := <-started; next != "3" || strings.Count(out.String(), "done") != 1 || !strings.Contains(out.String(), `"id":3`) {
		t.Errorf("call %s ran next, and the answers were\n%s", next, out.String())
	}
}
