package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// binary is the limn under test: $LIMN if it is set, else one built from this tree.
var binary string

func TestMain(m *testing.M) {
	if binary = os.Getenv("LIMN"); binary != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "limn-conformance")
	if err == nil {
		binary, err = build(dir, "limn", "../cmd/limn")
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// build compiles a program as a release would.
func build(dir, name, source string) (string, error) {
	path := filepath.Join(dir, name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, source)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", source, err, output)
	}
	return path, nil
}

// trackSources looks at what the binary is built from, so that `go
// test` does not serve a cached result after a change to a package that these
// tests do not import.
var trackSources = sync.OnceFunc(func() {
	for _, folder := range []string{"lang", "pack", "runtime", "contracts", "cmd"} {
		_ = filepath.WalkDir(filepath.Join("..", folder), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
})

// shared returns the path of material that is kept beside the repository, or skips the test.
func shared(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "shared", name))
	if _, statErr := os.Stat(path); err != nil || statErr != nil {
		t.Skipf("../shared/%s is not beside the repository", name)
	}
	return path
}

// sandbox is a throwaway home and project, with nothing of the machine's environment but PATH.
type sandbox struct {
	t             testing.TB
	home, project string
	env           []string
}

func newSandbox(t testing.TB) *sandbox {
	trackSources()
	s := &sandbox{t: t, home: t.TempDir(), project: t.TempDir()}
	s.env = []string{"HOME=" + s.home, "USERPROFILE=" + s.home, "PATH=" + os.Getenv("PATH"), "RECEIPTS_URL=http://127.0.0.1:1"}
	return s
}

// write creates a file of the project and returns its path.
func (s *sandbox) write(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.project, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// contractPath is where the store keeps a session's contract.
func (s *sandbox) contractPath(id string) string {
	return filepath.Join(s.home, ".liminate", "contracts", id+".limn")
}

// contract returns the text of a stored contract, or "" if there is none.
func (s *sandbox) contract(id string) string {
	data, _ := os.ReadFile(s.contractPath(id))
	return string(data)
}

func (s *sandbox) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.project, s.env, strings.NewReader(stdin)
	return cmd
}

// outcome is how a run of limn ended.
type outcome struct {
	stdout, stderr string
	code           int
}

func (o outcome) String() string {
	return fmt.Sprintf("exit %d\nstdout:\n%.2000s\nstderr:\n%.2000s", o.code, o.stdout, o.stderr)
}

// run runs limn in the project.
func (s *sandbox) run(stdin string, args ...string) outcome {
	s.t.Helper()
	return s.finish(s.command(stdin, args...))
}

func (s *sandbox) finish(cmd *exec.Cmd) outcome {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		s.t.Errorf("starting %v: %v", cmd.Args, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// must is run for a command that has to succeed.
func (s *sandbox) must(stdin string, args ...string) outcome {
	s.t.Helper()
	o := s.run(stdin, args...)
	if o.code != 0 {
		s.t.Fatalf("limn %s: %v", strings.Join(args, " "), o)
	}
	return o
}
