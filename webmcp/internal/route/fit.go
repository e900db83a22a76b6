package route

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// Missing returns the paths of the fields of result that a response's JSON fails to give.
//
// A result may keep only a part of a response, and a route may leave out a field that is empty.
// So a field counts as missing only where there is a sign that its value is somewhere else: it
// is required and the object has other members in its place, or it is there under another
// spelling or one level down.
func Missing(body []byte, result *shape.Shape) []string {
	if rawjson.IsAbsent(body) {
		return slices.Clone(result.Required)
	}
	var f fitting
	f.value(body, result)
	if f.missing == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(f.missing))
}

// A fitting compares a response with a result's shape.
type fitting struct {
	path    []string
	missing map[string]bool
	// inMessage reports that the value is that of a protobuf message's field.
	inMessage bool
}

func (f *fitting) miss(last ...string) {
	if f.missing == nil {
		f.missing = map[string]bool{}
	}
	f.missing[strings.Replace(strings.Join(slices.Concat(f.path, last), "."), ".[]", "[]", 1)] = true
}

func (f *fitting) value(value []byte, s *shape.Shape) {
	switch s = valueOf(s); rawjson.Kind(value) {
	case '[':
		for _, field := range s.Fields { // there is a list in an object's place
			f.miss(field.Name)
		}
		if s.Items != nil {
			for item := range rawjson.Items(value) {
				f.value(item, s.Items)
			}
		}
	case '"':
		// Protobuf reads a name that this build lacks as zero.
		if names := s.Keyword("enum"); f.inMessage && names != nil && !bytes.Contains(names, value) {
			f.miss()
		}
	case '{':
		if s.Kind() == "array" {
			f.miss("[]")
		}
		if s = memberFor(value, s); s.Fields != nil || s.Others != nil {
			f.object(value, s)
		}
	}
}

// memberFor returns the member of a union that an object's tag names, and otherwise s.
func memberFor(object []byte, s *shape.Shape) *shape.Shape {
	if s.Tag != "" {
		return valueOf(cmp.Or(s.Member(rawjson.Text(rawjson.Parse(object).Get(s.Tag))), s))
	}
	return s
}

func (f *fitting) object(object []byte, s *shape.Shape) {
	given, hasUnknown := make([]bool, len(s.Fields)), false
	for name, member := range rawjson.Members(object) {
		switch i := fieldFor(s, name); {
		case i >= 0:
			given[i] = true
			if kind := rawjson.Kind(member); kind == '{' || kind == '[' || s.Role == shape.Message {
				f.path = append(f.path, s.Fields[i].Name)
				f.inMessage = s.Role == shape.Message
				f.value(member, s.Fields[i].Shape)
				f.path = f.path[:len(f.path)-1]
			}
		case s.Fields == nil:
			f.value(member, s.Others)
		default:
			hasUnknown = true
		}
	}
	for i, field := range s.Fields {
		if given[i] || !hasUnknown {
			continue
		}
		_, isNullable := field.Shape.NonNull()
		// Only a Go field is given a zero that the route never sent. Protobuf omits zeros by design.
		getsZero := field.Go.Type != nil && !isNullable && slices.Contains(s.Required, field.Name)
		hasNone := !slices.Contains(given, true)
		isOtherMessage := hasNone && s.Role == shape.Message && len(s.Withheld) == 0
		if getsZero || isOtherMessage || isElsewhere(field.Name, object, hasNone) {
			f.miss(field.Name)
		}
	}
}

// fieldFor returns the index of the field that a member fills, or -1. encoding/json ignores
// case, and protojson takes a field's name in either of two styles.
func fieldFor(object *shape.Shape, member []byte) int {
	for i := range object.Fields {
		if object.Fields[i].Name == string(member) {
			return i
		}
	}
	return slices.IndexFunc(object.Fields, func(field shape.Field) bool {
		return isSameName(field.Name, member) && (object.Role == shape.Message || strings.EqualFold(field.Name, string(member)))
	})
}

// isElsewhere reports whether an object has a field under another spelling, or one level down if it may be wrapped.
func isElsewhere(field string, object []byte, mayBeWrapped bool) bool {
	for name, member := range rawjson.Members(object) {
		if isSameName(field, name) || mayBeWrapped && !rawjson.IsAbsent(rawjson.Parse(member).Get(field)) {
			return true
		}
	}
	return false
}

// isSameName reports whether two names are alike once they are folded. It spares a large response the copies that fold makes.
func isSameName(a string, b []byte) bool {
	isBreak := func(c byte) bool { return c == '_' || c == '-' }
	for {
		switch {
		case len(a) > 0 && isBreak(a[0]):
			a = a[1:]
		case len(b) > 0 && isBreak(b[0]):
			b = b[1:]
		case len(a) == 0 || len(b) == 0:
			return len(a) == len(b)
		case a[0] != b[0] && (a[0]|0x20 != b[0]|0x20 || a[0]|0x20 < 'a' || a[0]|0x20 > 'z'):
			return false
		default:
			a, b = a[1:], b[1:]
		}
	}
}
