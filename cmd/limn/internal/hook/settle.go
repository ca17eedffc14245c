package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
)

// catchUp deals with turns that ended without a ReplyEnd, or before the transcript had them.
func (e event) catchUp(ctx context.Context, p *progress) []message {
	messages := e.judgeEarlier(ctx, p, e.readBetweenReplies(p))
	return append(messages, e.settle(ctx, p)...)
}

// settle ends a turn: the items of blocks that were not recorded are kept, or named to the user.
func (e event) settle(ctx context.Context, p *progress) []message {
	if ctx.Err() != nil {
		return nil // the next event has more time
	}
	refused, unchecked := itemChanges(p.Refused), itemChanges(p.Unchecked)
	p.Waiting, p.Refused, p.Unchecked = false, nil, nil
	var keep, dropped []itemChange
	for _, change := range refused {
		// The user should not have to repeat a correction because the agent misquoted something.
		// A decision may rest on the false claim, so it is only named.
		if (change.kind == contracts.Correction || change.kind == contracts.Rule) && !change.remove {
			keep = append(keep, change)
		} else {
			dropped = append(dropped, change)
		}
	}
	messages := e.keep(ctx, append(keep, unchecked...))
	if dropped = e.pending(ctx, dropped); dropped != nil {
		messages = append(messages, say(asHint, "not recorded, since the block was refused: %s", describe(dropped))...)
	}
	return messages
}

func (e event) keep(ctx context.Context, changes []itemChange) []message {
	if changes = e.pending(ctx, changes); changes == nil {
		return nil
	}
	outcome, err := e.workspace.Apply(ctx, contracts.Change{SessionID: e.Session, Input: lang.NewFile("reply", statements(changes))})
	switch {
	case err != nil:
	case outcome.Accepted:
		return e.acceptedHints(outcome)
	case len(changes) > 1:
		// One that is refused must not take the others with it.
		half := len(changes) / 2
		return append(e.keep(ctx, changes[:half]), e.keep(ctx, changes[half:])...)
	default:
		err = errors.New(render.Summary(outcome.Diagnostics, lang.SeverityError))
	}
	return say(asHint, "not recorded: %s. The cause: %v", describe(changes), err)
}

// pending leaves out the changes that would change nothing.
func (e event) pending(ctx context.Context, changes []itemChange) []itemChange {
	if changes == nil {
		return nil
	}
	record, err := e.workspace.Record(ctx)
	var pending []itemChange
	for _, change := range changes {
		live := slices.ContainsFunc(record.Facts, func(f contracts.Fact) bool {
			return f.Kind == change.kind && (f.Text == change.text || change.remove && contracts.Find([]contracts.Fact{f}, change.text) != nil)
		})
		if live == change.remove || err != nil {
			pending = append(pending, change)
		}
	}
	return pending
}

// supersede forgets what earlier blocks of the turn said of the items that an accepted one has.
func (t *turn) supersede(accepted string) {
	for _, blocks := range []*[]string{&t.Refused, &t.Unchecked} {
		if *blocks == nil {
			continue
		}
		newer := itemChanges([]string{accepted})
		left := slices.DeleteFunc(itemChanges(*blocks), func(c itemChange) bool { return slices.ContainsFunc(newer, c.isOf) })
		*blocks = []string{statements(left)}
	}
}

// itemChange adds or withdraws a decision, a question, a correction or a rule.
type itemChange struct {
	kind         contracts.Kind
	text, reason string
	remove       bool
}

func (c itemChange) isOf(other itemChange) bool { return c.kind == other.kind && c.text == other.text }

// itemChanges reads blocks without running them. Of two changes to one item, the later counts.
func itemChanges(blocks []string) []itemChange {
	if blocks == nil {
		return nil
	}
	var changes []itemChange
	f := lang.NewFile("", strings.Join(blocks, ""))
	for unit := range lang.NewParser(lang.Vocabulary{}, nil).Units(f, 1) {
		for _, statement := range unit.Body {
			if change, ok := itemChangeOf(f, statement); ok && unit.When == nil {
				changes = append(slices.DeleteFunc(changes, change.isOf), change)
			}
		}
	}
	return changes
}

// itemChangeOf takes any list that is named for a kind, since a near miss may be why the block was refused.
func itemChangeOf(f *lang.File, statement *lang.Statement) (c itemChange, ok bool) {
	if statement.Reason != nil {
		c.reason = statement.Reason.Value
	}
	switch a := statement.Action.(type) {
	case *lang.Change:
		c.text, c.remove = spelling(a.Item), a.Remove
		for _, kind := range []contracts.Kind{contracts.Decision, contracts.Question, contracts.Correction} {
			if strings.Contains(a.List.Text, string(kind)) {
				c.kind = kind
			}
		}
		if a.Remove && a.List.Text == "rules" {
			c.kind = contracts.Rule
		}
	case *lang.Remember:
		if state := spelling(a.Value); a.Descriptor == "decision" && (state == "locked" || state == "reversed") {
			c.kind, c.text, c.remove = contracts.Decision, a.Name.Text, state == "reversed"
		}
	case *lang.Rule:
		c.text = f.Slice(lang.Span{Start: a.Condition.Start, End: cmp.Or(a.Unless, a.Condition).End})
		if _, err := contracts.RuleStatement(c.text, ""); err == nil && a.Verb == "forbid" {
			c.kind = contracts.Rule
		}
	}
	return c, c.kind != "" && c.text != ""
}

func spelling(e lang.Expr) string {
	switch e := e.(type) {
	case *lang.Text:
		return e.Value
	case *lang.Word:
		return e.Text
	}
	return ""
}

func (c itemChange) statement() string {
	if c.remove {
		return contracts.WithdrawStatement(c.kind, c.text, c.reason)
	}
	if c.kind == contracts.Rule {
		rule, _ := contracts.RuleStatement(c.text, c.reason) // itemChangeOf has tried it
		return rule
	}
	return contracts.ItemStatement(c.kind, c.text, c.reason)
}

func statements(changes []itemChange) string {
	var text strings.Builder
	for _, c := range changes {
		text.WriteString(c.statement() + "\n")
	}
	return text.String()
}

func describe(changes []itemChange) string {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = render.Fact(contracts.Fact{Kind: c.kind, Text: c.text})
		if c.remove {
			names[i] = "the withdrawal of " + names[i]
		}
	}
	return strings.Join(names, "; ")
}
