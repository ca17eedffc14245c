package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/lang/phrase"
)

// argument is a field of a tool's input: text, a list of texts, a whole number or a flag.
type argument struct {
	name     string
	optional bool
	schema   schema
	wanted   string // its type, in words
	field    []int
}

type arguments []argument

// schema is as much of JSON Schema as the tools need. It has no unions, such as
// ["null", "array"], which some model APIs reject.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func argumentsOf(input reflect.Type) arguments {
	var all arguments
	for _, field := range reflect.VisibleFields(input) {
		if field.Anonymous {
			continue
		}
		a := argument{schema: schema{Description: field.Tag.Get("about")}, field: field.Index}
		a.name, a.optional = strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		switch field.Type.Kind() {
		case reflect.Slice:
			a.schema.Type, a.wanted = "array", "a list of strings"
			a.schema.Items = &schema{Type: "string"}
		case reflect.Int:
			a.schema.Type, a.wanted = "integer", "a whole number"
		case reflect.Bool:
			a.schema.Type, a.wanted = "boolean", "true or false"
		default:
			a.schema.Type, a.wanted = "string", "a string"
		}
		all = append(all, a)
	}
	return all
}

func (all arguments) schema() schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, a := range all {
		object.Properties[a.name] = a.schema
		if !a.optional {
			object.Required = append(object.Required, a.name)
		}
	}
	return object
}

// decode fills in a tool's input. An argument that is null was not given.
func (all arguments) decode(given map[string]json.RawMessage, input reflect.Value) error {
	for _, a := range all {
		value := string(given[a.name])
		if value == "" || value == "null" {
			if !a.optional {
				return fmt.Errorf("the argument `%s` is missing: give %s", a.name, a.schema.Description)
			}
			continue
		}
		// Hosts that hold every number as a float send 5.0.
		whole := strings.TrimSuffix(value, ".0")
		if json.Unmarshal([]byte(whole), input.FieldByIndex(a.field).Addr().Interface()) != nil {
			return fmt.Errorf("the argument `%s` must be %s, not %s", a.name, a.wanted, phrase.Brief(value))
		}
	}
	return nil
}

// noteUnknown names the arguments that were ignored, since one may be a misspelling. Gemini CLI adds its own.
func (all arguments) noteUnknown(given map[string]json.RawMessage) string {
	unknown := maps.Clone(given)
	for _, a := range all {
		delete(unknown, a.name)
	}
	if len(unknown) == 0 {
		return ""
	}
	names := strings.Join(slices.Sorted(maps.Keys(unknown)), ", ")
	return "Ignored, as this tool has no such argument: " + render.Escape(phrase.Clip(names, 500)) + "."
}
