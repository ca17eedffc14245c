package witness

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/render"
)

type entries = []host.Entry

func toolUse(tool, input, result string) entries {
	return entries{{Kind: host.Call, Action: host.Action{Tool: tool}, Text: input, ID: input}, {Kind: host.Result, Text: result, ID: input}}
}

func TestInlineWitness(t *testing.T) {
	const quote = "keeps 7 days"
	for name, test := range map[string]struct {
		entries entries
		want    bool
	}{
		"the user's message":      {entries{{Kind: host.Prompt, Text: "It keeps\n7 days."}}, true},
		"a tool's result":         {toolUse("Bash", "cat notes", quote), true},
		"over numbered lines":     {toolUse("Read", "/p/notes", "     9\tit keeps\n    10\t7 days"), true},
		"read, then written":      {append(toolUse("Read", "/p/a", quote), toolUse("Write", quote, "ok")...), true},
		"searched for, then read": {append(toolUse("Grep", quote, "a"), toolUse("Read", "/p/a", quote)...), true},
		"with a soft hyphen":      {toolUse("WebFetch", "a page", "kee\u00adps\u00a07 days"), true},
		"a project called limn":   {toolUse("Bash", "cat /src/limn/README.md", quote), true},
		"part of a word":          {toolUse("Bash", "cat notes", "upkeeps 7 days"), false},
		"the agent's reply":       {entries{{Kind: host.Reply, Text: quote}}, false},
		"hook feedback":           {entries{{Kind: host.Feedback, Text: quote}}, false},
		"a denied tool call":      {toolUse("Bash", "git commit", render.RefusalMark+" this commit: "+quote), false},
		"an echo":                 {toolUse("Bash", "echo "+quote, quote), false},
		"an escaped echo":         {toolUse("Bash", `printf 'keeps\n7\ days'`, quote), false},
		"written, then read":      {append(toolUse("Write", quote, "ok"), toolUse("Read", "/p/a", quote)...), false},
		"limn's output":           {toolUse("Bash", "cd x && /bin/limn status", quote), false},
		"limn's tools":            {toolUse("mcp__limn__status", "s1", quote), false},
		"the contract":            {toolUse("Read", "/anywhere/s1.limn", quote), false},
		"the store":               {toolUse("Bash", "grep -r days /store", quote), false},
		"a subagent's report":     {toolUse("Agent", "look it up", quote), false},
		"a result without a call": {toolUse("Bash", "ls", quote)[1:], false},
	} {
		w := Conversation{Transcript: host.Transcript{Entries: test.entries}, Store: "/store"}
		if got := w.Saw(quote, ""); got != test.want {
			t.Errorf("%s: saw = %v", name, got)
		}
	}
}

func TestBoundWitness(t *testing.T) {
	const quote = "limit = 3"
	root := t.TempDir()
	file := filepath.Join(root, "src", "my app.go")
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte("limit = 5"), 0o600); err != nil {
		t.Fatal(err)
	}
	turn := func(began time.Duration, rest entries) entries {
		return append(entries{{Kind: host.Prompt, Text: quote, Time: time.Now().Add(began)}}, rest...)
	}
	for name, test := range map[string]struct {
		entries entries
		want    bool
	}{
		"read by its full path":     {turn(-time.Minute, toolUse("Read", file, quote)), true},
		"read from its folder":      {turn(-time.Minute, toolUse("Bash", `cd src && cat "./my app.go"`, quote)), true},
		"unchanged in this turn":    {turn(time.Minute, toolUse("Read", file, quote)), false},
		"read in an earlier turn":   {append(toolUse("Read", file, quote), turn(-time.Minute, nil)...), false},
		"another file of that name": {turn(-time.Minute, toolUse("Read", "old/my app.go", quote)), false},
		"a backup of it":            {turn(-time.Minute, toolUse("Read", file+".bak", quote)), false},
		"only in the edit's input":  {turn(-time.Minute, toolUse("Edit", file+"\n"+quote, quote)), false},
	} {
		w := Conversation{Transcript: host.Transcript{Entries: test.entries}, Root: root}
		if got := w.Saw(quote, "src/my app.go"); got != test.want {
			t.Errorf("%s: saw = %v", name, got)
		}
	}
}
