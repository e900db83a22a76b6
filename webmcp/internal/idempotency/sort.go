package idempotency

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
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

// largeValue is the size from which a value is worth not copying.
const largeValue = 64 << 10

// digestOfValid returns the digest of a prefix and a sorted input, which is valid JSON or empty.
func digestOfValid(prefix, input []byte) digest {
	if len(input) < largeValue {
		return digestOf(appendSortedValid(prefix, input))
	}
	sum := sha256.New()
	sum.Write(prefix)
	writeSorted(sum, bytes.TrimSpace(input))
	return digest(sum.Sum(nil))
}

// writeSorted writes what appendSorted would, without copying a long text such as a file's.
func writeSorted(out hash.Hash, value jsontext.Value) {
	switch kind := value.Kind(); {
	case len(value) >= largeValue && (kind == '{' || kind == '['):
		writeSortedContainer(out, value)
	case kind == '"' && bytes.IndexByte(value, '\\') < 0:
		out.Write(value)
	default:
		out.Write(appendSorted(nil, value))
	}
}

func writeSortedContainer(out hash.Hash, container []byte) {
	type member struct {
		name       []uint16
		key, value []byte
	}
	var members []member
	for item := range rawjson.Items(container) {
		members = append(members, member{value: item})
	}
	for name, value := range rawjson.Members(container) {
		key, _ := jsontext.AppendQuote(nil, name) // the name is valid
		members = append(members, member{utf16.Encode(bytes.Runes(name)), append(key, ':'), value})
	}
	slices.SortStableFunc(members, func(a, b member) int { return slices.Compare(a.name, b.name) })
	out.Write(container[:1])
	for i, each := range members {
		if i > 0 {
			out.Write([]byte{','})
		}
		out.Write(each.key)
		writeSorted(out, each.value)
	}
	out.Write(container[len(container)-1:])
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
