package shape

import (
	"encoding/json"
	"reflect"
	"slices"
)

// A Shape describes the values that may stand at one place in a JSON document. Its fields
// hold the structure; [Shape.Keyword] has the constraints, such as minimum, and all else.
// The zero Shape accepts any value.
type Shape struct {
	// Never marks the schema false, which no value fits.
	Never bool
	// Types are the JSON Schema types that the type keyword names, such as "integer".
	Types       []string
	Role        Role
	Description string
	// Default is nil if there is none.
	Default json.RawMessage
	// Secret marks a value that is tagged secret:"true", is writeOnly, or has the format password.
	Secret bool

	// Fields are an object's properties, in order. It is nil if there is no properties
	// keyword, as for a map, and empty for a struct with no fields.
	Fields   []Field
	Required []string
	// Patterns are the patternProperties. The name of each is its pattern.
	Patterns []Field
	// AdditionalProperties describes the members that Fields and Patterns do not.
	AdditionalProperties *Shape
	// Keys describes the names of an object's members: propertyNames.
	Keys *Shape
	// Hidden has the fields that a rule has left out or renamed, by their own names. Their
	// shapes are no part of the document.
	Hidden []Field

	// Tuple describes the first items of an array, one by one, and Items the rest.
	Tuple []*Shape
	Items *Shape

	// Ref is what $ref points to, which may contain this shape. It is nil if there is no
	// $ref, or if it points outside the document.
	Ref *Shape
	// Name is what [Shape.Freeze] calls this shape in $defs, if a Ref points to it.
	Name                string
	AllOf, AnyOf, OneOf []*Shape
	// Tag names the field that tells the branches of AnyOf or OneOf apart, if each is an object
	// that requires it and gives it strings of its own. Members has the branch for each string.
	// [Shape.Freeze] works both out.
	Tag     string
	Members []Field

	// GoType is the Go type of a value that the schema does not fully describe, such as a
	// number with its width, an any, or a type that reads itself from text. It is nil for other values.
	GoType reflect.Type
	// Origin is the Go type that the shape was reflected from, or nil.
	Origin reflect.Type
	// ConvertedFrom is the Go type that a rule makes travel in this form, or nil.
	ConvertedFrom reflect.Type

	// Order lists keywords in the order that they are written, as a parsed document had them.
	// The others follow, in the order that invopop/jsonschema has.
	Order []string

	// keywords are those that have no field above. The slice may be shared, so it is replaced and never changed.
	keywords []keyword
	// literal is the JSON of a schema that was not an object, such as true.
	literal json.RawMessage
	// legacyTuple marks a Tuple that is written as drafts before 2020-12 have it.
	legacyTuple bool
	pointer     string
}

// A Role says what a value is, where its JSON type does not.
type Role string

// These are the roles. Most values have none.
const (
	// File is an object in the form of a webmcp.File.
	File Role = "file"
	// FieldMask is a string that holds a google.protobuf.FieldMask.
	FieldMask Role = "fieldMask"
	// Struct is a google.protobuf.Struct or Value, which holds any JSON.
	Struct Role = "struct"
	// Message is an object that protojson reads and writes.
	Message Role = "message"
)

// RoleKeyword gives a shape its role in a source that is JSON Schema, such as a JSONSchema method.
// It is read and never written, since some models reject keywords that they do not know.
const RoleKeyword = "x-webmcp-role"

// A Field is a named member of an object.
type Field struct {
	Name  string
	Shape *Shape
	// Original is the name that the field had before a rule renamed it, or "".
	Original string
	// HiddenBy names the rule or the keyword that keeps a withheld field from the agent, such as Only or
	// readOnly. It is empty for one that is only renamed.
	HiddenBy string
	// WasRequired marks a withheld field that its object required.
	WasRequired bool
	// Go is the struct field that it was reflected from. It is zero if there is none.
	Go reflect.StructField
	// GoName names that field in messages, as in shop.Order.Limit.
	GoName string
	// Tag has the tags of the struct field, and before them those that a rule has given.
	Tag reflect.StructTag
}

// Of returns a shape of one JSON Schema type.
func Of(kind string) *Shape { return &Shape{Types: []string{kind}} }

// AnyDescription is the description that [Any] gives.
const AnyDescription = "Any JSON value."

// Any returns a shape that accepts every value. It has a description because clients reject an empty schema.
func Any() *Shape { return &Shape{Description: AnyDescription} }

// Object returns the shape of an object that has no fields yet, and allows no others.
func Object() *Shape {
	return &Shape{Types: []string{"object"}, Fields: []Field{}, AdditionalProperties: &Shape{Never: true}}
}

// List returns the shape of an array.
func List(items *Shape) *Shape { return &Shape{Types: []string{"array"}, Items: items} }

// Map returns the shape of an object whose members may have any name.
func Map(values *Shape) *Shape {
	return &Shape{Types: []string{"object"}, AdditionalProperties: values}
}

// AddField adds a field to an object.
func (s *Shape) AddField(name string, value *Shape, required bool) {
	s.Fields = append(s.Fields, Field{Name: name, Shape: value})
	if required {
		s.Required = append(s.Required, name)
	}
}

// Kind returns the one JSON Schema type that s names besides "null", or "" if it names
// none or several.
func (s *Shape) Kind() string {
	kind := ""
	for _, name := range s.Types {
		switch {
		case name == "null":
		case kind != "":
			return ""
		default:
			kind = name
		}
	}
	return kind
}

// IsUntyped reports whether s says nothing of its values' types, itself or through another shape.
func (s *Shape) IsUntyped() bool {
	return s.Types == nil && s.Ref == nil && s.AnyOf == nil && s.OneOf == nil && s.AllOf == nil
}

// IsClosed reports whether an object may have no member besides its fields.
func (s *Shape) IsClosed() bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Never && s.Patterns == nil
}

// Field returns the shape of the named field, or nil if s has no such field.
func (s *Shape) Field(name string) *Shape { return named(s.Fields, name) }

func named(fields []Field, name string) *Shape {
	for i := range fields {
		if fields[i].Name == name {
			return fields[i].Shape
		}
	}
	return nil
}

// Requires reports whether an object must have the named member.
func (s *Shape) Requires(name string) bool { return slices.Contains(s.Required, name) }

// Pointer returns the JSON Pointer to s within its frozen document, such as /properties/title.
// A clone keeps the pointer of its original until it is frozen.
func (s *Shape) Pointer() string { return s.pointer }
