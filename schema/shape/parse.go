package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads a JSON Schema, of draft 2020-12 unless it names another, and returns it frozen. It fails
// only on text that is not JSON: a keyword whose value makes no sense is kept, and means nothing.
func Parse(document []byte) (*Shape, error) {
	root, err := parse(document, newestDraft)
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	root.link()
	return root, nil
}

func parse(text []byte, draft int) (*Shape, error) {
	p := newParser(text)
	s, err := p.readSchema()
	if err != nil {
		return nil, err
	}
	if _, err := p.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is text after its end")
	}
	s.fillFields(draft)
	return s, nil
}

// A parser splits schemas into their keywords.
type parser struct{ *jsontext.Decoder }

func newParser(text []byte) parser { return parser{jsontext.NewDecoder(bytes.NewBuffer(text))} }

func (p parser) readSchema() (s *Shape, err error) {
	s = &Shape{}
	if p.PeekKind() != '{' {
		s.literal, err = p.readValue()
		s.Never = string(s.literal) == "false"
		return s, err
	}
	return s, p.readEach(func(name string) error {
		k, err := p.readKeyword(name)
		s.keywords, s.Order = append(s.keywords, k), append(s.Order, name)
		return err
	})
}

func (p parser) readKeyword(name string) (k keyword, err error) {
	k = keyword{name: name, layout: layoutOf(name, p.PeekKind())}
	readChild := func(name string) error {
		child, err := p.readSchema()
		k.children = append(k.children, Field{Name: name, Shape: child})
		return err
	}
	switch k.layout {
	case noSchema:
		k.value, err = p.readValue()
	case oneSchema:
		err = readChild("")
	default:
		if err = p.readEach(readChild); k.children == nil {
			k = keyword{name: name, value: k.appendValue(nil)}
		}
	}
	return k, err
}

// layoutOf goes by a keyword's name, and the first byte of its value.
func layoutOf(name string, first jsontext.Kind) layout {
	switch name {
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
		if first == '{' {
			return namedSchemas
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if first == '[' {
			return schemaList
		}
	case "items":
		if first == '[' { // a tuple, before draft 2020-12
			return schemaList
		}
		return oneSchema
	case "additionalProperties", "propertyNames", "additionalItems", "contains", "not", "if", "then", "else",
		"unevaluatedProperties", "unevaluatedItems", "contentSchema":
		return oneSchema
	}
	return noSchema
}

func (p parser) readValue() (json.RawMessage, error) {
	value, err := p.ReadValue()
	if value = value.Clone(); err == nil && (value[0] == '[' || value[0] == '{') {
		err = value.Compact()
	}
	return json.RawMessage(value), err
}

// readEach calls read with the decoder at each item of an array, or each value of an object.
func (p parser) readEach(read func(name string) error) error {
	open, err := p.ReadToken()
	isObject := open.Kind() == '{'
	for err == nil && p.PeekKind() != '}' && p.PeekKind() != ']' {
		name := ""
		if isObject {
			token, err := p.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		err = read(name)
	}
	if err != nil {
		return err
	}
	_, err = p.ReadToken()
	return err
}

// A draft is known by its number: 4, 6, 7, 2019 or 2020.
const newestDraft = 2020

var draftMarks = map[string]int{"draft-04": 4, "draft-06": 6, "draft-07": 7, "2019-09": 2019, "2020-12": 2020}

// draftWithin returns the draft that s names, or else the one that holds around it.
func (s *Shape) draftWithin(outer int) int {
	if dialect := s.Text("$schema"); dialect != "" {
		for mark, draft := range draftMarks {
			if strings.Contains(dialect, mark) {
				return draft
			}
		}
	}
	return outer
}

// fillFields moves each keyword that has a field into it, here and in the schemas within. That has to
// wait until a schema has been read whole, since $schema may come last.
func (s *Shape) fillFields(draft int) {
	draft = s.draftWithin(draft)
	s.eachChild(func(_ step, child **Shape) { (*child).fillFields(draft) })
	onlyRefCounts := draft < 2019 && s.Keyword("$ref") != nil
	items := find(s.keywords, "items")
	s.legacyTuple = items != nil && items.layout != oneSchema
	s.keywords = slices.DeleteFunc(s.keywords, func(k keyword) bool {
		return (!onlyRefCounts || k.name == "description") && s.fillField(k, draft)
	})
}

// fillField reports whether the keyword has a field, and a value that fits it.
func (s *Shape) fillField(k keyword, draft int) bool {
	tupleName, restName := s.arrayKeywords()
	switch text := textOf(k.value); {
	case k.name == "type" && text != "":
		s.Types = []string{text}
	case k.name == "type" && len(textsOf(k.value)) > 0:
		s.Types = textsOf(k.value)
	case k.name == "required" && textsOf(k.value) != nil:
		s.Required = textsOf(k.value)
	case k.name == "description" && text != "":
		s.Description = text
	case k.name == "default":
		s.Default = k.value
	case k.name == RoleKeyword:
		s.Role = Role(text)
	case k.name == "properties" && string(k.value) == "{}":
		s.Fields = []Field{}
	case k.layout == noSchema:
		s.Secret = s.Secret || k.name == "writeOnly" && string(k.value) == "true" || k.name == "format" && text == "password"
		return false
	case k.name == "properties":
		s.Fields = k.children
	case k.name == "patternProperties":
		s.Patterns = k.children
	case k.name == "additionalProperties":
		s.AdditionalProperties = k.children[0].Shape
	case k.name == "propertyNames":
		s.Keys = k.children[0].Shape
	case k.name == tupleName && k.layout == schemaList && (s.legacyTuple || draft >= 2020):
		s.Tuple = k.shapes()
	case k.name == restName && k.layout == oneSchema:
		s.Items = k.children[0].Shape
	case k.name == "allOf":
		s.AllOf = k.shapes()
	case k.name == "anyOf":
		s.AnyOf = k.shapes()
	case k.name == "oneOf":
		s.OneOf = k.shapes()
	default:
		return false
	}
	return true
}

// arrayKeywords returns the keywords that Tuple and Items are written as.
func (s *Shape) arrayKeywords() (tuple, rest string) {
	if s.legacyTuple {
		return "items", "additionalItems"
	}
	return "prefixItems", "items"
}

func (k *keyword) shapes() []*Shape {
	shapes := make([]*Shape, len(k.children))
	for i := range shapes {
		shapes[i] = k.children[i].Shape
	}
	return shapes
}
