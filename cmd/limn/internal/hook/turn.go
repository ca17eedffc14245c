package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts/safefile"
)

// maxRefusals bounds a turn. Codex and Gemini CLI would ask the model again for ever.
const maxRefusals = 2

// turn is what the hook remembers between the ends of one turn's replies. It is
// saved only once a reply has been refused, so most turns write nothing.
type turn struct {
	Key      string `json:"key"`
	Refusals int    `json:"refusals"`
	// Waiting is true while the last reply stands refused.
	Waiting bool `json:"waiting"`
	// Refused holds the statements that were sent back, for the corrections in them.
	Refused []string `json:"refused,omitempty"`
	// Judged holds the digests of text parts that a transcript may offer again.
	Judged []string `json:"judged,omitempty"`
	// Gemini CLI repeats the text that was judged ahead of the new.
	ResponseSize   int    `json:"response_size,omitempty"`
	ResponseDigest string `json:"response_digest,omitempty"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func (p payload) turnKey() string { return cmp.Or(p.PromptID, p.TurnID) }

// loadTurn returns the saved state if p continues that turn, and else a fresh one.
func loadTurn(path string, p payload) turn {
	var saved turn
	data, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(data, &saved) == nil && saved.continuedBy(p) {
		return saved
	}
	if err == nil {
		_ = os.Remove(path)
	}
	return turn{Key: cmp.Or(p.turnKey(), digest(p.Prompt))}
}

// continuedBy errs towards yes, which can only mean fewer refusals.
func (t turn) continuedBy(p payload) bool {
	switch {
	case p.Retry:
		return true
	case p.turnKey() != "":
		return p.turnKey() == t.Key
	case strings.Contains(p.Prompt, render.RefusalMark):
		return true
	}
	// The prompt stands in for a key, but a user may send the same one twice.
	return digest(p.Prompt) == t.Key && (t.Waiting || t.repeatedIn(p.Response))
}

func (t turn) repeatedIn(response string) bool {
	return 0 < t.ResponseSize && t.ResponseSize <= len(response) && digest(response[:t.ResponseSize]) == t.ResponseDigest
}

func (t turn) hasJudged(part string) bool {
	return slices.Contains(t.Judged, digest(strings.TrimSpace(part)))
}

func (t *turn) noteJudged(p payload, parts []string) {
	t.ResponseSize, t.ResponseDigest = len(p.Response), digest(p.Response)
	for _, part := range parts {
		if !t.hasJudged(part) {
			t.Judged = append(t.Judged, digest(strings.TrimSpace(part)))
		}
	}
}

// save replaces the file whole, since a hook that is registered twice runs twice at once.
func (t turn) save(path string) error {
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefile.Replace(path, data, 0o600)
}
