// Package rawjson takes JSON text apart and puts it together, without decoding or copying its
// values. So numbers stay exact, and a large value costs no memory.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind returns the first byte of a value, or 0 if there is none.
func Kind(value []byte) byte {
	if value = bytes.TrimLeft(value, " \t\r\n"); len(value) > 0 {
		return value[0]
	}
	return 0
}

// IsAbsent reports whether a value is missing or null.
func IsAbsent(value []byte) bool { return Kind(value) == 0 || Kind(value) == 'n' }

// IsBlank reports whether a value is missing, null, false, zero or empty.
func IsBlank(value []byte) bool {
	if kind := Kind(value); kind == '[' || kind == '{' {
		return Kind(bytes.TrimLeft(value, " \t\r\n")[1:]) == kind+2 // ] and } are each two after their mates
	}
	return IsAbsent(value) || string(value) == "false" || string(value) == "0" || string(value) == `""`
}

// TypeName returns the JSON type of a value, such as "string".
func TypeName(value []byte) string {
	switch Kind(value) {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n', 0:
		return "null"
	}
	return "number"
}

// Text returns a string without its quotes, null as "", and any other value as compact JSON.
func Text(value []byte) string {
	switch Kind(value) {
	case '"':
		return string(Unquote(value))
	case 'n':
		return ""
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, value) // text that is not JSON gives ""
		return compact.String()
	}
	return string(value)
}

// Unquote returns the content of a JSON string, which is not copied unless it has escapes.
func Unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // it mends what is not UTF-8
	return text
}

// Members yields the names and values of an object, as far as it is well-formed. Any other value has none.
func Members(object []byte) iter.Seq2[[]byte, json.RawMessage] {
	return func(yield func([]byte, json.RawMessage) bool) {
		var name []byte
		within(object, '{', func(part []byte) bool {
			if name == nil {
				name = part
				return true
			}
			quoted := name
			name = nil
			return yield(Unquote(quoted), part)
		})
	}
}

// Items yields the items of an array, as far as it is well-formed. Any other value has none.
func Items(array []byte) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		within(array, '[', func(part []byte) bool { return yield(part) })
	}
}

// A reader decodes from a bytes.Buffer, which is the one source that a decoder does not copy.
type reader struct {
	jsontext.Decoder
	source bytes.Buffer
}

var (
	readers = sync.Pool{New: func() any { return new(reader) }}
	lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
)

// within passes each name and value of a container to visit, until that returns false.
func within(container []byte, opening byte, visit func([]byte) bool) {
	if Kind(container) != opening {
		return
	}
	r := readers.Get().(*reader)
	r.source = *bytes.NewBuffer(container)
	r.Reset(&r.source, lenient...)
	for _, err := r.ReadToken(); err == nil && r.PeekKind() != '}' && r.PeekKind() != ']'; {
		var part jsontext.Value
		if part, err = r.ReadValue(); err == nil {
			end := int(r.InputOffset())
			if !visit(container[end-len(part) : end : end]) {
				break
			}
		}
	}
	r.source = bytes.Buffer{}
	r.Reset(&r.source) // so that the pool does not hold on to the text
	readers.Put(r)
}

// An Object is the members of a JSON object.
type Object []Member

// A Member is a name and its value.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Parse returns an object's members, in their order. Any other value has none.
func Parse(object []byte) Object {
	members := make(Object, 0, 8)
	for name, value := range Members(object) {
		members = append(members, Member{string(name), value})
	}
	return members
}

// Index returns an object's members by their names. Any other value has none.
func Index(object []byte) map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	for name, value := range Members(object) {
		members[string(name)] = value
	}
	return members
}

// Sorted returns an object's members in the order of their names.
func Sorted(object []byte) Object {
	members := Parse(object)
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	return members
}

// Get returns the value of a member, or nil.
func (o Object) Get(name string) json.RawMessage {
	for _, member := range o {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// With returns a copy in which a member has the value, or is left out if that is nil.
func (o Object) With(name string, value json.RawMessage) Object {
	changed := slices.DeleteFunc(slices.Clone(o), func(member Member) bool { return member.Name == name })
	if value != nil {
		changed = append(changed, Member{name, value})
	}
	return changed
}

// JSON writes the object.
func (o Object) JSON() json.RawMessage {
	size := len("{}")
	for _, member := range o {
		size += len(member.Name) + len(member.Value) + len(`"":,`)
	}
	text := append(make([]byte, 0, size), '{')
	for i, member := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, member.Name) // it mends what is not UTF-8
		text = append(append(text, ':'), member.Value...)
	}
	return append(text, '}')
}

// MapItems writes an array with change applied to each item.
func MapItems(array []byte, change func(json.RawMessage) json.RawMessage) json.RawMessage {
	text := []byte{'['}
	for item := range Items(array) {
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = append(text, change(item)...)
	}
	return append(text, ']')
}
