package reflector

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/format"
	"github.com/gowebmcp/sdk/schema/shape"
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
func (r *reflector) applyHuma(s *shape.Shape, f codec.Field, own []keyword) presence {
	items := innermostItems(s)
	for _, k := range r.humaKeywordsOf(f, items) {
		target := s
		if on := keywordRules[k.name].on; on >= onScalar && on <= onNumber {
			target = items
		}
		switch types := targetTypes[keywordRules[k.name].on]; {
		case overridden(own, k.name):
		case types != nil && !slices.Contains(types, target.Kind()):
			r.warn("huma ignores %s:%q on this type, and so does the schema", k.name, k.value)
		default:
			r.checkHumaKeyword(target, k)
			r.set(target, k)
		}
	}
	r.applyHumaEnum(items, f, own)
	if value := f.Tag.Get("default"); value != "" && r.Input && !overridden(own, "default") {
		s.Default = json.RawMessage(r.humaValue(s, "default", value))
	}
	if value := f.Tag.Get("example"); value != "" && !overridden(own, "example") {
		r.Handwritten = true
		s.Set("examples", listOf([]string{r.humaValue(s, "example", value)}))
	}
	s.Description = cmp.Or(f.Tag.Get("doc"), s.Description)
	if f.Tag.Get("deprecated") == "true" {
		s.Set("deprecated", true)
	}
	return humaPresence(f)
}

func (r *reflector) checkHumaKeyword(s *shape.Shape, k keyword) {
	if keywordRules[k.name].on >= onScalar {
		r.checkKeyword(s, k)
	}
}

func (r *reflector) humaKeywordsOf(f codec.Field, items *shape.Shape) []keyword {
	var keywords []keyword
	for _, name := range humaKeywords {
		if value := f.Tag.Get(name); value != "" {
			keywords = append(keywords, keyword{name, value})
		}
	}
	switch name := strings.TrimPrefix(f.Tag.Get("format"), "idn-"); {
	case name == "" || items.Kind() != "string":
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

func (r *reflector) applyHumaEnum(items *shape.Shape, f codec.Field, own []keyword) {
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
	for i, member := range members {
		members[i] = r.humaValue(items, "enum", member)
	}
	items.Set("enum", listOf(members))
}

// humaValue returns the JSON of a value as huma reads it: text as it is, a list of strings with commas, and all else as JSON.
func (r *reflector) humaValue(s *shape.Shape, tag, text string) string {
	switch {
	case s.Kind() == "string":
		return quoted(text)
	case s.Kind() == "array" && s.Items.Kind() == "string" && !strings.HasPrefix(text, "["):
		var items []string
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, quoted(strings.TrimSpace(item)))
		}
		return string(listOf(items))
	}
	value := jsontext.Value(text)
	if err := value.Compact(); err != nil {
		r.fail("the %s tag's value %s is not JSON; correct it", tag, text)
	}
	return string(value)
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
func humaAllowsNull(s *shape.Shape, f codec.Field) bool {
	if said := f.Tag.Get("nullable"); said != "" {
		return said == "true"
	}
	isScalarPointer := f.Type.Kind() == reflect.Pointer && slices.Contains(targetTypes[onScalar], s.Kind())
	return humaPresence(f) == mustBePresent && (isScalarPointer || s.Kind() == "array")
}

// addHumaDependents applies a dependentRequired tag to the field's object.
func addHumaDependents(object *shape.Shape, f codec.Field) {
	names := strings.TrimSpace(f.Tag.Get("dependentRequired"))
	if names == "" {
		return
	}
	var dependents map[string][]string
	_ = json.Unmarshal(object.Keyword("dependentRequired"), &dependents) // there may be none yet
	object.Set("dependentRequired", with(dependents, f.JSONName, strings.Split(names, ",")))
}
