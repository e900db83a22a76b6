package openapi

import (
	"cmp"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// One shape may stand in many places until the whole is frozen, so it is copied before it is changed.

// A note is what the converter knows of a shape besides its schema.
type note struct {
	// The shape's description is own, which the document gave, followed by remarks on what the schema does not say.
	own, remarks string
	presence     []presence
}

// copyOf returns a copy of a shape that has the description and the note of another, or of itself.
func (c *converter) copyOf(s, describedAs *shape.Shape) *shape.Shape {
	duplicate := new(*s)
	duplicate.Description, c.notes[duplicate] = describedAs.Description, c.notes[describedAs]
	return duplicate
}

// remark adds a sentence to what the description of a shape will say.
func (c *converter) remark(s *shape.Shape, sentence string) {
	known := c.notes[s]
	known.remarks = sentences(known.remarks, sentence)
	c.notes[s] = known
}

// nonNull returns what s allows besides null, with the description of s.
func (c *converter) nonNull(s *shape.Shape) *shape.Shape {
	if inner, nullable := s.NonNull(); nullable {
		return c.copyOf(inner, s)
	}
	return s
}

// anyOf returns the shape of a value that fits one of some choices. A choice of null is kept
// outside the others, which is how a nullable value is known.
func (c *converter) anyOf(choices ...*shape.Shape) *shape.Shape {
	var distinct []*shape.Shape
	allowsNull := false
	for _, choice := range choices {
		inner := c.nonNull(choice)
		allowsNull = allowsNull || inner != choice || choice.IsNull()
		if !choice.IsNull() && !slices.Contains(distinct, inner) {
			distinct = append(distinct, inner)
		}
	}
	joined := &shape.Shape{AnyOf: distinct}
	switch len(distinct) {
	case 0:
		return shape.Of("null")
	case 1:
		joined = distinct[0]
	}
	if !allowsNull || joined.IsUntyped() {
		return joined
	}
	return c.copyOf(joined.OrNull(), joined)
}

// expand returns the definition that s refers to, or else s.
func (c *converter) expand(s *shape.Shape) *shape.Shape {
	if s.Ref == nil {
		return s
	}
	return c.copyOf(s.Ref, s.Ref)
}

// fileShape returns the shape of a webmcp.File.
func fileShape(description string) *shape.Shape {
	file := files.Shape()
	file.Description = cmp.Or(description, file.Description)
	return file
}
