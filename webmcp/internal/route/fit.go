package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// takesAnyBody reports whether the result is the whole body as it is, or has no use for a form's page.
func (t *Target) takesAnyBody() bool {
	result := t.ResultShape.Resolve()
	return result.Kind() == "string" || files.Is(result) || t.Mapping.Protocol == HTMLForm && isEmptyObject(result)
}

// omitsZeros reports whether an object is written as protobuf's JSON is.
func (t *Target) omitsZeros(object *shape.Shape) bool {
	return t.Mapping.Protocol.isRPC() || object.Role == shape.Message
}

// isEmptyObject reports whether a shape is that of struct{}.
func isEmptyObject(s *shape.Shape) bool {
	return s.Fields != nil && len(s.Fields)+len(s.Hidden) == 0 && (s.AdditionalProperties == nil || s.AdditionalProperties.Never)
}

// fits reports whether a response could be the one that the result describes: it has one of the
// result's fields, or the result requires none.
func (t *Target) fits(r *Response) bool {
	body, result := r.Body, cmp.Or(t.Response, t.ResultShape)
	if t.takesAnyBody() || r.Truncated && r.isJSON() && !t.Writes { // The last is refused for its size.
		return true
	}
	if t.Result != nil && t.Response == nil && len(body) > 0 && !r.Truncated {
		var err error
		if body, err = t.Result(r); err != nil { // A document may describe text, a file, or lines of JSON.
			return false
		}
	}
	fitsOne := func(s *shape.Shape) bool { return t.fitsShape(body, s, r.Truncated) }
	if !hasBranches(result) {
		return fitsOne(result)
	}
	return slices.ContainsFunc(result.Alternatives(nil), func(s *shape.Shape) bool {
		return (s.Fields != nil || !hasBranches(s)) && fitsOne(s)
	})
}

func hasBranches(s *shape.Shape) bool {
	return s.Ref != nil || len(s.AnyOf)+len(s.OneOf)+len(s.AllOf) > 0
}

func (t *Target) fitsShape(body []byte, s *shape.Shape, isTruncated bool) bool {
	hasMembers := false
	for name := range rawjson.Members(body) {
		if hasMembers = true; declares(s, name) {
			return true
		}
	}
	kind := rawjson.Kind(body)
	switch {
	case kind != 0 && !isTruncated && !json.Valid(body):
		return false
	case slices.Equal(t.ResultShape.Types, []string{"null"}): // a document's way of saying struct{}
		return true
	case slices.Contains(s.Types, "null") && (kind == 'n' || kind == 0 && !t.Writes):
		return true
	case kind == '{' && !hasMembers && t.omitsZeros(s) && s.Fields != nil: // a message of zeros
		return true
	case len(s.Required) > 0:
		return false
	case s.Fields != nil:
		// A read's fields may all be optional, and yet be found in a wrapper. A handler would get a zero value.
		return t.Writes || t.Result != nil || !hasMembers || !slices.ContainsFunc(s.Fields, func(f shape.Field) bool { return isElsewhere(f.Name, body, true) })
	case s.Kind() == "array":
		return kind == '[' || kind == 'n' || kind == 0
	case s.Kind() == "object":
		return kind == '{' || kind == 'n' || kind == 0
	}
	return len(s.Types) == 0 || kind != 0 && kind != 'n' && kind != '{' && kind != '[' && !slices.Equal(s.Types, []string{"null"})
}

// missingFields returns the paths of the fields of result that a response's JSON fails to give.
//
// One is missing if the agent would be shown a zero that the route never sent, or if there is a sign that
// its value is somewhere else: under another spelling, or one level down.
func missingFields(body []byte, result *shape.Shape, protocol Protocol) []string {
	if rawjson.IsAbsent(body) {
		return slices.Clone(result.Required)
	}
	f := fitting{omitsZeros: protocol.isRPC()}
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
	// inStruct reports that it is read into a Go type, and omitsZeros that the protocol leaves zeros out.
	inStruct, omitsZeros bool
}

func (f *fitting) miss(last ...string) {
	if f.missing == nil {
		f.missing = map[string]bool{}
	}
	f.missing[strings.Replace(strings.Join(slices.Concat(f.path, last), "."), ".[]", "[]", 1)] = true
}

func (f *fitting) value(value []byte, s *shape.Shape) {
	if rawjson.Kind(value) == 'n' && f.inStruct && f.inventsZero(s) { // an item of a list, or a map's value
		f.miss()
	}
	switch s = s.Resolve(); rawjson.Kind(value) {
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
		if s = memberFor(value, s); s.Fields != nil || s.AdditionalProperties != nil {
			f.object(value, s)
		}
	}
}

// memberFor returns the member of a union that an object's tag names, and otherwise s.
func memberFor(object []byte, s *shape.Shape) *shape.Shape {
	if s.Tag != "" {
		return cmp.Or(s.Member(rawjson.Text(rawjson.Parse(object).Get(s.Tag))), s).Resolve()
	}
	return s
}

func (f *fitting) object(object []byte, s *shape.Shape) {
	given, hasUnknown := make([]bool, len(s.Fields)), false
	for name, member := range rawjson.Members(object) {
		switch i := fieldFor(s, name); {
		case i >= 0:
			given[i], f.inStruct = true, s.Fields[i].Go.Type != nil
			if member[0] == 'n' && f.showsZero(s, s.Fields[i]) {
				f.miss(s.Fields[i].Name)
			}
			if kind := rawjson.Kind(member); kind == '{' || kind == '[' || s.Role == shape.Message {
				f.path = append(f.path, s.Fields[i].Name)
				f.inMessage = s.Role == shape.Message
				f.value(member, s.Fields[i].Shape)
				f.path = f.path[:len(f.path)-1]
			}
		case s.Fields == nil:
			f.value(member, s.AdditionalProperties)
		default:
			hasUnknown = true
		}
	}
	for i, field := range s.Fields {
		if !given[i] && f.showsZero(s, field) {
			f.miss(field.Name)
		}
		if given[i] || !hasUnknown {
			continue
		}
		_, isNullable := field.Shape.NonNull()
		// A list or a map that is left out is empty, unless another member may have taken its place.
		getsZero := field.Go.Type != nil && !isNullable && !f.omitsZeros && slices.Contains(s.Required, field.Name)
		hasNone := !slices.Contains(given, true)
		isOtherMessage := hasNone && s.Role == shape.Message && len(s.Hidden) == 0
		if getsZero || isOtherMessage || isElsewhere(field.Name, object, hasNone) {
			f.miss(field.Name)
		}
	}
}

// showsZero reports whether a field that is absent or null is shown to the agent as a zero that the route never sent.
func (f *fitting) showsZero(object *shape.Shape, field shape.Field) bool {
	return field.Go.Type != nil && slices.Contains(object.Required, field.Name) && f.inventsZero(field.Shape)
}

// inventsZero is false for a list, a map and a []byte, which are then empty.
func (f *fitting) inventsZero(s *shape.Shape) bool {
	_, isNullable := s.NonNull()
	kind, isBytes := s.Resolve().Kind(), s.Resolve().Keyword("contentEncoding") != nil
	return !f.omitsZeros && !isNullable && !isBytes && kind != "" && kind != "array" && (kind != "object" || len(s.Resolve().Fields) > 0)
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

// isHidden reports whether a member is one that a rule has left out of an object.
func isHidden(object *shape.Shape, member string) bool {
	return fieldFor(object, []byte(member)) < 0 && fieldFor(&shape.Shape{Role: object.Role, Fields: object.Hidden}, []byte(member)) >= 0
}
