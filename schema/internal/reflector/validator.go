package reflector

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
)

// go-playground/validator, which gin uses too, looks at the decoded struct, where an absent
// field is a zero value. So a field is required exactly when its zero value breaks a rule.

func (r *reflector) validatorRules(f codec.Field) []string {
	tag := f.Tag.Get(r.ruled.validator)
	if tag == "" || tag == "-" || r.ruled.unreached {
		return nil
	}
	return strings.Split(tag, ",")
}

// validatorReaches reports whether the validator looks at the structs within a field.
func (r *reflector) validatorReaches(f codec.Field) bool {
	rules, t := r.validatorRules(f), codec.Deref(f.Type)
	if r.ruled.unreached || f.Tag.Get(r.ruled.validator) == "-" || slices.Contains(rules, "structonly") || slices.Contains(rules, "nostructlevel") {
		return false
	}
	for _, rule := range rules {
		if rule == "dive" && isCollection(t) {
			t = codec.Deref(t.Elem())
		}
	}
	hasRules := func(inner reflect.Type) bool {
		return inner.Kind() == reflect.Struct && hasAnyTag(inner, r.ruled.validator)
	}
	if isCollection(t) && codec.Contains(t, hasRules) {
		r.skip("(the rules of its items, which the validator too ignores without dive)")
	}
	return !isCollection(t)
}

func isCollection(t reflect.Type) bool {
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map
}

func (r *reflector) applyValidator(s *jsonschema.Schema, f codec.Field, own []keyword) presence {
	if r.applyRules(s, f.Type, r.validatorRules(f), own, true) {
		return mustBePresent
	}
	return mayBeAbsent
}

// applyRules applies a list of rules to the schema of a value of type t, and reports whether
// the zero value breaks them.
func (r *reflector) applyRules(s *jsonschema.Schema, declared reflect.Type, rules []string, own []keyword, isField bool) (zeroBreaks bool) {
	s = withoutNull(s)
	isPointer, t := declared.Kind() == reflect.Pointer, codec.Deref(declared)
	if dive := slices.Index(rules, "dive"); dive >= 0 {
		r.dive(s, t, rules[dive+1:], own)
		rules = rules[:dive]
	}
	// The validator stops at an omitempty wherever it stands, so a zero value meets only the rules before it.
	if i := slices.IndexFunc(rules, func(rule string) bool { return rule == "omitempty" || rule == "omitzero" }); i > 0 {
		zeroBreaks = r.applyRules(s, declared, rules[:i], own, isField)
		r.applyRules(s, declared, rules[i:], own, isField && !zeroBreaks)
		return zeroBreaks
	}
	skipsZero := len(rules) > 0 && (rules[0] == "omitempty" || rules[0] == "omitzero")
	skipsNil := skipsZero || len(rules) > 0 && rules[0] == "omitnil"
	required := slices.Contains(rules, "required") && !skipsNil

	limits := &jsonschema.Schema{Type: r.plainType(s, t)}
	for _, rule := range rules {
		if !slices.Contains([]string{"required", "omitempty", "omitzero", "omitnil", "structonly", "nostructlevel"}, rule) && !r.addRule(limits, t, rule, own) {
			r.skip(rule)
		}
	}
	zeroBreaks = breaksOnZero(limits)
	switch {
	case isPointer && (len(rules) == 0 || rules[0] != "omitzero"):
		narrow(s, limits)
		return len(rules) > 0 && !skipsNil && !isConditional(rules[0])
	case t.Kind() == reflect.Struct && t != timeType: // the validator ignores required on a struct, and looks inside
		return !isPointer && !skipsZero && len(r.resolved(s).Required) > 0 && r.resolved(s).Properties != nil
	case isCollection(t) && t.Kind() != reflect.Array && skipsNil:
		zeroBreaks = false
	case skipsZero && zeroBreaks:
		// A field's blank string is repaired to an absent one, which keeps the schema plain.
		if !isField || limits.Type != "string" {
			allowZero(limits)
		}
		zeroBreaks = false
	case required && !zeroBreaks && !overridden(own, "minLength") && !overridden(own, "minimum"):
		refuseZero(limits, s.Minimum == "0")
	}
	narrow(s, limits)
	return required || zeroBreaks
}

func (r *reflector) resolved(s *jsonschema.Schema) *jsonschema.Schema {
	if definition := r.definitionAt(s.Ref); definition != nil {
		return definition
	}
	return s
}

// isConditional reports the rules, such as required_if, that the validator asks about a nil pointer too.
func isConditional(rule string) bool {
	return strings.HasPrefix(rule, "required_") || strings.HasPrefix(rule, "excluded_") || strings.HasPrefix(rule, "skip_unless")
}

