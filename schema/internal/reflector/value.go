package reflector

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// describe returns the schema of t where no tag applies, as for an array's items.
func (r *reflector) describe(t reflect.Type) *shape.Shape {
	s, nullable := r.describeNonNull(t)
	if nullable {
		return s.OrNull()
	}
	return s
}

// maxDepth ends the description of a type that a conversion has made contain itself.
const maxDepth = 500

// describeNonNull looks through pointers, conversions and wrappers, and reports whether they allow null.
func (r *reflector) describeNonNull(t reflect.Type) (s *shape.Shape, nullable bool) {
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

// describeOnce inlines t, unless t contains itself.
func (r *reflector) describeOnce(t reflect.Type) *shape.Shape {
	if t.Name() == "" {
		return r.describeValue(t)
	}
	if r.open[t] && r.recursive[t] == nil {
		r.recursive[t] = r.newDefinition(t)
	}
	if r.recursive[t] == nil {
		r.open[t] = true
		s := r.describeValue(t)
		delete(r.open, t)
		if r.recursive[t] == nil {
			return s
		}
		s.Name = r.recursive[t].Name
		*r.recursive[t] = *s
	}
	return &shape.Shape{Ref: r.recursive[t]}
}

// newDefinition returns a shape that has only a name of its own, until t has been described.
func (r *reflector) newDefinition(t reflect.Type) *shape.Shape {
	base := notInName.ReplaceAllString(t.Name(), "")
	name := base
	for i := 2; name == "" || r.definitions[name] != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	r.definitions[name] = &shape.Shape{Name: name}
	return r.definitions[name]
}

// notInName matches the package paths and the punctuation in the name of a generic type.
var notInName = regexp.MustCompile(`[\w./-]*\.|\W`)

func (r *reflector) describeValue(t reflect.Type) (s *shape.Shape) {
	switch family := r.Custom.FamilyOf(t); {
	case r.Described[t] != nil:
		s = r.describeAsTold(t, r.Described[t])
	case r.Custom.Unions[t] != nil:
		s = r.describeUnion(t, r.Custom.Unions[t])
	case family != nil:
		s = r.describeMember(t, family)
	default:
		s = r.describeOwn(t)
	}
	s.Origin = t
	return s
}

// describeOwn describes a type that no rule is about.
func (r *reflector) describeOwn(t reflect.Type) *shape.Shape {
	s := r.describeByMethods(t)
	if s == nil {
		s = r.describeByKind(t)
	}
	if members := r.enumMembers(t); members != nil {
		s.Set("enum", listOf(members)).Set("minimum", nil).Set("maximum", nil)
	}
	if own, ok := zeroAs[interface{ JSONSchemaExtend(*jsonschema.Schema) }](t); ok {
		r.Handwritten = true
		r.extend(s, own.JSONSchemaExtend)
	}
	return s
}

// heldBy notes that values of s are read into t, which may refuse or change them, and returns s.
func heldBy(t reflect.Type, s *shape.Shape) *shape.Shape {
	s.GoType = t
	return s
}

func (r *reflector) describeByKind(t reflect.Type) *shape.Shape {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return shape.Of("boolean")
	case kind == reflect.String:
		return shape.Of("string")
	case codec.IsInteger(t):
		return heldBy(t, describeInteger(t))
	case codec.IsFloat(t):
		return heldBy(t, shape.Of("number"))
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !r.hasCodecMethods(t.Elem()):
		return heldBy(t, shape.Of("string").Set("contentEncoding", "base64"))
	case kind == reflect.Slice:
		return shape.List(r.describe(t.Elem()))
	case kind == reflect.Array:
		return shape.List(r.describe(t.Elem())).Set("minItems", t.Len()).Set("maxItems", t.Len())
	case kind == reflect.Map:
		s := shape.Map(r.describe(t.Elem()))
		s.Keys = r.describeKey(t.Key())
		return s
	case kind == reflect.Struct:
		r.checkOddStruct(t)
		return r.describeStruct(t)
	case kind == reflect.Interface && (t.NumMethod() == 0 || !r.Input):
		if t == reflect.TypeFor[error]() {
			r.refuse("most errors are written as {}; return the error from the handler, or use a string")
		}
		return heldBy(t, shape.Any())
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

// checkOddStruct is for a struct whose JSON is true to encoding/json, and hardly what was meant.
func (r *reflector) checkOddStruct(t reflect.Type) {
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
			r.refuse(`%s has no exported fields, so its JSON is always {}; use another type, convert it with schema.Convert, or tag the field json:"-"`, t)
		}
	}
}

// describeInteger leaves out the bounds of 64 bits, which would only be noise to a model.
func describeInteger(t reflect.Type) *shape.Shape {
	s := shape.Of("integer")
	low, high := codec.IntegerRange(t)
	if t.Bits() < 64 || low == "0" {
		s.Set("minimum", low)
	}
	if t.Bits() < 64 {
		s.Set("maximum", high)
	}
	return s
}

// describeKey returns the schema of a map's keys, or nil if any string will do.
func (r *reflector) describeKey(t reflect.Type) *shape.Shape {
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
	case s.Kind() == "integer" && codec.IsInteger(t):
		r.quote(s, t)
	case s.Kind() != "string":
		r.fail(notAKey, t)
	case s.GoType == nil && !slices.ContainsFunc(s.Keywords(), func(name string) bool { return name != "type" && name != "description" }):
		return nil
	}
	return s
}

// describeRawKey is for a key of a string kind, whose MarshalText encoding/json does not call.
func (r *reflector) describeRawKey(t reflect.Type) *shape.Shape {
	members := r.callEnum(t)
	if members == nil {
		return nil
	}
	for i, member := range members {
		members[i] = reflect.ValueOf(member).String()
	}
	return shape.Of("string").Set("enum", members)
}

// quote turns the schema of a number or boolean into that of its text.
func (r *reflector) quote(s *shape.Shape, t reflect.Type) {
	switch members := membersOf(s, "enum"); {
	case members != nil:
		s.Set("enum", members)
	case s.Kind() == "boolean":
		s.Set("enum", []string{"true", "false"})
	case s.Kind() == "number":
		s.Set("pattern", `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`)
	case boundOf(s, "minimum") == "0":
		s.Set("pattern", `^(0|[1-9][0-9]*)$`)
	default:
		s.Set("pattern", `^(0|-?[1-9][0-9]*)$`)
	}
	heldBy(t, s).Set("type", "string").Set("minimum", nil).Set("maximum", nil)
}
