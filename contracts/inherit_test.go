package contracts

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/limn-lang/limn/lang"
)

// emptyStore gives the test a throwaway store.
func emptyStore(t testing.TB) string {
	dir := t.TempDir()
	t.Setenv("LIMINATE_CONTRACTS_DIR", dir)
	t.Setenv("HOME", t.TempDir())
	return dir
}

func workspaceIn(t testing.TB, dir string) *Workspace {
	t.Helper()
	w, err := NewWorkspace("", dir)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func mustApply(t testing.TB, w *Workspace, id, statements string) *Outcome {
	t.Helper()
	w.Refresh()
	out, err := w.Apply(t.Context(), Change{SessionID: id, Input: lang.NewFile("input", statements)})
	if err != nil || !out.Accepted {
		t.Fatalf("session %s: %s: %v %+v", id, statements, err, out)
	}
	return out
}

func carried(t testing.TB, w *Workspace, id string) []string {
	t.Helper()
	legacy, err := w.Carried(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	var items []string
	for _, item := range legacy.Items {
		items = append(items, string(item.Kind)+" "+item.Text)
	}
	slices.Sort(items)
	return items
}

// model is the specification of inheritance: each act of recording an item is
// live until a session that knows of that act withdraws the item.
type model struct {
	live     map[int]string
	sessions []map[int]string
}

func (m *model) items(acts map[int]string) []string {
	return slices.Compact(slices.Sorted(maps.Values(acts)))
}

func TestNewContractsGetExactlyTheLiveItems(t *testing.T) {
	for seed := range uint64(12) {
		store := emptyStore(t)
		w, other := workspaceIn(t, t.TempDir()), workspaceIn(t, t.TempDir())
		random := rand.New(rand.NewPCG(seed, 5))
		m := &model{live: map[int]string{}}
		for act := range 80 {
			n := len(m.sessions) - random.IntN(min(len(m.sessions), 4)+1)
			if n == len(m.sessions) {
				m.sessions = append(m.sessions, maps.Clone(m.live))
			}
			known := m.sessions[n]
			// Few texts, so that sessions often record the same one, and again after a withdrawal.
			kind, text := []Kind{Decision, Question, Correction}[random.IntN(3)], fmt.Sprint("item-", random.IntN(3))
			item, statement := string(kind)+" "+text, ItemStatement(kind, text, "")
			if slices.Contains(m.items(known), item) {
				statement = WithdrawStatement(kind, text, "")
				maps.DeleteFunc(known, func(act int, other string) bool {
					if other == item {
						delete(m.live, act)
					}
					return other == item
				})
			} else {
				known[act], m.live[act] = item, item
			}
			id := fmt.Sprint("S", n)
			mustApply(t, w, id, statement)
			switch random.IntN(12) {
			case 0:
				mustApply(t, other, fmt.Sprint("other", act), ItemStatement(Decision, "elsewhere", ""))
			case 1:
				// The contracts alone are the truth.
				if err := os.RemoveAll(filepath.Join(store, ".limn")); err != nil {
					t.Fatal(err)
				}
			}
			if got, want := carried(t, w, id), m.items(known); !slices.Equal(got, want) {
				t.Fatalf("seed %d, act %d: %s holds %q, want %q", seed, act, id, got, want)
			}
			if got, want := carried(t, w, "new"), m.items(m.live); !slices.Equal(got, want) {
				t.Fatalf("seed %d, act %d: a new contract gets %q, want %q", seed, act, got, want)
			}
		}
	}
}

func TestALongChainDoesNotGrow(t *testing.T) {
	store := emptyStore(t)
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.md"), []byte("some text"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := workspaceIn(t, root)
	const facts = "remember a decision called use-go with locked because \"speed\"\nadd \"x\" to tracked-decisions\n" +
		"remember a source called doc with verified because \"file:a.md\"\ncite \"some text\" from doc"
	var sizes []int
	for _, id := range []string{"100", "101", "102", "103", "104"} {
		mustApply(t, w, id, facts)
		data, err := os.ReadFile(filepath.Join(store, id+".limn"))
		if err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, len(data))
	}
	if sizes[2] != sizes[4] {
		t.Errorf("the contracts' sizes are %v", sizes)
	}
	mustApply(t, w, "105", WithdrawStatement(Decision, "use-go", ""))
	if got := carried(t, w, "new"); !slices.Equal(got, []string{"decision x"}) {
		t.Errorf("after reversing the named decision, a new contract gets %q", got)
	}
	opened, err := w.Init(t.Context(), Opening{SessionID: "heir", Inherit: "100"})
	if got := carried(t, w, "heir"); err != nil || opened.Faults != nil || !slices.Equal(got, []string{"decision x"}) {
		t.Errorf("inheriting from an old session brings back %q (%v)", got, err)
	}
	if _, err := workspaceIn(t, t.TempDir()).Init(t.Context(), Opening{SessionID: "stranger", Inherit: "100"}); err == nil {
		t.Error("another project inherited from this one")
	}
}

func TestWorktreesShareAProject(t *testing.T) {
	emptyStore(t)
	main, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	for _, args := range []string{"init -q", "-c user.name=t -c user.email=t@example.com commit -q --allow-empty -m x", "worktree add -q " + linked} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = main, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + main, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, output)
		}
	}
	mustApply(t, workspaceIn(t, linked), "a", ItemStatement(Correction, "be-brief", ""))
	if got := carried(t, workspaceIn(t, main), "b"); !slices.Equal(got, []string{"correction be-brief"}) {
		t.Errorf("the main work tree gets %q", got)
	}
}

func TestADirectEditReachesTheNextSession(t *testing.T) {
	store := emptyStore(t)
	w := workspaceIn(t, t.TempDir())
	mustApply(t, w, "a", ItemStatement(Decision, "old", ""))
	text := "remember a list called tracked-decisions with by-hand\n"
	if err := os.WriteFile(filepath.Join(store, "a.limn"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := carried(t, w, "b"); !slices.Equal(got, []string{"decision by-hand"}) {
		t.Errorf("a new contract gets %q", got)
	}
}

func TestConflicts(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"use-postgres-15", "use-postgres-16"}:                  true,
		{"pin-version-0.9", "decision-pin-version-0.10"}:        true,
		{"set-log-level-debug", "set-log-level-info"}:           true,
		{"use-postgres-15-for-orders", "use-postgres-16-for-x"}: false,
		{"use-redis-for-cache", "use-redis-for-locks"}:          false,
		{"use-postgres", "use-redis"}:                           false,
		{"ship-phase-1", "ship-phase-2"}:                        false,
	} {
		if got := Conflicts([]Item{{Kind: Decision, Text: pair[0]}, {Kind: Decision, Text: pair[1]}}); (got != nil) != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
