// Package route turns a tool's input into a request to one of an application's own
// routes, and reads the response. A pattern, a protobuf method and an OpenAPI operation
// all come down to one [Mapping].
package route

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Mapping says where in a request each field of an input goes.
type Mapping struct {
	Method string
	// Path has the name of each of its parameters in braces.
	Path string
	// Query holds the parameters that are the same in every request.
	Query      url.Values
	Parameters []Parameter
	// Withheld names the query parameters that no input may set, such as an API key.
	Withheld []string
	// Body is nil if the request has none. The fields that are not parameters, and that
	// the body does not take, join the query.
	Body *Body
	// Accept is the media type to ask for. The default is JSON.
	Accept string
	// Warnings are for the programmer, about fields that the route will probably not find.
	Warnings []string
}

// A Place is a part of a request that takes parameters. The values are OpenAPI's.
type Place string

// The places that a field may be put in. Cookies are always the caller's own.
const (
	InPath   Place = "path"
	InQuery  Place = "query"
	InHeader Place = "header"
)

// A Parameter puts one field of the input into the URL, a header or a form.
type Parameter struct {
	// Field is the field's JSON name. For one inside another, as in book.id, it is a dotted
	// path, and the outer field is still sent whole.
	Field string
	// Name is what the route calls it.
	Name  string
	In    Place
	Style Style
	// Explode gives each item of a list, or each member of an object, a parameter of its own.
	Explode bool
	// Slashes lets a value in the path span several segments.
	Slashes bool

	// shape, if it is known, tells how the members inside the value are named.
	shape *shape.Shape
}

// The media types that a [Body] is written in. Any other takes a string as it is.
const (
	JSON      = "application/json"
	Form      = "application/x-www-form-urlencoded"
	Multipart = "multipart/form-data"
)

// A Body says how the body of a request is written.
type Body struct {
	// MediaType, if it is empty, is multipart for a body that holds files, and otherwise JSON.
	MediaType string
	// Field names the one field that is the whole body. If it is empty, the body is an
	// object of all the fields that are not parameters.
	Field string
	// Members says how the members of a form are written, by their JSON names. One that is
	// not listed keeps its name, and has the style [Brackets].
	Members map[string]Member

	// isFile reports that Field is a file, whose content is then the body.
	isFile bool
}

// A Member is one field of a form.
type Member struct {
	Parameter
	// Checkbox leaves out the value false, as a browser does.
	Checkbox bool

	holdsFiles bool
}

// IsJSON reports whether a media type, which may have parameters, is a kind of JSON.
func IsJSON(mediaType string) bool {
	essence := Essence(mediaType)
	return strings.HasSuffix(essence, "/json") || strings.HasSuffix(essence, "+json")
}

// Essence returns a media type in lower case, and without its parameters.
func Essence(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// String returns the method and the path, for messages to the programmer.
func (m *Mapping) String() string { return m.Method + " " + m.Path }

var placeholder = regexp.MustCompile(`\{([^{}]*?)(\.\.\.)?\}`)

// Placeholders returns the names that a path has in braces.
func Placeholders(path string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// Check reports a path that needs a field which input does not have, and a header that is
// not an agent's to set.
func (m *Mapping) Check(input *shape.Shape) error {
	for _, p := range m.Parameters {
		switch {
		case p.In == InPath && fieldAt(input, p.Field) == nil:
			return fmt.Errorf("the path %s needs the field %q, so it cannot be left out", m.Path, p.Field)
		case p.In == InHeader && !IsAgentHeader(p.Name):
			return fmt.Errorf("the header %q is not one that an agent may set; the route gets the caller's own", p.Name)
		}
	}
	return nil
}

// isParameter reports whether a field at the top of the input has a place outside the body.
func (m *Mapping) isParameter(field string) bool {
	return slices.ContainsFunc(m.Parameters, func(p Parameter) bool { return p.Field == field })
}

// fieldAt returns the shape of the field with a name or a dotted path, or nil.
func fieldAt(object *shape.Shape, path string) *shape.Shape {
	object = valueOf(object)
	if field := object.Field(path); field != nil {
		return field
	}
	outer, inner, isNested := strings.Cut(path, ".")
	if !isNested || object.Field(outer) == nil {
		return nil
	}
	return fieldAt(object.Field(outer), inner)
}

// valueOf looks through null and $ref, to the shape that says what a value is.
func valueOf(s *shape.Shape) *shape.Shape {
	s, _ = s.NonNull()
	if s.Ref != nil {
		s, _ = s.Ref.NonNull()
	}
	return s
}
