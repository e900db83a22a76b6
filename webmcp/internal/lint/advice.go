package lint

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Advice is webmcp.Manifest.Advice.
func Advice(tools []Tool) []string {
	var found findings
	described := map[string]string{} // the first tool with each description
	for _, t := range tools {
		if strings.Contains(t.Name, ".") {
			found.add(t.Name, "OpenAI's API rejects a dot in a tool's name; use an underscore")
		}
		input, err := shape.Parse(t.InputSchema)
		if err != nil {
			continue // Errors reports it
		}
		found.adviseOnWording(t, input, described)
		found.adviseOnInputSize(t, input)
		if result, err := shape.Parse(t.OutputSchema); err == nil {
			found.adviseOnResultSize(t, result)
			found.adviseOnCredentials(t, input, result)
		}
		for _, field := range input.Fields {
			if !portableFieldName.MatchString(field.Name) {
				found.add(t.Name+"."+field.Name, "Anthropic's API rejects this name; use 1 to 64 of A-Z a-z 0-9 _ . -")
			}
		}
		walkValues(t.Name, input, found.adviseOnValue)
	}
	found.adviseOnTotal(tools)
	return found
}

var (
	portableFieldName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	// propertyEscape finds \p{ or \P{, unless the backslash is itself escaped.
	propertyEscape = regexp.MustCompile(`(^|[^\\])(\\\\)*\\[pP]\{`)
)

func (f *findings) adviseOnValue(path string, s *shape.Shape) {
	_, isObject := sourceOf(s)
	typedElsewhere := s.Keyword("$ref") != nil || len(s.AnyOf)+len(s.OneOf)+len(s.AllOf) > 0
	if isObject && len(s.Types) == 0 && !typedElsewhere {
		f.add(path, "Gemini's API, and OpenAI's in strict mode, reject a value with no type; give it one")
	}
	var enum []json.RawMessage
	_ = json.Unmarshal(s.Keyword("enum"), &enum) // stays empty if there is none
	if slices.ContainsFunc(enum, func(value json.RawMessage) bool { return value[0] != '"' }) {
		f.add(path, "Gemini's API rejects an enum of anything but strings; use strings, or a minimum and a maximum")
	}
	for _, keyword := range []string{"exclusiveMinimum", "exclusiveMaximum", "multipleOf"} {
		if s.Keyword(keyword) != nil {
			f.add(path, "Gemini's API rejects %s; use minimum and maximum, and check the rest in a Validate method", keyword)
		}
	}
	var pattern string
	if json.Unmarshal(s.Keyword("pattern"), &pattern) != nil {
		return
	}
	if propertyEscape.MatchString(pattern) {
		f.add(path, `OpenAI's API rejects \p{…} in a pattern; list the characters, or check them in a Validate method`)
	}
	if !strings.HasPrefix(pattern, "^") || !strings.HasSuffix(pattern, "$") {
		f.add(path, "llama.cpp rejects a pattern that does not start with ^ and end with $; anchor it, or check the rule in a Validate method")
	}
}
