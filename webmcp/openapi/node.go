package openapi

import (
	"cmp"
	"encoding/json"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// A node is a plain JSON Schema, like those that are reflected from Go types. One node may
// stand in many places, so it is copied before it is changed.
type node struct {
	Type        string  `json:"type,omitzero"`
	Ref         string  `json:"$ref,omitzero"`
	AnyOf       []*node `json:"anyOf,omitzero"`
	Title       string  `json:"title,omitzero"`
	Description string  `json:"description,omitzero"`
	Enum        []any   `json:"enum,omitzero"`
	WriteOnly   bool    `json:"writeOnly,omitzero"`

	Format          string  `json:"format,omitzero"`
	ContentEncoding string  `json:"contentEncoding,omitzero"`
	Pattern         string  `json:"pattern,omitzero"`
	MinLength       uint64  `json:"minLength,omitzero"`
	MaxLength       *uint64 `json:"maxLength,omitzero"`

	Minimum          *float64 `json:"minimum,omitzero"`
	ExclusiveMinimum *float64 `json:"exclusiveMinimum,omitzero"`
	Maximum          *float64 `json:"maximum,omitzero"`
	ExclusiveMaximum *float64 `json:"exclusiveMaximum,omitzero"`
	MultipleOf       *float64 `json:"multipleOf,omitzero"`

	Tuple       []*node `json:"prefixItems,omitzero"`
	Items       *node   `json:"items,omitzero"`
	MinItems    uint64  `json:"minItems,omitzero"`
	MaxItems    *uint64 `json:"maxItems,omitzero"`
	UniqueItems bool    `json:"uniqueItems,omitzero"`

	Properties properties `json:"properties,omitzero"`
	Patterns   properties `json:"patternProperties,omitzero"`
	Required   []string   `json:"required,omitzero"`
	// Others is false, a *node, or nil to allow any other member.
	Others        any     `json:"additionalProperties,omitzero"`
	MinProperties uint64  `json:"minProperties,omitzero"`
	MaxProperties *uint64 `json:"maxProperties,omitzero"`

	Definitions map[string]*node `json:"$defs,omitempty"`

	// Description is ownDescription, which the document gave, followed by remarks on what
	// the schema does not say.
	ownDescription, remarks string
	presence                []presence
	extensions              map[string]any
	isFile                  bool
}

// properties are in the order that an agent, or a person in a dialog, reads them.
type properties []property

type property struct {
	name  string
	value *node
}

func (list properties) get(name string) *node {
	if i := slices.IndexFunc(list, func(p property) bool { return p.name == name }); i >= 0 {
		return list[i].value
	}
	return nil
}

// MarshalJSONTo writes the properties as an object.
func (list properties) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, p := range list {
		if err := encoder.WriteToken(jsontext.String(p.name)); err != nil {
			return err
		}
		if err := jsonv2.MarshalEncode(encoder, p.value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

func (n *node) encode() (json.RawMessage, error) {
	return jsonv2.Marshal(n, jsonv2.Deterministic(true))
}

const anyDescription = "Any JSON value."

// anyValue has a description because clients reject an empty schema.
func anyValue() *node { return &node{Description: anyDescription} }

// fileNode returns the schema of a webmcp.File.
func fileNode(description string) *node {
	file := files.Schema()
	n := &node{Type: "object", Description: cmp.Or(description, file.Description), Required: file.Required, Others: false, isFile: true}
	for name, member := range file.Properties.FromOldest() {
		n.Properties = append(n.Properties, property{name, &node{Type: member.Type, Title: member.Title, Description: member.Description}})
	}
	return n
}

// anyOf returns the schema of a value that fits one of some choices. A choice of null is kept
// outside the others, which is how package schema knows a nullable value.
func anyOf(choices []*node) *node {
	var distinct []*node
	allowsNull := false
	for _, choice := range choices {
		inner := choice.nonNull()
		allowsNull = allowsNull || inner != choice || choice.Type == "null"
		if choice.Type != "null" && !slices.Contains(distinct, choice) && !slices.Contains(distinct, inner) {
			distinct = append(distinct, inner)
		}
	}
	joined := &node{AnyOf: distinct}
	switch len(distinct) {
	case 0:
		return &node{Type: "null"}
	case 1:
		joined = distinct[0]
	}
	if !allowsNull {
		return joined
	}
	inner := *joined
	inner.Description = ""
	if inner.Type == "" && inner.Ref == "" && inner.AnyOf == nil {
		return joined // it allows any value already
	}
	outer := &node{AnyOf: []*node{&inner, {Type: "null"}}}
	outer.describeAs(joined)
	return outer
}

// nonNull returns what n allows besides null, with n's description.
func (n *node) nonNull() *node {
	if len(n.AnyOf) != 2 || n.AnyOf[1].Type != "null" {
		return n
	}
	inner := *n.AnyOf[0]
	inner.describeAs(n)
	return &inner
}

func (n *node) describeAs(other *node) {
	n.Description, n.ownDescription, n.remarks = other.Description, other.ownDescription, other.remarks
	n.presence = other.presence
}
