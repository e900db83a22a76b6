package reflector

import (
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Annotate applies a jsonschema tag to the shape of a field, as it would be applied to a
// struct's field. It reports whether the tag has the keywords required and default.
func Annotate(field *shape.Shape, tag string) (required, hasDefault bool, err error) {
	r := &reflector{field: "the jsonschema tag"}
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
	values := valuesOf(field)
	r.applyKeywords(field, values[0], withoutSpecials(values[len(values)-1]), keywords)
	return has(keywords, "required"), has(keywords, "default"), nil
}

// valuesOf returns the shape of a field's values other than null, followed by that of their
// items, and of those items' items.
func valuesOf(s *shape.Shape) (values []*shape.Shape) {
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
