package shape

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
)

// A Shape describes the values that may stand at one place in a JSON document. Its fields
// hold the structure; [Shape.Keyword] has the rules, such as minimum, and all else.
// The zero Shape is the schema true, which any value fits.
type Shape struct {
	// Never marks the schema false, which no value fits.
	Never bool
	// Types are the JSON Schema types that the type keyword names, such as "integer".
	Types       []string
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
	// Others describes the members that Fields and Patterns do not: additionalProperties.
	Others *Shape
	// Keys describes the names of an object's members: propertyNames.
	Keys *Shape
	// Withheld has the fields that a rule has left out or renamed, by their own names. Their
	// shapes are no part of the document.
	Withheld []Field
	// Unmet names those of them that were required, and that neither a rule nor a Go type gives a value.
	Unmet []string

	// Tuple describes the first items of an array, one by one, and Items the rest.
	Tuple []*Shape
	Items *Shape

	// Ref is what $ref points to, which may contain this shape. It is nil if there is no
	// $ref, or if it points outside the document.
	Ref                 *Shape
	AllOf, AnyOf, OneOf []*Shape
	// Tag names the field that tells the branches of AnyOf or OneOf apart, if each is an object
	// that requires it and gives it strings of its own. Members has the branch for each string.
	Tag     string
	Members []Field

	// GoType is the Go type of a value that the schema does not fully describe, such as a
	// number with its width, an any, or a type that reads itself from text. It is nil
	// for other values, and for every shape that [Parse] returns.
	GoType reflect.Type
	// ConvertedFrom is the Go type that a rule makes travel in this form, or nil.
	ConvertedFrom reflect.Type

	source   json.RawMessage
	pointer  string
	keywords []keyword
}

// A Field is a named member of an object.
type Field struct {
	Name  string
	Shape *Shape
	// Original is the name that the field had before a rule renamed it, or "".
	Original string
	// LeftOutByOnly marks a withheld field that Only did not keep, as against one that another rule names.
	LeftOutByOnly bool
	// Go is the struct field that it was reflected from. It is zero if there is none.
	Go reflect.StructField
	// Tag has the tags of the struct field, and before them those that a rule has given.
	Tag reflect.StructTag
}

// A keyword is one member of a schema object, with the schemas that its value holds.
type keyword struct {
	name     string
	value    json.RawMessage
	children []Field // named only if the value is an object of schemas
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

// NonNull looks through a choice between one shape and null, which is how a nullable
// value is described. It returns s itself and false if s is no such choice. The
// description and the default of a nullable value are those of s, the outer shape.
func (s *Shape) NonNull() (inner *Shape, nullable bool) {
	for _, choices := range [][]*Shape{s.AnyOf, s.OneOf} {
		null := slices.IndexFunc(choices, func(choice *Shape) bool { return slices.Equal(choice.Types, []string{"null"}) })
		if len(choices) == 2 && null >= 0 {
			return choices[1-null], true
		}
	}
	return s, false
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

// Keyword returns the JSON value of one of the schema's keywords, or nil if it is absent.
func (s *Shape) Keyword(name string) json.RawMessage {
	return s.find(name).value
}

// Keywords yields each keyword with its JSON value, in the order that they were written.
func (s *Shape) Keywords() iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		for _, k := range s.keywords {
			if !yield(k.name, k.value) {
				return
			}
		}
	}
}

// Subschema returns the shape under a keyword whose value is one schema, such as not, if
// or contains. It returns nil if there is none.
func (s *Shape) Subschema(name string) *Shape {
	if k := s.find(name); layoutOf(k.name, k.value) == oneSchema {
		return k.children[0].Shape
	}
	return nil
}

func (s *Shape) find(name string) keyword {
	for i := range s.keywords {
		if s.keywords[i].name == name {
			return s.keywords[i]
		}
	}
	return keyword{}
}

// Pointer returns the JSON Pointer to s within its document, such as /properties/title.
func (s *Shape) Pointer() string { return s.pointer }
