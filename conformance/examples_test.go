package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withExamples returns a sandbox whose project has a copy of examples/.
func withExamples(t *testing.T) *sandbox {
	s := newSandbox(t)
	if err := os.CopyFS(filepath.Join(s.project, "examples"), os.DirFS(filepath.Join("..", "examples"))); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")
	return s
}

func (s *sandbox) shell(script string) outcome {
	s.t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		s.t.Skip("there is no sh")
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = s.project, s.env
	return s.finish(cmd)
}

func TestExamples(t *testing.T) {
	s := withExamples(t)
	for name, want := range map[string]string{"session": "archive-events-weekly", "rules": "[initial] Some services"} {
		path := "examples/" + name + ".limn"
		if o := s.must("", "run", "--quiet", path); !strings.Contains(o.stdout, want) {
			t.Errorf("%s: %v", path, o)
		}
		s.must("", "lint", "--strict", path)
		s.must("", "fmt", "--check", path)
	}
}

// TestDocumentedSessions runs each ```console block of the README and the docs.
// A page's blocks share one project, and "…" in the output stands for any text.
func TestDocumentedSessions(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join("..", "docs", "*.md"))
	commands := 0
	for _, page := range append(pages, filepath.Join("..", "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		s := withExamples(t)
		for _, block := range strings.Split(string(text), "```console")[1:] {
			block, _, _ = strings.Cut(block, "\n```")
			for _, step := range strings.Split(block, "\n$ ")[1:] {
				command, want, _ := strings.Cut(step, "\n")
				commands++
				if got := s.shell("exec 2>&1; " + command).stdout; !fitsPattern(strings.TrimSpace(got), strings.TrimSpace(want)) {
					t.Errorf("%s: $ %s\n%s\nbut the page shows:\n%s", page, command, got, want)
				}
			}
		}
	}
	if commands == 0 {
		t.Error("no command was found")
	}
}

func fitsPattern(text, pattern string) bool {
	parts := strings.Split(pattern, "…")
	text, ok := strings.CutPrefix(text, parts[0])
	for i := 1; ok && i < len(parts)-1; i++ {
		_, text, ok = strings.Cut(text, parts[i])
	}
	return ok && (len(parts) == 1 && text == "" || len(parts) > 1 && strings.HasSuffix(text, parts[len(parts)-1]))
}

func TestGitHookExample(t *testing.T) {
	s := withExamples(t)
	const commit = "git -c user.name=t -c user.email=t@example.com commit -q -m x"
	if o := s.shell("git init -q && mkdir -p .git/hooks && cp examples/git/pre-commit .git/hooks/ && chmod +x .git/hooks/pre-commit && " +
		"git add examples/plan.md examples/session.limn && " + commit); o.code != 0 {
		t.Fatalf("a true citation was refused: %v", o)
	}
	if o := s.shell("git add examples/misquote.limn && " + commit); o.code == 0 || !strings.Contains(o.stderr, "[-30-]{+7+}") {
		t.Errorf("a false citation was committed: %v", o)
	}
}
