package diff

import (
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// An allOf is some shapes that one value must all fit. An empty one takes any value.
type allOf []*shape.Shape

// maxCases bounds the work, since unions side by side multiply.
const maxCases = 1000

// cases takes apart unions and references. A value fits if it fits the own keywords of each
// shape in any one case. That reads oneOf as anyOf. It reports false if there are too many.
func (all allOf) cases() (found []allOf, ok bool) {
	steps := 0
	var extend func(done, rest allOf)
	extend = func(done, rest allOf) {
		steps++
		switch {
		case len(found) > maxCases || steps > 100*maxCases:
			ok = false
		case len(rest) == 0:
			found = append(found, done)
		case rest[0] == nil || slices.Contains(done, rest[0]):
			extend(done, rest[1:])
		case !rest[0].Never:
			s := rest[0]
			for _, some := range branchesOrNil(s.AnyOf) {
				for _, one := range branchesOrNil(s.OneOf) {
					extend(append(slices.Clip(done), s), slices.Concat(allOf{s.Ref, some, one}, s.AllOf, rest[1:]))
				}
			}
		}
	}
	ok = true
	extend(nil, all)
	return found, ok
}

func branchesOrNil(union []*shape.Shape) []*shape.Shape {
	if union == nil {
		return allOf{nil}
	}
	return union
}

// kinds are the types of JSON Schema, where "number" stands for those numbers that are not integers.
var kinds = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// allows reports whether the types of a case admit a kind of value.
func (all allOf) allows(kind string) bool {
	return !slices.ContainsFunc(all, func(s *shape.Shape) bool {
		return s.Types != nil && !slices.Contains(s.Types, kind) && (kind != "integer" || !slices.Contains(s.Types, "number"))
	})
}

// listed returns the values that an enum or a const limits a case to, if it has one.
func (all allOf) listed() (values []json.RawMessage, ok bool) {
	for _, s := range all {
		if only := s.Keyword("const"); only != nil {
			return []json.RawMessage{only}, true
		}
		if json.Unmarshal(s.Keyword("enum"), &values) == nil {
			return values, true
		}
	}
	return nil, false
}

// valueKeywords are the rules that hold no other schema.
var valueKeywords = []string{
	"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType",
}

// checker returns the SDK's own check of a value against the valueKeywords of a case, or nil if they do not compile.
func (all allOf) checker() func(json.RawMessage) bool {
	rules := []any{true}
	for _, s := range all {
		own := &shape.Shape{}
		for _, name := range valueKeywords {
			own.Set(name, s.Keyword(name))
		}
		rules = append(rules, own)
	}
	document, _ := json.Marshal(map[string]any{"type": "object", "additionalProperties": map[string]any{"allOf": rules}}) // it is all JSON already
	input, err := schema.Compile(document, schema.Options{Strict: true})
	if err != nil {
		return nil
	}
	return func(value json.RawMessage) bool {
		_, err := input.Decode([]byte(`{"value":` + string(value) + `}`))
		return err == nil
	}
}

// each returns what part finds in the shapes of a case.
func (all allOf) each(part func(*shape.Shape) *shape.Shape) (parts allOf) {
	for _, s := range all {
		if found := part(s); found != nil {
			parts = append(parts, found)
		}
	}
	return parts
}

// member describes one member of an object.
func (all allOf) member(name string) allOf {
	return all.each(func(s *shape.Shape) *shape.Shape {
		if field := s.Field(name); field != nil {
			return field
		}
		return others(s)
	})
}

// others describes the members that are not fields. Where patterns take a share of those, it says nothing.
func others(s *shape.Shape) *shape.Shape {
	if len(s.Patterns) > 0 {
		return nil
	}
	return s.AdditionalProperties
}

// item describes one item of an array.
func (all allOf) item(index int) allOf {
	return all.each(func(s *shape.Shape) *shape.Shape {
		if index < len(s.Tuple) {
			return s.Tuple[index]
		}
		return s.Items
	})
}

func (all allOf) declares(name string) bool {
	return slices.ContainsFunc(all, func(s *shape.Shape) bool { return s.Field(name) != nil })
}

func (all allOf) isNever() bool {
	return slices.ContainsFunc(all, func(s *shape.Shape) bool { return s.Never })
}

// apart reports whether no value can fit both cases, because of their types or a field that tags them.
func apart(a, b allOf) bool {
	shared := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !a.allows(kind) || !b.allows(kind) })
	if slices.Equal(shared, []string{"object"}) {
		return taggedApart(a, b)
	}
	return len(shared) == 0 || listedApart(a, b)
}

func taggedApart(a, b allOf) bool {
	return slices.ContainsFunc(b, func(s *shape.Shape) bool {
		return slices.ContainsFunc(s.Required, func(name string) bool {
			ours, _ := a.member(name).cases()
			theirs, _ := b.member(name).cases()
			return len(ours) == 1 && len(theirs) == 1 && listedApart(ours[0], theirs[0])
		})
	})
}

// listedApart reports whether both cases list their values, and the lists have different strings.
func listedApart(a, b allOf) bool {
	ours, isOursListed := a.listed()
	theirs, isTheirsListed := b.listed()
	return isOursListed && isTheirsListed && !slices.ContainsFunc(ours, func(value json.RawMessage) bool {
		return value[0] != '"' || slices.ContainsFunc(theirs, func(other json.RawMessage) bool { return equalJSON(value, other) })
	})
}
