package route

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Merge reads a record, so that an update can send back what the agent did not name.
type Merge struct {
	Read *Mapping
	// Gives is the record as a document describes it. It may be nil.
	Gives *shape.Shape
	// Secrets has the names of the tool's secret fields.
	Secrets []string
}

// isSecret reports whether the member with a name, at a place in the body, is one.
func (m *Merge) isSecret(name string, place mask.Place) bool {
	return slices.ContainsFunc(m.Secrets, func(secret string) bool { return strings.EqualFold(secret, name) }) && !place.IsOrdinary()
}

// mergeFrom has the mapping read its record by a pattern, which names fields of the same input.
func (m *Mapping) mergeFrom(pattern string, input *shape.Shape) error {
	read, _, err := parsePattern(pattern, input)
	switch {
	case err != nil:
		return fmt.Errorf("MergeFrom: %w", err)
	case read.Method != http.MethodGet:
		return fmt.Errorf(`MergeFrom: the route %q is not a read; write one as in "GET /api/tasks/{id}"`, pattern)
	case m.Body == nil || m.Body.isFile || valueOf(m.Body.shapeIn(input)).Kind() != "object":
		return errors.New("MergeFrom lays the fields of a body over a record, and this route's body is not an object; remove the option")
	}
	for _, p := range m.Parameters {
		if p.In == InHeader && !strings.HasPrefix(strings.ToLower(p.Name), "if-") {
			read.Parameters = append(read.Parameters, p)
		}
	}
	m.Merge = &Merge{Read: read}
	return nil
}

// lay applies a JSON merge patch, RFC 7396. A file is replaced whole, and so is a member of a union
// unless its tag stays the same, since the fields of two do not mix.
func lay(record, patch json.RawMessage, whole *shape.Shape) json.RawMessage {
	s := memberFor(patch, valueOf(whole))
	if rawjson.Kind(patch) != '{' || files.Is(s) || s.AnyOf != nil || s.OneOf != nil {
		return patch
	}
	if memberFor(record, valueOf(whole)) != s {
		record = nil
	}
	merged := rawjson.Parse(record)
	positions := map[string]int{}
	for i, member := range merged {
		positions[member.Name] = i
		// Go reads "name" into the field Name, so the patch has to replace it and not stand beside it.
		if field := fieldFor(s, []byte(member.Name)); field >= 0 && s.Fields[field].Go.Type != nil {
			positions[s.Fields[field].Name] = i
		}
	}
	for _, change := range rawjson.Parse(patch) {
		i, exists := positions[change.Name]
		if !exists {
			i, merged = len(merged), append(merged, rawjson.Member{Name: change.Name})
		}
		if inner := shapeOfMember(s, change.Name); rawjson.IsAbsent(change.Value) && !mustBeNull(s, change.Name) {
			merged[i].Value = nil
		} else {
			merged[i].Value = lay(merged[i].Value, change.Value, inner)
		}
	}
	return slices.DeleteFunc(merged, func(member rawjson.Member) bool { return member.Value == nil }).JSON()
}

// mustBeNull reports whether a field is cleared by sending null, since it cannot be left out.
func mustBeNull(object *shape.Shape, name string) bool { return slices.Contains(object.Required, name) }

func shapeOfMember(object *shape.Shape, name string) *shape.Shape {
	for _, s := range []*shape.Shape{object.Field(name), object.Others} {
		if s != nil {
			return s
		}
	}
	return &shape.Shape{}
}

// InputWith returns the input that would have given a body, less the members that its shape has no field for.
func (m *Mapping) InputWith(input, body json.RawMessage, s *shape.Shape) json.RawMessage {
	known := onlyKnown(body, m.Body.shapeIn(s))
	if m.Body.Field != "" {
		return rawjson.Parse(input).With(m.Body.Field, known).JSON()
	}
	fields := m.otherFields(rawjson.Parse(known))
	for _, field := range rawjson.Parse(input) {
		if m.placed[field.Name] {
			fields = append(fields, field)
		}
	}
	return fields.JSON()
}

func onlyKnown(value json.RawMessage, s *shape.Shape) json.RawMessage {
	switch s = memberFor(value, valueOf(s)); {
	case rawjson.Kind(value) == '[' && s.Items != nil:
		return rawjson.MapItems(value, func(item json.RawMessage) json.RawMessage { return onlyKnown(item, s.Items) })
	case rawjson.Kind(value) != '{' || s.Fields == nil:
		return value
	}
	var known rawjson.Object
	for name, member := range rawjson.Members(value) {
		if i := fieldFor(s, name); i >= 0 {
			known = known.With(s.Fields[i].Name, onlyKnown(member, s.Fields[i].Shape))
		}
	}
	return known.JSON()
}
