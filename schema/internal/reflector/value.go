package reflector

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

// describe returns the schema of t where no tag applies, as for an array's items.
func (r *reflector) describe(t reflect.Type) *jsonschema.Schema {
	s, nullable := r.describeNonNull(t)
	if nullable {
		return orNull(s)
	}
	return s
}

// maxDepth ends the description of a type that a conversion has made contain itself.
const maxDepth = 500

// describeNonNull looks through pointers, conversions and wrappers, and reports whether they allow null.
func (r *reflector) describeNonNull(t reflect.Type) (s *jsonschema.Schema, nullable bool) {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		r.fail("%s only ever points to itself; give it a value to hold", t)
	}
	if inner, addsNull := r.standIn(t); inner != nil {
		s, nullable = r.describeNonNull(inner)
		if _, isConverted := r.Custom.Conversions[t]; isConverted {
			r.noteConversion(s, t, inner)
		}
		return s, nullable || addsNull
	}
	if embedsNullable(t) && r.Described[t] == nil {
		r.fail("%s embeds schema.Nullable, which hides its other fields; give the field a name", t)
	}
	if s := r.describeWrapper(t); s != nil {
		return s, true
	}
	return r.describeOnce(t), r.Custom.Unions[t] != nil && !r.Input
}

func embedsNullable(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || !codec.ReadsJSON(t) {
		return false
	}
	return slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Anonymous && codec.NullableElem(codec.Deref(f.Type)) != nil
	})
}

const definitionsPrefix = "#/$defs/"

// describeOnce inlines t, unless t contains itself.
func (r *reflector) describeOnce(t reflect.Type) *jsonschema.Schema {
	if t.Name() == "" {
		return r.describeValue(t)
	}
	if r.open[t] && r.definitionNames[t] == "" {
		r.definitionNames[t] = r.newDefinitionName(t)
	}
	if r.definitionNames[t] == "" {
		r.open[t] = true
		s := r.describeValue(t)
		delete(r.open, t)
		if r.definitionNames[t] == "" {
			return s
		}
		r.definitions[r.definitionNames[t]] = s
	}
	return &jsonschema.Schema{Ref: definitionsPrefix + r.definitionNames[t]}
}

// definitionAt returns the recursive type's schema that a $ref points to, or nil.
func (r *reflector) definitionAt(ref string) *jsonschema.Schema {
	return r.definitions[strings.TrimPrefix(ref, definitionsPrefix)]
}

// notInName matches the package paths and the punctuation in the name of a generic type.
var notInName = regexp.MustCompile(`[\w./-]*\.|\W`)

func (r *reflector) newDefinitionName(t reflect.Type) string {
	base := notInName.ReplaceAllString(t.Name(), "")
	name := base
	for i := 2; name == "" || r.definitions[name] != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	r.definitions[name] = jsonschema.TrueSchema // holds the name until the type is described
	return name
}

func (r *reflector) describeValue(t reflect.Type) *jsonschema.Schema {
	if document := r.Described[t]; document != nil {
		return r.describeAsTold(t, document)
	}
	if union := r.Custom.Unions[t]; union != nil {
		return r.describeUnion(t, union)
	}
	if family := r.Custom.FamilyOf(t); family != nil {
		return r.describeMember(t, family)
	}
	s := r.describeByMethods(t)
	if s == nil {
		s = r.describeByKind(t)
	}
	if members := r.enumMembers(t); members != nil {
		s.Enum, s.Minimum, s.Maximum = members, "", ""
		r.factsOf(s).hasSourceEnum = !reflect.New(t).MethodByName("Enum").IsValid()
	}
	if own, ok := zeroAs[interface{ JSONSchemaExtend(*jsonschema.Schema) }](t); ok {
		r.Handwritten = true
		own.JSONSchemaExtend(s)
	}
	return s
}

func (r *reflector) describeByKind(t reflect.Type) *jsonschema.Schema {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case kind == reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case codec.IsInteger(t):
		return r.heldBy(t, describeInteger(t))
	case codec.IsFloat(t):
		return r.heldBy(t, &jsonschema.Schema{Type: "number"})
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !r.hasCodecMethods(t.Elem()):
		return r.heldBy(t, &jsonschema.Schema{Type: "string", ContentEncoding: "base64"})
	case kind == reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: r.describe(t.Elem())}
	case kind == reflect.Array:
		length := uint64(t.Len()) // one pointer for both marks a length that no tag may change
		return &jsonschema.Schema{Type: "array", Items: r.describe(t.Elem()), MinItems: &length, MaxItems: &length}
	case kind == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: r.describe(t.Elem()), PropertyNames: r.describeKey(t.Key())}
	case kind == reflect.Struct:
		r.warnOfOddStruct(t)
		return r.describeStruct(t)
	case kind == reflect.Interface && (t.NumMethod() == 0 || !r.Input):
		if t == reflect.TypeFor[error]() {
			r.warn("most errors are written as {}; return the error from the handler, or use a string")
		}
		return r.heldBy(t, anyValue())
	case kind == reflect.Interface && isMessage(r.declared.owner):
		r.fail(protobufAdvice, r.declared.owner)
	case kind == reflect.Interface:
		r.fail("JSON cannot be read into the interface %s; use a concrete type, or list its implementations with schema.Union", t)
	}
	r.fail("%s has no JSON form; use another type, or tag the field json:\"-\"", t)
	return nil
}

