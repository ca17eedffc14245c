package contracts

import (
	"encoding/json"
	"os"

	"github.com/limn-lang/limn/contracts/internal/disk"
)

// notes is what limn knows of a session beyond its contract.
type notes struct {
	// Project stands in for `limn-project` when a contract was saved without it.
	Project   string    `json:"project,omitempty"`
	ReceiptID string    `json:"receipt_id,omitempty"`
	Permalink string    `json:"permalink,omitempty"`
	Refused   []refusal `json:"refused,omitempty"`
}

// notes treats a missing or damaged file as empty, since the contract does not depend on it.
func (s *store) notes(id string) notes {
	var n notes
	if data, err := os.ReadFile(s.sessionFile(id, "notes.json")); err != nil || json.Unmarshal(data, &n) != nil {
		return notes{}
	}
	return n
}

func (s *store) saveNotes(id string, n notes) error {
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return disk.ReplaceUnsynced(s.sessionFile(id, "notes.json"), data)
}

// projectOf returns the project of a stored contract, or "" if it has none.
func (s *store) projectOf(c *Contract) string {
	project := c.Text(nameProject)
	if project == "" {
		project = s.notes(c.SessionID).Project
	}
	if checkID(project) != nil {
		return ""
	}
	return project
}
