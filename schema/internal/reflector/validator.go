package reflector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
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
		r.warn("the validator ignores the rules of its items without dive, and so does the schema")
	}
	return !isCollection(t)
}

func isCollection(t reflect.Type) bool {
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map
}

func (r *reflector) applyValidator(s *shape.Shape, f codec.Field, own []keyword) presence {
	if r.applyRules(s, f.Type, r.validatorRules(f), own, true) {
		return mustBePresent
	}
	return mayBeAbsent
}

// applyRules applies a list of rules to the schema of a value of type t, and reports whether
// the zero value breaks them.
func (r *reflector) applyRules(s *shape.Shape, declared reflect.Type, rules []string, own []keyword, isField bool) (zeroBreaks bool) {
	s, _ = s.NonNull()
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

	limits := limitsFor(r.plainType(s, t))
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
		return !isPointer && !skipsZero && len(s.Resolve().Required) > 0 && s.Resolve().Fields != nil
	case isCollection(t) && t.Kind() != reflect.Array && skipsNil:
		zeroBreaks = false
	case skipsZero && zeroBreaks:
		// A field is left out in place of a blank string, which keeps the schema plain.
		if !isField || limits.Kind() != "string" {
			allowZero(limits)
		}
		zeroBreaks = false
	case required && !zeroBreaks && !overridden(own, "minLength") && !overridden(own, "minimum"):
		refuseZero(limits, boundOf(s, "minimum") == "0")
	}
	narrow(s, limits)
	return required || zeroBreaks
}

// isConditional reports the rules, such as required_if, that the validator asks about a nil pointer too.
func isConditional(rule string) bool {
	return strings.HasPrefix(rule, "required_") || strings.HasPrefix(rule, "excluded_") || strings.HasPrefix(rule, "skip_unless")
}

// dive applies the rules after a dive to the items of a list, or the keys and values of a map.
func (r *reflector) dive(s *shape.Shape, t reflect.Type, rules []string, own []keyword) {
	inner := s.Items
	if t.Kind() == reflect.Map {
		inner = s.AdditionalProperties
	}
	if !isCollection(t) || inner == nil || r.plainType(s, t) == "" {
		r.skip(strings.Join(append([]string{"dive"}, rules...), ","))
		return
	}
	if end := slices.Index(rules, "endkeys"); end > 0 && rules[0] == "keys" && t.Kind() == reflect.Map {
		if s.Keys == nil {
			s.Keys = shape.Of("string")
		}
		r.applyRules(s.Keys, t.Key(), rules[1:end], nil, false)
		rules = rules[end+1:]
	}
	// Of a field's own keywords, only those for scalars reach its items.
	own = slices.DeleteFunc(slices.Clone(own), func(k keyword) bool { return keywordRules[k.name].on >= onArray || t.Kind() == reflect.Map })
	r.applyRules(inner, t.Elem(), rules, own, false)
}

// plainType returns the JSON type of a value whose JSON is its Go value, so that a rule for
// the one is a rule for the other. For any other value it returns "".
func (r *reflector) plainType(s *shape.Shape, t reflect.Type) string {
	isBytes := s.Keyword("contentEncoding") != nil
	if inner, _ := r.standIn(t); inner != nil || isBytes || t.Kind() == reflect.Struct || r.hasCodecMethods(t) || s.Kind() != jsonTypeOf(t) {
		return ""
	}
	return s.Kind()
}

// breaksOnZero reports whether limits refuse "", 0, false, or a nil slice or map.
func breaksOnZero(limits *shape.Shape) bool {
	sign := func(bound string, ifUnset int) int {
		if value := boundOf(limits, bound); value != "" {
			return exact(value).Compare(exact("0"))
		}
		return ifUnset
	}
	passes := func(s *shape.Shape) bool { return !breaksOnZero(s) }
	blank, _ := pattern.Compile(limits.Text("pattern")) // addRule has written it
	members, not := membersOf(limits, "enum"), limits.Subschema("not")
	return sign("minLength", 0) > 0 || sign("minItems", 0) > 0 || sign("minProperties", 0) > 0 ||
		sign("minimum", 0) > 0 || sign("maximum", 0) < 0 || sign("exclusiveMinimum", -1) >= 0 || sign("exclusiveMaximum", 1) <= 0 ||
		limits.Text("format") != "" || !blank.MatchString("") ||
		members != nil && !slices.ContainsFunc(members, isZero) ||
		not != nil && passes(not) ||
		limits.AnyOf != nil && !slices.ContainsFunc(limits.AnyOf, passes) || slices.ContainsFunc(limits.AllOf, breaksOnZero)
}

// limitsFor returns a shape with no limits yet, for values of a JSON type or for "".
func limitsFor(kind string) *shape.Shape {
	if kind == "" {
		return &shape.Shape{}
	}
	return shape.Of(kind)
}

func isZero(member string) bool {
	return member == `""` || member == "false" || isNumber(member) && exact(member).Digits() == 0
}

var zeroOfType = map[string]string{"string": `""`, "integer": "0", "number": "0", "boolean": "false"}

// allowZero widens limits that refuse the zero value, in the plainest way that there is.
func allowZero(limits *shape.Shape) {
	zero, wider := zeroOfType[limits.Kind()], *limits
	switch members := membersOf(limits, "enum"); {
	case zero == "":
		return
	case members != nil:
		wider.Set("enum", listOf(append([]string{zero}, members...)))
	case limits.Kind() == "integer" && boundOf(limits, "minimum") == "1" || boundOf(limits, "exclusiveMinimum") == "0":
		wider.Set("minimum", 0).Set("exclusiveMinimum", nil)
	}
	if breaksOnZero(&wider) {
		wider = shape.Shape{Types: limits.Types, AnyOf: []*shape.Shape{new(*limits), enumOf(zero).Set("type", limits.Kind())}}
	}
	*limits = wider
}

// refuseZero narrows limits that allow the zero value, as the rule required does.
func refuseZero(limits *shape.Shape, unsigned bool) {
	kind, members, minimum := limits.Kind(), membersOf(limits, "enum"), boundOf(limits, "minimum")
	switch zero := zeroOfType[kind]; {
	case zero == "":
	case len(members) > 1:
		limits.Set("enum", listOf(slices.DeleteFunc(members, isZero)))
	case kind == "boolean":
		narrow(limits, enumOf("true"))
	case kind == "string":
		limits.Set("minLength", 1)
	case kind == "integer" && (unsigned || minimum == "0"):
		limits.Set("minimum", 1)
	case minimum == "0":
		limits.Set("minimum", nil).Set("exclusiveMinimum", 0)
	default:
		narrow(limits, new(shape.Shape).Set("not", enumOf(zero)))
	}
}
