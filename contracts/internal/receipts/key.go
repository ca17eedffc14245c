package receipts

import (
	"errors"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// apiKey is the key. Its methods make the server's words fit to show.
type apiKey string

func (k apiKey) check() error {
	if k == "" {
		return errors.New("RECEIPTS_API_KEY is empty; generate a key at liminate.dev/keys")
	}
	if strings.ContainsFunc(string(k), func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("RECEIPTS_API_KEY has a space, a line break or a character outside ASCII in it; copy the key again")
	}
	return nil
}

// hide removes the key, also as JSON or a URL would spell it.
func (k apiKey) hide(text string) string {
	const mark = "[key]"
	plain := string(k)
	quoted := strconv.Quote(plain)
	quoted = quoted[1 : len(quoted)-1]
	return strings.NewReplacer(plain, mark, quoted, mark, strings.ReplaceAll(quoted, "/", `\/`), mark,
		url.QueryEscape(plain), mark).Replace(text)
}

// line returns text on one line, without the key or control characters.
func (k apiKey) line(text string) string {
	return k.clip(text, math.MaxInt)
}

// excerpt returns the start of what line does.
func (k apiKey) excerpt(text string) string {
	const excerptLength = 300
	return k.clip(text, excerptLength)
}

// quote ends a message with what the server said.
func (k apiKey) quote(body []byte) string {
	if excerpt := k.excerpt(string(body)); excerpt != "" {
		return "it said: " + excerpt
	}
	return "its answer was empty"
}

func (k apiKey) clip(text string, limit int) string {
	var shown strings.Builder
	count := 0
	// The key goes first, or a cut could leave half of it.
	for word := range strings.FieldsSeq(k.hide(text)) {
		if count > 0 {
			shown.WriteByte(' ')
			count++
		}
		for _, r := range word {
			if count++; count > limit {
				return shown.String() + "…"
			}
			if unicode.IsGraphic(r) {
				shown.WriteRune(r)
			} else {
				shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			}
		}
	}
	return shown.String()
}
