package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
)

func (t Text) String() string    { return string(t) }
func (i integer) String() string { return strconv.FormatInt(int64(i), 10) }
func (f float) String() string   { return lang.FloatString(float64(f)) }
func (d date) String() string    { return d.time().Format(time.DateOnly) }
func (b boolean) String() string { return strconv.FormatBool(bool(b)) }
func (null) String() string      { return "None" }
func (l *List) String() string   { return raw(l) }

func (c composition) String() string { return lang.Sequence{{Action: c.Compose}}.String() }
func (p predicate) String() string   { return lang.Sequence{{Action: p.Define}}.String() }

func (r *Record) String() string {
	var out strings.Builder
	r.writeInline(&out)
	return out.String()
}

func (r *Record) writeInline(out *strings.Builder) {
	for i, name := range r.names {
		separate(out, i)
		out.WriteString(name + ": ")
		if nested, ok := r.values[i].(*Record); ok {
			nested.writeInline(out)
		} else {
			out.WriteString(r.values[i].String())
		}
	}
}

func separate(out *strings.Builder, i int) {
	if i > 0 {
		out.WriteString(", ")
	}
}

// display returns the lines that `show` prints for a value.
func display(v Value) []string {
	list, ok := v.(*List)
	if !ok {
		return []string{v.String()}
	}
	parts := make([]string, len(list.items))
	for i, item := range list.items {
		parts[i] = item.String()
	}
	if typeOf(list) == TypeRecords {
		return parts
	}
	return []string{strings.Join(parts, ", ")}
}

// raw is the notation that Liminate uses inside lists. It is Python's, so that
// a contract prints the same in every implementation.
func raw(v Value) string {
	var out strings.Builder
	writeRaw(&out, v)
	return out.String()
}

func writeRaw(out *strings.Builder, v Value) {
	switch v := v.(type) {
	case Text:
		writeRawText(out, string(v))
	case float:
		out.WriteString(rawFloat(float64(v)))
	case date:
		year, month, day := v.time().Date()
		fmt.Fprintf(out, "datetime.date(%d, %d, %d)", year, int(month), day)
	case boolean:
		out.WriteString(strings.ToUpper(v.String()[:1]) + v.String()[1:])
	case *List:
		out.WriteByte('[')
		for i, item := range v.items {
			separate(out, i)
			writeRaw(out, item)
		}
		out.WriteByte(']')
	case *Record:
		out.WriteByte('{')
		for i, name := range v.names {
			separate(out, i)
			writeRawText(out, name)
			out.WriteString(": ")
			writeRaw(out, v.values[i])
		}
		out.WriteByte('}')
	default:
		out.WriteString(v.String())
	}
}

func rawFloat(f float64) string {
	switch {
	case !isFinite(f) || f != math.Trunc(f):
		return lang.FloatString(f)
	case math.Abs(f) >= 1e16:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', 1, 64)
}

func writeRawText(out *strings.Builder, text string) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out.WriteRune(quote)
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xFF:
			fmt.Fprintf(out, `\x%02x`, r)
		case r <= 0xFFFF:
			fmt.Fprintf(out, `\u%04x`, r)
		default:
			fmt.Fprintf(out, `\U%08x`, r)
		}
	}
	out.WriteRune(quote)
}

// describe names a value in a message.
func describe(v Value) string {
	switch v.(type) {
	case Text:
		return `the text "` + phrase.Brief(v.String()) + `"`
	case integer, float:
		return "the number " + phrase.Brief(v.String())
	case date:
		return "the date " + v.String()
	case null:
		return "an unset value"
	case boolean:
		return "`" + v.String() + "`"
	}
	return typeOf(v).described()
}

func quoted(name string) string { return "`" + phrase.Brief(name) + "`" }
