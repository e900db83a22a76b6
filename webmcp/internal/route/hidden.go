package route

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// keepHidden returns the agent's change with the fields that a rule hides put back from the record's
// old value, in each list that the change replaces.
func (c *copier) keepHidden(old, change json.RawMessage, s *shape.Shape, place mask.Place, path string, isInList bool) json.RawMessage {
	s = valueOf(s)
	switch kind := rawjson.Kind(change); {
	case kind != rawjson.Kind(old):
		return change
	case kind == '[' && s.Items != nil && hidesFields(s.Items):
		return c.keepHiddenInItems(old, change, s.Items, place.Item(), path)
	case kind != '{' || memberFor(old, s) != memberFor(change, s):
		return change
	}
	s = memberFor(change, s)
	members, before := rawjson.Parse(change), rawjson.Parse(old)
	for i, member := range members {
		members[i].Value = c.keepHidden(before.Get(member.Name), member.Value, shapeOfMember(s, member.Name), place.Member(member.Name), within(path, member.Name), isInList)
	}
	if !isInList {
		return members.JSON()
	}
	var hidden rawjson.Object
	for _, member := range before {
		switch {
		case isHidden(s, member.Name):
			hidden = append(hidden, member)
		case members.Get(member.Name) == nil && holdsHidden(member.Value, shapeOfMember(s, member.Name)):
			c.refuse(within(path, member.Name), "must not be left out, since it holds more than this tool shows")
		}
	}
	return append(members, rawjson.Parse(c.copy(hidden.JSON(), nil, place, path))...).JSON()
}

// keepHiddenInItems knows an item by its ID, or else by being as it was. A list that both gains and
// loses an item is refused if that loses something hidden, since the two may be one item, changed.
func (c *copier) keepHiddenInItems(old, change json.RawMessage, s *shape.Shape, place mask.Place, path string) json.RawMessage {
	unmatched := map[string][]json.RawMessage{}
	for item := range rawjson.Items(old) {
		key := identity(item, s)
		unmatched[key] = append(unmatched[key], item)
	}
	gainsItem := false
	list := rawjson.MapItems(change, func(item json.RawMessage) json.RawMessage {
		key := identity(item, s)
		same := unmatched[key]
		if len(same) == 0 {
			gainsItem = true
			return item
		}
		unmatched[key] = same[1:]
		return c.keepHidden(same[0], item, s, place, path, true)
	})
	for _, lost := range unmatched {
		if gainsItem && slices.ContainsFunc(lost, func(item json.RawMessage) bool { return holdsHidden(item, s) }) {
			c.refuse(path, "has items that hold more than this tool shows, which changing one would erase; "+
				"send each item that stays as it is, and add and remove items in separate calls")
			break
		}
	}
	return list
}

func (c *copier) refuse(path, message string) {
	c.faults = append(c.faults, schema.Fault{Path: path, Message: message})
}

// identity is the same for two items that have one ID, or that look alike to the agent.
func identity(item json.RawMessage, s *shape.Shape) string {
	shown := onlyKnown(item, s)
	for _, member := range rawjson.Parse(shown) {
		if strings.EqualFold(member.Name, "id") && !isBlank(member.Value) {
			return "id " + rawjson.Text(member.Value)
		}
	}
	return canonical(shown)
}

// canonical writes a value without regard to the order of its members, or to those that are blank.
func canonical(value json.RawMessage) string {
	var parts []string
	switch rawjson.Kind(value) {
	case '{':
		for _, member := range rawjson.Sorted(value) {
			if !isBlank(member.Value) {
				parts = append(parts, strconv.Quote(member.Name), canonical(member.Value))
			}
		}
	case '[':
		for item := range rawjson.Items(value) {
			parts = append(parts, canonical(item))
		}
	default:
		return strconv.Quote(rawjson.Text(value))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// Resets reports whether a request would reset a field that a rule hides. The path is the field's, as
// a rule writes it. The object is where [shape.Shape.Walk] found it, with "[]" for a list and ".*" for a map.
//
// With no record read first, a PUT replaces everything, a patch each list that it names, and a mask
// each map too. A file or a secret does not count, since a merge would not send it either.
func (m *Mapping) Resets(input *shape.Shape, object, path string, field shape.Field) bool {
	if m.Body == nil || m.Merge != nil || !m.inBody(path) || field.Shape.Secret || files.In(field.Shape) {
		return false
	}
	if !m.IsPatch() {
		return m.Method == http.MethodPut
	}
	isBatch := valueOf(m.Body.shapeIn(input)).Kind() == "array"
	return !isBatch && (strings.Contains(object, "[]") || m.HasMask && strings.Contains(object, ".*"))
}

func isHidden(object *shape.Shape, member string) bool {
	return fieldFor(object, []byte(member)) < 0 && fieldFor(&shape.Shape{Role: object.Role, Fields: object.Withheld}, []byte(member)) >= 0
}

// holdsHidden reports whether a value of the record has something in a field that a rule hides.
func holdsHidden(value json.RawMessage, s *shape.Shape) bool {
	s = memberFor(value, valueOf(s))
	for item := range rawjson.Items(value) {
		if s.Items != nil && holdsHidden(item, s.Items) {
			return true
		}
	}
	return slices.ContainsFunc(rawjson.Parse(value), func(member rawjson.Member) bool {
		return isHidden(s, member.Name) && !isBlank(member.Value) || holdsHidden(member.Value, shapeOfMember(s, member.Name))
	})
}

// hidesFields reports whether a rule has left out a field anywhere within a value.
func hidesFields(value *shape.Shape) bool {
	for s := range valueOf(value).All() {
		if len(s.Withheld) > 0 {
			return true
		}
	}
	return false
}
