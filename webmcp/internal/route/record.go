package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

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
	whole := &shape.Shape{Fields: slices.Concat(body.Fields, body.Withheld)}
	claims := read.Claim(&shape.Shape{}) != ClaimsNothing
	for name := range rawjson.Members(read.Body) {
		if tellsOfFailure := claims && isPartOfClaim(name); !tellsOfFailure && fieldFor(whole, name) >= 0 {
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

// Record returns what may be sent back of the JSON that the read returned. A secret never is,
// since the read may have hidden it behind a placeholder, nor is a file, which it gives as an address.
// It also names the secrets that seemed to be given in full, and that the update does not replace.
func (m *Mapping) Record(read, update json.RawMessage, input, result *shape.Shape) (record json.RawMessage, unsent []string) {
	c := copier{Merge: m.Merge}
	record = c.copy(read, m.bodyIn(rawjson.Sorted(update)), mask.At(m.Body.shapeIn(input), m.Merge.Gives, result), "")
	return withoutReadOnly(record, m.Body.Takes, m.Merge.Gives), slices.Compact(c.unsent)
}

// A copier copies a record without its files and secrets, and notes the paths of the secrets that may be lost by that.
type copier struct {
	*Merge
	unsent []string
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
