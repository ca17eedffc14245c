package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// pdfOf sets each page's lines in a standard font. Readers rebuild the missing cross-reference table.
func pdfOf(pages ...[]string) string {
	var objects, kids strings.Builder
	for i, lines := range pages {
		content := "BT /F 12 Tf 14 TL 72 720 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET"
		fmt.Fprintf(&kids, "%d 0 R ", 10+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n", 10+2*i, 11+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 11+2*i, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n%s"+
		"trailer <</Root 1 0 R>>\n%%%%EOF\n", &kids, len(pages), &objects)
}

func TestCitingAPDF(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	s := newSandbox(t)
	s.write("paper.pdf", pdfOf([]string{"A title page"}, []string{"The queue has a reten-", "tion of 7 days in a well-", "known format."}))
	s.must("", "bind", "paper", "paper.pdf")
	s.must("", "quote", "paper", "retention of 7 days in a well-known format")
	if o := s.run("", "quote", "paper", "a retention of 9 days"); o.code != 1 || !strings.Contains(o.stderr, "page 2 of paper.pdf") {
		t.Error(o)
	}
	if o := s.run("", "quote", "paper", "tion of 7 days"); o.code != 1 {
		t.Errorf("half a word was accepted: %v", o)
	}
	if err := os.Remove(filepath.Join(s.project, "paper.pdf")); err != nil {
		t.Fatal(err)
	}
	if o := s.must("", "cite"); !strings.Contains(o.stdout, "snapshot, paper.pdf page 2") {
		t.Error(o)
	}
}
