package conformance

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestTheStoreIsPrivate(t *testing.T) {
	s := newSandbox(t)
	s.write("a.md", "text")
	s.must("", "bind", "doc", "a.md", "--session-id", "s")
	s.must("", "init", "--session-id", "s", "--force")
	files := 0
	err := filepath.Walk(filepath.Join(s.home, ".liminate"), func(path string, info fs.FileInfo, err error) error {
		if files++; err == nil && info.Mode() != 0o600 && info.Mode() != fs.ModeDir|0o700 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil || files < 10 {
		t.Errorf("%d files: %v", files, err)
	}
}

func TestConcurrentChangesLoseNothing(t *testing.T) {
	s := newSandbox(t)
	const processes = 64
	var running sync.WaitGroup
	for i := range processes {
		running.Go(func() {
			if o := s.run(fmt.Sprintf("add \"item-%d.\" to tracked-decisions", i), "apply", "--session-id", "s"); o.code != 0 {
				t.Error(o)
			}
		})
	}
	running.Wait()
	s.must("", "init", "--session-id", "heir", "--inherit", "last")
	for i := range processes {
		item := fmt.Sprintf(`"item-%d."`, i)
		if strings.Count(s.contract("s"), item) != 1 || strings.Count(s.contract("heir"), item) != 1 {
			t.Errorf("%s is not in the contract and its heir exactly once", item)
		}
	}
}

func TestKillsLeaveTheOldContractOrTheNew(t *testing.T) {
	s := newSandbox(t)
	change := func(i int) string {
		return fmt.Sprintf("add \"first-%d\" to tracked-decisions\nadd \"second-%d\" to open-questions\n", i, i)
	}
	s.must(change(-1), "apply", "--session-id", "s")
	random := rand.New(rand.NewPCG(4, 2))
	// The window follows how long a change takes here, so that kills land all through one.
	window, olds, news := 5*time.Millisecond, 0, 0
	for i := range 500 {
		before := s.contract("s")
		cmd := s.command(change(i), "apply", "--session-id", "s")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(window))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		switch s.contract("s") {
		case before:
			olds, window = olds+1, window*21/20
		case before + "\n" + change(i):
			news, window = news+1, window*9/10
		default:
			t.Fatalf("kill %d left:\n%s", i, s.contract("s"))
		}
	}
	t.Logf("%d kills left the old contract and %d the new", olds, news)
	if o := s.must(change(-2), "apply", "--session-id", "s"); o.stderr != "" || olds == 0 || news == 0 {
		t.Errorf("%d old, %d new, and then %v", olds, news, o)
	}
	s.must("", "init", "--session-id", "heir", "--inherit", "last")
	if got := strings.Count(s.contract("heir"), `inherited add "first-`); got != news+2 {
		t.Errorf("the next session inherits %d decisions, want %d", got, news+2)
	}
}

func TestAFullDiskLeavesTheOldContract(t *testing.T) {
	s := newSandbox(t)
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", s.home).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a small disk: %s", output)
	}
	t.Cleanup(func() { _ = exec.Command("umount", s.home).Run() })
	s.must("", "decide", "first", "--session-id", "s")
	filler := filepath.Join(s.home, "filler")
	refused := 0
	// Free one block at a time, so that each of the writes in a change is the one to fail.
	for free := int64(0); free < 16; free++ {
		_ = os.WriteFile(filler, make([]byte, 256<<10), 0o600)
		info, err := os.Stat(filler)
		if err != nil || os.Truncate(filler, max(0, info.Size()-free*4096)) != nil {
			t.Fatal(err)
		}
		before, statement := s.contract("s"), fmt.Sprintf("add \"item-%d\" to tracked-decisions\n", free)
		o := s.run(statement, "apply", "--session-id", "s")
		if after := s.contract("s"); o.code == 0 && after != before+"\n"+statement || o.code != 0 && (after != before || !strings.Contains(o.stderr, "full")) {
			t.Fatalf("with %d blocks free: %v\n%s", free, o, after)
		}
		refused += min(o.code, 1)
	}
	if err := os.Remove(filler); err != nil || refused == 0 || refused == 16 {
		t.Fatalf("%d of 16 changes were refused: %v", refused, err)
	}
	s.must("", "init", "--session-id", "heir", "--inherit", "last")
	if got := strings.Count(s.contract("heir"), "inherited add"); got != 1+16-refused {
		t.Errorf("the next session inherits %d decisions, want %d", got, 1+16-refused)
	}
}
