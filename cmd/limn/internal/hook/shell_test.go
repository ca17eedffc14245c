package hook

import (
	"strings"
	"testing"
)

func TestRunsGitCommit(t *testing.T) {
	commits := []string{
		`git commit`, `git commit -m "wip"`, `cd x && git -C y commit`, `A=1 B="c d" git commit -am x`,
		`env -u X GIT_AUTHOR_NAME=a git commit`, `sudo -u me /usr/bin/git -c user.name=x --no-pager commit`,
		"git add .\ngit commit --amend", `(git commit) || true`, `echo "$(git commit -m x)"`, `if true; then git commit; fi`,
		`bash -lc 'git commit -m x'`, `sh -c "cd a; git commit -m \"x y\""`, `timeout 10 git commit`, `eval "git commit"`,
		`"git" 'commit'`, `git --git-dir=.git --work-tree . commit`, `git commit -m --help-text`, `time git commit`,
		"git commit -m \"$(cat <<'END'\nit's done\nEND\n)\"", "bash <<END\ngit commit\nEND", `echo x | xargs -I {} git commit -m {}`,
		`& "C:\Program Files\Git\cmd\git.exe" commit -m x`, `if ($?) { git commit -m 'x' }`, `powershell -Command "git commit"`,
		strings.Repeat("(", 100_000) + "git commit",
	}
	others := []string{
		``, `echo "git commit"`, `echo git commit`, `git log --grep commit`, `git commit-tree x`, `git help commit`,
		`git commit --dry-run`, `git commit --help`, `git -C commit status`, `grep -r 'git commit' .`, `ls # git commit`,
		"cat <<END\ngit commit\nEND", `legit commit`, `sudo echo git commit`, `bash -c 'echo git commit'`, `echo "a; git commit"`,
		`if ($?) { Write-Host "x; git commit" }`, `git show $commit`, `env commit=1`,
	}
	for want, lines := range map[bool][]string{true: commits, false: others} {
		for _, line := range lines {
			if runsGitCommit(line) != want {
				t.Errorf("runsGitCommit(%.80q) = %v", line, !want)
			}
		}
	}
}
