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

// describeNonNull looks through pointers and Nullable, and reports whether they allow null.
func (r *reflector) describeNonNull(t reflect.Type) (s *jsonschema.Schema, nullable bool) {
	for range codec.MaxIndirections {
		switch elem := codec.NullableElem(t); {
		case t.Kind() == reflect.Pointer:
			t, nullable = t.Elem(), nullable || !r.Input
		case elem != nil:
			t, nullable = elem, true
		case embedsNullable(t):
			r.fail("%s embeds schema.Nullable, which hides its other fields; give the field a name", t)
		default:
			return r.describeOnce(t), nullable
		}
	}
	r.fail("%s only ever points to itself; give it a value to hold", t)
	return nil, false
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
	s := r.describeByMethods(t)
	if s == nil {
		s = r.describeByKind(t)
	}
	if members := r.enumMembers(t); members != nil {
		s.Enum, s.Minimum, s.Maximum = members, "", ""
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
		return r.describeStruct(t)
	case kind == reflect.Interface && (t.NumMethod() == 0 || !r.Input):
		return r.heldBy(t, anyValue())
	case kind == reflect.Interface:
		r.fail("JSON cannot be read into the interface %s; use a concrete type", t)
	}
	r.fail("%s has no JSON form; use another type, or tag the field json:\"-\"", t)
	return nil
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
	outer := &jsonschema.Schema{Title: s.Title, Description: s.Description}
	if s.Type != "" || s.Ref != "" {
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
