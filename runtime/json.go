package runtime

import "encoding/json"

// MarshalJSON writes the symbol's type and value, with its descriptor and file
// if it has them. Dates are ISO text, and so are `inf` and `nan`, which JSON
// lacks; compositions and predicates are their canonical text.
func (s *Symbol) MarshalJSON() ([]byte, error) {
	out := append(appendString([]byte(`{"type":`), string(s.Type)), `,"value":`...)
	out = appendJSON(out, s.Value())
	if s.Descriptor != "" {
		out = appendString(append(out, `,"descriptor":`...), s.Descriptor)
	}
	if s.Binding != nil {
		out = appendString(append(out, `,"file":`...), s.Binding.Path)
	}
	return append(out, '}'), nil
}

func appendString(out []byte, text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return append(out, encoded...)
}

func appendJSON(out []byte, v Value) []byte {
	switch v := v.(type) {
	case integer, bigInteger, boolean:
		return append(out, v.String()...)
	case null:
		return append(out, "null"...)
	case float:
		if isFinite(float64(v)) {
			return append(out, rawFloat(float64(v))...)
		}
	case *List:
		out = append(out, '[')
		for i, item := range v.items {
			out = appendJSON(appendComma(out, i), item)
		}
		return append(out, ']')
	case *Record:
		out = append(out, '{')
		for i, name := range v.names {
			out = append(appendString(appendComma(out, i), name), ':')
			out = appendJSON(out, v.values[i])
		}
		return append(out, '}')
	}
	return appendString(out, v.String())
}

func appendComma(out []byte, i int) []byte {
	if i > 0 {
		return append(out, ',')
	}
	return out
}
