package jsgen

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// dataSchemaOf returns a schema that gives the shape of a tool's data and no rules on its values.
//
// An agent may reject a result that breaks the tool's output schema, after the write has run.
// So it has no enum, format or bound, which a zero value can break. It neither requires
// nor forbids a field, because a tab can stay open across a deploy that adds or removes one.
func dataSchemaOf(s *shape.Shape) *shape.Shape {
	return loosener{}.loosen(s)
}

// A loosener holds the targets of the references that it has followed. Each is written out
// once and admits any value after that, so the result has no $ref and is in step with its schema's size.
type loosener map[*shape.Shape]bool

func (followed loosener) loosen(s *shape.Shape) *shape.Shape {
	choices := followed.choices(s)
	if len(choices) == 1 {
		choices[0].Description = s.Description
		return choices[0]
	}
	return &shape.Shape{Description: s.Description, AnyOf: choices}
}

// choices returns one schema for each kind of value that s admits, or none if it may admit any.
func (followed loosener) choices(s *shape.Shape) []*shape.Shape {
	if inner, nullable := s.NonNull(); nullable {
		choices := followed.choices(inner)
		if choices == nil {
			return nil
		}
		return append(choices, shape.Of("null"))
	}
	if s.Ref != nil && !followed[s.Ref] {
		followed[s.Ref] = true
		return followed.choices(s.Ref)
	}
	var choices []*shape.Shape
	for _, kind := range s.Types {
		choices = append(choices, followed.ofKind(s, kind))
	}
	// The runtime passes on a number that JavaScript would round as a string of its digits.
	numeric := slices.Contains(s.Types, "integer") || slices.Contains(s.Types, "number")
	if numeric && !slices.Contains(s.Types, "string") {
		choices = append(choices, shape.Of("string"))
	}
	return choices
}

func (followed loosener) ofKind(s *shape.Shape, kind string) *shape.Shape {
	out := shape.Of(kind)
	switch {
	case kind == "array" && s.Items != nil && s.Tuple == nil:
		out.Items = followed.loosen(s.Items)
	case kind == "array":
		out.Items = &shape.Shape{} // Some models reject an array without items.
	case kind == "object" && s.Fields != nil:
		for _, field := range s.Fields {
			out.AddField(field.Name, followed.loosen(field.Shape), false)
		}
	case kind == "object" && s.AdditionalProperties != nil && s.Patterns == nil:
		out.AdditionalProperties = followed.loosen(s.AdditionalProperties)
	}
	return out
}
