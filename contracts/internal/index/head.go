package index

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/limn-lang/limn/contracts/internal/facts"
)

// The index file opens with the length of its head, and then that head: an index of only the newest
// contracts and the live rules. So what runs before every action costs the same in a project of any age.

func encode(x *facts.Index) []byte {
	head := x.Head(x.Newest(WatchFew, IsContract)).Encode()
	return slices.Concat(fmt.Appendln(nil, len(head)), head, x.Encode())
}

// headOf reads no more of a file than its head. A damaged one gives nil.
func headOf(file io.Reader) *facts.Index {
	r := bufio.NewReader(file)
	line, _ := r.ReadString('\n')
	length, _ := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
	head, _ := io.ReadAll(io.LimitReader(r, length))
	return facts.DecodeIndex(head)
}

// decode returns the whole index, or nil.
func decode(data []byte) *facts.Index {
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	length, err := strconv.Atoi(string(line))
	if err != nil || length < 0 || length > len(rest) {
		return nil
	}
	return facts.DecodeIndex(rest[length:])
}

// Head is Current for a caller that needs only the rules or the newest contract.
func (p *Project) Head(ctx context.Context) (*facts.Index, error) {
	if file, err := os.Open(p.file(indexFile)); err == nil {
		head := headOf(file)
		_ = file.Close() // it was only read
		if head != nil && !head.Behind && !p.isMarked() && !slices.ContainsFunc(head.Members, p.changed) {
			return head, nil
		}
	}
	return p.Current(ctx, WatchFew)
}
