package pack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Kind is the JSON type of a Literal.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "an array", "an object"}[k]
}

// Literal is a JSON value that keeps the order of keys and the spelling of
// numbers, since Liminate tells 3 from 3.0.
type Literal struct {
	Kind  Kind
	Text  string    // a string's content, or the spelling of a number or boolean
	Items []Literal // an array's elements, or an object's values
	Keys  []string  // an object's keys
}

const (
	maxDepth  = 1000
	maxDigits = 100_000
)

func decodeDocument(text string) (Literal, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	value, err := decode(decoder, 0)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return value, nil
		}
		err = errors.New("more follows the closing brace")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it ends too soon")
	}
	line := strings.Count(text[:decoder.InputOffset()], "\n") + 1
	return Literal{}, fmt.Errorf("not valid JSON near line %d: %w", line, err)
}

func decode(decoder *json.Decoder, depth int) (Literal, error) {
	token, err := decoder.Token()
	if err != nil {
		return Literal{}, err
	}
	switch token := token.(type) {
	case bool:
		return Literal{Kind: Bool, Text: strconv.FormatBool(token)}, nil
	case json.Number:
		if len(token) > maxDigits {
			return Literal{}, errors.New("a number has more than 100,000 digits, which is the limit")
		}
		return Literal{Kind: Number, Text: token.String()}, nil
	case string:
		return Literal{Kind: String, Text: token}, nil
	case json.Delim:
		if depth == maxDepth {
			return Literal{}, errors.New("it nests more than 1,000 deep, which is the limit")
		}
		return decodeItems(decoder, token == '{', depth+1)
	}
	return Literal{}, nil
}

func decodeItems(decoder *json.Decoder, keyed bool, depth int) (Literal, error) {
	value := Literal{Kind: Array}
	if keyed {
		value.Kind = Object
	}
	for decoder.More() {
		if keyed {
			key, err := decode(decoder, depth)
			if err != nil {
				return value, err
			}
			value.Keys = append(value.Keys, key.Text)
		}
		item, err := decode(decoder, depth)
		if err != nil {
			return value, err
		}
		value.Items = append(value.Items, item)
	}
	_, err := decoder.Token()
	return value, err
}

// node is a place in a pack. Its methods keep the first fault in *fault and then
// return zero values, so that reading a pack needs no check after every key.
type node struct {
	Literal
	path    string
	present bool
	fault   *error
}

func (n node) fail(problem string) {
	if *n.fault == nil {
		*n.fault = fmt.Errorf("`%s` %s", n.path, problem)
	}
}

// given reports whether the key is there with a value other than null.
func (n node) given() bool { return n.Kind != Null }

func (n node) expect(kind Kind) bool {
	switch {
	case !n.present:
		n.fail("is missing")
	case n.Kind != kind:
		n.fail("must be " + kind.String() + ", not " + n.Kind.String())
	}
	return n.Kind == kind
}

func (n node) key(name string) node {
	child := node{path: strings.TrimPrefix(n.path+"."+name, "."), fault: n.fault}
	if n.expect(Object) {
		for i, key := range n.Keys {
			if key == name {
				child.Literal, child.present = n.Items[i], true
			}
		}
	}
	return child
}

// items returns the elements of an optional array.
func (n node) items() []node {
	if !n.given() || !n.expect(Array) {
		return nil
	}
	items := make([]node, len(n.Items))
	for i, item := range n.Items {
		items[i] = node{item, n.path + "[" + strconv.Itoa(i) + "]", true, n.fault}
	}
	return items
}

func (n node) pair(shape string) (first, second node) {
	if n.Kind != Array || len(n.Items) != 2 {
		n.fail("must be a pair " + shape)
		return n, n
	}
	items := n.items()
	return items[0], items[1]
}

func (n node) text() string {
	if n.expect(String) && n.Text == "" {
		n.fail("cannot be empty")
	}
	return n.Text
}

func (n node) textOr(fallback string) string {
	if !n.given() {
		return fallback
	}
	n.expect(String)
	return n.Text
}

// oneOf returns a string that must be among choices.
func (n node) oneOf(choices ...string) string {
	text := n.text()
	for _, choice := range choices {
		if text == choice {
			return text
		}
	}
	n.fail(fmt.Sprintf("is %q, but must be one of: %s", text, strings.Join(choices, ", ")))
	return text
}
