package conformance

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the transcripts in testdata/script. Each starts in an empty
// project, with an empty home outside it.
func TestScripts(t *testing.T) {
	trackSources()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			home := t.TempDir()
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("STORE", filepath.Join(home, ".liminate", "contracts"))
			for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
				env.Setenv(role+"_NAME", "test")
				env.Setenv(role+"_EMAIL", "test@example.invalid")
			}
			env.Setenv("RECEIPTS_URL", "http://127.0.0.1:1")
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits implements `exits CODE COMMAND...`, which is `exec` that requires an exact exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
