package reflector

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// applyKeywords checks a field's keywords, and applies each to its part of the field's shape. The value
// is the field without any choice of null. Items is that of its innermost items, or else the value again.
func (r *reflector) applyKeywords(field, value, items *shape.Shape, keywords []keyword) {
	if len(keywords) == 0 {
		return
	}
	var defaults []string
	for _, k := range keywords {
		switch on := keywordRules[k.name].on; {
		case on == onArray || on == onObject:
			r.checkKeyword(value, k)
		case k.name == "default":
			defaults = append(defaults, r.member(items, k))
		case on >= onScalar:
			r.checkKeyword(items, k)
		}
	}
	if has(keywords, "enum") {
		items.Set("enum", nil) // the tag narrows the type's own members
	}
	for _, k := range keywords {
		switch on := keywordRules[k.name].on; {
		case on == onAny:
			r.set(field, k)
		case on == onArray || on == onObject:
			r.set(value, k)
		case on >= onScalar && k.name != "default":
			r.set(items, k)
		}
	}
	r.checkSatisfiable(value)
	r.checkSatisfiable(items)
	switch {
	case len(defaults) > 0 && value.Kind() == "array":
		field.Default = listOf(defaults)
	case len(defaults) > 1:
		r.fail("default appears twice; keep one")
	case len(defaults) == 1:
		field.Default = json.RawMessage(defaults[0])
	}
}

// innermostItems returns the shape of the items of nested arrays, or s if it is no array.
func innermostItems(s *shape.Shape) *shape.Shape {
	s, _ = s.NonNull()
	for s.Kind() == "array" && s.Items != nil {
		s, _ = s.Items.NonNull()
	}
	return withoutSpecials(s)
}

// set puts one checked keyword into a shape.
func (r *reflector) set(s *shape.Shape, k keyword) {
	switch form := keywordRules[k.name].value; {
	case form == booleanValue && k.value == "true":
		s.Set(k.name, true)
	case form == booleanValue && k.value == "false":
		s.Set(k.name, nil)
	case form == booleanValue:
		r.fail("%s=%s: write true or false", k.name, k.value)
	case form == countValue:
		count, _ := strconv.ParseUint(k.value, 10, 64) // checkKeyword has read it
		s.Set(k.name, count)
	case form == numberValue:
		s.Set(k.name, json.Number(k.value))
	case k.name == "enum":
		s.Set("enum", listOf(append(membersOf(s, "enum"), r.member(s, k))))
	case k.name == "example":
		s.Set("examples", listOf(append(membersOf(s, "examples"), r.member(s, k))))
	case k.name == "description":
		s.Description = k.value
	case k.name == "anchor":
		r.Handwritten = true
		s.Set("$anchor", k.value)
	case k.value != "":
		s.Set(k.name, k.value)
	}
}

// applyUnions applies the keywords that change which JSON types a value of type t may have.
func (r *reflector) applyUnions(s *shape.Shape, t reflect.Type, keywords []keyword) {
	keywords = slices.DeleteFunc(slices.Clone(keywords), func(k keyword) bool { return keywordRules[k.name].on != onUnion })
	for _, k := range keywords {
		r.checkUnion(s, t, k)
	}
	for _, k := range keywords {
		r.Handwritten = true
		if k.name == "type" {
			s.Types = []string{k.value}
		} else {
			addBranches(s, k)
		}
	}
}

// addBranches applies a keyword such as oneof_type or anyof_ref.
func addBranches(s *shape.Shape, k keyword) {
	union, of, _ := strings.Cut(k.name, "_")
	if of == "ref" && s.Items != nil {
		s = s.Items
	}
	branches := &s.OneOf
	if union == "anyof" {
		branches = &s.AnyOf
	}
	for each := range strings.SplitSeq(k.value, ";") {
		if of == "ref" {
			s.Ref, *branches = nil, append(*branches, new(shape.Shape).Set("$ref", each))
		} else {
			s.Types, *branches = nil, append(*branches, shape.Of(each))
		}
	}
}

// The members of an enum are handled as JSON text, so that they can be compared.

// membersOf returns the members of a keyword whose value is a list, or nil if s has none.
func membersOf(s *shape.Shape, keyword string) (members []string) {
	if list := s.Keyword(keyword); list != nil {
		return itemsOf(list)
	}
	return nil
}

func itemsOf(list []byte) (items []string) {
	text := scan.Trusted(list)
	for _, at := range text.Items(0) {
		items = append(items, string(text.Value(at)))
	}
	return items
}

// listOf returns the JSON of a list, or nil if it has no members.
func listOf(members []string) json.RawMessage {
	if len(members) == 0 {
		return nil
	}
	return json.RawMessage("[" + strings.Join(members, ",") + "]")
}

func quoted(text string) string { return string(shape.JSON(text)) }

// enumOf returns a shape that has only the members of an enum.
func enumOf(members ...string) *shape.Shape { return new(shape.Shape).Set("enum", listOf(members)) }
