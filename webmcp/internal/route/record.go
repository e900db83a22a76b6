package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// IsRecord reports whether a read's response is one that an update can be laid over. A reply that
// has none of the body's fields may be a failure, or have the record wrapped in another object.
// Merging into either would wipe it.
func (m *Mapping) IsRecord(read *Response, input *shape.Shape) bool {
	body := valueOf(m.Body.shapeIn(input))
	whole := &shape.Shape{Role: body.Role, Fields: slices.Concat(body.Fields, body.Withheld)}
	claims := signsIn(read.Body, &shape.Shape{}) != noSigns
	for name := range rawjson.Members(read.Body) {
		if tellsOfFailure := claims && isPartOfSigns(name); !tellsOfFailure && fieldFor(whole, name) >= 0 {
			return true
		}
	}
	return rawjson.Kind(read.Body) == '{' && !claims && !slices.ContainsFunc(whole.Fields, func(field shape.Field) bool {
		return isElsewhere(field.Name, read.Body, true) || isAlwaysThere(field, body) && m.inBody(within(m.Body.Field, field.Name))
	})
}

// isAlwaysThere reports whether any true record would have the field: it is required, and a read has no reason to hide it.
func isAlwaysThere(field shape.Field, body *shape.Shape) bool {
	return !field.Shape.Secret && !files.In(field.Shape) && (slices.Contains(body.Required, field.Name) || slices.Contains(body.Unmet, field.Name))
}

// A Merged is an input laid over the record that it is about.
type Merged struct {
	// Record is what may be sent back of the JSON that the read returned. A secret never is, since the
	// read may have hidden it behind a placeholder, nor is a file, which it gives as an address.
	Record json.RawMessage
	// Body is the record with the input's changes.
	Body json.RawMessage
	// Unsent names the secrets that seemed to be given in full, and that the input does not replace.
	Unsent []string
	// Faults are the changes that would erase what the agent cannot see.
	Faults []schema.Fault
}

// Lay lays the body of an input over the JSON that the read returned.
func (m *Mapping) Lay(read, input json.RawMessage, inputShape, resultShape *shape.Shape) Merged {
	c, body := copier{Merge: m.Merge}, m.Body.shapeIn(inputShape)
	place, patch := mask.At(body, m.Merge.Gives, resultShape), m.bodyIn(rawjson.Sorted(input))
	if m.Body.Respell != nil {
		read = m.Body.Respell(read, patch)
	}
	read = withoutReadOnly(read, m.Body.Takes, m.Merge.Gives)
	record := c.copy(read, patch, place, m.Body.Field)
	merged := Merged{Record: record, Body: record}
	if !rawjson.IsAbsent(patch) {
		if hidesFields(body) {
			patch = c.keepHidden(read, patch, body, place, m.Body.Field, false)
		}
		merged.Body = lay(record, patch, body)
	}
	c.requireWhatWasNotRead(m, merged.Body, body, m.Body.Field)
	slices.Sort(c.unsent)
	merged.Unsent, merged.Faults = slices.Compact(c.unsent), slices.Compact(c.faults)
	return merged
}

// requireWhatWasNotRead refuses a body that lacks a required field. The read may give only a summary,
// and the route would then erase the field.
func (c *copier) requireWhatWasNotRead(m *Mapping, body json.RawMessage, s *shape.Shape, path string) {
	s = memberFor(body, valueOf(s))
	given := make([]json.RawMessage, len(s.Fields))
	for name, value := range rawjson.Members(body) {
		if i := fieldFor(s, name); i >= 0 {
			given[i] = value
		}
	}
	for i, field := range s.Fields {
		switch at := within(path, field.Name); {
		case !m.inBody(at):
		case given[i] == nil && slices.Contains(s.Required, field.Name):
			c.refuse(at, "is required, since the site's record does not give its present value")
		case rawjson.Kind(given[i]) == '{':
			c.requireWhatWasNotRead(m, given[i], field.Shape, at)
		}
	}
}

// A copier copies from a record without its files and secrets, and notes what may be lost.
type copier struct {
	*Merge
	unsent []string
	faults []schema.Fault
}

// copy takes a value of the record together with the patch's value for the same place, or nil.
func (c *copier) copy(value, patch json.RawMessage, place mask.Place, path string) json.RawMessage {
	switch kind := rawjson.Kind(value); {
	case kind == '[' && patch == nil:
		items := place.Item()
		return rawjson.MapItems(value, func(item json.RawMessage) json.RawMessage { return c.copy(item, nil, items, path) })
	case kind != '{':
		return value
	}
	var kept rawjson.Object
	changes := rawjson.Parse(patch)
	for _, member := range rawjson.Parse(value) {
		switch inner, change, at := place.Member(member.Name), changes.Get(member.Name), within(path, member.Name); {
		case slices.ContainsFunc(slices.Concat(inner, inner.Item()), files.Is):
		case !c.isSecret(member.Name, inner):
			kept = append(kept, rawjson.Member{Name: member.Name, Value: c.copy(member.Value, change, inner, at)})
		case change == nil && !isBlank(member.Value) && !bytes.ContainsAny(member.Value, "*•"):
			c.unsent = append(c.unsent, at)
		}
	}
	return kept.JSON()
}

// withoutReadOnly drops the members that a document describes in the record and not in the body.
// One that it describes in neither is kept, since the route might otherwise reset it.
func withoutReadOnly(value json.RawMessage, takes, gives *shape.Shape) json.RawMessage {
	if takes == nil {
		return value
	}
	takes = valueOf(takes)
	isDescribed := gives != nil
	gives = valueOf(cmp.Or(gives, &shape.Shape{}))
	switch kind := rawjson.Kind(value); {
	case kind == '[':
		return rawjson.MapItems(value, func(item json.RawMessage) json.RawMessage { return withoutReadOnly(item, takes.Items, gives.Items) })
	case kind != '{' || takes.Fields == nil:
		return value
	}
	var kept rawjson.Object
	for _, member := range rawjson.Parse(value) {
		if taken, given := takes.Field(member.Name), gives.Field(member.Name); taken != nil || isDescribed && given == nil {
			kept = append(kept, rawjson.Member{Name: member.Name, Value: withoutReadOnly(member.Value, taken, given)})
		}
	}
	return kept.JSON()
}
