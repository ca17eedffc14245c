package contracts

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/contracts/internal/gitdir"
	"github.com/limn-lang/limn/lang/phrase"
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
		return nil, fmt.Errorf("the store in %s has format %q, and this limn knows only format %s; upgrade limn", s.dir, phrase.Brief(strings.TrimSpace(string(format))), storeFormat)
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
		return fmt.Errorf("%q cannot be a session id: use 1 to 128 letters, digits, hyphens, underscores and single inner dots", phrase.Brief(id))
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

// UpdateSessionFile replaces such a file durably, under the session's lock.
// Update gets its content, which is empty the first time.
func (w *Workspace) UpdateSessionFile(ctx context.Context, id, name string, update func([]byte) ([]byte, error)) error {
	s, err := w.begin(ctx, id)
	if err != nil {
		return err
	}
	defer s.unlock()
	path := s.sessionFile(id, name)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if data, err = update(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return disk.Replace(path, data)
}
