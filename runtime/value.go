package runtime

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
)

// Value is a Liminate value. Values never change, so copying one is free.
// String gives its inline form.
type Value interface {
	String() string
	// weight estimates the bytes that the value takes, written out in full.
	weight() int
}

type (
	// Text is a text value.
	Text string
	// List is a list value.
	List struct {
		items []Value
		extent
	}
	// Record is a record value, with its fields in order of first mention.
	Record struct {
		names  []string
		values []Value
		extent
	}

	integer    int64
	bigInteger struct{ *big.Int } // only what integer cannot hold
	float      float64
	date       int32 // days since 1970-01-01
	boolean    bool  // only from a pack's JSON
	null       struct{}

	composition struct{ *lang.Compose }
	predicate   struct{ *lang.Define }
)

// extent is kept so that limits can be enforced without walking a value.
type extent struct{ bytes, depth int }

const nodeWeight = 16

func (t Text) weight() int       { return nodeWeight + len(t) }
func (e extent) weight() int     { return nodeWeight + e.bytes }
func (integer) weight() int      { return nodeWeight }
func (b bigInteger) weight() int { return nodeWeight + b.BitLen()/3 }
func (float) weight() int        { return nodeWeight }
func (date) weight() int         { return nodeWeight }
func (boolean) weight() int      { return nodeWeight }
func (null) weight() int         { return nodeWeight }
func (composition) weight() int  { return nodeWeight }
func (predicate) weight() int    { return nodeWeight }

func (e extent) including(v Value) extent {
	return extent{e.bytes + v.weight(), max(e.depth, depthOf(v)+1)}
}

func depthOf(v Value) int {
	switch v := v.(type) {
	case *List:
		return v.depth
	case *Record:
		return v.depth
	}
	return 0
}

func newList(items []Value) *List {
	l := &List{items: items}
	for _, item := range items {
		l.extent = l.including(item)
	}
	return l
}

func textList(texts []string) *List {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = Text(text)
	}
	return newList(items)
}

// Items returns the elements. The caller must not change them.
func (l *List) Items() []Value { return slices.Clip(l.items) }

// IsSeed reports whether the list holds only the `none` that its first `add` replaces.
func (l *List) IsSeed() bool { return len(l.items) == 1 && l.items[0] == Text("none") }

// newRecord gives a repeated field its first place and its last value.
func newRecord(names []string, values []Value) *Record {
	r := &Record{names: make([]string, 0, len(names)), values: make([]Value, 0, len(names))}
	places := make(map[string]int, len(names))
	for i, name := range names {
		if place, repeated := places[name]; repeated {
			r.values[place] = values[i]
			continue
		}
		places[name] = len(r.names)
		r.names, r.values = append(r.names, name), append(r.values, values[i])
	}
	r.measure()
	return r
}

func (r *Record) measure() {
	for i, value := range r.values {
		r.extent = r.including(value)
		r.bytes += len(r.names[i])
	}
}

// Fields returns the names of the fields. The caller must not change them.
func (r *Record) Fields() []string { return slices.Clip(r.names) }

// Field returns the value of a field, if the record has it.
func (r *Record) Field(name string) (Value, bool) {
	if i := slices.Index(r.names, name); i >= 0 {
		return r.values[i], true
	}
	return nil, false
}

// index makes many look-ups in one record linear in all.
func (r *Record) index() map[string]Value {
	fields := make(map[string]Value, len(r.names))
	for i, name := range r.names {
		fields[name] = r.values[i]
	}
	return fields
}

func (r *Record) with(name string, value Value) *Record {
	changed := &Record{names: r.Fields(), values: slices.Clone(r.values)}
	if i := slices.Index(r.names, name); i >= 0 {
		changed.values[i] = value
	} else {
		changed.names, changed.values = append(changed.names, name), append(changed.values, value)
	}
	changed.measure()
	return changed
}

const secondsPerDay = 24 * 60 * 60

func dateOf(t time.Time) date {
	return date(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

func (d date) time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func fromLiteral(l pack.Literal) Value {
	values := make([]Value, len(l.Items))
	for i, item := range l.Items {
		values[i] = fromLiteral(item)
	}
	switch l.Kind {
	case pack.Bool:
		return boolean(l.Text == "true")
	case pack.Number:
		return parseNumber(l.Text)
	case pack.String:
		return Text(l.Text)
	case pack.Array:
		return newList(values)
	case pack.Object:
		return newRecord(l.Keys, values)
	}
	return null{}
}

// parseNumber reads ASCII digits that are known to be a number.
func parseNumber(text string) Value {
	if !strings.ContainsAny(text, ".eE") {
		if n, ok := new(big.Int).SetString(text, 10); ok {
			return normalize(n)
		}
	}
	f, _ := strconv.ParseFloat(text, 64) // overflow gives infinity, as wanted
	return float(f)
}

// equal is deep equality. Numbers compare by value, and field order is ignored.
func equal(a, b Value) bool {
	switch a := a.(type) {
	case integer, bigInteger, float:
		order, ordered := compareNumbers(a, b)
		return ordered && order == 0
	case *List:
		b, ok := b.(*List)
		return ok && (a == b || slices.EqualFunc(a.items, b.items, equal))
	case *Record:
		b, ok := b.(*Record)
		return ok && (a == b || equalRecords(a, b))
	}
	return a == b
}

func equalRecords(a, b *Record) bool {
	if slices.Equal(a.names, b.names) {
		return slices.EqualFunc(a.values, b.values, equal)
	}
	return len(a.names) == len(b.names) && len(divergentFields(a, b)) == 0
}

// divergentFields lists the fields that differ: those of a in order, then those that only b has.
func divergentFields(a, b *Record) []string {
	var names []string
	others := b.index()
	for i, name := range a.names {
		if other, ok := others[name]; !ok || !equal(a.values[i], other) {
			names = append(names, name)
		}
		delete(others, name)
	}
	for _, name := range b.names {
		if _, onlyInB := others[name]; onlyInB {
			names = append(names, name)
		}
	}
	return names
}
