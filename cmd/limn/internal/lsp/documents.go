package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/contracts/lint"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
)

// snapshot is one version of a document.
type snapshot struct {
	uri       string
	version   int
	text      *text
	file      *lang.File
	workspace *contracts.Workspace
	options   contracts.Options
	client    abilities

	cancel context.CancelFunc
	done   chan struct{} // closed once result is final
	result *lint.Result  // nil if the run did not finish
}

func (s *server) open(ctx context.Context, conn *jsonrpc2.Conn, params *documentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	workspace, err := s.workspaceFor(pathOf(params.Document.URI))
	if err != nil {
		return err
	}
	s.start(ctx, conn, &snapshot{uri: params.Document.URI, version: params.Document.Version, text: newText(params.Document.Text), workspace: workspace})
	return nil
}

func (s *server) change(ctx context.Context, conn *jsonrpc2.Conn, params *documentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.documents[params.Document.URI]
	if old == nil {
		return fmt.Errorf("%s is not open", params.Document.URI)
	}
	text := old.text
	for _, change := range params.Changes {
		text = text.changed(change)
	}
	s.start(ctx, conn, &snapshot{uri: old.uri, version: params.Document.Version, text: text, workspace: old.workspace})
	return nil
}

func (s *server) close(ctx context.Context, conn *jsonrpc2.Conn, uri string) error {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	s.mu.Lock()
	if old := s.documents[uri]; old != nil {
		old.cancel()
	}
	if delete(s.documents, uri); len(s.documents) == 0 {
		clear(s.workspaces) // and with them the texts of bound files
	}
	s.mu.Unlock()
	return conn.Notify(ctx, "textDocument/publishDiagnostics", publishParams{URI: uri, Diagnostics: []diagnostic{}})
}

// refresh checks again the documents of each project in which a bound file has changed.
func (s *server) refresh(ctx context.Context, conn *jsonrpc2.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, workspace := range s.workspaces {
		if !workspace.Refresh() {
			continue
		}
		for _, old := range s.documents {
			if old.workspace == workspace {
				s.start(ctx, conn, &snapshot{uri: old.uri, version: old.version, text: old.text, workspace: workspace})
			}
		}
	}
}

// workspaceFor finds a document's project: the git work tree that it is in, else
// the editor's folder that holds it. A file outside both, as a stored contract
// is, belongs to the project that the editor has open.
func (s *server) workspaceFor(path string) (*contracts.Workspace, error) {
	dir := s.Dir
	if i := slices.IndexFunc(s.folders, func(folder string) bool { return strings.HasPrefix(path, folder+string(filepath.Separator)) }); i >= 0 {
		dir = s.folders[i]
	} else if len(s.folders) > 0 {
		dir = s.folders[0]
	}
	for parent := filepath.Dir(path); filepath.IsAbs(parent) && parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if _, err := os.Lstat(filepath.Join(parent, ".git")); err == nil {
			dir = parent
			break
		}
	}
	workspace, err := contracts.NewWorkspace(s.Root, dir)
	if err != nil && dir != s.Dir {
		workspace, err = contracts.NewWorkspace(s.Root, s.Dir)
	}
	if err != nil {
		return nil, err
	}
	if s.workspaces[workspace.Root] == nil {
		s.workspaces[workspace.Root] = workspace
	}
	return s.workspaces[workspace.Root], nil
}

// start makes next the current version and checks it in the background. The caller holds s.mu.
func (s *server) start(ctx context.Context, conn *jsonrpc2.Conn, next *snapshot) {
	if old := s.documents[next.uri]; old != nil {
		old.cancel()
	}
	run, cancel := context.WithTimeout(ctx, s.RunLimit)
	next.file, next.options = lang.NewFile(next.uri, next.text.content), s.Options
	next.client = s.client
	next.cancel, next.done = cancel, make(chan struct{})
	s.documents[next.uri] = next
	go func() {
		defer cancel()
		var found []lang.Diagnostic
		if err := contained(func() { found = next.check(run, s.RunLimit) }); err != nil {
			found = []lang.Diagnostic{unfinished(next.file, err.Error())}
		}
		close(next.done)
		s.publish(ctx, conn, next, found)
	}()
}

