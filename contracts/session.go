package contracts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/lang"
)

// keptVersions is how many changes `limn undo` can go back, and one more.
const keptVersions = 21

// session is one contract, locked for a change.
type session struct {
	*store
	w      *Workspace
	id     string
	unlock func()
	file   *lang.File // nil if there is no contract, or it cannot be read
	broken error      // why it cannot be read
	last   *lang.File // the last copy that limn wrote, or nil
	notes  notes
	batch  bool // one of many changes, so the index is left for its next reader to rebuild
}

func (w *Workspace) begin(ctx context.Context, id string) (*session, error) {
	st, err := w.storeFor(id)
	if err != nil {
		return nil, err
	}
	s := &session{store: st, w: w, id: id}
	if s.unlock, err = st.lock(ctx, st.sessionFile(id)); err != nil {
		return nil, err
	}
	if s.file, err = st.read(id); !errors.Is(err, ErrNoContract) {
		s.broken = err
	}
	s.recover()
	s.last, s.notes = st.lastCopy(id), st.notes(id)
	return s, nil
}

func (s *session) path() string { return s.contractFile(s.id) }

func (s *session) exists() bool { return s.file != nil || s.broken != nil }

// edited reports whether someone other than limn has changed the file.
func (s *session) edited() bool { return s.file != nil && s.last != nil && s.file.Text != s.last.Text }

// recover settles a write that was interrupted between the contract and its copy.
func (s *session) recover() {
	pending := s.sessionFile(s.id, "pending")
	data, err := os.ReadFile(pending)
	if err == nil && (s.file == nil || string(data) != s.file.Text || s.promote(pending) != nil) {
		_ = os.Remove(pending)
	}
}

// versions lists the numbers of a session's kept copies, oldest first.
func (s *store) versions(id string) []int {
	entries, _ := os.ReadDir(s.sessionFile(id, "versions")) // no folder, no versions
	var numbers []int
	for _, entry := range entries {
		if n, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".limn")); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (s *store) versionFile(id string, n int) string {
	return s.sessionFile(id, "versions", strconv.Itoa(n)+".limn")
}

func (s *store) lastCopy(id string) *lang.File {
	numbers := s.versions(id)
	if numbers == nil {
		return nil
	}
	f, _ := ReadFile(s.versionFile(id, numbers[len(numbers)-1])) // an unreadable copy is no copy
	return f
}

// promote makes the file at path the newest version, and drops the oldest ones.
func (s *session) promote(path string) error {
	numbers := append([]int{0}, s.versions(s.id)...)
	newest := s.versionFile(s.id, numbers[len(numbers)-1]+1)
	if err := cmp.Or(disk.MakeDir(filepath.Dir(newest)), os.Rename(path, newest)); err != nil {
		return err
	}
	for _, n := range numbers[1:max(1, len(numbers)+1-keptVersions)] {
		_ = os.Remove(s.versionFile(s.id, n))
	}
	return nil
}

// remember keeps text as a version that `limn undo` can go back to.
func (s *session) remember(text string) error {
	pending := s.sessionFile(s.id, "pending")
	if err := disk.ReplaceUnsynced(pending, []byte(text)); err != nil {
		return err
	}
	return s.promote(pending)
}

// backUp keeps the contract's bytes for good, and returns where.
func (s *session) backUp() (string, error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("cannot back the contract up: %w", err)
	}
	name := time.Now().UTC().Format("20060102T150405Z") + "-" + hash(string(data))[:8] + ".limn"
	backup := s.sessionFile(s.id, "backups", name)
	return backup, cmp.Or(disk.MakeDir(filepath.Dir(backup)), disk.Replace(backup, data))
}

// write makes next the session's contract. With previous, which is what the
// contract held a moment ago, the project's index is updated; without, rebuilt.
// An error means that the old contract is still in place.
func (s *session) write(ctx context.Context, next *Contract, previous *holdings, project string) error {
	text := next.File.Text
	if len(text) > lang.MaxFileSize {
		return tooLarge(s.path())
	}
	if s.file != nil && (s.last == nil || s.edited()) {
		if err := s.remember(s.file.Text); err != nil {
			return err
		}
		previous = nil
	}
	if former := s.notes.Project; former != project {
		if s.notes.Project = project; checkID(former) == nil {
			_ = os.Remove(s.projectFile(former, indexFile))
		}
		if err := s.saveNotes(s.id, s.notes); err != nil {
			return err
		}
	}
	return s.indexed(ctx, project, next, previous, func() error {
		pending := s.sessionFile(s.id, "pending")
		if err := disk.ReplaceUnsynced(pending, []byte(text)); err != nil {
			return err
		}
		if err := disk.Replace(s.path(), []byte(text)); err != nil {
			return err
		}
		_ = s.promote(pending) // if it fails, the next change recovers it
		s.file, s.last, s.broken = next.File, next.File, nil
		return nil
	})
}

// replace puts text in place of whatever the session has, and returns the backup of that.
func (s *session) replace(ctx context.Context, text, fallbackProject string) (backup string, err error) {
	next, err := loadWithoutFiles(ctx, lang.NewFile(s.path(), text), s.id)
	if err != nil {
		return "", err
	}
	var previous *holdings
	if !s.exists() {
		previous = &holdings{}
	} else if backup, err = s.backUp(); err != nil {
		return "", err
	}
	return backup, s.write(ctx, next, previous, cmp.Or(s.projectOf(next), fallbackProject))
}
