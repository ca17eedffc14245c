package hook

import (
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/cmd/limn/internal/transcript"
)

// Claude Code writes its transcript in batches, a tenth of a second apart.
var lagLimit = 200 * time.Millisecond

const lagInterval = 25 * time.Millisecond

// newParts returns the text parts that the agent has written since the turn
// began or a hook last sent it back. The payload has only the last of them, or
// all of them run together, so the rest come from the transcript.
func newParts(log transcript.Log, p payload, state turn) []string {
	if log.Host == host.Gemini {
		logged, _, _ := loggedParts(log)
		return geminiParts(logged, p, state)
	}
	last := strings.TrimSpace(p.LastPart)
	var earlier []string
	for began := time.Now(); ; {
		logged, key, err := loggedParts(log)
		if n := len(logged) - 1; n >= 0 && last != "" && strings.TrimSpace(logged[n]) == last {
			earlier = logged[:n]
			break
		}
		if key == p.turnKey() { // otherwise they are an earlier turn's
			earlier = logged
		}
		if err != nil || last == "" || time.Since(began) >= lagLimit {
			break
		}
		time.Sleep(lagInterval)
	}
	return append(slices.DeleteFunc(earlier, state.hasJudged), last)
}

// loggedParts also returns the key of the turn that the transcript ends in.
func loggedParts(log transcript.Log) (parts []string, turnKey string, err error) {
	entries, err := log.LastTurn()
	for _, entry := range entries {
		switch entry.Kind {
		case transcript.Prompt:
			turnKey = entry.Turn
		case transcript.Feedback:
			parts = nil
		case transcript.Reply:
			parts = append(parts, entry.Text)
		}
	}
	return parts, turnKey, err
}

// geminiParts cuts the new text of the response where the transcript says that
// parts end. Logged parts that are not in it belong to an earlier reply.
func geminiParts(logged []string, p payload, state turn) []string {
	rest := p.Response
	if state.repeatedIn(rest) {
		// With nothing new, the reply still ends as it did.
		if rest = rest[state.ResponseSize:]; strings.TrimSpace(rest) == "" {
			return unglue(p.Response)
		}
	}
	// Matching from the end passes over text that another hook sent back.
	var parts []string
	for _, part := range slices.Backward(logged) {
		part = strings.TrimSpace(part)
		at := strings.LastIndex(rest, part)
		if at < 0 || part == "" {
			continue
		}
		// What follows the last logged part is either not logged yet, or its end doubled.
		if after := strings.TrimSpace(rest[at+len(part):]); len(parts) == 0 && !strings.HasSuffix(part, after) {
			if strings.Count(part, "```")%2 == 1 {
				continue
			}
			parts = unglue(after)
		}
		parts, rest = append(unglue(part), parts...), rest[:at]
	}
	if len(parts) == 0 {
		return unglue(rest)
	}
	return parts
}

// unglue splits text where a part begins on the line of the fence that closed
// the block before it, as Gemini CLI joins the parts of one message.
func unglue(text string) []string {
	var parts []string
	var part strings.Builder
	inBlock := false
	for line := range strings.Lines(text) {
		if next, closes := strings.CutPrefix(line, "```"); inBlock && closes {
			inBlock = false
			if strings.Trim(next, "` \t\r\n") != "" {
				parts, line = append(parts, part.String()+"```"), next
				part.Reset()
			}
		}
		inBlock = inBlock || strings.EqualFold(strings.TrimSpace(line), "```limn")
		part.WriteString(line)
	}
	return append(parts, part.String())
}