func (s *snapshot) check(ctx context.Context, limit time.Duration) []lang.Diagnostic {
	if len(s.file.Text) > lang.MaxFileSize {
		return []lang.Diagnostic{unfinished(s.file, "it is larger than 64 MiB, which is the limit for a contract")}
	}
	result, err := lint.Check(ctx, s.workspace, s.file, s.options)
	switch {
	case err == nil:
		s.result = result
		return result.Diagnostics
	case errors.Is(ctx.Err(), context.Canceled):
		return nil
	case ctx.Err() != nil:
		err = fmt.Errorf("it was stopped after %v; `limn lint` waits for it", limit)
	}
	return append([]lang.Diagnostic{unfinished(s.file, err.Error())}, s.parsed().diagnostics...)
}

func unfinished(f *lang.File, why string) lang.Diagnostic {
	return lang.Diagnostic{Rule: "limit", Severity: lang.SeverityWarning, Span: f.Line(1), Message: "this contract was not run to its end: " + why}
}

// maxPublished keeps an editor responsive on a file that is no contract at all.
const maxPublished = 1000

func (s *server) publish(ctx context.Context, conn *jsonrpc2.Conn, from *snapshot, found []lang.Diagnostic) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	s.mu.Lock()
	current := s.documents[from.uri] == from
	s.mu.Unlock()
	if !current {
		return
	}
	if len(found) > maxPublished {
		found = slices.Clone(found)
		slices.SortStableFunc(found, func(a, b lang.Diagnostic) int { return severityOf(a) - severityOf(b) })
		found = append(found[:maxPublished], lang.Diagnostic{
			Rule: "limit", Severity: lang.SeverityWarning, Span: from.file.Line(1),
			Message: fmt.Sprintf("%d more findings are not shown; `limn lint` lists them all", len(found)-maxPublished),
		})
	}
	params := publishParams{URI: from.uri, Version: &from.version, Diagnostics: make([]diagnostic, len(found))}
	for i, d := range found {
		params.Diagnostics[i] = from.diagnostic(d)
	}
	if err := conn.Notify(ctx, "textDocument/publishDiagnostics", params); err != nil && !errors.Is(err, jsonrpc2.ErrClosed) {
		s.log.Printf("publishing diagnostics: %v", err)
	}
}

func (s *snapshot) diagnostic(d lang.Diagnostic) diagnostic {
	return diagnostic{s.text.rangeOf(d.Span), severityOf(d), d.Rule, "limn", strings.TrimSuffix(d.Message+"\n"+d.Hint, "\n")}
}

func severityOf(d lang.Diagnostic) int {
	switch d.Severity {
	case lang.SeverityError:
		return severityError
	case lang.SeverityWarning:
		return severityWarning
	}
	return severityHint
}

// view is what is known of a snapshot when a request is answered.
type view struct {
	*snapshot
	vocabulary  lang.Vocabulary
	units       []*lang.Unit
	diagnostics []lang.Diagnostic
	contract    *contracts.Contract // nil if only the syntax is known
}

// patience is how long a request waits for the run before it makes do with the syntax.
const patience = time.Second

func (s *snapshot) view(ctx context.Context) *view {
	select {
	case <-s.done:
		if s.result == nil || s.result.Contract == nil {
			break
		}
		v := &view{snapshot: s, vocabulary: s.vocabulary(), diagnostics: s.result.Diagnostics, contract: s.result.Contract}
		for i := range v.contract.Results {
			if unit := v.contract.Results[i].Unit; unit != nil {
				v.units = append(v.units, unit)
			}
		}
		return v
	case <-ctx.Done():
		return &view{snapshot: s}
	case <-time.After(patience):
	}
	return s.parsed()
}

func (s *snapshot) parsed() *view {
	v := &view{snapshot: s, vocabulary: s.vocabulary()}
	for unit := range lang.Parse(s.file, v.vocabulary) {
		v.units, v.diagnostics = append(v.units, unit), append(v.diagnostics, unit.Faults...)
	}
	return v
}

func (s *snapshot) vocabulary() lang.Vocabulary {
	if s.options.Packs == nil {
		return pack.Vocabulary(pack.Session())
	}
	return pack.Vocabulary(s.options.Packs...)
}
