package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

func TestRecordedSessionsReadAlike(t *testing.T) {
	for h, folder := range map[host.Host]string{host.ClaudeCode: "claude-code", host.Codex: "codex", host.Gemini: "gemini-cli"} {
		t.Run(folder, func(t *testing.T) {
			log := Log{Host: h, Path: filepath.Join("../../../../../shared/hosts", folder, "transcript-excerpt.jsonl"), FeedbackMark: "MARK_BLOCK"}
			if _, err := os.Stat(log.Path); err != nil {
				t.Skip("../shared/hosts is absent")
			}
			entries, err := log.Tail()
			if err != nil {
				t.Fatal(err)
			}
			var kinds []Kind
			user := ""
			for _, entry := range entries {
				if entry.Kind == Prompt || entry.Kind == Aside {
					user += entry.Text
				}
				if entry.Kind != Aside {
					kinds = append(kinds, entry.Kind)
				}
			}
			if want := []Kind{Prompt, Reply, Call, Result, Reply, Call, Result, Reply, Feedback, Reply}; !slices.Equal(kinds, want) {
				t.Fatalf("kinds = %v, want %v", kinds, want)
			}
			if user != "Summarise the report." {
				t.Errorf("the user's words = %q", user)
			}
			call, result := entries[len(entries)-5], entries[len(entries)-4]
			if call.Text != "echo hello" || call.CallID == "" || result.CallID != call.CallID || !strings.Contains(result.Text, "hello") {
				t.Errorf("call = %+v, result = %+v", call, result)
			}
			if turn, err := log.LastTurn(); err != nil || turn[0].Kind != Prompt || turn[0].Time.IsZero() || turn[len(turn)-1] != entries[len(entries)-1] {
				t.Errorf("LastTurn = %+v, %v", turn, err)
			}
		})
	}
}

func TestLastTurnSkipsWhatIsNotTheConversation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	rows := []string{
		`{"type":"assistant","message":{"content":[{"type":"text","text":"an earlier turn"}]}}`,
		`{"type":"user","promptId":"p2","message":{"content":"<system-reminder>host</system-reminder>typed"}}`,
		`not JSON`,
		`{"type":"assistant","isSidechain":true,"message":{"content":[{"type":"text","text":"a subagent"}]}}`,
		`{"type":"user","isCompactSummary":true,"message":{"content":"a summary"}}`,
		`{"type":"user","isMeta":true,"message":{"content":"a skill's text"}}`,
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"one more thing"}}`,
		`{"type":"assistant","timestamp":7,"message":{"content":[{"type":"text","text":"kept"}]}}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"half writ`,
	}
	if err := os.WriteFile(path, []byte(strings.Join(rows, "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := Log{Host: host.ClaudeCode, Path: path}.LastTurn()
	want := []Entry{{Kind: Prompt, Text: "typed", Turn: "p2"}, {Kind: Aside, Text: "one more thing"}, {Kind: Reply, Text: "kept"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestRowsBackward(t *testing.T) {
	long := strings.Repeat("x", 300_000)
	text := "first\n" + long + "\n\nlast"
	for limit, want := range map[int64][]string{1 << 20: {"last", long, "first"}, 1000: {"last"}, 2: nil} {
		var got []string
		for row, err := range rowsBackward(strings.NewReader(text), int64(len(text)), limit) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(row))
		}
		if !slices.Equal(got, want) {
			t.Errorf("limit %d: got %d rows, want %d", limit, len(got), len(want))
		}
	}
}
