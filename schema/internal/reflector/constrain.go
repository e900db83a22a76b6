package reflector

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/format"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// checkUnion refuses a keyword that would let in JSON types which the Go type cannot read.
func (r *reflector) checkUnion(s *shape.Shape, t reflect.Type, k keyword) {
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
	narrows := k.name == "type" && (k.value == s.Kind() || k.value == "integer" && s.Kind() == "number")
	if s.Kind() != "" && !narrows && !codec.ReadsJSON(t) {
		r.fail("%s=%s disagrees with %s, whose JSON is of type %s; use any or json.RawMessage, or remove it", k.name, k.value, t, s.Kind())
	}
	if s.Description == shape.AnyDescription {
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

// checkKeyword refuses a keyword that does not fit the schema, or whose value makes no sense.
func (r *reflector) checkKeyword(s *shape.Shape, k keyword) {
	rule := keywordRules[k.name]
	if types := targetTypes[rule.on]; !slices.Contains(types, s.Kind()) {
		instead := map[string]string{
			"string": "minLength or maxLength", "integer": "minimum or maximum", "number": "minimum or maximum",
			"array": "minItems or maxItems", "object": "minProperties or maxProperties",
		}[s.Kind()]
		if instead == "" {
			r.fail("%s applies to type %s, which this is not; remove it", k.name, strings.Join(types, " or "))
		}
		r.fail("%s applies to type %s, not %s; remove it, or use %s", k.name, strings.Join(types, " or "), s.Kind(), instead)
	}
	switch {
	case rule.value == countValue:
		if _, err := strconv.ParseUint(k.value, 10, 31); err != nil {
			r.fail("%s=%s is not a count; write a whole number, 0 or more", k.name, k.value)
		}
		if s.Kind() == "array" && s.Origin != nil && s.Origin.Kind() == reflect.Array && s.GoType == nil {
			r.fail("%s cannot change the length of a Go array; use a slice", k.name)
		}
	case rule.value == numberValue:
		r.checkBound(s, k)
	case k.name == "pattern":
		if _, err := pattern.Portable(k.value); err != nil {
			r.fail("%v", err)
		}
	case k.name == "format" && format.Examples[k.value] == "" && k.value != "password":
		r.fail("unknown format %q; use a pattern, or one of %s", k.value, strings.Join(format.Names(), ", "))
	case k.name == "format" && k.value != "date-time" && s.Origin == reflect.TypeFor[time.Time]() && s.ConvertedFrom == nil:
		r.fail("format=%s disagrees with time.Time, whose JSON is always a date-time; use a string, or a type with its own text methods", k.value)
	case k.name == "enum" && s.Keyword("enum") != nil && !r.hasSourceEnum(s) && !slices.Contains(membersOf(s, "enum"), r.member(s, k)):
		r.fail("enum=%s is not among the members of the field's type; remove it, or add it to the Enum method", k.value)
	}
}

func (r *reflector) checkBound(s *shape.Shape, k keyword) {
	if !isNumber(k.value) {
		r.fail("%s=%s is not a number; write one such as 5 or 2.5", k.name, k.value)
	}
	value := exact(k.value)
	if k.name == "multipleOf" {
		if value.Compare(exact("0")) <= 0 {
			r.fail("multipleOf=%s must be above 0; correct it", k.value)
		}
		return
	}
	if t := s.GoType; t != nil && codec.IsInteger(t) {
		if low, high := codec.IntegerRange(t); value.Compare(exact(low)) < 0 || value.Compare(exact(high)) > 0 {
			r.fail("%s=%s is outside the range of %s, %s to %s; correct it, or use a wider type", k.name, k.value, t, low, high)
		}
	}
}

// member returns the JSON of a default, enum or example keyword, as a value of s's type.
func (r *reflector) member(s *shape.Shape, k keyword) string {
	switch s.Kind() {
	case "string":
		return quoted(k.value)
	case "boolean":
		if k.value == "true" || k.value == "false" {
			return k.value
		}
	case "integer", "number":
		if isNumber(k.value) && (s.Kind() == "number" || exact(k.value).IsInteger()) {
			return k.value
		}
	default:
		r.fail("%s applies to strings, numbers, booleans and arrays of them; remove it", k.name)
	}
	r.fail("%s=%s is not of type %s; correct it", k.name, k.value, s.Kind())
	return ""
}

func (r *reflector) checkSatisfiable(s *shape.Shape) {
	for _, pair := range [][2]string{
		{"minimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"},
		{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
	} {
		if lower, upper := boundOf(s, pair[0]), boundOf(s, pair[1]); lower != "" && upper != "" && exact(lower).Compare(exact(upper)) > 0 {
			r.fail("the lower bound %s is above the upper bound %s, so nothing is valid; correct one", lower, upper)
		}
	}
}

// boundOf returns the number that a keyword has, or "".
func boundOf(s *shape.Shape, keyword string) string {
	if value := string(s.Keyword(keyword)); isNumber(value) {
		return value
	}
	return ""
}

// hasSourceEnum reports whether an enum lists the constants in the source, which a tag may replace.
func (r *reflector) hasSourceEnum(s *shape.Shape) bool {
	return s.Origin != nil && !reflect.New(s.Origin).MethodByName("Enum").IsValid() && r.constantsOf(s.Origin) != nil
}

// isNumber reports whether text is a JSON number that is cheap to compute with.
func isNumber(text string) bool {
	return text != "" && scan.IsNumber(text[0]) && text == strings.TrimSpace(text) && scan.IsValid([]byte(text), scan.Limits{NumberLength: 1000})
}

func exact[T ~string](number T) *decimal.Number { return new(decimal.Parse([]byte(number))) }