// dive applies the rules after a dive to the items of a list, or the keys and values of a map.
func (r *reflector) dive(s *jsonschema.Schema, t reflect.Type, rules []string, own []keyword) {
	inner := s.Items
	if t.Kind() == reflect.Map {
		inner = s.AdditionalProperties
	}
	if !isCollection(t) || inner == nil || r.plainType(s, t) == "" {
		r.skip(strings.Join(append([]string{"dive"}, rules...), ","))
		return
	}
	if end := slices.Index(rules, "endkeys"); end > 0 && rules[0] == "keys" && t.Kind() == reflect.Map {
		if s.PropertyNames == nil {
			s.PropertyNames = &jsonschema.Schema{Type: "string"}
		}
		r.applyRules(s.PropertyNames, t.Key(), rules[1:end], nil, false)
		rules = rules[end+1:]
	}
	// Of a field's own keywords, only those for scalars reach its items.
	own = slices.DeleteFunc(slices.Clone(own), func(k keyword) bool { return keywordRules[k.name].on >= onArray || t.Kind() == reflect.Map })
	r.applyRules(inner, t.Elem(), rules, own, false)
}

// plainType returns the JSON type of a value whose JSON is its Go value, so that a rule for
// the one is a rule for the other. For any other value it returns "".
func (r *reflector) plainType(s *jsonschema.Schema, t reflect.Type) string {
	isBytes := s.ContentEncoding != ""
	if inner, _ := r.standIn(t); inner != nil || isBytes || t.Kind() == reflect.Struct || r.hasCodecMethods(t) || s.Type != jsonTypeOf(t) {
		return ""
	}
	return s.Type
}

// breaksOnZero reports whether limits refuse "", 0, false, or a nil slice or map.
func breaksOnZero(limits *jsonschema.Schema) bool {
	positive := func(count *uint64) bool { return count != nil && *count > 0 }
	side := func(bound json.Number, ifUnset int) int {
		if bound == "" {
			return ifUnset
		}
		return exact(bound).Compare(exact("0"))
	}
	passes := func(s *jsonschema.Schema) bool { return !breaksOnZero(s) }
	blank, _ := pattern.Compile(limits.Pattern) // addRule has written it
	return positive(limits.MinLength) || positive(limits.MinItems) || positive(limits.MinProperties) ||
		side(limits.Minimum, 0) > 0 || side(limits.Maximum, 0) < 0 || side(limits.ExclusiveMinimum, -1) >= 0 || side(limits.ExclusiveMaximum, 1) <= 0 ||
		limits.Format != "" || !blank.MatchString("") ||
		limits.Enum != nil && !slices.ContainsFunc(limits.Enum, isZero) ||
		limits.Not != nil && passes(limits.Not) ||
		limits.AnyOf != nil && !slices.ContainsFunc(limits.AnyOf, passes) || slices.ContainsFunc(limits.AllOf, breaksOnZero)
}

func isZero(member any) bool {
	number, isNumber := member.(json.Number)
	return member == "" || member == false || isNumber && exact(number).Digits() == 0
}

var zeroOfType = map[string]any{"string": "", "integer": json.Number("0"), "number": json.Number("0"), "boolean": false}

// allowZero widens limits that refuse the zero value, in the plainest way that there is.
func allowZero(limits *jsonschema.Schema) {
	zero, wider := zeroOfType[limits.Type], *limits
	switch {
	case zero == nil:
		return
	case limits.Enum != nil:
		wider.Enum = append([]any{zero}, limits.Enum...)
	case limits.Type == "integer" && limits.Minimum == "1" || limits.ExclusiveMinimum == "0":
		wider.Minimum, wider.ExclusiveMinimum = "0", ""
	}
	if breaksOnZero(&wider) {
		wider = jsonschema.Schema{Type: limits.Type, AnyOf: []*jsonschema.Schema{new(*limits), {Type: limits.Type, Enum: []any{zero}}}}
	}
	*limits = wider
}

// refuseZero narrows limits that allow the zero value, as the rule required does.
func refuseZero(limits *jsonschema.Schema, unsigned bool) {
	switch zero := zeroOfType[limits.Type]; {
	case zero == nil:
	case len(limits.Enum) > 1:
		limits.Enum = slices.DeleteFunc(limits.Enum, isZero)
	case limits.Type == "boolean":
		narrow(limits, &jsonschema.Schema{Enum: []any{true}})
	case limits.Type == "string":
		limits.MinLength = new(uint64(1))
	case limits.Type == "integer" && (unsigned || limits.Minimum == "0"):
		limits.Minimum = "1"
	case limits.Minimum == "0":
		limits.Minimum, limits.ExclusiveMinimum = "", "0"
	default:
		narrow(limits, &jsonschema.Schema{Not: &jsonschema.Schema{Enum: []any{zero}}})
	}
}
