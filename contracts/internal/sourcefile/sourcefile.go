// Package sourcefile reads the text of a file that a contract binds.
package sourcefile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/limn-lang/limn/contracts/internal/disk"
	"github.com/limn-lang/limn/lang"
)

// maxSize bounds a source file, and the text that comes out of a PDF.
const maxSize = 256 << 20

// Text is what a source file says.
type Text struct {
	Content string // UTF-8 without a byte order mark; line ends are as in the file
	Paged   bool   // it came from a PDF, and a form feed ends each page
}

// Hash returns the lower-case hex SHA-256 of the text with \n line ends, so
// that a pin survives a checkout that converts them.
func (t Text) Hash() string {
	hash := sha256.New()
	chunk := make([]byte, 0, 32<<10)
	write := func(s string) {
		for s != "" {
			n := min(len(s), cap(chunk)-len(chunk))
			chunk, s = append(chunk, s[:n]...), s[n:]
			if len(chunk) == cap(chunk) {
				hash.Write(chunk)
				chunk = chunk[:0]
			}
		}
	}
	for rest := t.Content; rest != ""; {
		line, after, found := strings.Cut(rest, "\r")
		write(line)
		if found && !strings.HasPrefix(after, "\n") {
			write("\n")
		}
		rest = after
	}
	hash.Write(chunk)
	return hex.EncodeToString(hash.Sum(nil))
}

// ReadWithin reads the file that a contract's text names by path. It refuses
// one outside root, a secrets file and a contract. Every error is an *Error.
func ReadWithin(ctx context.Context, root, path string) (Text, error) {
	text, err := readWithin(ctx, root, path, true)
	return text, about(path, err)
}

// ReadGiven is ReadWithin for a path that a person gave: it may be absolute, and
// may name a secrets file or a contract, but still cannot leave root.
func ReadGiven(ctx context.Context, root, path string) (Text, error) {
	name, err := relative(root, path)
	if err != nil {
		return Text{}, about(path, err)
	}
	text, err := readWithin(ctx, root, name, false)
	return text, about(path, err)
}

// Read reads any file, or stdin for "-". Every error is an *Error.
func Read(ctx context.Context, path string) (Text, error) {
	if path == "-" {
		text, err := readAll(ctx, os.Stdin, 0)
		return text, about("stdin", err)
	}
	text, err := read(ctx, os.Stat, os.OpenFile, path)
	return text, about(path, err)
}

func readWithin(ctx context.Context, root, path string, guarded bool) (Text, error) {
	name, err := localName(path)
	if err != nil {
		return Text{}, err
	}
	realRoot, err := filepath.Abs(root)
	if err == nil {
		realRoot, err = filepath.EvalSymlinks(realRoot)
	}
	if err != nil {
		return Text{}, rootFailure(root, err)
	}
	// The root's own name counts, for a session that was started in ~/.ssh.
	rootName := filepath.Base(realRoot) + "/"
	if err := checkName(rootName + name); guarded && err != nil {
		return Text{}, err
	}

	// os.Root would follow relative links itself, but it refuses absolute ones
	// and does not say where a link led.
	target, err := disk.Resolve(filepath.Join(realRoot, filepath.FromSlash(name)))
	if err != nil {
		return Text{}, err
	}
	name, inside := below(realRoot, target)
	if !inside {
		return Text{}, refused("leads out of the project root through a symbolic link; " + adviceOutside)
	}
	if err := checkName(rootName + name); guarded && err != nil {
		return Text{}, err
	}

	confined, err := os.OpenRoot(realRoot)
	if err != nil {
		return Text{}, rootFailure(root, err)
	}
	defer confined.Close()
	text, err := read(ctx, confined.Lstat, confined.OpenFile, filepath.FromSlash(name))
	if guarded && holdsPrivateKey(name, text.Content) {
		return Text{}, refused("holds a private key, which a contract cannot bind; " + advicePerson)
	}
	return text, err
}

type (
	statFunc func(name string) (fs.FileInfo, error)
	openFunc func(name string, flag int, perm fs.FileMode) (*os.File, error)
)

func read(ctx context.Context, stat statFunc, open openFunc, name string) (Text, error) {
	if err := ctx.Err(); err != nil {
		return Text{}, unreadable("was not read because limn ran out of time or was interrupted; try again", err)
	}
	// Merely opening a device can have an effect, so look first.
	info, err := stat(name)
	if err != nil {
		return Text{}, err
	}
	if err := checkInfo(info); err != nil {
		return Text{}, err
	}
	// The name may have become a FIFO since, and opening that would block.
	file, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Text{}, err
	}
	defer file.Close()
	if info, err = file.Stat(); err != nil {
		return Text{}, err
	}
	if err := checkInfo(info); err != nil {
		return Text{}, err
	}
	return readAll(ctx, file, info.Size())
}

func readAll(ctx context.Context, r io.Reader, expectedSize int64) (Text, error) {
	data := bytes.NewBuffer(make([]byte, 0, expectedSize+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, maxSize+1)); err != nil {
		return Text{}, err
	}
	if data.Len() > maxSize {
		return Text{}, tooLarge()
	}
	return decode(ctx, data.Bytes())
}

func checkInfo(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return refused("is a folder; name a file in it")
	case !info.Mode().IsRegular():
		return refused("is not a regular file; save its text to one and name that")
	case info.Size() > maxSize:
		return tooLarge()
	}
	return nil
}

func decode(ctx context.Context, data []byte) (Text, error) {
	header := pdfHeaderOffset(data)
	if header == 0 {
		return extractPDF(ctx, data)
	}
	content, _, err := lang.Decode(data)
	if err == nil {
		return Text{Content: content}, nil
	}
	// Readers allow junk before a PDF's header, but text may simply mention one.
	if header > 0 && bytes.Contains(data[max(0, len(data)-pdfMargin):], []byte("%%EOF")) {
		return extractPDF(ctx, data[header:])
	}
	var encoding *lang.EncodingError
	if errors.As(err, &encoding) && encoding.Binary {
		return Text{}, refused("is a binary file, and limn reads only PDFs and text in UTF-8 or UTF-16 with a byte order mark; save its text as UTF-8 and name that file")
	}
	return Text{}, unreadable("cannot be read as text: "+err.Error(), err)
}