const protobufAdvice = "%s is a protobuf message, and its Go fields are not its JSON; add the rules of package webmcp/protobuf"

func isMessage(t reflect.Type) bool {
	return t != nil && reflect.New(t).MethodByName("ProtoReflect").IsValid()
}

// warnOfOddStruct is for a struct whose JSON is true to encoding/json, and hardly what was meant.
func (r *reflector) warnOfOddStruct(t reflect.Type) {
	if codec.SQLNullElem(t) != nil {
		r.warn("%s travels as an object with a Valid field; schema.PlainNulls makes it a plain value or null", t)
	}
	if isMessage(t) {
		r.warn(protobufAdvice, t)
	}
	isWholeInput := r.Input && r.declared.path == ""
	if isWholeInput || len(codec.Fields(t)) > 0 {
		return
	}
	for f := range t.Fields() {
		if !f.IsExported() && f.Type.Size() > 0 {
			r.warn("%s has no exported fields, so its JSON is always {}; use another type, or convert it with schema.Convert", t)
		}
	}
}

// describeInteger leaves out the bounds of 64 bits, which would only be noise to a model.
func describeInteger(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "integer"}
	low, high := codec.IntegerRange(t)
	if t.Bits() < 64 || low == "0" {
		s.Minimum = low
	}
	if t.Bits() < 64 {
		s.Maximum = high
	}
	return s
}

// describeKey returns the schema of a map's keys, or nil if any string will do.
func (r *reflector) describeKey(t reflect.Type) *jsonschema.Schema {
	const notAKey = "%s cannot be a JSON key; use a string, an integer or a type with text methods"
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		r.fail(notAKey, t)
	}
	if inner, _ := r.standIn(t); inner != nil {
		if inner.Kind() != reflect.String {
			r.fail("%s travels as %s, which cannot be a JSON key; convert it to a string", t, inner)
		}
		return r.describeKey(inner)
	}
	if t.Kind() == reflect.String && codec.WritesText(t) && (!r.Input || !codec.ReadsText(t)) {
		return r.describeRawKey(t)
	}
	s := r.describeValue(t)
	switch {
	case s.Type == "integer" && codec.IsInteger(t):
		r.quote(s, t)
	case s.Type != "string":
		r.fail(notAKey, t)
	case s.Enum == nil && r.factsOf(s).goType == nil && s.Pattern == "" && s.Format == "" && s.Comments == "":
		return nil
	}
	return s
}

// describeRawKey is for a key of a string kind, whose MarshalText encoding/json does not call.
func (r *reflector) describeRawKey(t reflect.Type) *jsonschema.Schema {
	members := r.callEnum(t)
	if members == nil {
		return nil
	}
	for i, member := range members {
		members[i] = reflect.ValueOf(member).String()
	}
	return &jsonschema.Schema{Type: "string", Enum: members}
}

// quote turns the schema of a number or boolean into that of its text.
func (r *reflector) quote(s *jsonschema.Schema, t reflect.Type) {
	r.heldBy(t, s)
	for i, member := range s.Enum {
		s.Enum[i] = fmt.Sprint(member)
	}
	switch {
	case s.Enum != nil:
	case s.Type == "boolean":
		s.Enum = []any{"true", "false"}
	case s.Type == "number":
		s.Pattern = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	case s.Minimum == "0":
		s.Pattern = `^(0|[1-9][0-9]*)$`
	default:
		s.Pattern = `^(0|-?[1-9][0-9]*)$`
	}
	s.Type, s.Minimum, s.Maximum = "string", "", ""
}

const anyDescription = "Any JSON value."

// anyValue has a description because an empty schema is written as true, which clients reject.
func anyValue() *jsonschema.Schema { return &jsonschema.Schema{Description: anyDescription} }

func orNull(s *jsonschema.Schema) *jsonschema.Schema {
	if withoutNull(s) != s && s.Type == "" {
		return s
	}
	outer := &jsonschema.Schema{Title: s.Title, Description: s.Description}
	if s.Type != "" || s.Ref != "" || s.AnyOf != nil && s.AnyOf[0].Properties != nil {
		s.Title, s.Description = "", ""
	}
	outer.Default, s.Default = s.Default, nil
	outer.AnyOf = []*jsonschema.Schema{s, {Type: "null"}}
	return outer
}

// withoutNull looks inside what orNull made.
func withoutNull(s *jsonschema.Schema) *jsonschema.Schema {
	if len(s.AnyOf) == 2 && s.AnyOf[1].Type == "null" {
		return s.AnyOf[0]
	}
	return s
}

// clone copies the parts of a method's schema that tags change, since the method may return
// the same one each time.
func clone(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	if s == jsonschema.TrueSchema || reflect.ValueOf(*s).IsZero() {
		return anyValue()
	}
	c := *s
	c.Items, c.Enum, c.Examples = clone(s.Items), slices.Clone(s.Enum), slices.Clone(s.Examples)
	c.OneOf, c.AnyOf, c.Extras = slices.Clone(s.OneOf), slices.Clone(s.AnyOf), maps.Clone(s.Extras)
	return &c
}
