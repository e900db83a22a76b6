package shape

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Document returns the JSON Schema of a frozen shape.
func (s *Shape) Document() json.RawMessage { return s.appendJSON(nil) }

// MarshalJSON returns [Shape.Document].
func (s *Shape) MarshalJSON() ([]byte, error) { return s.Document(), nil }

func (s *Shape) appendJSON(out []byte) []byte {
	if s.Never {
		return append(out, "false"...)
	}
	all := s.sortedKeywords()
	if len(all) == 0 && s.literal != nil {
		return append(out, s.literal...)
	}
	out = append(out, '{')
	for i := range all {
		out = all[i].appendValue(appendName(appendComma(out, i), all[i].name))
	}
	return append(out, '}')
}

func (k *keyword) appendValue(out []byte) []byte {
	switch k.layout {
	case oneSchema:
		return k.children[0].Shape.appendJSON(out)
	case schemaList:
		out = append(out, '[')
		for i := range k.children {
			out = k.children[i].Shape.appendJSON(appendComma(out, i))
		}
		return append(out, ']')
	case namedSchemas:
		out = append(out, '{')
		for i := range k.children {
			out = k.children[i].Shape.appendJSON(appendName(appendComma(out, i), k.children[i].Name))
		}
		return append(out, '}')
	default:
		return append(out, k.value...)
	}
}

func appendComma(out []byte, index int) []byte {
	if index == 0 {
		return out
	}
	return append(out, ',')
}

func appendName(out []byte, name string) []byte { return append(appendQuoted(out, name), ':') }

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // it mends what is not UTF-8
	return out
}

// allKeywords returns the keywords that the fields of s hold, and the others.
func (s *Shape) allKeywords() []keyword {
	all := make([]keyword, 0, len(s.keywords)+5)
	s.eachChild(func(at step, child **Shape) {
		if len(all) == 0 || all[len(all)-1].name != at.keyword {
			all = append(all, keyword{name: at.keyword, layout: at.layout})
		}
		last := &all[len(all)-1]
		last.children = append(last.children, Field{Name: at.name, Shape: *child})
	})
	add := func(name string, value []byte) { all = append(all, keyword{name: name, value: value}) }
	if s.Fields != nil && len(s.Fields) == 0 {
		add("properties", []byte("{}"))
	}
	if len(s.Types) == 1 {
		add("type", appendQuoted(nil, s.Types[0]))
	} else if s.Types != nil {
		add("type", JSON(s.Types))
	}
	if len(s.Required) > 0 { // some models reject an empty list
		add("required", JSON(s.Required))
	}
	if s.Description != "" {
		add("description", appendQuoted(nil, s.Description))
	}
	if s.Default != nil {
		add("default", s.Default)
	}
	for _, k := range s.keywords {
		if k.layout == noSchema && find(all, k.name) == nil {
			all = append(all, k)
		}
	}
	return all
}

func (s *Shape) sortedKeywords() []keyword {
	rank := func(name string) int {
		if i := slices.Index(s.Order, name); i >= 0 {
			return i - len(s.Order)
		}
		return cmp.Or(usualOrder[name], len(usualOrder)+1)
	}
	all := s.allKeywords()
	slices.SortStableFunc(all, func(a, b keyword) int { return rank(a.name) - rank(b.name) })
	return all
}

// usualOrder is that of invopop/jsonschema, from 1.
var usualOrder = func() map[string]int {
	ranks := map[string]int{}
	for i, name := range []string{
		"$schema", "$id", "$anchor", "$ref", "$dynamicRef", "$defs", "$comment", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"dependentSchemas", "prefixItems", "items", "contains", "properties", "patternProperties", "additionalProperties", "propertyNames",
		"type", "enum", "const", "multipleOf", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum", "maxLength", "minLength", "pattern",
		"maxItems", "minItems", "uniqueItems", "maxContains", "minContains", "maxProperties", "minProperties", "required", "dependentRequired",
		"format", "contentEncoding", "contentMediaType", "contentSchema", "title", "description", "default", "deprecated", "readOnly", "writeOnly", "examples",
	} {
		ranks[name] = i + 1
	}
	return ranks
}()
