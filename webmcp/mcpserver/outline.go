package mcpserver

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/gowebmcp/sdk/schema/shape"
)

// An outline is a JSON Schema that gives the structure of a value and no rule about its
// content. A client that finds a result at odds with the output schema throws, although
// the call has run, and a Go zero value breaks rules such as format or enum all the time.
//
// It keeps to keywords that mean the same in draft 7, by which the official TypeScript
// client reads every schema, and in draft 2020-12.
type outline struct {
	Type        any      `json:"type,omitempty"`
	Description string   `json:"description,omitempty"`
	Properties  members  `json:"properties,omitempty"`
	Required    []string `json:"required,omitempty"`
	Others      *outline `json:"additionalProperties,omitempty"`
	Items       *outline `json:"items,omitempty"`
	// Examples has the values of an enum, which a model can still learn from.
	Examples json.RawMessage `json:"examples,omitempty"`
	AllOf    []*outline      `json:"allOf,omitempty"`
	AnyOf    []*outline      `json:"anyOf,omitempty"`
	Ref      string          `json:"$ref,omitempty"`
	Defs     members         `json:"$defs,omitempty"`
}

// members are named schemas, which are written in order.
type members []member

type member struct {
	name   string
	schema any
}

func (m members) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, each := range m {
		name, _ := json.Marshal(each.name) // strings always encode
		value, err := json.Marshal(each.schema)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, name...), ':'), value...)
	}
	return append(out, '}'), nil
}

// resultSchema describes a whole result, since MCP wants an object and data may be anything.
func resultSchema(data *shape.Shape) json.RawMessage {
	var o outliner
	text := &outline{Type: "string"}
	whole := outline{Type: "object", Required: []string{"success"}, Properties: members{
		{"success", &outline{Type: "boolean"}},
		{"data", o.outline(data)},
		{"warning", text},
		{"error", &outline{Type: "object", Required: []string{"code", "message"}, Properties: members{{"code", text}, {"message", text}}}},
	}}
	for i := 0; i < len(o.targets); i++ { // outlining one target may find another
		whole.Defs = append(whole.Defs, member{definitionName(i), o.outline(o.targets[i])})
	}
	document, _ := json.Marshal(whole) // it holds only strings, and JSON that has been parsed
	return document
}

// An outliner moves whatever a $ref points to into $defs. The data's schema is no longer
// the root of its document, so a reference that was left as written would lead nowhere.
type outliner struct{ targets []*shape.Shape }

func definitionName(index int) string { return "type" + strconv.Itoa(index+1) }

func (o *outliner) outline(s *shape.Shape) *outline {
	if s == nil {
		return nil
	}
	out := &outline{Description: s.Description, Required: s.Required, Examples: s.Keyword("enum"), AllOf: o.outlineEach(s.AllOf)}
	if len(s.Types) == 1 {
		out.Type = s.Types[0]
	} else if len(s.Types) > 1 {
		out.Type = s.Types
	}
	for _, field := range s.Fields {
		out.Properties = append(out.Properties, member{field.Name, o.outline(field.Shape)})
	}
	// Without the patterns or the tuple, these two would apply to more than they did.
	if len(s.Patterns) == 0 && s.Others != nil && !s.Others.Never {
		out.Others = o.outline(s.Others)
	}
	if len(s.Tuple) == 0 {
		out.Items = o.outline(s.Items)
	}
	// A oneOf becomes an anyOf, because its choices may have differed only in their rules.
	out.AnyOf = o.outlineEach(slices.Concat(s.AnyOf, s.OneOf))
	if s.Ref != nil {
		if !slices.Contains(o.targets, s.Ref) {
			o.targets = append(o.targets, s.Ref)
		}
		out.Ref = "#/$defs/" + definitionName(slices.Index(o.targets, s.Ref))
	}
	return out
}

func (o *outliner) outlineEach(shapes []*shape.Shape) []*outline {
	var outlines []*outline
	for _, s := range shapes {
		outlines = append(outlines, o.outline(s))
	}
	return outlines
}
