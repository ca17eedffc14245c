package source

import (
	"archive/zip"
	"bytes"
	"testing"
)

// archiveOf returns a zip file with one stored part, whose header may overstate its size.
func archiveOf(t *testing.T, name, content string, size uint64) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, err := archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: size})
	if err == nil {
		_, err = part.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("cannot write the archive: ", err)
	}
	return file.Bytes()
}

func TestUnreadableWordFiles(t *testing.T) {
	const main, cut = "word/document.xml", "<w:document><w:p><w:r><w:t>" + private
	for _, c := range []struct {
		data  []byte
		kind  Kind
		words string
	}{
		{archiveOf(t, main, cut, maxXML+1), Refused, "over 64 MiB of XML"},
		{archiveOf(t, main, cut, 5), Unreadable, "is damaged"},
		{archiveOf(t, main, cut, uint64(len(cut))), Unreadable, "is damaged"},
		{archiveOf(t, "xl/workbook.xml", cut, uint64(len(cut))), Refused, "is a binary file"},
		{archiveOf(t, main, cut, uint64(len(cut)))[:40], Unreadable, "damaged zip archive"},
	} {
		text, err := Decode(t.Context(), "a.docx", c.data)
		wantFailure(t, text, err, c.kind, c.words)
	}
}
