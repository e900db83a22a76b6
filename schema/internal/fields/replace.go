package fields

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// replace returns a document in which change has been applied to the member at a JSON Pointer,
// with everything else in its order. To change, nil stands for a member that is absent.
func replace(document []byte, pointer string, change func(old []byte) []byte) []byte {
	return replaceAt(document, slices.Collect(jsontext.Pointer(pointer).Tokens()), change)
}

func replaceAt(value []byte, path []string, change func([]byte) []byte) []byte {
	if len(path) == 0 {
		return change(value)
	}
	text := scan.Trusted(value)
	if text.Byte(text.Root()) == '[' {
		for i, at := range text.Items(text.Root()) {
			if strconv.Itoa(i) == path[0] {
				return slices.Concat(value[:at], replaceAt(text.Value(at), path[1:], change), value[text.End(at):])
			}
		}
	}
	if text.Byte(text.Root()) == 'f' { // the schema false has no keywords to change
		return value
	}
	out, found := []byte{'{'}, false
	if text.Byte(text.Root()) == '{' {
		for name, at := range text.Members(text.Root()) {
			member := text.Value(at)
			if string(name) == path[0] {
				member, found = replaceAt(member, path[1:], change), true
			}
			out = appendMember(out, name, member)
		}
	}
	if !found && len(path) == 1 {
		out = appendMember(out, []byte(path[0]), change(nil))
	}
	return append(out, '}')
}

// appendMember adds a member to an object that is being written, unless its value is nil.
func appendMember(object, name, value []byte) []byte {
	if value == nil {
		return object
	}
	if len(object) > 1 {
		object = append(object, ',')
	}
	object, _ = jsontext.AppendQuote(object, name) // fails only on text that is not UTF-8
	return append(append(object, ':'), value...)
}
