package install

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/host"
)

// object is a JSON object whose members keep their order.
type object []host.Field

func (o object) MarshalJSON() ([]byte, error) {
	var members []string
	for _, field := range o {
		if field.Value != nil {
			members = append(members, literal(field.Name)+":"+literal(field.Value))
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// literal spells a string, a number or a list of strings. Every escape that Go
// writes in JSON is also one of TOML's.
func literal(value any) string {
	if words, ok := value.([]string); ok {
		items := make([]string, len(words))
		for i, word := range words {
			items[i] = literal(word)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these always encode
	return strings.TrimSpace(text.String())
}

func (n node) setFields(fields []host.Field) error {
	for _, field := range fields {
		switch {
		case field.Value == nil:
			n.remove(field.Name)
		case field.Default && n.get(field.Name).exists():
		default:
			if err := n.set(field.Name, field.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// backups is one place in each of the copies that limn has kept of a settings
// file. They show which empty lists and objects were the user's own.
type backups []node

func readBackups(path string) backups {
	var found backups
	for _, file := range backupsOf(path) {
		if settings, err := parseSettings(file.Before); err == nil && file.Before != "" {
			found = append(found, settings)
		}
	}
	return found
}

func (b backups) get(name string) backups {
	members := make(backups, len(b))
	for i, n := range b {
		members[i] = n.get(name)
	}
	return members
}

// blank returns a copy in which the place was there with nothing in it.
func (b backups) blank() node {
	for _, n := range b {
		if n.empty() || n.literal().Kind() == 'n' {
			return n
		}
	}
	return node{}
}

// prune deletes a member that a removal has emptied, unless it was there before limn came.
func (b backups) prune(parent node, name string) {
	member := parent.get(name)
	if !member.empty() {
		return
	}
	if original := b.get(name).blank(); original.exists() {
		member.Value.Value = original.Value.Value
	} else {
		parent.remove(name)
	}
}
