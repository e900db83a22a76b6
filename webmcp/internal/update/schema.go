package update

import (
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Schema returns the schema that an agent gets, given [Declaration.Input] with the limits of its files in words.
//
// A field that may be left alone has no default, which would overwrite it. If the record is read first, only
// what the read cannot give is required, and null clears an optional field. Each list, map and union
// says what sending it does.
func (p *Plan) Schema(describe func(*shape.Shape) string) *shape.Shape {
	b := builder{Plan: p, describe: describe, definitions: map[definition]*shape.Shape{}}
	at := p.top()
	at.path = ""
	return b.build(p.Input, at).Clone().Prune().Freeze()
}

// A builder makes the agent's shapes as shallow copies, so the plan's own are never changed.
type builder struct {
	*Plan
	describe    func(*shape.Shape) string
	definitions map[definition]*shape.Shape
}

// A definition has a form of its own within a list.
type definition struct {
	target               *shape.Shape
	replaced, safeToOmit bool
}

func (b builder) build(s *shape.Shape, at position) *shape.Shape {
	if s == nil {
		return nil
	}
	out := new(*s)
	out.Description = b.describe(s)
	if !at.replaced && b.inBody(at.path) && (b.IsPatch() || at.safeToOmit) {
		out.Default = nil
	}
	if s.Role == shape.File {
		return out
	}
	if s.Ref != nil {
		out.Ref = b.define(s.Ref, at)
	}
	out.AnyOf, out.OneOf = b.branches(s, s.AnyOf, at), b.branches(s, s.OneOf, at)
	b.buildFields(out, s, at)
	if s.Items != nil {
		item := at
		item.replaced = at.replaced || b.Style == Replace || at.path != b.Body // otherwise it is a batch of patches
		out.Items = b.build(s.Items, item)
	}
	if s.AdditionalProperties != nil && !s.AdditionalProperties.Never {
		entry := at
		entry.replaced = at.replaced || !b.mergesMaps()
		if out.AdditionalProperties = b.build(s.AdditionalProperties, entry); !entry.replaced {
			out.AdditionalProperties = orNull(out.AdditionalProperties)
		}
	}
	return out
}

// mergesMaps reports whether the entries that the agent sends join those of the record, so that null removes one.
func (p *Plan) mergesMaps() bool { return p.reads() || p.Style == MergePatch }

func (b builder) define(target *shape.Shape, at position) *shape.Shape {
	key := definition{target, at.replaced, at.safeToOmit}
	if b.definitions[key] == nil {
		b.definitions[key] = &shape.Shape{} // which it refers to while it is built
		*b.definitions[key] = *b.build(target, at)
		b.definitions[key].Set("$defs", nil)
	}
	return b.definitions[key]
}

// branches builds those of a union. What they require stays so, since the record may hold another of them.
func (b builder) branches(union *shape.Shape, branches []*shape.Shape, at position) (built []*shape.Shape) {
	_, isNullable := union.NonNull()
	for _, branch := range branches {
		out := b.build(branch, at.branch(union, branch))
		if !isNullable {
			out.Required = branch.Required
		}
		built = append(built, out)
	}
	return built
}

func (b builder) buildFields(out, object *shape.Shape, outer position) {
	if object.Fields == nil {
		return
	}
	out.Fields, out.Required = slices.Clone(object.Fields), slices.Clone(object.Required)
	for i, field := range object.Fields {
		at := b.member(outer, field)
		isKey := slices.ContainsFunc(b.Keys, func(key string) bool { return strings.HasPrefix(key+".", at.path+".") })
		if !b.inBody(at.path) {
			at.replaced = true
		}
		inner := at
		inner.replaced = at.replaced || b.unread[field.Shape]
		value := b.build(field.Shape, inner)
		if !at.replaced {
			value.Description = strings.TrimSpace(asSentence(value.Description, b.effectOf(field.Shape, at)))
		}
		switch isPart := !at.replaced && at.path != b.Body; {
		case isKey && !object.Requires(field.Name):
			out.Required = append(out.Required, field.Name)
		case isKey || !isPart:
		case object.Requires(field.Name) && b.reads() && !b.fromAgent[field.Shape] && !b.leadsToParameter(at.path):
			out.Required = slices.DeleteFunc(out.Required, func(name string) bool { return name == field.Name })
		case !object.Requires(field.Name) && b.mergesMaps() && !hidesFields(field.Shape):
			value = orNull(value)
		}
		out.Fields[i].Shape = value
	}
	// An item's ID is not the agent's to choose, but it says which item is meant.
	if i := slices.IndexFunc(object.Hidden, isItemID); i >= 0 && outer.replaced && !outer.unread {
		id := object.Hidden[i]
		out.AddField(id.Name, new(*id.Shape.Resolve()).Set("readOnly", nil).Set("description", "Leave it out for a new item."), false)
		out.Hidden = slices.Delete(slices.Clone(object.Hidden), i, i+1)
	}
}

func (p *Plan) leadsToParameter(path string) bool {
	return slices.ContainsFunc(p.Parameters, func(parameter string) bool { return strings.HasPrefix(parameter, path+".") })
}

// effectOf says what sending a list, a map or a union does to the old one. It returns "" for any other value.
func (p *Plan) effectOf(field *shape.Shape, at position) string {
	s := field.Resolve()
	const replacesMap = " the map: send each entry that stays."
	switch isMerged := p.mergesMaps() && !p.unread[field]; {
	case s.Kind() == "array" && p.Style == Replace && !p.reads():
		return "If this replaces a list, send each item that stays." // the PUT may be an action, and the list what it acts on
	case s.Kind() == "array" && (p.Style == Replace || at.path != p.Body):
		return "Replaces the list: send each item that stays."
	case branchesOf(s) != nil && !at.unread:
		return "Merged if its kind stays the same, and otherwise replaced."
	case branchesOf(s) != nil && p.Style != MergePatch:
		return "Replaces the old value: send all of it."
	case s.IsUntyped() && isMerged:
		return "An object is merged: null removes an entry."
	case !isMap(s) && branchesOf(s) == nil:
		return ""
	case isMerged:
		return "Merged: null removes an entry."
	case p.Style == Patch:
		return "May replace" + replacesMap
	}
	return "Replaces" + replacesMap
}

func asSentence(description, addition string) string {
	if description != "" && addition != "" && !strings.ContainsAny(description[len(description)-1:], ".!?") {
		description += "."
	}
	return description + " " + addition
}

func orNull(s *shape.Shape) *shape.Shape {
	if s.IsUntyped() {
		return s
	}
	return s.OrNull()
}

// hidesFields reports whether clearing an object would erase a field that a rule has left out.
func hidesFields(value *shape.Shape) bool {
	if value == nil || value.Resolve().Fields == nil {
		return false
	}
	for s := range value.All() {
		if slices.ContainsFunc(s.Hidden, func(field shape.Field) bool { return !isReadOnly(field) }) {
			return true
		}
	}
	return false
}
