//go:build unix

package conformance

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestHookOnRecordedPayloads(t *testing.T) {
	for host, folder := range map[string]string{"claude-code": "claude-code", "codex": "codex", "gemini": "gemini-cli"} {
		paths, _ := filepath.Glob(filepath.Join(shared(t, "hosts"), folder, "*.json"))
		if len(paths) == 0 {
			t.Fatalf("no payloads for %s", host)
		}
		for _, path := range paths {
			name := filepath.Base(path)
			t.Run(folder+"/"+name, func(t *testing.T) {
				d := newAgentDesk(t, host)
				event, err := os.ReadFile(path)
				d.check(err)
				// The recorded paths are moved under the throwaway home.
				event = bytes.ReplaceAll(event, []byte("/home/user"), []byte(d.home))
				d.check(os.Mkdir(filepath.Join(d.home, "project"), 0o755))
				switch answer := d.send(event); {
				case strings.HasPrefix(name, "session-start"):
					wantText(t, "the context", answer.Start.Context, "Session id")
				case name == "stop-first.json" || name == "stop-after-block.json":
					wantText(t, "the reason", answer.Reason, "report")
				case name == "post-tool-agent.json" && host == "gemini":
					wantText(t, "the hint", answer.Hint, "do not rely")
				case name == "stop-after-interrupt.json":
					wantText(t, "the contract", d.must("", "status", "--root", filepath.Join(d.home, "project")).stdout, "skip-the-job")
				case name == "stop-two-text-parts.json" && host == "gemini", name == "subagent-stop.json", name == "subagent-stop-after-block.json":
					wantText(t, "the reason", answer.Reason, "limn refused")
				default:
					wantSilence(t, answer)
				}
				for _, d.host = range hookHosts() { // a host may run another's hooks
					d.send(event)
				}
			})
		}
	}
}

func TestHookWithBrokenStreams(t *testing.T) {
	d := newAgentDesk(t, "gemini")
	d.flags = []string{"--says-something-on-stderr"}
	reader, broken, err := os.Pipe()
	d.check(err)
	d.check(reader.Close())
	defer broken.Close()
	for _, redirection := range []string{"", ">&-", "2>&-", ">&- 2>&-", "<&-", ">/dev/full 2>&1"} {
		if _, err := os.Stat("/dev/full"); err != nil && strings.Contains(redirection, "full") {
			continue
		}
		d.turn += "+"
		cmd := d.hookCommand(bytes.NewReader(d.replyEvent(fenced(bindPlan, falseCite), false)))
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `exec "$@" ` + redirection, "sh"}, cmd.Args...)
		if redirection == "" {
			cmd.Stdout, cmd.Stderr = broken, broken
		}
		if answer := runHook(t, cmd); answer.blocks() != (redirection == "2>&-") {
			t.Errorf("%q: %+v", redirection, answer)
		}
	}
}

func TestHookWithStdinLeftOpen(t *testing.T) {
	t.Parallel()
	d := newAgentDesk(t, "codex")
	event := d.replyEvent(fenced(bindPlan, falseCite), false)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(event)
	d.check(err)
	for _, sent := range [][]byte{event, wide, nil} {
		reader, writer, err := os.Pipe()
		d.check(err)
		_, err = writer.Write(sent)
		d.check(err)
		if answer := runHook(t, d.hookCommand(reader)); answer.blocks() != (sent != nil) {
			t.Errorf("after %d bytes: %+v", len(sent), answer)
		}
		reader.Close()
		writer.Close()
	}
}

