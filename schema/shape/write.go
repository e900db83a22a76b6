package shape

import (
	"encoding/json"
	"slices"
)

// MarshalJSON returns the JSON Schema that s was read from.
func (s *Shape) MarshalJSON() ([]byte, error) {
	if s.source == nil {
		return []byte("true"), nil
	}
	return slices.Clone(s.source), nil
}

// Rewrite writes the JSON Schema with changes. It calls edit for each keyword of s and of
// every schema inside it, innermost first, so a value that holds schemas has been rewritten
// already. What edit returns takes the value's place, and nil leaves the keyword out.
func (s *Shape) Rewrite(edit func(s *Shape, keyword string, value json.RawMessage) json.RawMessage) json.RawMessage {
	if len(s.keywords) == 0 {
		unchanged, _ := s.MarshalJSON() // never fails
		return unchanged
	}
	out := []byte{'{'}
	for _, k := range s.keywords {
		value := k.write(func(child Field) json.RawMessage { return child.Shape.Rewrite(edit) })
		out = appendMember(out, k.name, edit(s, k.name, value))
	}
	return append(out, '}')
}

// Without writes the JSON Schema of an object less some of its fields.
func (s *Shape) Without(fields ...string) json.RawMessage {
	gone := func(name string) bool { return slices.Contains(fields, name) }
	return s.Rewrite(func(inner *Shape, keyword string, value json.RawMessage) json.RawMessage {
		switch {
		case inner != s:
		case keyword == "properties":
			return s.find(keyword).write(func(field Field) json.RawMessage {
				if gone(field.Name) {
					return nil
				}
				return field.Shape.source
			})
		case keyword == "required":
			required := slices.DeleteFunc(slices.Clone(s.Required), gone)
			if len(required) == 0 {
				return nil // some models reject an empty list
			}
			value, _ = json.Marshal(required) // strings always encode
		}
		return value
	})
}

// write returns the keyword's value, with each schema in it written by writeChild.
func (k keyword) write(writeChild func(Field) json.RawMessage) json.RawMessage {
	switch layoutOf(k.name, k.value) {
	case oneSchema:
		return writeChild(k.children[0])
	case schemaList:
		out := []byte{'['}
		for _, child := range k.children {
			out = append(appendComma(out), writeChild(child)...)
		}
		return append(out, ']')
	case namedSchemas:
		out := []byte{'{'}
		for _, child := range k.children {
			out = appendMember(out, child.Name, writeChild(child))
		}
		return append(out, '}')
	default:
		return k.value
	}
}

// appendMember adds a member to an object that is being written, unless its value is nil.
func appendMember(object []byte, name string, value json.RawMessage) []byte {
	if value == nil {
		return object
	}
	quoted, _ := json.Marshal(name) // strings always encode
	object = append(appendComma(object), quoted...)
	return append(append(object, ':'), value...)
}

// appendComma adds a comma, unless only the opening bracket has been written.
func appendComma(container []byte) []byte {
	if len(container) == 1 {
		return container
	}
	return append(container, ',')
}
