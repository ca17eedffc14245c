package conformance

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
)

// receiptsServer stands in for Receipts on loopback, and keeps what it is sent.
type receiptsServer struct {
	mu      sync.Mutex
	uploads []map[string]string
}

func (r *receiptsServer) received() []map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.uploads
}

func (s *sandbox) serveReceipts(key string, answer http.HandlerFunc) (*receiptsServer, string) {
	r := &receiptsServer{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var upload map[string]string
		body, _ := io.ReadAll(request.Body)
		if json.Unmarshal(body, &upload) != nil || request.URL.Path != "/save" || request.Header.Get("Authorization") != "Bearer "+key {
			s.t.Errorf("unexpected request to %s: %s", request.URL, body)
		}
		r.mu.Lock()
		r.uploads = append(r.uploads, upload)
		r.mu.Unlock()
		answer(w, request)
	}))
	s.t.Cleanup(server.Close)
	s.env = append(s.env, "RECEIPTS_URL="+server.URL, "RECEIPTS_API_KEY="+key)
	return r, server.URL
}

func accepted(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `{"contract": {"id": "r1", "permalink": "/c/r1"}, "errors": [{"line": 3, "status": "error_parse"}]}`)
}

const consented = "--attended true --consent upload"

func (s *sandbox) save(text, flags string) outcome {
	s.t.Helper()
	o := s.run(text, strings.Fields("save --session-id s --from - "+flags)...)
	if s.contract("s") != text || !strings.HasPrefix(o.stdout, "local: "+s.contractPath("s")+"\n") {
		s.t.Errorf("the local copy did not come first: %v", o)
	}
	return o
}

func TestSaveTable(t *testing.T) {
	token := "ghp_" + strings.Repeat("q7Zk3Vw9", 4) + "Lm2p"
	for name, row := range map[string]struct {
		text, flags, key, env, lastLine string
		code, uploads                   int
	}{
		"unattended":        {flags: "--attended false --consent upload", key: "k", lastLine: "upload skipped: no human present to consent — local-only"},
		"no terminal":       {flags: "--consent upload", key: "k", lastLine: "upload skipped: no human present"},
		"no consent":        {flags: "--att=true", key: "k", lastLine: "needs confirmation: attended save requires", code: 10},
		"no key":            {flags: consented, lastLine: "upload skipped: RECEIPTS_API_KEY not set"},
		"upload":            {flags: consented, key: "k", lastLine: "permalink: http://127.0.0.1", uploads: 1},
		"switched off":      {flags: consented, key: "k", env: "LIMN_NO_UPLOAD=1", lastLine: "upload skipped: LIMN_NO_UPLOAD"},
		"failing contract":  {text: "show missing\n", flags: consented, key: "k", lastLine: "upload skipped: the contract fails", code: 1},
		"a mention":         {text: `show "my password policy"`, flags: "--attended true", lastLine: "needs confirmation (sensitive content detected):", code: 10},
		"not a mention":     {text: `show "className"`, flags: "--attended true", lastLine: "needs confirmation:", code: 10},
		"a credential":      {text: `remember a list called l with "` + token + `"`, flags: consented, key: "k", lastLine: "needs confirmation (sensitive", code: 10},
		"allowed sensitive": {text: `show "` + token + `"`, flags: consented + " --allow-sensitive", key: "k", lastLine: "permalink: ", uploads: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			server, _ := s.serveReceipts(row.key, accepted)
			if row.env != "" {
				s.env = append(s.env, row.env)
			}
			o := s.save(row.text+"\nshow \"done\"\n", row.flags)
			_, lastLine, _ := strings.Cut(o.stdout, "\n")
			if o.code != row.code || !strings.HasPrefix(lastLine, row.lastLine) || len(server.received()) != row.uploads || strings.Contains(o.stderr, token) {
				t.Errorf("%d uploads, %v", len(server.received()), o)
			}
		})
	}
}

func TestUploadKeepsThePermalinkAndSendsTheParent(t *testing.T) {
	s := newSandbox(t)
	server, url := s.serveReceipts("k", accepted)
	o := s.save("show \"one\"\n", consented+" --label first")
	if !strings.Contains(o.stderr, "line 3: error_parse") || !strings.Contains(s.must("", "list").stdout, url+"/c/r1") {
		t.Errorf("the server's errors or the permalink were lost: %v", o)
	}
	s.must("", "decide", "x", "--session-id", "child")
	s.must("", strings.Fields("save --session-id child "+consented)...)
	got := server.received()
	if want := map[string]string{"source": "show \"one\"\n", "session_id": "s", "label": "first"}; !maps.Equal(got[0], want) || got[1]["parent_id"] != "r1" {
		t.Errorf("the uploads were %v", got)
	}
}

func TestLocalCopySurvivesTheServer(t *testing.T) {
	for says, answer := range map[string]http.HandlerFunc{
		"hourly cap": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "hourly cap", http.StatusTooManyRequests) },
		"JSON":       func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/other", http.StatusTemporaryRedirect)
		},
	} {
		s := newSandbox(t)
		s.serveReceipts("k", answer)
		if o := s.save("show \"x\"\n", consented); o.code != 1 || !strings.Contains(o.stderr, says) {
			t.Errorf("want it to say %q: %v", says, o)
		}
	}
}

func TestLocalCopySurvivesAHang(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits out the 30-second timeout")
	}
	t.Parallel()
	s := newSandbox(t)
	s.serveReceipts("k", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if o := s.save("show \"x\"\n", consented); o.code != 1 || !strings.Contains(o.stderr, "the local copy is saved") {
		t.Error(o)
	}
}

func TestAnExistingFolderKeepsItsMode(t *testing.T) {
	s := newSandbox(t)
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(dir)
	s.env = append(s.env, "LIMINATE_CONTRACTS_DIR="+dir)
	s.must("", "init")
	if after, err := os.Stat(dir); err != nil || after.Mode() != before.Mode() {
		t.Errorf("the mode is now %v (%v)", after.Mode(), err)
	}
}