func TestHookReadsEveryEncodingUnderAChineseName(t *testing.T) {
	d := newAgentDesk(t, "claude-code")
	d.home, d.project = filepath.Join(d.home, "张伟"), filepath.Join(d.project, "项目")
	d.check(os.MkdirAll(d.project, 0o755))
	d.env = append(d.env, "LANG=zh_CN.GBK", "LC_ALL=zh_CN.GBK", "USER=张伟")
	d.write("plan.md", "队列保留七天的事件😀。")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func([]byte) ([]byte, error) {
		return unicode.UTF16(order, mark).NewEncoder().Bytes
	}
	marks := func(n int) func([]byte) ([]byte, error) {
		return func(text []byte) ([]byte, error) {
			return []byte(strings.Repeat("\ufeff", n) + string(text) + "\r\n"), nil
		}
	}
	for name, encode := range map[string]func([]byte) ([]byte, error){
		"utf8": marks(0), "bom": marks(1), "two-boms": marks(2),
		"le": utf16(unicode.LittleEndian, unicode.UseBOM), "be": utf16(unicode.BigEndian, unicode.UseBOM),
		"bare-le": utf16(unicode.LittleEndian, unicode.IgnoreBOM), "bare-be": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		d.session = name
		event, err := encode(d.replyEvent(fenced(bindPlan, `cite "保留三十天的事件😀" from plan`), false))
		d.check(err)
		wantText(t, name, d.send(event).Reason, "保留七天的事件😀")
	}
	wantText(t, "the context", d.start().Start.Context, "张伟")

	event, err := simplifiedchinese.GBK.NewEncoder().Bytes(d.replyEvent(fenced(bindPlan, `cite "保留七天" from plan`), false))
	d.check(err)
	if answer := d.send(event); answer.blocks() || !strings.Contains(answer.Hint, "GBK") {
		t.Errorf("an event in GBK gave %+v", answer)
	}
}

func TestHookOnGarbage(t *testing.T) {
	d := newAgentDesk(t, "gemini")
	for _, event := range []string{
		"", " ", "{", "[]", "null", "\x00", "\xff\xfe\x00", "\x89PNG\r\n", `{"hook_event_name":"Brand-new"}`, `{"hook_event_name":7}`,
		`{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":"git commit"}`,
		`{"hook_event_name":"AfterAgent","session_id":null,"prompt_response":{}}`,
		strings.Repeat(`{"a":`, 100_000), `{"a":"` + strings.Repeat("x", 33<<20) + `"}`,
	} {
		wantSilence(t, d.send([]byte(event)))
	}
	d.session = "../../escaped"
	wantText(t, "the hint", d.reply(bindPlan).Hint, "session id")
	if written, _ := filepath.Glob(filepath.Join(d.home, "*")); len(written) > 0 {
		t.Errorf("garbage wrote %v", written)
	}
}

func TestHookWithUnknownArguments(t *testing.T) {
	d := newAgentDesk(t, "codex")
	for line, blocks := range map[string]bool{
		"hook codex --brand-new=1 extra": true, "hook --strict codex --root": true, "--root . hook codex": true, "cite --hook codex --json": true,
		"hook": false, "hook emacs": false, "cite --hook": false, "hook codex --root /no/such/folder": false,
	} {
		d.turn += "+"
		cmd := d.limn(strings.Fields(line)...)
		cmd.Stdin = bytes.NewReader(d.replyEvent(fenced(bindPlan, falseCite), false))
		if answer := runHook(t, cmd); answer.blocks() != blocks {
			t.Errorf("%s: %+v", line, answer)
		}
	}
}

