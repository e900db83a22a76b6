package shape

import (
	"encoding/json"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A keyword is one member of a schema object. Its value is either JSON or some schemas.
type keyword struct {
	name     string
	value    json.RawMessage
	layout   layout
	children []Field // named only in the layout namedSchemas
}

// A layout says how a keyword's value holds schemas.
type layout int

const (
	noSchema layout = iota
	oneSchema
	schemaList
	namedSchemas
)

// Keyword returns the JSON value of one of the schema's keywords, or nil if it is absent.
func (s *Shape) Keyword(name string) json.RawMessage {
	keywords := s.keywords
	if slices.Contains(fieldKeywords, name) {
		keywords = s.allKeywords()
	}
	switch k := find(keywords, name); {
	case k == nil:
		return nil
	case k.layout == noSchema:
		return k.value
	default:
		return k.appendValue(nil)
	}
}

// fieldKeywords are the keywords that a field of [Shape] may hold.
var fieldKeywords = []string{
	"type", "description", "default", "properties", "required", "patternProperties", "additionalProperties", "propertyNames",
	"prefixItems", "items", "additionalItems", "allOf", "anyOf", "oneOf",
}

// Keywords returns the names of the schema's keywords, in the order that they are written.
func (s *Shape) Keywords() []string {
	all := s.sortedKeywords()
	names := make([]string, len(all))
	for i := range all {
		names[i] = all[i].name
	}
	return names
}

// Text returns the value of a keyword if it is a string, and otherwise "".
func (s *Shape) Text(name string) string { return textOf(s.Keyword(name)) }

// Flag reports whether a keyword has the value true.
func (s *Shape) Flag(name string) bool { return string(s.Keyword(name)) == "true" }

// Enum returns the JSON of each member of the enum keyword, or nil if there is none.
func (s *Shape) Enum() (members []json.RawMessage) {
	if list := s.Keyword("enum"); list != nil && json.Unmarshal(list, &members) != nil {
		return nil
	}
	return members
}

// Subschema returns the shape under a keyword that has no field, and whose value is one schema, such as
// not, if or contains. It returns nil if there is none.
func (s *Shape) Subschema(name string) *Shape {
	if k := find(s.keywords, name); k != nil && k.layout == oneSchema {
		return k.children[0].Shape
	}
	return nil
}

// Set gives a keyword a value, and returns s. The value is a *Shape, a json.RawMessage, or anything
// else that has a JSON form. A value of nil removes the keyword, unless a field of [Shape] holds it.
func (s *Shape) Set(name string, value any) *Shape {
	k := keyword{name: name}
	switch value := value.(type) {
	case nil:
	case *Shape:
		if value != nil {
			k.layout, k.children = oneSchema, []Field{{Shape: value}}
		}
	case json.RawMessage:
		k = keywordOf(name, value)
	default:
		k = keywordOf(name, JSON(value))
	}
	if !k.hasValue() || !s.fillField(k, newestDraft) {
		s.put(k)
	}
	return s
}

// keywordOf parses the schemas in a keyword's value, if it has any.
func keywordOf(name string, value json.RawMessage) keyword {
	if layoutOf(name, jsontext.Value(value).Kind()) == noSchema || value == nil {
		return keyword{name: name, value: value}
	}
	k, _ := newParser(value).readKeyword(name) // it is JSON
	for _, child := range k.children {
		child.Shape.fillFields(newestDraft)
	}
	return k
}

func (k *keyword) hasValue() bool { return k.value != nil || k.children != nil }

// put adds or replaces a keyword, or removes it if it has no value.
func (s *Shape) put(k keyword) {
	if find(s.keywords, k.name) != nil {
		s.keywords = slices.DeleteFunc(slices.Clone(s.keywords), func(old keyword) bool { return old.name == k.name })
	}
	if k.hasValue() {
		s.keywords = append(slices.Clip(s.keywords), k)
	}
}

// JSON returns the JSON of a value for a schema, such as a default. It panics if the value has none.
func JSON(value any) json.RawMessage {
	if number, isNumber := value.(json.Number); isNumber {
		return json.RawMessage(number)
	}
	data, err := jsonv2.Marshal(value, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return data
}

func find(keywords []keyword, name string) *keyword {
	for i := range keywords {
		if keywords[i].name == name {
			return &keywords[i]
		}
	}
	return nil
}

// textOf returns the text of a JSON string, and "" for any other value.
func textOf(value json.RawMessage) string {
	if len(value) == 0 || value[0] != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value) // it is JSON
	return string(text)
}

// textsOf reads a list of strings, and returns nil for any other value.
func textsOf(value json.RawMessage) (list []string) {
	if value == nil || jsonv2.Unmarshal(value, &list) != nil {
		return nil
	}
	return list
}
