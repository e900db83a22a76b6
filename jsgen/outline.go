package jsgen

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// An outline is a JSON Schema that gives the shape of a tool's data and no rules on its values.
//
// An agent may reject a result that breaks the tool's output schema, after the write has run.
// So an outline has no enum, format or bound, which a zero value can break. It neither requires
// nor forbids a field, because a tab can stay open across a deploy that adds or removes one.
type outline struct {
	Type                 string              `json:"type,omitempty"`
	Description          string              `json:"description,omitempty"`
	Properties           map[string]*outline `json:"properties,omitempty"`
	AdditionalProperties *outline            `json:"additionalProperties,omitempty"`
	Items                *outline            `json:"items,omitempty"`
	AnyOf                []*outline          `json:"anyOf,omitempty"`
}

func outlineOf(s *shape.Shape) *outline {
	return outliner{}.outline(s)
}

// An outliner holds the targets of the references that it has followed. Each is written out
// once and admits any value after that, so an outline has no $ref and is in step with its schema's size.
type outliner map[*shape.Shape]bool

func (followed outliner) outline(s *shape.Shape) *outline {
	choices := followed.choices(s)
	if len(choices) == 1 {
		choices[0].Description = s.Description
		return choices[0]
	}
	return &outline{Description: s.Description, AnyOf: choices}
}

// choices returns one outline for each kind of value that s admits, or none if it may admit any.
func (followed outliner) choices(s *shape.Shape) []*outline {
	if inner, nullable := s.NonNull(); nullable {
		choices := followed.choices(inner)
		if choices == nil {
			return nil
		}
		return append(choices, &outline{Type: "null"})
	}
	if s.Ref != nil && !followed[s.Ref] {
		followed[s.Ref] = true
		return followed.choices(s.Ref)
	}
	var choices []*outline
	for _, kind := range s.Types {
		choices = append(choices, followed.ofKind(s, kind))
	}
	// The runtime passes on a number that JavaScript would round as a string of its digits.
	numeric := slices.Contains(s.Types, "integer") || slices.Contains(s.Types, "number")
	if numeric && !slices.Contains(s.Types, "string") {
		choices = append(choices, &outline{Type: "string"})
	}
	return choices
}

func (followed outliner) ofKind(s *shape.Shape, kind string) *outline {
	out := &outline{Type: kind}
	switch {
	case kind == "array" && s.Items != nil && s.Tuple == nil:
		out.Items = followed.outline(s.Items)
	case kind == "array":
		out.Items = &outline{} // Some models reject an array without items.
	case kind == "object" && s.Fields != nil:
		out.Properties = map[string]*outline{}
		for _, field := range s.Fields {
			out.Properties[field.Name] = followed.outline(field.Shape)
		}
	case kind == "object" && s.Others != nil && s.Patterns == nil:
		out.AdditionalProperties = followed.outline(s.Others)
	}
	return out
}