func TestHookWithoutAWritableHome(t *testing.T) {
	d := newAgentDesk(t, "codex")
	// Root may write anywhere, so there the hook runs as nobody, from a copy that it can reach.
	open, err := os.MkdirTemp("", "limn-open-")
	d.check(err)
	defer os.RemoveAll(open)
	program, err := os.ReadFile(binary)
	d.check(err)
	d.project = open
	d.write("plan.md", planText)
	d.check(os.Chmod(open, 0o755))
	d.check(os.WriteFile(filepath.Join(open, "limn"), program, 0o755))
	d.check(os.Mkdir(filepath.Join(open, "read-only"), 0o555))
	send := func(event []byte) hookAnswer {
		cmd := d.hookCommand(bytes.NewReader(event))
		if cmd.Path = filepath.Join(open, "limn"); os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return runHook(t, cmd)
	}
	for _, home := range []string{"read-only", "read-only/missing", "plan.md"} {
		d.home = filepath.Join(open, home)
		wantText(t, "the context", send(d.event("SessionStart", "", nil)).Start.Context, "Session id")
		wantSilence(t, send(d.replyEvent("No block.", false)))
		wantText(t, "the reason", send(d.replyEvent(fenced(bindPlan, falseCite), false)).Reason, "keeps 7 days")
		wantText(t, "the hint", send(d.replyEvent(fenced(bindPlan, falseCite), true)).Hint, "do not rely")
		wantText(t, "the hint", send(d.replyEvent(fenced(bindPlan, trueCite), false)).Hint, "not recorded")
	}
}

func TestHookBlocksOnceWhatItCannotCount(t *testing.T) {
	d := newAgentDesk(t, "gemini")
	d.check(os.MkdirAll(filepath.Join(d.home, ".liminate/contracts/.limn/sessions/s1/turn.json/in-the-way"), 0o700))
	wantText(t, "the reason", d.reply(bindPlan, falseCite).Reason, "keeps 30 days")
	if answer := d.send(d.replyEvent(fenced(bindPlan, falseCite), true)); answer.blocks() || !strings.Contains(answer.Hint, "keeps 30 days") {
		t.Errorf("got %+v", answer)
	}
}

func TestHookWithAHeldLock(t *testing.T) {
	t.Parallel()
	d := newAgentDesk(t, "claude-code")
	d.reply(bindPlan)
	lock := flock.New(filepath.Join(d.home, ".liminate/contracts/.limn/sessions/s1/lock"))
	d.check(lock.Lock())
	defer lock.Close()
	if answer := d.reply(falseCite, unitCorrection); answer.blocks() || !strings.Contains(answer.Hint, "not checked") {
		t.Errorf("got %+v", answer)
	}
	d.check(lock.Unlock())
	d.message("Next.")
	wantText(t, "the contract", d.recorded(), "their unit")
}

func TestHookWithAMissingTool(t *testing.T) {
	d := newAgentDesk(t, "claude-code")
	d.env = append(d.env, "PATH=")
	d.write("paper.pdf", "%PDF-1.4\n")
	answer := d.reply(`remember a source called paper with verified because "file:paper.pdf"`, `cite "a finding" from paper`, `add "their unit" to tracked-decisions`)
	if answer.blocks() || !strings.Contains(answer.Hint, "pdftotext") || !strings.Contains(d.recorded(), "their unit") {
		t.Errorf("got %+v and the contract\n%s", answer, d.recorded())
	}
}

func TestHookWithAwkwardTranscripts(t *testing.T) {
	onEachHost(t, func(t *testing.T, d *agentDesk) {
		file, err := os.Create(d.transcript)
		d.check(err)
		_, err = file.Seek(500<<20, io.SeekStart) // a hole, which reads as one row of zeros
		d.check(err)
		d.check(json.NewEncoder(file).Encode(nil))
		d.check(file.Close())
		d.logPrompt("We ship on Friday.")
		text := fenced(inlineCitation("ask", "ship on Friday"))
		d.logReply(text)
		wantSilence(t, d.send(d.replyEvent(text, false)))
		wantText(t, "the contract", d.recorded(), "witnessed")

		pipe := filepath.Join(t.TempDir(), "pipe")
		d.check(exec.Command("mkfifo", pipe).Run())
		for _, d.transcript = range []string{"", pipe, d.project, filepath.Join(d.project, "missing"), filepath.Join(d.project, "plan.md")} {
			d.turn += "+"
			wantText(t, "the reason", d.reply(bindPlan, falseCite).Reason, "keeps 7 days")
		}
	})
}
