// Package scan finds its way about JSON text without building a tree. A value is known by
// the offset of its first byte.
//
// A [Text] checks only limits, and not syntax, which the decoder that follows it checks
// anyway. On text that is not JSON its answers mean nothing, but it never panics or loops.
// [Verify] is the strict reading, which says what is wrong.
package scan

import (
	"bytes"
	"iter"
	"math"

	"github.com/go-json-experiment/json/jsontext"
)

// A Text is JSON that can be read in any order.
type Text struct {
	Data []byte
	// ends has the end of each long array and object. Without it, stepping over the values
	// at every level of a deep input would read the innermost once for each level.
	ends map[int]int
}

// longContainer is the length in bytes from which a container's end is remembered.
const longContainer = 1024

// Index returns the Text of data, or false if data passes a limit.
func Index(data []byte, limits Limits) (Text, bool) {
	t := Text{Data: data}
	open := make([]int, 0, 16)
	for i := 0; i < len(data); {
		switch c := data[i]; {
		case c == '"':
			i = t.stringEnd(i)
		case c == '[' || c == '{':
			if len(open) >= limits.Depth {
				return Text{}, false
			}
			open = append(open, i)
			i++
		case (c == ']' || c == '}') && len(open) > 0:
			i++
			t.noteEnd(open[len(open)-1], i)
			open = open[:len(open)-1]
		case IsNumber(c):
			end := t.literalEnd(i)
			if end-i > limits.NumberLength || !ExponentInRange(data[i:end]) {
				return Text{}, false
			}
			i = end
		default:
			i++
		}
	}
	return t, true
}

// Trusted returns the Text of JSON that has been verified, or that the program wrote.
func Trusted(data []byte) *Text { return new(IndexTrusted(data)) }

// IndexTrusted is [Trusted] for a caller that keeps the Text on its stack.
func IndexTrusted(data []byte) Text {
	if len(data) < longContainer {
		return Text{Data: data}
	}
	t, _ := Index(data, Limits{Depth: math.MaxInt, NumberLength: math.MaxInt})
	return t
}

func (t *Text) noteEnd(start, end int) {
	if end-start < longContainer {
		return
	}
	if t.ends == nil {
		t.ends = map[int]int{}
	}
	t.ends[start] = end
}

// IsNumber reports whether a value that begins with this byte is a number.
func IsNumber(first byte) bool { return first == '-' || '0' <= first && first <= '9' }

// IsContainer reports whether a value that begins with this byte is an array or an object.
func IsContainer(first byte) bool { return first == '[' || first == '{' }

// TypeName returns the JSON type of a value that begins with this byte.
func TypeName(first byte) string {
	switch first {
	case '"':
		return "string"
	case '[':
		return "array"
	case '{':
		return "object"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}

// Byte returns the byte at an offset, and 0 past the end.
func (t *Text) Byte(at int) byte {
	if at < len(t.Data) {
		return t.Data[at]
	}
	return 0
}

// Root returns the offset of the outermost value.
func (t *Text) Root() int { return t.skipSpace(0) }

func (t *Text) skipSpace(at int) int {
	for at < len(t.Data) && t.Data[at] <= ' ' {
		at++
	}
	return at
}

// Value returns the JSON of a value.
func (t *Text) Value(at int) []byte { return t.Data[at:t.End(at)] }

// End returns the offset just past a value.
func (t *Text) End(at int) int {
	switch t.Byte(at) {
	case '"':
		return t.stringEnd(at)
	case '[', '{':
		return t.containerEnd(at)
	}
	return t.literalEnd(at)
}

func (t *Text) stringEnd(at int) int {
	for i := at + 1; i < len(t.Data); i++ {
		quote := bytes.IndexByte(t.Data[i:], '"')
		if quote < 0 {
			break
		}
		i += quote
		backslashes := 0
		for t.Data[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
	return len(t.Data)
}

func (t *Text) literalEnd(at int) int {
	for ; at < len(t.Data); at++ {
		switch c := t.Data[at]; {
		case c <= '"', c == ',', c == ']', c == '}', c == '[', c == '{':
			return at
		}
	}
	return at
}

func (t *Text) containerEnd(at int) int {
	if end, ok := t.ends[at]; ok {
		return end
	}
	for depth := 0; at < len(t.Data); at++ {
		switch t.Data[at] {
		case '"':
			at = t.stringEnd(at) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

// String returns the content of a string, which shares memory with the text if it has no escapes.
func (t *Text) String(at int) (content []byte, end int) {
	end = t.stringEnd(at)
	return Unquote(t.Data[at:end]), end
}

// Unquote returns the content of a JSON string.
func Unquote(quoted []byte) []byte {
	if len(quoted) >= 2 && bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	content, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // the decoder reports a bad escape
	return content
}

// First steps into an array or object. It returns the offset of the first item or member,
// or if there is none, false and the container's end.
func (t *Text) First(container int) (at int, more bool) {
	at = t.skipSpace(container + 1)
	if c := t.Byte(at); c == ']' || c == '}' {
		return at + 1, false
	}
	return at, at < len(t.Data)
}

// Next is like [Text.First], for the item or member after the value that ends at end.
func (t *Text) Next(end int) (at int, more bool) {
	at = t.skipSpace(end)
	switch t.Byte(at) {
	case ',':
		return t.skipSpace(at + 1), true
	case ']', '}':
		return at + 1, false
	}
	return len(t.Data), false
}

// Member returns the name of an object's member, and the offset of its value.
func (t *Text) Member(at int) (name []byte, value int) {
	if t.Byte(at) != '"' {
		return nil, len(t.Data)
	}
	name, end := t.String(at)
	colon := t.skipSpace(end)
	if t.Byte(colon) != ':' {
		return nil, len(t.Data)
	}
	return name, t.skipSpace(colon + 1)
}

// Items yields the index and the offset of each item of an array.
func (t *Text) Items(array int) iter.Seq2[int, int] {
	return func(yield func(index, at int) bool) {
		at, more := t.First(array)
		for i := 0; more && yield(i, at); i++ {
			at, more = t.Next(t.End(at))
		}
	}
}

// Members yields the name, and the offset of the value, of each member of an object.
func (t *Text) Members(object int) iter.Seq2[[]byte, int] {
	return func(yield func(name []byte, value int) bool) {
		for at, more := t.First(object); more; {
			name, value := t.Member(at)
			if !yield(name, value) {
				return
			}
			at, more = t.Next(t.End(value))
		}
	}
}
