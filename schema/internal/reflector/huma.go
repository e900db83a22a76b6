package reflector

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/format"
)

var (
	// humaKeywords are huma's tags that mean what the JSON Schema keyword of the same name does.
	humaKeywords = []string{
		"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
		"minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "readOnly", "writeOnly",
	}
	humaParameters = []string{"path", "query", "header", "cookie"}
	humaTags       = slices.Concat(humaKeywords, humaParameters, []string{
		"doc", "format", "enum", "const", "default", "example", "required", "nullable", "hidden", "deprecated",
		"dependentRequired", "patternDescription", "timeFormat", "encoding",
	})
)

// applyHuma applies the tags of danielgtaylor/huma to a field's schema.
func (r *reflector) applyHuma(s *jsonschema.Schema, f codec.Field, own []keyword) presence {
	items := innermostItems(s)
	for _, k := range r.humaKeywordsOf(f, items) {
		target := s
		if on := keywordRules[k.name].on; on >= onScalar && on <= onNumber {
			target = items
		}
		switch types := targetTypes[keywordRules[k.name].on]; {
		case overridden(own, k.name):
		case types != nil && !slices.Contains(types, target.Type):
			r.skip(k.name + ":" + k.value)
		default:
			r.checkHumaKeyword(target, k)
			r.set(target, k)
		}
	}
	r.applyHumaEnum(items, f, own)
	if value := f.Tag.Get("default"); value != "" && r.Input && !overridden(own, "default") {
		s.Default = r.humaValue(s, "default", value)
	}
	if value := f.Tag.Get("example"); value != "" && !overridden(own, "example") {
		s.Examples, r.Handwritten = []any{r.humaValue(s, "example", value)}, true
	}
	s.Description = cmp.Or(f.Tag.Get("doc"), s.Description)
	s.Deprecated = s.Deprecated || f.Tag.Get("deprecated") == "true"
	return humaPresence(f)
}

func (r *reflector) checkHumaKeyword(s *jsonschema.Schema, k keyword) {
	if keywordRules[k.name].on >= onScalar {
		r.checkKeyword(s, k)
	}
}

func (r *reflector) humaKeywordsOf(f codec.Field, items *jsonschema.Schema) []keyword {
	var keywords []keyword
	for _, name := range humaKeywords {
		if value := f.Tag.Get(name); value != "" {
			keywords = append(keywords, keyword{name, value})
		}
	}
	switch name := strings.TrimPrefix(f.Tag.Get("format"), "idn-"); {
	case name == "" || items.Type != "string":
	case name == "duration" || name == "ip" || name == "date-time-http": // huma's duration is Go's, not ISO 8601's
		r.skip("format:" + name)
	case format.Examples[name] != "" || name == "password":
		keywords = append(keywords, keyword{"format", name})
	}
	if layout := f.Tag.Get("timeFormat"); layout != "" {
		r.skip("timeFormat:" + layout)
	}
	return keywords
}

func (r *reflector) applyHumaEnum(items *jsonschema.Schema, f codec.Field, own []keyword) {
	var members []string
	if list := f.Tag.Get("enum"); list != "" {
		members = strings.Split(list, ",")
	}
	if only := f.Tag.Get("const"); only != "" {
		members = []string{only}
	}
	if members == nil || overridden(own, "enum") {
		return
	}
	items.Enum = nil
	for _, member := range members {
		items.Enum = append(items.Enum, r.humaValue(items, "enum", member))
	}
}

// humaValue reads a value as huma does: text as it is, a list of strings with commas, and all else as JSON.
func (r *reflector) humaValue(s *jsonschema.Schema, tag, text string) any {
	switch {
	case s.Type == "string":
		return text
	case s.Type == "array" && s.Items.Type == "string" && !strings.HasPrefix(text, "["):
		var items []any
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, strings.TrimSpace(item))
		}
		return items
	}
	var value any
	if err := unmarshalExactly([]byte(text), &value); err != nil {
		r.fail("the %s tag's value %s is not JSON; correct it", tag, text)
	}
	return value
}

func humaPresence(f codec.Field) presence {
	isParameter := slices.ContainsFunc(humaParameters, func(key string) bool { return f.Tag.Get(key) != "" })
	required := f.Tag.Get("path") != "" || !isParameter && !f.Omittable() && (f.Name != "Body" || f.Type.Kind() != reflect.Pointer)
	if said := f.Tag.Get("required"); said != "" {
		required = said == "true"
	}
	if required && f.Tag.Get("readOnly") != "true" {
		return mustBePresent
	}
	return mayBeAbsent
}

// humaAllowsNull reports whether huma takes null for a field. For one that may be absent, a
// repair does that already.
func humaAllowsNull(s *jsonschema.Schema, f codec.Field) bool {
	if said := f.Tag.Get("nullable"); said != "" {
		return said == "true"
	}
	isScalarPointer := f.Type.Kind() == reflect.Pointer && slices.Contains(targetTypes[onScalar], s.Type)
	return humaPresence(f) == mustBePresent && (isScalarPointer || s.Type == "array")
}

// addHumaDependents applies a dependentRequired tag to the field's object.
func addHumaDependents(object *jsonschema.Schema, f codec.Field) {
	names := strings.TrimSpace(f.Tag.Get("dependentRequired"))
	if names == "" {
		return
	}
	if object.DependentRequired == nil {
		object.DependentRequired = map[string][]string{}
	}
	object.DependentRequired[f.JSONName] = strings.Split(names, ",")
}
