package codec

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// HoldsAny reports whether a value of type t may have an interface in it.
func HoldsAny(t reflect.Type) bool {
	return Contains(t, func(t reflect.Type) bool { return t.Kind() == reflect.Interface })
}

// readAny reads as encoding/json does, except that a number which a float64 would change
// becomes a json.Number.
func readAny(dec *jsontext.Decoder, value *any) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '"':
		*value = token.String()
	case 't', 'f':
		*value = token.Bool()
	case '0':
		*value = exactNumber(token.String())
	case '[':
		*value, err = readItems(dec)
	case '{':
		*value, err = readMembers(dec)
	default:
		*value = nil
	}
	return err
}

func exactNumber(text string) any {
	if number, err := strconv.ParseFloat(text, 64); err == nil && round([]byte(text), 64) == nil {
		return number
	}
	return json.Number(text)
}

func readItems(dec *jsontext.Decoder) ([]any, error) {
	items := []any{}
	for dec.PeekKind() != ']' {
		items = append(items, nil)
		if err := readAny(dec, &items[len(items)-1]); err != nil {
			return nil, err
		}
	}
	_, err := dec.ReadToken()
	return items, err
}

func readMembers(dec *jsontext.Decoder) (map[string]any, error) {
	members := map[string]any{}
	for {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == '}' {
			return members, err
		}
		name := token.String()
		var member any
		if err := readAny(dec, &member); err != nil {
			return nil, err
		}
		members[name] = member
	}
}
