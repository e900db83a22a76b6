package openapi

import (
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// A merger is the schemas that all apply to one value, outermost first, with each allOf opened.
type merger struct {
	parts []*openapi3.Schema
	// resolved are the parts whose oneOf or anyOf has been dealt with. A branch often includes
	// the schema that lists it, whose choice must not then be made again.
	resolved []*openapi3.Schema
	// firstOwn is where the parts begin that were added since the last choice. The description
	// of those before it stands above the choice, and is not repeated in each branch.
	firstOwn int
	// name is that of the first part that is a component.
	name string
}

func (m merger) with(schemas ...*openapi3.SchemaRef) merger {
	for _, s := range schemas {
		if s == nil || s.Value == nil || slices.Contains(m.parts, s.Value) {
			continue
		}
		if m.name == "" && s.Ref != "" {
			m.name = path.Base(s.Ref)
		}
		m.parts = append(slices.Clip(m.parts), s.Value)
		m = m.with(s.Value.AllOf...)
	}
	return m
}

func (m merger) resolve(owner *openapi3.Schema) merger {
	return merger{parts: m.parts, resolved: append(slices.Clip(m.resolved), owner), firstOwn: len(m.parts)}
}

// key is the same for two mergers that come to the same schema.
func (m merger) key() string {
	key := fmt.Append(nil, len(m.parts), m.firstOwn)
	for _, s := range slices.Concat(m.parts, m.resolved) {
		key = fmt.Appendf(key, " %p", s)
	}
	return string(key)
}

func (m merger) has(test func(*openapi3.Schema) bool) bool { return slices.ContainsFunc(m.parts, test) }

// nextChoice returns the branches of a choice that is not resolved, and the part that has it.
func (m merger) nextChoice() (openapi3.SchemaRefs, *openapi3.Schema) {
	for _, part := range m.parts {
		branches := part.OneOf
		if len(branches) == 0 {
			branches = part.AnyOf
		}
		// A schema that extends one with a discriminator is itself one of that one's branches.
		isChosen := slices.ContainsFunc(branches, func(b *openapi3.SchemaRef) bool { return slices.Contains(m.parts, b.Value) })
		if part.Extensions[mappedSubtypes] != nil { // so is one that the mapping does not list
			isChosen = isChosen || m.has(func(s *openapi3.Schema) bool { return s != part && len(s.Properties) > 0 })
		}
		if len(branches) > 0 && !isChosen && !slices.Contains(m.resolved, part) {
			return branches, part
		}
	}
	return nil, nil
}

// onlyConstrains reports whether the branches of a choice add no property to an object, but
// only say which go together. Models reject such a choice at the top of an input, so it is
// kept out of the schema; see [presence].
func (m merger) onlyConstrains(branches openapi3.SchemaRefs) bool {
	isKnown := func(name string) bool {
		return m.has(func(s *openapi3.Schema) bool { return s.Properties[name] != nil })
	}
	for _, branch := range branches {
		s := branch.Value
		if len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0 || s.Type != nil && !s.Type.Is("object") {
			return false
		}
		for name := range s.Properties {
			if !isKnown(name) {
				return false
			}
		}
	}
	return m.has(func(s *openapi3.Schema) bool { return len(s.Properties) > 0 })
}

// allowsNull reads nullable as authors mean it: beside an allOf too, where the letter of OpenAPI 3.0 ignores it.
func (m merger) allowsNull() bool {
	if m.has(func(s *openapi3.Schema) bool { return s.Nullable }) {
		return true
	}
	if m.has(func(s *openapi3.Schema) bool { return len(s.Type.Slice()) > 0 && !s.Type.Includes("null") }) {
		return false
	}
	if values := m.enum(); values != nil {
		return slices.Contains(values, nil)
	}
	return m.has(func(s *openapi3.Schema) bool { return s.Type.Includes("null") })
}

var allKinds = []string{"object", "array", "string", "integer", "number", "boolean"}

// kinds returns the JSON types other than null that the value may have. The type "" is any.
func (m merger) kinds() []string {
	kinds := slices.DeleteFunc(slices.Clone(allKinds), func(kind string) bool {
		return m.has(func(s *openapi3.Schema) bool {
			return len(s.Type.Slice()) > 0 && !s.Type.Includes(kind) && (kind != "integer" || !s.Type.Includes("number"))
		})
	})
	if len(kinds) == len(allKinds) {
		return m.impliedKinds()
	}
	if slices.Contains(kinds, "number") {
		return slices.DeleteFunc(kinds, func(kind string) bool { return kind == "integer" })
	}
	if len(kinds) == 0 && !m.allowsNull() { // a type that JSON Schema does not have, or two that contradict
		return []string{""}
	}
	return kinds
}

// impliedKinds guesses the type that a schema has left out.
func (m merger) impliedKinds() []string {
	switch {
	case m.has(func(s *openapi3.Schema) bool { return len(s.Properties) > 0 || s.AdditionalProperties.Schema != nil }):
		return []string{"object"}
	case m.has(func(s *openapi3.Schema) bool { return s.Items != nil }):
		return []string{"array"}
	case m.has(isBinary):
		return []string{"string"}
	case m.enum() == nil:
		return []string{""}
	}
	return slices.DeleteFunc(slices.Clone(allKinds), func(kind string) bool {
		return kind == "integer" || !slices.ContainsFunc(m.enum(), func(value any) bool { return isOfKind(value, kind) })
	})
}

// enum returns the values that every enum and const allows, or nil if there is no such keyword.
func (m merger) enum() []any {
	var common []any
	for _, part := range m.parts {
		values := part.Enum
		if part.Const != nil {
			values = []any{part.Const}
		}
		narrowed := slices.DeleteFunc(slices.Clone(values), func(value any) bool {
			return common != nil && !slices.ContainsFunc(common, func(other any) bool { return reflect.DeepEqual(value, other) })
		})
		if len(narrowed) > 0 {
			common = narrowed
		}
	}
	return common
}

// enumIsDamaged reports whether parsing has lost a member of the enum: an integer too large for
// a float64, or a string such as 1.10 that YAML took for a number. Such an enum is left to the route.
func (m merger) enumIsDamaged(kind string) bool {
	return slices.ContainsFunc(m.enum(), func(value any) bool {
		number, isNumber := value.(float64)
		isMistyped := kind == "string" && value != nil && !isOfKind(value, kind) && len(m.kinds()) == 1
		return isMistyped || isNumber && math.Abs(number) >= 1<<53
	})
}

// standsForSubtypes reports whether the value is of a base type whose discriminator may name any
// schema that extends it. The base does not list those, so their properties are not known.
func (m merger) standsForSubtypes() bool {
	isBase := func(s *openapi3.Schema) bool { return s.Discriminator != nil && len(s.OneOf)+len(s.AnyOf) == 0 }
	extends := func(s *openapi3.Schema) bool { return !isBase(s) && len(s.Properties) > 0 }
	return m.has(isBase) && !m.has(extends)
}

func isOfKind(value any, kind string) bool {
	switch value.(type) {
	case string:
		return kind == "string"
	case float64:
		return kind == "number" || kind == "integer"
	case bool:
		return kind == "boolean"
	case []any:
		return kind == "array"
	case map[string]any:
		return kind == "object"
	}
	return false
}
