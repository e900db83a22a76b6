package mcpserver

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A structure is a JSON Schema that gives the form of a value and no rule about its
// content. A client that finds a result at odds with the output schema throws, although
// the call has run, and a Go zero value breaks rules such as format or enum all the time.
//
// It keeps to keywords that mean the same in draft 7, by which the official TypeScript
// client reads every schema, and in draft 2020-12.
type structure struct {
	Type        any        `json:"type,omitempty"`
	Description string     `json:"description,omitempty"`
	Properties  members    `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
	Others      *structure `json:"additionalProperties,omitempty"`
	Items       *structure `json:"items,omitempty"`
	// Examples has the values of an enum, which a model can still learn from.
	Examples json.RawMessage `json:"examples,omitempty"`
	AllOf    []*structure    `json:"allOf,omitempty"`
	AnyOf    []*structure    `json:"anyOf,omitempty"`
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
	var object rawjson.Object
	for _, each := range m {
		value, err := json.Marshal(each.schema)
		if err != nil {
			return nil, err
		}
		object = append(object, rawjson.Member{Name: each.name, Value: value})
	}
	return object.JSON(), nil
}

// resultSchema describes a whole result, since MCP wants an object and data may be anything.
func resultSchema(data *shape.Shape) json.RawMessage {
	var d describer
	text := &structure{Type: "string"}
	whole := structure{Type: "object", Required: []string{"success"}, Properties: members{
		{"success", &structure{Type: "boolean"}},
		{"data", d.describe(data)},
		{"warning", text},
		{"error", &structure{Type: "object", Required: []string{"code", "message"}, Properties: members{{"code", text}, {"message", text}}}},
	}}
	for i := 0; i < len(d.targets); i++ { // describing one target may find another
		whole.Defs = append(whole.Defs, member{definitionName(i), d.describe(d.targets[i])})
	}
	document, _ := json.Marshal(whole) // it holds only strings, and JSON that has been parsed
	return document
}

// A describer moves whatever a $ref points to into $defs. The data's schema is no longer
// the root of its document, so a reference that was left as written would lead nowhere.
type describer struct{ targets []*shape.Shape }

func definitionName(index int) string { return "type" + strconv.Itoa(index+1) }

func (d *describer) describe(s *shape.Shape) *structure {
	if s == nil {
		return nil
	}
	out := &structure{Description: s.Description, Required: s.Required, Examples: s.Keyword("enum"), AllOf: d.describeEach(s.AllOf)}
	if len(s.Types) == 1 {
		out.Type = s.Types[0]
	} else if len(s.Types) > 1 {
		out.Type = s.Types
	}
	for _, field := range s.Fields {
		out.Properties = append(out.Properties, member{field.Name, d.describe(field.Shape)})
	}
	// Without the patterns or the tuple, these two would apply to more than they did.
	if len(s.Patterns) == 0 && s.Others != nil && !s.Others.Never {
		out.Others = d.describe(s.Others)
	}
	if len(s.Tuple) == 0 {
		out.Items = d.describe(s.Items)
	}
	// A oneOf becomes an anyOf, because its choices may have differed only in their rules.
	out.AnyOf = d.describeEach(slices.Concat(s.AnyOf, s.OneOf))
	if s.Ref != nil {
		if !slices.Contains(d.targets, s.Ref) {
			d.targets = append(d.targets, s.Ref)
		}
		out.Ref = "#/$defs/" + definitionName(slices.Index(d.targets, s.Ref))
	}
	return out
}

func (d *describer) describeEach(shapes []*shape.Shape) []*structure {
	var structures []*structure
	for _, s := range shapes {
		structures = append(structures, d.describe(s))
	}
	return structures
}
