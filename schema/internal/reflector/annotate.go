package reflector

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Annotate applies a jsonschema tag to the shape of a field in a draft, as it would be applied to
// a struct's field. It reports whether the tag has the keywords required and default.
func Annotate(field *shape.Shape, tag string) (required, hasDefault bool, err error) {
	r := &reflector{field: "the jsonschema tag", facts: map[*jsonschema.Schema]*goFacts{}}
	defer func() {
		if err = r.failure; err != nil {
			_ = recover() // it is the failure
		}
	}()
	keywords := r.parseKeywords(tag)
	for i, k := range keywords {
		if on := keywordRules[k.name].on; k.name != "required" && (on == onField || on == onUnion) {
			r.fail("%s would change which values the handler must read, so a rule cannot add it; remove it", k.name)
		}
		if portable, err := pattern.Portable(k.value); k.name == "pattern" && err == nil {
			keywords[i].value = portable
		}
	}
	values := valueAndItems(field)
	sketches, before := make([]*jsonschema.Schema, len(values)), make([]map[string]json.RawMessage, len(values))
	for i, value := range slices.Backward(values) {
		sketches[i] = r.sketch(value)
		before[i] = keywordsIn(*sketches[i])
		if i+1 < len(values) {
			sketches[i].Items = sketches[i+1]
		}
	}
	r.applyKeywords(sketches[0], nil, keywords)
	for i, value := range values {
		after := keywordsIn(*sketches[i])
		for _, name := range slices.Sorted(maps.Keys(after)) {
			switch {
			case bytes.Equal(before[i][name], after[name]):
			case i == 0 && (name == "default" || keywordRules[name].on == onAny):
				field.Set(name, after[name]) // these are said of a value that may be null, and not of its other choice
			default:
				value.Set(name, after[name])
			}
		}
	}
	return has(keywords, "required"), has(keywords, "default"), nil
}

// valueAndItems returns the shape of a field's values other than null, followed by that of their
// items, and of those items' items.
func valueAndItems(s *shape.Shape) (values []*shape.Shape) {
	for seen := map[*shape.Shape]bool{}; s != nil && !seen[s]; {
		seen[s] = true
		switch inner, nullable := s.NonNull(); {
		case nullable:
			s = inner
		case s.Ref != nil && s.Types == nil && !seen[s.Ref]:
			s = s.Ref
		default:
			values, s = append(values, s), s.Items
		}
	}
	return values
}

// sketch returns those keywords of a shape that a tag can see or change.
func (r *reflector) sketch(s *shape.Shape) *jsonschema.Schema {
	sketch := &jsonschema.Schema{}
	for name, value := range s.Keywords() {
		setParsed(sketch, name, value)
	}
	sketch.Type = s.Kind()
	return r.heldBy(s.GoType, sketch)
}

func keywordsIn(s jsonschema.Schema) (keywords map[string]json.RawMessage) {
	s.Items = nil
	document, _ := s.MarshalJSON()          // its values were read from JSON
	_ = json.Unmarshal(document, &keywords) // a schema with no keywords is written as true
	return keywords
}
