package mcpserver

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/gowebmcp/sdk/schema/shape"
)

// resultSchema describes a whole result, since MCP wants an object and data may be anything.
func resultSchema(data *shape.Shape) json.RawMessage {
	failure := shape.Of("object")
	failure.AddField("code", shape.Of("string"), true)
	failure.AddField("message", shape.Of("string"), true)
	whole := shape.Of("object")
	whole.AddField("success", shape.Of("boolean"), true)
	whole.AddField("data", definitions{}.structureOf(data), false)
	whole.AddField("warning", shape.Of("string"), false)
	whole.AddField("error", failure, false)
	return whole.Freeze().Document()
}

// definitions has the structure of each shape that a $ref points to.
type definitions map[*shape.Shape]*shape.Shape

// structureOf returns a schema that gives the form of a value and no rule about its
// content. A client that finds a result at odds with the output schema throws, although
// the call has run, and a Go zero value breaks rules such as format or enum all the time.
//
// It keeps to keywords that mean the same in draft 7, by which the official TypeScript
// client reads every schema, and in draft 2020-12.
func (d definitions) structureOf(s *shape.Shape) *shape.Shape {
	if s == nil {
		return nil
	}
	out := &shape.Shape{Types: s.Types, Description: s.Description, Required: s.Required, AllOf: d.each(s.AllOf)}
	out.Set("examples", s.Keyword("enum")) // a model can still learn from them
	for _, field := range s.Fields {
		out.AddField(field.Name, d.structureOf(field.Shape), false)
	}
	// Without the patterns or the tuple, these two would apply to more than they did.
	if len(s.Patterns) == 0 && !s.IsClosed() {
		out.AdditionalProperties = d.structureOf(s.AdditionalProperties)
	}
	if len(s.Tuple) == 0 {
		out.Items = d.structureOf(s.Items)
	}
	// A oneOf becomes an anyOf, because its choices may have differed only in their rules.
	out.AnyOf = d.each(slices.Concat(s.AnyOf, s.OneOf))
	if s.Ref != nil && d[s.Ref] == nil {
		definition, name := &shape.Shape{}, "type"+strconv.Itoa(len(d)+1)
		d[s.Ref] = definition
		*definition = *d.structureOf(s.Ref)
		definition.Name = name
	}
	out.Ref = d[s.Ref]
	return out
}

func (d definitions) each(shapes []*shape.Shape) (structures []*shape.Shape) {
	for _, s := range shapes {
		structures = append(structures, d.structureOf(s))
	}
	return structures
}
