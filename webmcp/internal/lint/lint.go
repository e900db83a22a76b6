// Package lint finds what in a set of tools will not serve every agent.
package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Tool is what the lint reads of a webmcp.ManifestTool.
type Tool struct {
	Name, Title, Description  string
	InputSchema, OutputSchema []byte
	Secrets, Scopes           []string
	// Hints are read only for their size as JSON.
	Hints any
}

// Chrome's advice on size, in characters.
const (
	advisedName             = 30
	advisedDescription      = 500
	advisedFieldDescription = 150
)

// Errors is webmcp.Manifest.Lint.
func Errors(tools []Tool) []string {
	var found findings
	for _, t := range tools {
		found.lintLength(t.Name, "name", t.Name, advisedName)
		found.lintLength(t.Name, "description", t.Description, advisedDescription)
		if len(t.InputSchema) == 0 {
			continue
		}
		input, err := shape.Parse(t.InputSchema)
		if err != nil || string(input.Keyword("type")) != `"object"` {
			found.add(t.Name, `the input schema is not of type "object"; wrap the input in an object with named properties`)
			continue
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
			if input.Keyword(keyword) != nil {
				found.add(t.Name, "models reject %s at the top of an input schema; split the tool, or move the choice into a property", keyword)
			}
		}
		walkValues(t.Name, input, found.lintValue)
	}
	return append(found, LargePages(tools)...)
}

// findings are sentences that each begin with a path, such as add_todo.tags[].
type findings []string

func (f *findings) add(path, format string, args ...any) {
	*f = append(*f, path+": "+fmt.Sprintf(format, args...))
}

func (f *findings) lintLength(path, what, text string, advised int) {
	if n := utf8.RuneCountInString(text); n > advised {
		f.add(path, "the %s has %d characters; shorten it to %d, as Chrome advises", what, n, advised)
	}
}

func (f *findings) lintValue(path string, s *shape.Shape) {
	if text, isObject := sourceOf(s); !isObject {
		f.add(path, "clients reject the schema %s; use an object with a type or a description", text)
		return
	}
	if len(s.Types) > 1 {
		f.add(path, "some models reject a list of types; give one type, and leave the field out of required if it is optional")
	}
	if s.Keyword("$ref") != nil {
		f.add(path, "some models reject $ref; inline the schema, or flatten a recursive type into a list with parent IDs")
	}
	if slices.Equal(s.Types, []string{"array"}) && s.Keyword("items") == nil {
		f.add(path, "some models reject an array without items; say what it holds")
	}
	if s.Required != nil && len(s.Required) == 0 {
		f.add(path, "some models reject an empty required list; leave it out")
	}
	for _, name := range s.Required {
		if s.Fields != nil && s.Field(name) == nil {
			f.add(path, "%q is required but is not a property; describe it, or remove it from required", name)
		}
	}
	for _, field := range s.Fields {
		f.lintLength(path+"."+field.Name, "name", field.Name, advisedName)
		f.lintLength(path+"."+field.Name, "description", field.Shape.Description, advisedFieldDescription)
	}
}

// sourceOf returns the text of a schema, which need not be an object: true is one too.
func sourceOf(s *shape.Shape) (text []byte, isObject bool) {
	text, _ = s.MarshalJSON() // never fails
	return text, text[0] == '{'
}

// walkValues calls visit for s and for each value within it. It passes over a map whose values
// are described as true or false, which is usual.
func walkValues(tool string, s *shape.Shape, visit func(path string, s *shape.Shape)) {
	for path, value := range s.Walk() {
		if _, isObject := sourceOf(value); isObject || !strings.HasSuffix(path, ".*") {
			visit(tool+path, value)
		}
	}
}
