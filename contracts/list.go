package contracts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Entry describes a stored contract.
type Entry struct {
	SessionID   string    `json:"session_id"`
	Path        string    `json:"path"`
	Project     string    `json:"project,omitempty"`
	Modified    time.Time `json:"modified"`
	Decisions   int       `json:"decisions"`
	Questions   int       `json:"questions"`
	Corrections int       `json:"corrections"`
	Permalink   string    `json:"permalink,omitempty"`
	Problem     string    `json:"problem,omitempty"` // why it cannot be read
}

// List describes the project's contracts, or all in the store, newest first.
func (w *Workspace) List(ctx context.Context, all bool) ([]Entry, error) {
	s, err := w.store()
	if err != nil {
		return nil, err
	}
	project := w.Project
	if all {
		project = ""
	}
	entries := []Entry{}
	err = s.scan(ctx, project, func(id string, when stamp, c *Contract, problem error) {
		entry := Entry{SessionID: id, Path: s.contractFile(id), Modified: time.Unix(0, when.Modified).UTC(), Permalink: s.notes(id).Permalink}
		if problem != nil {
			entry.Problem = problem.Error()
		} else {
			entry.Project = s.projectOf(c)
			entry.Decisions, entry.Questions, entry.Corrections = c.count(Decision), c.count(Question), c.count(Correction)
		}
		entries = append(entries, entry)
	})
	slices.Reverse(entries)
	return entries, err
}

// Permalink returns where a session's contract was last uploaded to, or "".
func (w *Workspace) Permalink(id string) string {
	s, err := w.storeFor(id)
	if err != nil {
		return ""
	}
	return s.notes(id).Permalink
}

func (c *Contract) count(kind Kind) int {
	n := 0
	for _, item := range c.Items {
		if item.Kind == kind {
			n++
		}
	}
	return n
}

// scan visits the contracts of a project, or all if it is empty, oldest first.
func (s *store) scan(ctx context.Context, project string, visit func(id string, when stamp, c *Contract, problem error)) error {
	ids, err := s.ids()
	if err != nil {
		return err
	}
	stamps := make(map[string]stamp, len(ids))
	for _, id := range ids {
		stamps[id] = stampOf(s.contractFile(id))
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(stamps[a].Modified, stamps[b].Modified) })
	for _, id := range ids {
		var c *Contract
		f, problem := s.read(id)
		// Only a contract that might belong to the project is worth running.
		if project != "" && (problem != nil || !strings.Contains(f.Text, project)) && s.notes(id).Project != project {
			continue
		}
		if problem == nil {
			c, problem = loadWithoutFiles(ctx, f, id)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if problem != nil || project == "" || s.projectOf(c) == project {
			visit(id, stamps[id], c, problem)
		}
	}
	return nil
}
