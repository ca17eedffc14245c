package hook

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
	"github.com/limn-lang/limn/contracts"
)

const (
	// idleStretch is how much of a transcript with nothing to judge is read again, to save a write.
	idleStretch = 48 << 10
	// remembered bounds progress.Ahead and progress.Seen.
	remembered = 64

	lagInterval = 20 * time.Millisecond
)

// lagLimit is how long a transcript is waited for, if the event lacks the reply.
var lagLimit = time.Second

// unread is what the agent has written that has not been judged.
type unread struct {
	earlier []string     // blocks of replies that were interrupted, or logged late
	parts   []string     // text parts of the reply that has just ended
	blocks  []string     // the blocks in those
	entries []host.Entry // what the transcript has of that reply, perhaps without the tools' results
	// sentBack is true if the transcript shows a refusal in this turn.
	sentBack bool
	// missing is true if neither the event nor the transcript has the reply's end.
	missing bool
}

// blocksIn returns the statements of each `limn` fence.
func blocksIn(parts []string) []string {
	var blocks []string
	for _, part := range parts {
		if !strings.Contains(part, "```") && !strings.Contains(part, "~~~") {
			continue
		}
		for _, fence := range contracts.Fences(part) {
			if fence.Tag == "limn" && strings.TrimSpace(fence.Body) != "" {
				blocks = append(blocks, fence.Body)
			}
		}
	}
	return blocks
}

func blockDigest(block string) string { return digest(strings.TrimSpace(block)) }

func (e event) replyParts(text string) []string {
	switch {
	case strings.TrimSpace(text) == "":
		return nil
	case e.Reply.Split != nil:
		return e.Reply.Split(text)
	}
	return []string{text}
}

// readReply joins the event, which may have only the last text part, with the
// transcript, which may not have that yet.
func (e event) readReply(p *progress) unread {
	stretch := e.awaitTranscript(p.Judged)
	entries, text := stretch.Entries, p.newText(e.Reply.Text)
	inEvent := func(entry host.Entry) bool {
		part := strings.TrimSpace(entry.Text)
		return entry.Kind == host.Reply && part != "" && (part == strings.TrimSpace(text) || e.Reply.Split != nil && strings.Contains(text, part))
	}
	turnStart := host.TurnStart(entries)
	replyStart := turnStart
	for i, entry := range entries[turnStart:] {
		if entry.Kind == host.Feedback {
			replyStart = turnStart + i + 1
		}
	}
	u := unread{sentBack: replyStart > turnStart, missing: e.Reply.OnlyLogged && !endsInReply(entries)}
	switch {
	case slices.ContainsFunc(entries[replyStart:], inEvent) || e.isUnderWay(entries[turnStart:], p):
		if stretch.Marked {
			u.earlier = p.freshBlocks(entries[:replyStart])
		} else {
			u.earlier = p.freshBlocks(entries[:turnStart])
		}
	case stretch.Marked || host.Interrupted(entries[turnStart:]):
		u.earlier, u.sentBack, replyStart = p.freshBlocks(entries), false, len(entries)
	default:
		u.sentBack, replyStart = false, len(entries)
	}

	u.entries = entries[replyStart:]
	var logged []string // the event's blocks that the transcript has too
	for _, entry := range entries[replyStart:] {
		blocks := p.freshBlocks([]host.Entry{entry})
		if inEvent(entry) {
			logged = append(logged, blocks...)
		} else if entry.Kind == host.Reply {
			u.parts, u.blocks = append(u.parts, entry.Text), append(u.blocks, blocks...)
		}
	}
	sent := e.replyParts(text)
	u.parts = append(u.parts, sent...)
	for _, block := range slices.Compact(blocksIn(sent)) {
		u.blocks = append(u.blocks, block)
		if !slices.ContainsFunc(logged, func(b string) bool { return blockDigest(b) == blockDigest(block) }) {
			p.Ahead = keepLast(append(p.Ahead, blockDigest(block)))
		}
	}
	p.moveOn(stretch, stretch.End)
	return u
}

// isUnderWay reports whether the last turn of a transcript that lags is the event's.
func (e event) isUnderWay(lastTurn []host.Entry, p *progress) bool {
	switch {
	case e.Reply.Split != nil:
		return false // the event has all of it
	case len(lastTurn) > 0 && lastTurn[0].Kind == host.Prompt:
		return lastTurn[0].Turn == e.Turn
	}
	return e.Reply.Retry || e.Turn == "" || e.Turn == p.Key
}

func (e event) awaitTranscript(mark host.Mark) host.Stretch {
	for began := time.Now(); ; time.Sleep(lagInterval) {
		stretch, err := e.Transcript.Since(mark)
		unreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
		if !e.Reply.OnlyLogged || unreadable || endsInReply(stretch.Entries) || time.Since(began) >= lagLimit {
			return stretch
		}
	}
}

func endsInReply(entries []host.Entry) bool {
	for _, entry := range slices.Backward(entries) {
		if entry.Kind != host.Summary {
			return entry.Kind == host.Reply
		}
	}
	return false
}

// readBetweenReplies returns the blocks of turns that ended without being judged.
func (e event) readBetweenReplies(p *progress) []string {
	stretch, err := e.Transcript.Since(p.Judged)
	// The file that a fork has yet to write will open with its parent's turns.
	if err != nil && e.Opening != host.Fresh && e.Opening != host.Deaf {
		return nil
	}
	entries, end := stretch.Entries, stretch.End
	start := host.TurnStart(entries)
	switch {
	case e.Moment == host.UserMessage && e.Turn != "" && len(entries) > 0 && entries[start].Turn == e.Turn:
		entries, end = entries[:start], e.Transcript.Before(entries[start])
	case !stretch.Marked && !host.Interrupted(entries[start:]):
		entries = nil
	}
	blocks := p.freshBlocks(entries)
	p.moveOn(stretch, end)
	return blocks
}

// freshBlocks returns the blocks that have not been judged from an event or an earlier copy.
func (p *progress) freshBlocks(entries []host.Entry) []string {
	var fresh []string
	for _, entry := range entries {
		if entry.Kind != host.Reply {
			continue
		}
		blocks := blocksIn([]string{entry.Text})
		if entry.ID != "" && blocks != nil {
			id := digest(entry.ID + strings.TrimSpace(entry.Text))
			if slices.Contains(p.Seen, id) {
				continue
			}
			p.Seen = keepLast(append(p.Seen, id))
		}
		for _, block := range blocks {
			if i := slices.Index(p.Ahead, blockDigest(block)); i >= 0 {
				p.Ahead = slices.Delete(p.Ahead, i, i+1)
			} else {
				fresh = append(fresh, block)
			}
		}
	}
	return fresh
}

func keepLast(list []string) []string { return list[max(0, len(list)-remembered):] }

// moveOn marks a stretch as judged, unless it would do no harm to read it again.
func (p *progress) moveOn(stretch host.Stretch, end host.Mark) {
	matters := !stretch.Marked || p.Ahead != nil || end.Offset-p.Judged.Offset > idleStretch
	for _, entry := range stretch.Entries {
		p.ContextOwed = p.ContextOwed || entry.Kind == host.Summary
		matters = matters || entry.Kind == host.Summary || entry.Kind == host.Feedback || entry.Kind == host.Reply && strings.Contains(strings.ToLower(entry.Text), "limn")
	}
	if matters {
		p.Judged = end
	}
}
