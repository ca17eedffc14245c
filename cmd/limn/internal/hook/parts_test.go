package hook

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/transcript"
)

func TestGeminiBlocks(t *testing.T) {
	const a, b = "```limn\nA\n```", "```limn\nB\n```"
	for name, test := range map[string]struct {
		logged           []string
		judged, response string
		want             string
	}{
		"no transcript":                {nil, "", "x\n" + a + "\n", "A\n"},
		"a part glued to the fence":    {nil, "", "one\n" + a + "twotwo", "A\n"},
		"the same, as it is logged":    {[]string{"one\n" + a + "two"}, "", "one\n" + a + "twotwo", "A\n"},
		"the block doubled":            {[]string{"x\n" + a}, "", "x\n" + a + a, "A\n"},
		"before a tool call":           {[]string{a, b}, "", a + "\n" + b, "A\nB\n"},
		"the last part not logged yet": {[]string{a}, "", a + "\n" + b, "A\nB\n"},
		"an example":                   {[]string{a + "\nlike so"}, "", a + "\nlike so", ""},
		"after a refusal":              {[]string{a}, a, a + "\n" + b, "B\n"},
		"after another hook's refusal": {[]string{"fine"}, "", a + "\nfine", ""},
	} {
		var state turn
		state.noteJudged(payload{Response: test.judged}, nil)
		if got := blocksIn(geminiParts(test.logged, payload{Response: test.response}, state)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestALaggingTranscriptIsWaitedFor(t *testing.T) {
	defer func(limit time.Duration) { lagLimit = limit }(lagLimit)
	lagLimit = time.Minute
	log := transcript.Log{Host: host.ClaudeCode, Path: filepath.Join(t.TempDir(), "t.jsonl")}
	file, err := os.Create(log.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	time.AfterFunc(2*lagInterval, func() {
		_, _ = file.WriteString(`{"type":"assistant","message":{"content":[{"type":"text","text":"one"},{"type":"text","text":"two\n"}]}}`)
	})
	if got := newParts(log, payload{LastPart: "two"}, turn{}); len(got) != 2 || got[0] != "one" {
		t.Errorf("got %q", got)
	}
}
