package contracts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/receipts"
	"github.com/limn-lang/limn/contracts/internal/secret"
	"github.com/limn-lang/limn/lang"
)

// Save makes text the session's contract, as it is, and returns the backup of
// any that it replaced. With identify, the id and the project are added to the text.
func (w *Workspace) Save(ctx context.Context, id, text string, identify bool) (backup string, err error) {
	s, err := w.begin(ctx, id)
	if err != nil {
		return "", err
	}
	defer s.unlock()
	if identify {
		text = paragraphs([]string{strings.TrimRight(text, "\r\n")}, []string{textStatement(nameSession, id), textStatement(nameProject, w.Project)})
	}
	if s.file == nil || s.file.Text != text || s.edited() {
		if backup, err = s.replace(ctx, text, w.Project); err != nil {
			return "", err
		}
	}
	s.log(id, "store", eventSaved, "saved the contract")
	return backup, nil
}

// Import copies the contract at path into the store, under its file name, and
// returns its id. With adopt it joins the project unless it names one. If the
// store has other text under that id, the error is ErrExists unless force is set.
func (w *Workspace) Import(ctx context.Context, path string, adopt, force bool) (id string, copied bool, err error) {
	f, err := ReadFile(path)
	if err != nil {
		return "", false, err
	}
	if id = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)); checkID(id) != nil {
		id = slug(id, "imported")
		id = id[:min(len(id), 100)] + "-" + hash(filepath.Base(path))[:8]
	}
	s, err := w.begin(ctx, id)
	if err != nil {
		return id, false, err
	}
	defer s.unlock()
	c, err := loadWithoutFiles(ctx, f, id)
	if err != nil {
		return id, false, err
	}
	text := f.Text
	if adopt && !c.Managed {
		text = paragraphs([]string{strings.TrimRight(text, "\r\n")}, []string{textStatement(nameProject, w.Project)})
	}
	switch {
	case s.file != nil && strings.HasPrefix(s.file.Text, strings.TrimRight(text, "\r\n")):
		return id, false, nil
	case s.exists() && !force && (s.file == nil || s.file.Text != f.Text):
		return id, false, fmt.Errorf("%s: session %s %w with other text", path, id, ErrExists)
	}
	s.batch = true
	if _, err := s.replace(ctx, text, ""); err != nil {
		return id, false, err
	}
	// An old contract must not pass for the project's newest.
	if info, err := os.Stat(path); err == nil {
		_ = os.Chtimes(s.path(), info.ModTime(), info.ModTime())
	}
	s.log(id, "store", eventOpened, "imported the contract")
	return id, true, nil
}

// Credentials returns a warning for each real credential in the contract's text.
func (c *Contract) Credentials() []lang.Diagnostic {
	var found []lang.Diagnostic
	for _, finding := range secret.Scan(c.File.Text) {
		found = append(found, lang.Diagnostic{
			Rule: "credential", Severity: lang.SeverityWarning, Message: "this looks like a real " + finding.Kind,
			Span: lang.Span{Start: int32(finding.Start), End: int32(finding.End)},
		})
	}
	return found
}

// Sensitive reports whether the contract holds a credential or speaks of one.
func (c *Contract) Sensitive() bool { return secret.Mentions(c.File.Text) || c.Credentials() != nil }

// Upload says where to send a contract and what to file it under.
type Upload struct {
	URL, Key       string // an empty URL is the Receipts service
	Label, AgentID string
	ParentID       string // if empty, the id under which the parent session was uploaded
}

// Receipt is the record of an upload.
type Receipt struct {
	Permalink string
	Problems  []string // that the server found in the contract
}

// Upload sends a stored contract to Receipts and keeps the permalink. The
// caller is the one to have obtained consent.
func (w *Workspace) Upload(ctx context.Context, c *Contract, upload Upload) (Receipt, error) {
	st, err := w.storeFor(c.SessionID)
	if err != nil {
		return Receipt{}, err
	}
	if parent := c.Text(nameParent); upload.ParentID == "" && checkID(parent) == nil {
		upload.ParentID = st.notes(parent).ReceiptID
	}
	saved, err := receipts.Client{URL: upload.URL, Key: upload.Key}.Save(ctx, receipts.Upload{
		Source: c.File.Text, SessionID: c.SessionID, Label: upload.Label, AgentID: upload.AgentID, ParentID: upload.ParentID,
	})
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Permalink: saved.Permalink}
	for _, p := range saved.Problems {
		text := strings.Trim(p.Status+": "+p.Message, ": ")
		if p.Line > 0 {
			text = fmt.Sprintf("line %d: %s", p.Line, text)
		}
		receipt.Problems = append(receipt.Problems, text)
	}
	s, err := w.begin(ctx, c.SessionID)
	if err == nil {
		defer s.unlock()
		s.notes.ReceiptID, s.notes.Permalink = saved.ID, saved.Permalink
		err = s.saveNotes(s.id, s.notes)
		s.log(s.id, "receipts", eventSaved, "uploaded to "+saved.Permalink)
	}
	if err != nil {
		return receipt, errors.Join(errors.New("the permalink could not be kept"), err)
	}
	return receipt, nil
}
