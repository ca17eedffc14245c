package contracts

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/contracts/internal/gitdir"
	"github.com/limn-lang/limn/lang"
)

// storeFormat is the version of the layout in docs/store.md.
const storeFormat = "1"

// ErrNoContract means that the session, or the project, has no stored contract.
var ErrNoContract = errors.New("no contract")

type store struct {
	dir    string
	notice string // why the configured folder was passed over
}

func findStore() (*store, error) {
	var s store
	configured, variable := os.Getenv("LIMINATE_CONTRACTS_DIR"), "LIMINATE_CONTRACTS_DIR"
	if data := os.Getenv("XDG_DATA_HOME"); configured == "" && data != "" {
		configured, variable = filepath.Join(data, "liminate", "contracts"), "XDG_DATA_HOME"
	}
	if configured != "" && gitdir.Inside(configured) {
		s.notice = fmt.Sprintf("%s puts the store inside a git work tree, where contracts could be committed; using the default folder instead", variable)
		configured = ""
	}
	if configured == "" {
		home, err := homeDir()
		if err != nil {
			return nil, err
		}
		if configured = filepath.Join(home, ".liminate", "contracts"); gitdir.Inside(configured) {
			return nil, fmt.Errorf("%s is inside a git work tree, where contracts could be committed; set LIMINATE_CONTRACTS_DIR to a folder outside any", configured)
		}
	}
	var err error
	if s.dir, err = filepath.Abs(configured); err != nil {
		return nil, err
	}
	if format, err := os.ReadFile(s.stateFile("format")); err == nil && strings.TrimSpace(string(format)) != storeFormat {
		return nil, fmt.Errorf("the store in %s has format %q, and this limn knows only format %s; upgrade limn", s.dir, lang.Clip(strings.TrimSpace(string(format))), storeFormat)
	}
	return &s, nil
}

func homeDir() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	account, err := user.Current()
	if err != nil || account.HomeDir == "" {
		return "", errors.New("there is no home folder to keep contracts in; set HOME or LIMINATE_CONTRACTS_DIR")
	}
	return account.HomeDir, nil
}

func (s *store) contractFile(id string) string { return filepath.Join(s.dir, id+".limn") }

func (s *store) stateFile(parts ...string) string {
	return filepath.Join(append([]string{s.dir, ".limn"}, parts...)...)
}

func (s *store) sessionFile(id string, parts ...string) string {
	return s.stateFile(append([]string{"sessions", id}, parts...)...)
}

func (s *store) projectFile(project string, parts ...string) string {
	return s.stateFile(append([]string{"projects", project}, parts...)...)
}

// makeDir creates a folder of the store, and marks the store's format.
func (s *store) makeDir(dir string) error {
	if err := disk.MakeDir(dir); err != nil {
		return err
	}
	if _, err := os.Stat(s.stateFile("format")); errors.Is(err, fs.ErrNotExist) {
		return disk.Replace(s.stateFile("format"), []byte(storeFormat+"\n"))
	}
	return nil
}

// lockWait bounds the wait for a lock when the caller has set no deadline.
const lockWait = 2 * time.Minute

func (s *store) lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := s.makeDir(dir); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	return disk.Lock(ctx, filepath.Join(dir, "lock"))
}

// ids lists the stored contracts.
func (s *store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".limn"); ok && !entry.IsDir() && checkID(id) == nil {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// checkID keeps an id usable as a file name everywhere, and inside the store.
func checkID(id string) error {
	plain := func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_' || r == '.'
	}
	if id == "" || len(id) > 128 || strings.TrimFunc(id, plain) != "" || strings.Trim(id, ".") != id || strings.Contains(id, "..") || !filepath.IsLocal(id) {
		return fmt.Errorf("%q cannot be a session id: use 1 to 128 letters, digits, hyphens, underscores and single inner dots", lang.Clip(id))
	}
	return nil
}

// NewSessionID makes up an id. It never starts with a hyphen, which would read as a flag.
func NewSessionID() string {
	for {
		var random [8]byte
		_, _ = rand.Read(random[:]) // it never fails
		if id := base64.RawURLEncoding.EncodeToString(random[:]); id[0] != '-' {
			return id
		}
	}
}

func (w *Workspace) storeFor(id string) (*store, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	return w.store()
}

// Path returns where a session's contract is or would be. It creates nothing.
func (w *Workspace) Path(id string) (string, error) {
	s, err := w.storeFor(id)
	if err != nil {
		return "", err
	}
	return s.contractFile(id), nil
}

// PrepareStore creates the store's folder. The notice, if any, says why it is not the configured one.
func (w *Workspace) PrepareStore() (notice string, err error) {
	s, err := w.store()
	if err != nil {
		return "", err
	}
	return s.notice, disk.MakeDir(s.dir)
}

// SessionFile returns the path of a small file of the caller's own that belongs
// with a session, and creates its folder. It does not create the contract.
func (w *Workspace) SessionFile(id, name string) (string, error) {
	s, err := w.storeFor(id)
	if err != nil {
		return "", err
	}
	return s.sessionFile(id, name), s.makeDir(s.sessionFile(id))
}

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

func (s *store) read(id string) (*lang.File, error) {
	f, err := ReadFile(s.contractFile(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is %w for session %s", ErrNoContract, id)
	}
	return f, err
}

// Open loads a stored contract: that of session id, or if id is empty the project's newest.
func (w *Workspace) Open(ctx context.Context, id string) (*Contract, error) {
	return w.OpenWith(ctx, id, Options{})
}

// OpenWith is Open with options for the run.
func (w *Workspace) OpenWith(ctx context.Context, id string, options Options) (*Contract, error) {
	if id == "" {
		var err error
		if id, err = w.Newest(ctx); err != nil {
			return nil, err
		}
	}
	s, err := w.storeFor(id)
	if err != nil {
		return nil, err
	}
	f, err := s.read(id)
	if err != nil {
		return nil, err
	}
	project := s.notes(id).Project
	if checkID(project) != nil {
		project = ""
	}
	j := &judge{w: w, project: cmp.Or(project, w.Project), believes: believer(f, func() *lang.File { return s.lastCopy(id) })}
	return j.load(ctx, f, id, options)
}

// believer accepts a `witnessed` mark only on a line that limn itself wrote.
func believer(f *lang.File, lastCopy func() *lang.File) func(*lang.Statement) bool {
	var written map[string]int
	return func(s *lang.Statement) bool {
		if written == nil {
			written = countLines(cmp.Or(lastCopy(), f))
		}
		return written[strings.TrimSpace(f.Slice(f.Line(lineOf(f, s))))] > 0
	}
}

func countLines(f *lang.File) map[string]int {
	counts := make(map[string]int, f.Lines())
	for n := 1; n <= f.Lines(); n++ {
		counts[strings.TrimSpace(f.Slice(f.Line(n)))]++
	}
	return counts
}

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
			c, problem = survey(ctx, f, id)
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
