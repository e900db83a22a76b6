package webmcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"
)

// Chrome's advice on size, in characters.
const (
	advisedName             = 30
	advisedDescription      = 500
	advisedFieldDescription = 150
)

// Lint checks the tools against Chrome's advice on size and the schema shapes that
// models reject. Each finding names a tool, a fault and its remedy.
func (m Manifest) Lint() []string {
	var l linter
	for _, t := range m.Tools {
		l.tool = t.Name
		l.length("", "name", t.Name, advisedName)
		l.length("", "description", t.Description, advisedDescription)
		if len(t.InputSchema) == 0 {
			continue
		}
		var root map[string]any
		if json.Unmarshal(t.InputSchema, &root) != nil || root["type"] != "object" {
			l.add("", `the input schema is not of type "object"; wrap the input in an object with named properties`)
			continue
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
			if root[keyword] != nil {
				l.add("", "models reject %s at the top of an input schema; split the tool, or move the choice into a property", keyword)
			}
		}
		l.schema("", root)
	}
	return l.findings
}

type linter struct {
	tool     string
	findings []string
}

func (l *linter) add(path, format string, args ...any) {
	l.findings = append(l.findings, l.tool+path+": "+fmt.Sprintf(format, args...))
}

func (l *linter) length(path, what, text string, advised int) {
	if n := utf8.RuneCountInString(text); n > advised {
		l.add(path, "the %s has %d characters; shorten it to %d, as Chrome advises", what, n, advised)
	}
}

func (l *linter) schema(path string, value any) {
	s, ok := value.(map[string]any)
	if !ok {
		l.add(path, "clients reject the schema %v; use an object with a type or a description", value)
		return
	}
	if _, union := s["type"].([]any); union {
		l.add(path, "some models reject a list of types; give one type, and leave the field out of required if it is optional")
	}
	if s["$ref"] != nil {
		l.add(path, "some models reject $ref; inline the schema, or flatten a recursive type into a list with parent IDs")
	}
	if s["type"] == "array" && s["items"] == nil {
		l.add(path, "some models reject an array without items; say what it holds")
	}
	properties, _ := s["properties"].(map[string]any)
	required, listed := s["required"].([]any)
	if listed && len(required) == 0 {
		l.add(path, "some models reject an empty required list; leave it out")
	}
	for _, name := range required {
		if properties != nil && properties[fmt.Sprint(name)] == nil {
			l.add(path, "%q is required but is not a property; describe it, or remove it from required", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		field, _ := properties[name].(map[string]any)
		description, _ := field["description"].(string)
		l.length(path+"."+name, "name", name, advisedName)
		l.length(path+"."+name, "description", description, advisedFieldDescription)
		l.schema(path+"."+name, properties[name])
	}
	if items := s["items"]; items != nil {
		l.schema(path+"[]", items)
	}
	if values, ok := s["additionalProperties"].(map[string]any); ok {
		l.schema(path+".*", values)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices, _ := s[keyword].([]any)
		for _, choice := range choices {
			l.schema(path, choice)
		}
	}
}
