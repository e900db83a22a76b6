package reflector

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// applyKeywords checks a field's keywords against its schema s, and applies them. Those
// meant for scalars reach the items of arrays at any depth.
func (r *reflector) applyKeywords(s *jsonschema.Schema, t reflect.Type, keywords []keyword) {
	if len(keywords) == 0 {
		return
	}
	for _, k := range keywords {
		if keywordRules[k.name].on == onUnion {
			r.checkUnion(s, t, k)
		}
	}
	for _, k := range keywords {
		if on := keywordRules[k.name].on; on == onAny || on == onUnion {
			r.set(s, k)
		}
	}

	items := innermostItems(s)
	var own, forItems []keyword
	var defaults []any
	for _, k := range keywords {
		switch on := keywordRules[k.name].on; {
		case on == onArray || on == onObject:
			r.checkKeyword(s, k)
			own = append(own, k)
		case k.name == "default":
			defaults = append(defaults, r.member(items, k))
		case on >= onScalar:
			r.checkKeyword(items, k)
			forItems = append(forItems, k)
		}
	}
	for _, k := range own {
		r.set(s, k)
	}
	if has(forItems, "enum") {
		items.Enum = nil // the tag narrows the type's own members
	}
	for _, k := range forItems {
		r.set(items, k)
	}
	r.checkSatisfiable(s)
	r.checkSatisfiable(items)

	switch {
	case len(defaults) > 0 && items != s:
		s.Default = defaults
	case len(defaults) > 1:
		r.fail("default appears twice; keep one")
	case len(defaults) == 1:
		s.Default = defaults[0]
	}
}

// innermostItems returns the schema of the items of nested arrays, or s if it is no array.
func innermostItems(s *jsonschema.Schema) *jsonschema.Schema {
	s = withoutNull(s)
	for s.Type == "array" && s.Items != nil {
		s = withoutNull(s.Items)
	}
	return withoutSpecials(s)
}

// set puts one checked keyword into a schema.
func (r *reflector) set(s *jsonschema.Schema, k keyword) {
	switch keywordRules[k.name].value {
	case booleanValue:
		if k.value != "true" && k.value != "false" {
			r.fail("%s=%s: write true or false", k.name, k.value)
		}
		*fieldOf[bool](s, k.name) = k.value == "true"
	case countValue:
		count, _ := strconv.ParseUint(k.value, 10, 64) // checkKeyword has read it
		*fieldOf[*uint64](s, k.name) = &count
	case numberValue:
		*fieldOf[json.Number](s, k.name) = json.Number(k.value)
	case memberValue:
		list := &s.Enum
		if k.name == "example" {
			list = &s.Examples
		}
		*list = append(*list, r.member(s, k))
	default:
		r.setText(s, k)
	}
}

// fieldOf returns the field of a schema that holds a keyword, and is named after it.
func fieldOf[T any](s *jsonschema.Schema, keyword string) *T {
	return schemaField(s, keyword).Addr().Interface().(*T)
}

func schemaField(s *jsonschema.Schema, keyword string) reflect.Value {
	if keyword == "" {
		return reflect.Value{}
	}
	return reflect.ValueOf(s).Elem().FieldByName(strings.ToUpper(keyword[:1]) + keyword[1:])
}

func (r *reflector) setText(s *jsonschema.Schema, k keyword) {
	r.Handwritten = r.Handwritten || k.name == "anchor" || keywordRules[k.name].on == onUnion
	union, of, isUnion := strings.Cut(k.name, "_") // as in oneof_type
	if !isUnion {
		*fieldOf[string](s, k.name) = k.value
		return
	}
	if of == "ref" && s.Items != nil {
		s = s.Items
	}
	branches := &s.OneOf
	if union == "anyof" {
		branches = &s.AnyOf
	}
	for each := range strings.SplitSeq(k.value, ";") {
		if of == "ref" {
			s.Ref, *branches = "", append(*branches, &jsonschema.Schema{Ref: each})
		} else {
			s.Type, *branches = "", append(*branches, &jsonschema.Schema{Type: each})
		}
	}
}
