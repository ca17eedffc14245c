package facts

import (
	"hash/crc32"
	"strconv"
	"strings"
)

// An index is stored as one value on each line, which no value can break, and
// ends with a checksum. Hooks read it on every event, and JSON took most of their time.

// indexHeading changes whenever the layout does, or what counts as a fact, so that the contracts are read again.
const indexHeading = "limn index 1"

// Encode returns the text that DecodeIndex reads.
func (x *Index) Encode() []byte {
	acts := x.inOrder()
	if x.Member(Former) != nil {
		acts = x.acts
	}
	w := make(writer, 0, 64*len(x.Members)+192*len(acts)+64)
	w.text(indexHeading)
	w.flag(x.Behind)
	members := x.Members
	for len(members) > 0 && members[len(members)-1].ID == "" {
		members = members[:len(members)-1]
	}
	w.number(int64(len(members)))
	for _, m := range members {
		w.text(m.ID, strings.ReplaceAll(m.Problem, "\n", " "))
		w.number(m.Size, m.Modified, m.Changed)
	}
	w.number(int64(len(x.Others)))
	for id, modified := range x.Others {
		w.text(id)
		w.number(modified)
	}
	w.number(int64(len(acts)))
	for _, a := range acts {
		w.text(string(a.Kind), a.Text, a.Path, a.Origin, a.reason, a.pin, a.because)
		w.number(a.recorded)
		w.runs(a.holders)
		w.runs(a.withdrawers)
	}
	w.number(int64(crc32.ChecksumIEEE(w)))
	return w
}

type writer []byte

func (w *writer) text(values ...string) {
	for _, value := range values {
		*w = append(append(*w, value...), '\n')
	}
}

func (w *writer) number(values ...int64) {
	for _, value := range values {
		*w = append(strconv.AppendInt(*w, value, 10), '\n')
	}
}

func (w *writer) flag(set bool) { w.text(strconv.FormatBool(set)) }

func (w *writer) runs(s numbers) {
	w.number(int64(len(s)))
	for _, r := range s {
		w.number(int64(r.first), int64(r.last))
	}
}

// DecodeIndex returns nil unless data is a whole index in this layout.
func DecodeIndex(data []byte) *Index {
	text := string(data)
	end := strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n') + 1
	r, checksum := reader{text[:end]}, reader{text[end:]}
	if r.text() != indexHeading || checksum.number() != int64(crc32.ChecksumIEEE(data[:end])) {
		return nil
	}
	x := &Index{Behind: r.flag(), Others: map[string]int64{}}
	x.Members = make([]Member, r.count())
	for i := range x.Members {
		x.Members[i] = Member{ID: r.text(), Problem: r.text(), Size: r.number(), Modified: r.number(), Changed: r.number()}
	}
	for range r.count() {
		id := r.text()
		x.Others[id] = r.number()
	}
	acts := make([]act, r.count())
	x.acts = make([]*act, len(acts))
	for i := range acts {
		acts[i] = act{
			Tag:    Tag{Fact{Kind(r.text()), r.text(), r.text()}, r.text()},
			reason: r.text(), pin: r.text(), because: r.text(), recorded: r.number(), holders: r.runs(), withdrawers: r.runs(),
		}
		x.acts[i] = &acts[i]
	}
	if r.rest != "" {
		return nil
	}
	return x
}

type reader struct{ rest string }

func (r *reader) text() (value string) {
	value, r.rest, _ = strings.Cut(r.rest, "\n")
	return value
}

func (r *reader) number() int64 {
	n, _ := strconv.ParseInt(r.text(), 10, 64) // the checksum has vouched for it
	return n
}

func (r *reader) count() int { return max(0, min(int(r.number()), len(r.rest))) }

func (r *reader) flag() bool { return r.text() == "true" }

func (r *reader) runs() numbers {
	s := make(numbers, r.count())
	for i := range s {
		s[i] = run{int(r.number()), int(r.number())}
	}
	return s
}
