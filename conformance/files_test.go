package conformance

import (
	"strings"
	"testing"

	"github.com/limn-lang/limn/lang"
)

// savedAs returns a text as editors save it.
func savedAs(t testing.TB, text string) map[string]string {
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	encoded := func(e lang.Encoding) string {
		data, err := e.Encode(windows)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	return map[string]string{
		"CRLF": windows, "CR": strings.ReplaceAll(text, "\n", "\r"), "no last line end": strings.TrimSuffix(text, "\n"),
		"BOM": encoded(lang.UTF8BOM), "UTF-16LE": encoded(lang.UTF16LE), "UTF-16BE": encoded(lang.UTF16BE),
	}
}

func TestFilesWorkHoweverTheyWereSaved(t *testing.T) {
	for kind, c := range map[string]struct {
		text string
		args string
	}{
		"contract": {"-- café\nremember a list called l with \"限额 😀\"\nshow l\nwhen l includes x\n  finish\nshow lost\n", "run file --json --today 2026-01-15"},
		"pack":     {"{\"declarations\": [[\"café\", \"number\"]],\n\"script\": [[\"café\", 1]]}\n", "run c.limn --pack file"},
		"payload":  {"{\"decisions\":\n[\"café\"]}\n", "init --session-id s --from file"},
		"reply":    {"Voilà\n```limn\nadd \"café\" to findings\n```\n", "apply --session-id s file"},
		"source":   {"Le café\nest prêt.\n", "apply --session-id s bound.limn"},
	} {
		result := func(data string) (outcome, string) {
			s := newSandbox(t)
			s.write("file", data)
			s.write("c.limn", "when café is 1\n  show café")
			s.write("bound.limn", "remember a source called s with x because \"file:file\"\ncite \"café est prêt\" from s")
			o := s.run("", strings.Fields(c.args)...)
			o.stdout = strings.ReplaceAll(o.stdout, s.home, "")
			// What follows the project's id, less the pin, which a last line end changes.
			_, stored, _ := strings.Cut(s.contract("s"), "limn-project")
			_, stored, _ = strings.Cut(stored, "\n")
			stored, _, _ = strings.Cut(stored, "sha256:")
			return o, stored
		}
		want, wantStored := result(c.text)
		if want.code > 1 || !strings.Contains(want.stdout+wantStored, "caf") && kind != "contract" {
			t.Fatalf("the clean %s: %v", kind, want)
		}
		for how, data := range savedAs(t, c.text) {
			if got, stored := result(data); got != want || stored != wantStored {
				t.Errorf("a %s with %s: %v\nwant %v", kind, how, got, want)
			}
		}
		if o, _ := result(strings.NewReplacer("é", "\xe9").Replace(c.text)); o.code == 0 || !strings.Contains(o.stderr, "code page") {
			t.Errorf("a %s in a legacy code page: %v", kind, o)
		}
	}
}

func TestDiagnosticsEscapeAndClip(t *testing.T) {
	o := newSandbox(t).run("add \"\x1b[2J\u202e"+strings.Repeat("x", 5000)+"\" to \x07bell", "run", "-", "--quiet")
	if strings.ContainsAny(o.stderr, "\x1b\x07\u202e") || !strings.Contains(o.stderr, `\abell`) || len(o.stderr) > 500 {
		t.Errorf("%q", o.stderr)
	}
}
