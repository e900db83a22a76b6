// Package route turns a tool's input into a request to one of an application's own
// routes, and reads the response. A pattern, a protobuf method and an OpenAPI operation
// all come down to one [Mapping].
package route

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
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
	// Hidden names the query parameters that no input may set, such as an API key.
	Hidden []string
	// Body is nil if the request has none. The fields that are not parameters, and that
	// the body does not take, join the query.
	Body *Body
	// IgnoresOtherFields keeps those fields out of the query, for a request that needs only a few of an input's.
	IgnoresOtherFields bool
	// HasMask reports that the request lists the fields that it changes, whatever its method.
	HasMask bool
	// Read is nil unless the body is merged into a record that is read first.
	Read  *Read
	Reads Reads
	// Documented reports that the input comes from a document, and so lists all that the route takes.
	Documented bool
	// NamesByTags reports that a field's form tag may name it in the query.
	NamesByTags bool
	// OtherPaths have the same parameters as Path, with other templates. A request takes the first that its values fit.
	OtherPaths []string
	// Protocol need be set only for GRPCGateway. Apply works out the others, and knows Connect by its path.
	Protocol Protocol
	// Accept is the media type to ask for. The default is JSON.
	Accept string

	// Apply works these out. placed has the fields that go anywhere but among the body's own,
	// and queryNames the names that no member of an object may take.
	options            *Options
	paths              [][]pathPiece
	placed, queryNames map[string]bool
	shadowing          []shadowingRoute
}

// A pathPiece is some text of a path, not escaped, and the parameter that follows it, if any does.
type pathPiece struct {
	text      string
	parameter *Parameter
	template  *regexp.Regexp
}

// A Location is a part of a request that takes parameters. The values are OpenAPI's.
type Location string

// The places that a field may be put in. Cookies are always the caller's own.
const (
	InPath   Location = "path"
	InQuery  Location = "query"
	InHeader Location = "header"
)

// A Parameter puts one field of the input into the URL, a header or a form.
type Parameter struct {
	// Field is the field's JSON name. For one inside another, as in book.id, it is a dotted
	// path, and the outer field is still sent whole.
	Field string
	// Name is what the route calls it.
	Name  string
	In    Location
	Style Style
	// Explode gives each item of a list, or each member of an object, a parameter of its own.
	Explode bool
	// Required marks a parameter without which the request would mean something else.
	Required bool
	// Default, if it is not nil, is sent where the input has no value.
	Default json.RawMessage
	// Slashes lets a value in the path span several segments.
	Slashes bool
	// Template, such as memos/*, is the form that a value in the path must have. It may be empty.
	Template string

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
	// IsOptional leaves out a body that would have no members.
	IsOptional bool
	// Respell, if it is not nil, rewrites a record that has been read, so that a change can be merged into it.
	Respell func(record, change json.RawMessage) json.RawMessage

	// isFile reports that Field is a file, whose content is then the body.
	isFile bool
	// withFiles is the shape of a JSON body that holds files, each of which is sent as the base64 of its content.
	withFiles *shape.Shape
}

// A Member is one field of a form.
type Member struct {
	Parameter
	// Checkbox leaves out the value false, as a browser does.
	Checkbox bool
	// MediaType, if it is not empty, is that of its part in a multipart body.
	MediaType string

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

// IsRead reports whether the method is one that changes nothing.
func (m *Mapping) IsRead() bool { return m.Method == http.MethodGet || m.Method == http.MethodHead }

var placeholder = regexp.MustCompile(`\{([^{}=]*?)(\.\.\.|=[^{}]+)?\}`)

// Placeholders returns the names that a path has in braces.
func Placeholders(path string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// PathParameters returns a parameter for each name that a path has in braces, filled from the field of that name.
func PathParameters(path string) []Parameter {
	var all []Parameter
	for _, used := range placeholder.FindAllStringSubmatch(path, -1) {
		p := Parameter{Field: used[1], Name: used[1], In: InPath, Style: Simple, Slashes: used[2] != ""}
		if template, isTemplate := strings.CutPrefix(used[2], "="); isTemplate {
			p.Template = template
		}
		all = append(all, p)
	}
	return all
}

// check reports a path that needs a field which input does not have, and a header that is
// not an agent's to set.
func (m *Mapping) check(input *shape.Shape) error {
	for i, p := range m.Parameters {
		if p.In == InQuery {
			m.Parameters[i].shape = fieldAt(input, p.Field)
		}
		switch {
		case p.In == InPath && fieldAt(input, p.Field) == nil:
			return fmt.Errorf("the path %s needs the field %q, so it cannot be left out", m.Path, p.Field)
		case p.In == InHeader && !IsAgentHeader(p.Name):
			return fmt.Errorf("the header %q is not one that an agent may set; the route gets the caller's own", p.Name)
		case p.In == InQuery && p.Required && p.Default == nil && fieldAt(input, p.Field) == nil:
			return fmt.Errorf("%s requires the parameter %q, which a rule leaves out; give it a value with schema.Fixed", m, p.Name)
		}
	}
	return nil
}

// index works out what every request needs to look up.
func (m *Mapping) index(o *Options) {
	m.options, m.placed, m.queryNames, m.paths = o, map[string]bool{}, map[string]bool{}, nil
	for _, p := range m.Parameters {
		m.placed[p.Field] = true
		m.queryNames[p.Name] = m.queryNames[p.Name] || p.In == InQuery
	}
	for _, name := range slices.AppendSeq(slices.Clone(m.Hidden), maps.Keys(m.Query)) {
		m.queryNames[name] = true
	}
	if m.Body != nil && m.Body.Field != "" {
		m.placed[m.Body.Field] = true
	}
	m.Protocol = protocolOf(m, o)
	for _, path := range append([]string{m.Path}, m.OtherPaths...) {
		m.paths = append(m.paths, m.piecesOf(path))
	}
}

func (m *Mapping) piecesOf(path string) (pieces []pathPiece) {
	named := PathParameters(path)
	for i, text := range placeholder.Split(path, -1) {
		piece := pathPiece{text: text}
		if unescaped, err := url.PathUnescape(text); err == nil {
			piece.text = unescaped
		}
		if i < len(named) {
			piece.parameter = new(m.Parameters[slices.IndexFunc(m.Parameters, func(p Parameter) bool { return p.In == InPath && p.Name == named[i].Name })])
			if template := named[i].Template; template != "" {
				piece.parameter.Template, piece.parameter.Slashes, piece.template = template, true, regexp.MustCompile(TemplatePattern(template))
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// fieldAt returns the shape of the field with a name or a dotted path, or nil.
func fieldAt(object *shape.Shape, path string) *shape.Shape {
	object = object.Resolve()
	if field := object.Field(path); field != nil {
		return field
	}
	outer, inner, isNested := strings.Cut(path, ".")
	if !isNested || object.Field(outer) == nil {
		return nil
	}
	return fieldAt(object.Field(outer), inner)
}

func within(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }
