package idempotency

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var sortKeys = jsontext.ReorderRawObjects(true)

// appendSorted appends input without spaces or needless escapes, and with its keys in order.
// Text that is not JSON is appended as it is.
func appendSorted(out, input []byte) []byte {
	out, _ = jsontext.AppendFormat(out, input, sortKeys)
	return out
}

// appendSortedValid is appendSorted for input that is known to be valid JSON. Most inputs
// need only have their members moved, which takes a fraction of the time.
func appendSortedValid(out, input []byte) []byte {
	members, ok := splitFlatObject(make([][]byte, 0, 16), input)
	if !ok {
		return appendSorted(out, input)
	}
	slices.SortFunc(members, func(a, b []byte) int { return bytes.Compare(nameOf(a), nameOf(b)) })
	out = append(out, '{')
	for i, member := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, member...)
	}
	return append(out, '}')
}

// splitFlatObject appends the members of an object to members. It gives up on anything that
// would have to be rewritten: a space, an escape or an inner object. It also gives up on a
// name that is not ASCII, since names are ordered by UTF-16 and not by their bytes.
func splitFlatObject(members [][]byte, object []byte) (_ [][]byte, ok bool) {
	if len(object) <= len("{}") || object[0] != '{' || bytes.IndexByte(object, '\\') >= 0 {
		return nil, false
	}
	start, depth := 1, 0
	for i := 1; i < len(object); i++ {
		switch object[i] {
		case '"':
			i += 1 + bytes.IndexByte(object[i+1:], '"')
		case '[':
			depth++
		case ']':
			depth--
		case '{', ' ', '\t', '\r', '\n':
			return nil, false
		case ',', '}':
			if depth == 0 {
				members, start = append(members, object[start:i]), i+1
			}
		}
	}
	return members, !slices.ContainsFunc(members, func(member []byte) bool {
		return slices.ContainsFunc(nameOf(member), func(c byte) bool { return c >= utf8.RuneSelf })
	})
}

// nameOf returns the name of a member that has no escapes.
func nameOf(member []byte) []byte { return member[1 : 1+bytes.IndexByte(member[1:], '"')] }

// isShallow reports whether input that no limit has been applied to is cheap to sort.
// Sorting copies each value once for every object around it.
func isShallow(input []byte) bool {
	const maxDepth = 128
	for dec := jsontext.NewDecoder(bytes.NewBuffer(input)); dec.StackDepth() <= maxDepth; {
		if _, err := dec.ReadToken(); err != nil {
			return true
		}
	}
	return false
}
