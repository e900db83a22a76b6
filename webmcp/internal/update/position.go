package update

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A position is a place in the body, with what is known of it besides its own shape.
type position struct {
	// path is as a rule writes it, so an item of a list has the path of the list.
	path string
	// record and result describe the same place in the read's reply and in the write's. Either may be nil.
	record, result *shape.Shape
	// resets reports that the route resets a field which an object here lacks.
	resets bool
	// replaced reports that the agent's value stands in place of the old one, as within a list, and is not merged into it.
	replaced bool
	// hidden and safeToOmit hold for all that is within a field too.
	hidden, safeToOmit bool
	// unread reports that no old value is known here.
	unread bool
	// inMessage reports that protojson reads the value.
	inMessage bool
}

func (p *Plan) top() position {
	return position{path: p.Body, record: p.Record, result: p.Result, resets: p.Style == Replace, safeToOmit: p.AllSafeToOmit, unread: !p.reads()}
}

// member returns the position of an object's member. A member that no field declares has only a name.
func (p *Plan) member(at position, field shape.Field) position {
	at.path = strings.TrimPrefix(at.path+"."+field.Name, ".")
	at.record, at.result = memberOf(at.record, field.Name), memberOf(at.result, field.Name)
	at.unread = at.unread || p.unread[field.Shape]
	at.hidden = at.hidden || field.HiddenBy != ""
	at.safeToOmit = at.safeToOmit || p.safeToOmit[field.Shape] || p.safeToOmit[at.record] || p.safeToOmit[at.result]
	return at
}

// branch returns the position of a union's branch. Where the read has a union with the same tag, only
// its branch of that kind counts, since the others may use the same names for other things.
func (at position) branch(union, branch *shape.Shape) position {
	i := slices.IndexFunc(union.Members, func(member shape.Field) bool { return member.Shape.Resolve() == branch.Resolve() })
	if i < 0 {
		return at
	}
	sameKind := func(s *shape.Shape) *shape.Shape {
		if s.Tag != union.Tag {
			return nil
		}
		return s.Member(union.Members[i].Name)
	}
	at.record, at.result = cmp.Or(partOf(at.record, sameKind), at.record), cmp.Or(partOf(at.result, sameKind), at.result)
	return at
}

// entry returns the position of a map's values.
func (at position) entry() position {
	at.record, at.result = partOf(at.record, valuesOf), partOf(at.result, valuesOf)
	return at
}

// item returns the position of a list's items.
func (at position) item() position {
	items := func(s *shape.Shape) *shape.Shape { return s.Items }
	at.record, at.result = partOf(at.record, items), partOf(at.result, items)
	return at
}

// needsSource reports whether leaving out a field here would lose its value.
func (p *Plan) needsSource(at position, field shape.Field) bool {
	return at.resets && !at.safeToOmit && !isReadOnly(field) && p.inBody(at.path)
}

// partOf returns the first part that one of the alternatives of s has, or nil.
func partOf(s *shape.Shape, part func(*shape.Shape) *shape.Shape) *shape.Shape {
	for _, each := range s.Alternatives(nil) {
		if found := part(each); found != nil {
			return found
		}
	}
	return nil
}

func memberOf(object *shape.Shape, name string) *shape.Shape {
	return partOf(object, func(s *shape.Shape) *shape.Shape { return fieldOf(s, name).Shape })
}

// valuesOf returns the shape of a map's values, or nil.
func valuesOf(s *shape.Shape) *shape.Shape {
	if len(s.Patterns) > 0 {
		return s.Patterns[0].Shape
	}
	if s.IsClosed() {
		return nil
	}
	return s.AdditionalProperties
}

// isMap reports whether an object's members may have any name.
func isMap(s *shape.Shape) bool {
	return valuesOf(s) != nil || s.Kind() == "object" && s.Fields == nil && branchesOf(s) == nil
}

// listsFields reports whether s is known to be an object with certain fields, and no map.
func listsFields(s *shape.Shape) bool {
	all := s.Alternatives(nil)
	return slices.ContainsFunc(all, func(s *shape.Shape) bool { return s.Fields != nil }) && !slices.ContainsFunc(all, isMap)
}

// branchesOf returns the branches of a union that are objects with fields, or nil.
func branchesOf(s *shape.Shape) (objects []*shape.Shape) {
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf) {
		if branch = branch.Resolve(); branch.Fields != nil {
			objects = append(objects, branch)
		}
	}
	return objects
}

func allFields(object *shape.Shape) []shape.Field {
	return slices.Concat(object.Fields, object.Hidden)
}

// fieldOf returns the field that a member fills, hidden or not. It has no Shape if there is none.
// As in encoding/json, a Go field also takes its name in another letter case.
func fieldOf(object *shape.Shape, member string) shape.Field {
	found := shape.Field{Name: member}
	for _, fields := range [][]shape.Field{object.Fields, object.Hidden} {
		for i := range fields {
			if fields[i].Name == member {
				return fields[i]
			} else if fields[i].Go.Type != nil && strings.EqualFold(fields[i].Name, member) {
				found = fields[i]
			}
		}
	}
	return found
}

func isReadOnly(field shape.Field) bool {
	return field.HiddenBy == "readOnly" || field.Shape != nil && field.Shape.Flag("readOnly")
}

func isRequired(object *shape.Shape, field shape.Field) bool {
	return field.WasRequired || object.Requires(field.Name)
}

// isItemID reports whether a field of a list's item tells it from the other items.
func isItemID(field shape.Field) bool {
	return strings.EqualFold(field.Name, "id") && (field.HiddenBy == "" || field.HiddenBy == "readOnly")
}

// isUnreadable reports whether any of the shapes is of a secret or a file. A read gives a stand-in for
// those, such as a row of stars or an address, which must never be sent back.
func isUnreadable(shapes ...*shape.Shape) bool {
	return slices.ContainsFunc(shapes, func(s *shape.Shape) bool {
		return slices.ContainsFunc(s.Held(), func(held *shape.Shape) bool { return held.Secret || held.Role == shape.File })
	})
}

// kindsOf returns the JSON types other than null that a value may have, or nil if it may have any.
func kindsOf(s *shape.Shape) (kinds []string) {
	for _, each := range s.Alternatives(nil) {
		if each.IsUntyped() {
			return nil
		}
		for _, kind := range each.Types {
			if kind != "null" {
				kinds = append(kinds, strings.Replace(kind, "integer", "number", 1))
			}
		}
	}
	return kinds
}
