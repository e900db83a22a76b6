package jsgen

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A dataSchema is a JSON Schema that gives the shape of a tool's data and no rules on its values.
//
// An agent may reject a result that breaks the tool's output schema, after the write has run.
// So a dataSchema has no enum, format or bound, which a zero value can break. It neither requires
// nor forbids a field, because a tab can stay open across a deploy that adds or removes one.
type dataSchema struct {
	Type                 string                 `json:"type,omitempty"`
	Description          string                 `json:"description,omitempty"`
	Properties           map[string]*dataSchema `json:"properties,omitempty"`
	AdditionalProperties *dataSchema            `json:"additionalProperties,omitempty"`
	Items                *dataSchema            `json:"items,omitempty"`
	AnyOf                []*dataSchema          `json:"anyOf,omitempty"`
}

func dataSchemaOf(s *shape.Shape) *dataSchema {
	return loosener{}.loosen(s)
}

// A loosener holds the targets of the references that it has followed. Each is written out
// once and admits any value after that, so a dataSchema has no $ref and is in step with its schema's size.
type loosener map[*shape.Shape]bool

func (followed loosener) loosen(s *shape.Shape) *dataSchema {
	choices := followed.choices(s)
	if len(choices) == 1 {
		choices[0].Description = s.Description
		return choices[0]
	}
	return &dataSchema{Description: s.Description, AnyOf: choices}
}

// choices returns one dataSchema for each kind of value that s admits, or none if it may admit any.
func (followed loosener) choices(s *shape.Shape) []*dataSchema {
	if inner, nullable := s.NonNull(); nullable {
		choices := followed.choices(inner)
		if choices == nil {
			return nil
		}
		return append(choices, &dataSchema{Type: "null"})
	}
	if s.Ref != nil && !followed[s.Ref] {
		followed[s.Ref] = true
		return followed.choices(s.Ref)
	}
	var choices []*dataSchema
	for _, kind := range s.Types {
		choices = append(choices, followed.ofKind(s, kind))
	}
	// The runtime passes on a number that JavaScript would round as a string of its digits.
	numeric := slices.Contains(s.Types, "integer") || slices.Contains(s.Types, "number")
	if numeric && !slices.Contains(s.Types, "string") {
		choices = append(choices, &dataSchema{Type: "string"})
	}
	return choices
}

func (followed loosener) ofKind(s *shape.Shape, kind string) *dataSchema {
	out := &dataSchema{Type: kind}
	switch {
	case kind == "array" && s.Items != nil && s.Tuple == nil:
		out.Items = followed.loosen(s.Items)
	case kind == "array":
		out.Items = &dataSchema{} // Some models reject an array without items.
	case kind == "object" && s.Fields != nil:
		out.Properties = map[string]*dataSchema{}
		for _, field := range s.Fields {
			out.Properties[field.Name] = followed.loosen(field.Shape)
		}
	case kind == "object" && s.Others != nil && s.Patterns == nil:
		out.AdditionalProperties = followed.loosen(s.Others)
	}
	return out
}
