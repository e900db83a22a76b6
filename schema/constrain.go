package schema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// applyKeywords checks a field's keywords against its schema s, then has invopop
// apply them. Those meant for scalars reach the items of arrays at any depth.
func (r *reflector) applyKeywords(s *jsonschema.Schema, t reflect.Type, keywords []keyword, extras string) {
	if len(keywords) == 0 && extras == "" {
		return
	}
	var general, own, forItems []keyword
	for _, k := range keywords {
		if on := keywordRules[k.name].on; on == onUnion {
			r.checkUnion(s, t, k)
			general = append(general, k)
		} else if on == onAny {
			general = append(general, k)
		}
	}
	r.apply(s, general, extras)

	items := s
	for unwrapped(items).Type == "array" && unwrapped(items).Items != nil {
		items = unwrapped(items).Items
	}
	items = unwrapped(items)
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
	r.apply(s, own, "")
	if find(forItems, "enum") != nil {
		items.Enum = nil // the tag narrows the type's own members
	}
	r.apply(items, forItems, "")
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

// unwrapped looks inside what orNull made.
func unwrapped(s *jsonschema.Schema) *jsonschema.Schema {
	if len(s.AnyOf) == 2 && s.AnyOf[1].Type == "null" {
		return s.AnyOf[0]
	}
	return s
}

// apply sets the keywords that invopop would drop for this type, and leaves the rest to it.
func (r *reflector) apply(s *jsonschema.Schema, keywords []keyword, extras string) {
	var rest []keyword
	for _, k := range keywords {
		count, _ := strconv.ParseUint(k.value, 10, 64)
		if keywordRules[k.name].value == booleanValue && k.value != "true" && k.value != "false" {
			r.fail("%s=%s: write true or false", k.name, k.value)
		}
		switch k.name {
		case "readOnly":
			s.ReadOnly = k.value == "true"
		case "writeOnly":
			s.WriteOnly = k.value == "true"
		case "uniqueItems":
			s.UniqueItems = k.value == "true"
		case "minProperties":
			s.MinProperties = &count
		case "maxProperties":
			s.MaxProperties = &count
		case "enum":
			s.Enum = append(s.Enum, r.member(s, k))
		case "example":
			s.Examples = append(s.Examples, r.member(s, k))
		default:
			rest = append(rest, k)
		}
	}
	if len(rest) > 0 || extras != "" {
		tag := invopopTag(rest, s.Description) + reflect.StructTag(" jsonschema_extras:"+strconv.Quote(extras))
		engine([]*jsonschema.Schema{s}).object([]string{"field"}, []reflect.StructTag{tag})
	}
}

func (r *reflector) checkUnion(s *jsonschema.Schema, t reflect.Type, k keyword) {
	if strings.HasSuffix(k.name, "_ref") {
		for ref := range strings.SplitSeq(k.value, ";") {
			if !strings.HasPrefix(ref, "#") {
				r.fail("%s points outside the schema, and nothing is ever loaded; describe %q with a Go type", k.name, ref)
			}
		}
		if s.Items != nil {
			s = s.Items
		}
	}
	narrows := k.name == "type" && (k.value == s.Type || k.value == "integer" && s.Type == "number")
	if s.Type != "" && !narrows && !readsJSON(t) {
		r.fail("%s=%s disagrees with %s, whose JSON is of type %s; use any or json.RawMessage, or remove it", k.name, k.value, t, s.Type)
	}
	if s.Description == anyDescription {
		s.Description = ""
	}
}

var targetTypes = map[target][]string{
	onScalar: {"string", "integer", "number", "boolean"},
	onString: {"string"},
	onNumber: {"integer", "number"},
	onArray:  {"array"},
	onObject: {"object"},
}

func (r *reflector) checkKeyword(s *jsonschema.Schema, k keyword) {
	rule := keywordRules[k.name]
	if types := targetTypes[rule.on]; !slices.Contains(types, s.Type) {
		instead := map[string]string{
			"string": "minLength or maxLength", "integer": "minimum or maximum", "number": "minimum or maximum",
			"array": "minItems or maxItems", "object": "minProperties or maxProperties",
		}[s.Type]
		if instead == "" {
			r.fail("%s applies to type %s, which this is not; remove it", k.name, strings.Join(types, " or "))
		}
		r.fail("%s applies to type %s, not %s; remove it, or use %s", k.name, strings.Join(types, " or "), s.Type, instead)
	}
	switch {
	case rule.value == countValue:
		if _, err := strconv.ParseUint(k.value, 10, 31); err != nil {
			r.fail("%s=%s is not a count; write a whole number, 0 or more", k.name, k.value)
		}
		if s.Type == "array" && s.MinItems != nil && s.MinItems == s.MaxItems {
			r.fail("%s cannot change the length of a Go array; use a slice", k.name)
		}
	case rule.value == numberValue:
		r.checkBound(s, k)
	case k.name == "pattern":
		if _, err := regexp.Compile(k.value); err != nil {
			r.fail("%s", patternFault(k.value, err))
		}
	case k.name == "format" && formatExamples[k.value] == "" && k.value != "password":
		r.fail("unknown format %q; use a pattern, or one of %s", k.value, strings.Join(formatNames(), ", "))
	case k.name == "enum" && s.Enum != nil && !slices.Contains(s.Enum, r.member(s, k)):
		r.fail("enum=%s is not among the members of the field's type; remove it, or add it to the Enum method", k.value)
	}
}

func (r *reflector) checkBound(s *jsonschema.Schema, k keyword) {
	if !isNumber(k.value) {
		r.fail("%s=%s is not a number; write one such as 5 or 2.5", k.name, k.value)
	}
	value := rat(json.Number(k.value))
	if k.name == "multipleOf" {
		if value.Sign() <= 0 {
			r.fail("multipleOf=%s must be above 0; correct it", k.value)
		}
		return
	}
	if h := hintAt(r.hints, s.Comments); h != nil && h.goType != nil && isIntegerKind(h.goType.Kind()) {
		if low, high := integerRange(h.goType); value.Cmp(rat(low)) < 0 || value.Cmp(rat(high)) > 0 {
			r.fail("%s=%s is outside the range of %s, %s to %s; correct it, or use a wider type", k.name, k.value, h.goType, low, high)
		}
	}
}

// member reads the value of a default, enum or example keyword as s's type.
func (r *reflector) member(s *jsonschema.Schema, k keyword) any {
	switch s.Type {
	case "string":
		return k.value
	case "boolean":
		if k.value == "true" || k.value == "false" {
			return k.value == "true"
		}
	case "integer", "number":
		if isNumber(k.value) && (s.Type == "number" || rat(json.Number(k.value)).IsInt()) {
			return json.Number(k.value)
		}
	default:
		r.fail("%s applies to strings, numbers, booleans and arrays of them; remove it", k.name)
	}
	r.fail("%s=%s is not of type %s; correct it", k.name, k.value, s.Type)
	return nil
}

func (r *reflector) checkSatisfiable(s *jsonschema.Schema) {
	count := func(n *uint64) json.Number {
		if n == nil {
			return ""
		}
		return json.Number(strconv.FormatUint(*n, 10))
	}
	for _, pair := range [][2]json.Number{
		{s.Minimum, s.Maximum}, {s.ExclusiveMinimum, s.ExclusiveMaximum},
		{s.Minimum, s.ExclusiveMaximum}, {s.ExclusiveMinimum, s.Maximum},
		{count(s.MinLength), count(s.MaxLength)}, {count(s.MinItems), count(s.MaxItems)},
		{count(s.MinProperties), count(s.MaxProperties)},
	} {
		if pair[0] != "" && pair[1] != "" && rat(pair[0]).Cmp(rat(pair[1])) > 0 {
			r.fail("the lower bound %s is above the upper bound %s, so nothing is valid; correct one", pair[0], pair[1])
		}
	}
}

func patternFault(pattern string, err error) string {
	return fmt.Sprintf("the pattern %s is not valid (%s); rewrite it in Go's regexp syntax, which has no lookaround or backreferences",
		pattern, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
}

func rat(n json.Number) *big.Rat {
	value, _ := new(big.Rat).SetString(string(n))
	return value
}
