package shape

import (
	"encoding/json"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
)

// A scope is what a schema inherits from those around it.
type scope struct {
	// base is the URL against which references are resolved.
	base string
	// draft is 4, 6, 7, 2019 or 2020.
	draft int
}

var draftMarks = map[string]int{"draft-04": 4, "draft-06": 6, "draft-07": 7, "2019-09": 2019, "2020-12": 2020}

// interpretDocument fills in the exported fields of every shape.
func (p *parser) interpretDocument(root *Shape) {
	top := scope{base: "memory:///schema.json", draft: 2020}
	p.name(top.base, root)
	p.interpret(root, top)
	p.resolveAll()
	for _, s := range p.choices {
		s.findTag()
	}
}

func (p *parser) interpret(s *Shape, in scope) {
	s.Never = string(s.source) == "false"
	if dialect := s.text("$schema"); dialect != "" {
		for mark, draft := range draftMarks {
			if strings.Contains(dialect, mark) {
				in.draft = draft
			}
		}
	}
	in = p.noteReferences(s, in)
	onlyRefCounts := in.draft < 2019 && s.Keyword("$ref") != nil
	s.Description = s.text("description")
	for _, k := range s.keywords {
		for _, child := range k.children {
			p.interpret(child.Shape, in)
		}
		if !onlyRefCounts {
			s.interpretKeyword(k, in.draft)
		}
	}
	if (s.AnyOf == nil) != (s.OneOf == nil) {
		p.choices = append(p.choices, s)
	}
}

func (s *Shape) interpretKeyword(k keyword, draft int) {
	switch k.name {
	case "type":
		s.Types = texts(k.value)
	case "default":
		s.Default = k.value
	case "writeOnly":
		s.Secret = s.Secret || string(k.value) == "true"
	case "format":
		s.Secret = s.Secret || string(k.value) == `"password"`
	case "required":
		s.Required = texts(k.value)
	case "properties":
		s.Fields = k.children
	case "patternProperties":
		s.Patterns = k.children
	case "additionalProperties":
		s.Others = k.children[0].Shape
	case "propertyNames":
		s.Keys = k.children[0].Shape
	case "prefixItems":
		if draft >= 2020 {
			s.Tuple = k.shapes()
		}
	case "items":
		if layoutOf(k.name, k.value) == schemaList {
			s.Tuple, s.Items = k.shapes(), s.Subschema("additionalItems")
		} else {
			s.Items = k.children[0].Shape
		}
	case "allOf":
		s.AllOf = k.shapes()
	case "anyOf":
		s.AnyOf = k.shapes()
	case "oneOf":
		s.OneOf = k.shapes()
	}
}

func (k keyword) shapes() []*Shape {
	shapes := make([]*Shape, len(k.children))
	for i := range shapes {
		shapes[i] = k.children[i].Shape
	}
	return shapes
}

// text returns the value of a keyword if it is a string, and otherwise "".
func (s *Shape) text(name string) string {
	if value := s.Keyword(name); value != nil && value[0] == '"' {
		return texts(value)[0]
	}
	return ""
}

// texts reads a string or a list of strings, and returns nil for any other value.
func texts(value json.RawMessage) []string {
	var one string
	if len(value) > 0 && value[0] == '"' && jsonv2.Unmarshal(value, &one) == nil {
		return []string{one}
	}
	var list []string
	if jsonv2.Unmarshal(value, &list) != nil {
		return nil
	}
	return list
}
