package contracts

import (
	"slices"
	"strings"
	"testing"

	"github.com/limn-lang/limn/lang"
)

var fenceCases = []struct {
	markdown string
	want     []Fence
}{
	{"no fence, only ``` inline ```", nil},
	{"Hi.\r\n```LIMN title\r\nshow x\r\n```  \r\n\r\n", []Fence{{"limn", "show x\n", 2, true, true}}},
	{"```limn\na\n```\nmore\n~~~\nb\n~~~", []Fence{{"limn", "a\n", 1, true, false}, {"", "b\n", 5, true, true}}},
	{"````md\n```limn\na\n```\n````", []Fence{{"md", "```limn\na\n```\n", 1, true, true}}},
	{"- item\n  ```limn\n  when x is 1\n    finish\n  ```", []Fence{{"limn", "when x is 1\n  finish\n", 2, true, true}}},
	{"1. ```sh\n   make\n   ```\n\n- ```limn\n  a\n  ```", []Fence{{"sh", "make\n", 1, true, false}, {"limn", "a\n", 5, true, true}}},
	{"- Run:\n  ```sh\n  make\nSo.\n```limn\na\n```", []Fence{{"sh", "make\n", 2, false, false}, {"limn", "a\n", 5, true, true}}},
	{"```py\n    ```\n```\n```limn\n```", []Fence{{"py", "    ```\n", 1, true, false}, {"limn", "", 4, true, true}}},
	{"<details>\n```limn\na\n```\n</details>", []Fence{{"limn", "a\n", 2, true, false}}},
	{"> ```limn\n> a\n> ```", nil},
	{"```limn\ncut off", []Fence{{"limn", "cut off\n", 1, false, true}}},
}

func TestFences(t *testing.T) {
	for _, c := range fenceCases {
		if got := Fences(c.markdown); !slices.Equal(got, c.want) {
			t.Errorf("%q\n got %+v\nwant %+v", c.markdown, got, c.want)
		}
	}
}

func TestStatementsKeepTheirLines(t *testing.T) {
	got := Statements(lang.NewFile("r", "Hi\n```limn\nshow a1\n```\n```liminate\nshow b\n```\n```limn\nshow c\n```\n")).Text
	if want := "\n\nshow a1\n\n\n\n\n\nshow c\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFences(f *testing.F) {
	for _, c := range fenceCases {
		f.Add(c.markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		fences := Fences(markdown)
		for i, fence := range fences {
			if last := i == len(fences)-1; !last && fence.Final {
				t.Fatalf("fence %d of %d is final", i+1, len(fences))
			}
			for line := range strings.Lines(fence.Body) {
				if !strings.Contains(markdown, strings.TrimSpace(line)) {
					t.Fatalf("the line %q is not in the text", line)
				}
			}
		}
		Statements(lang.NewFile("r", markdown))
	})
}
