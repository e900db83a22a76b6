package reflector

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// zeroAs returns a pointer to the zero value of t, if that has the methods of I.
func zeroAs[I any](t reflect.Type) (zero I, ok bool) {
	if !codec.Implements[I](t) {
		return zero, false
	}
	return reflect.New(t).Interface().(I), true
}

// codecMethods reports which methods the codec calls in this direction.
func (r *reflector) codecMethods(t reflect.Type) (ownJSON, text bool) {
	if r.Input {
		return codec.ReadsJSON(t), codec.ReadsText(t)
	}
	return codec.WritesJSON(t), codec.WritesText(t)
}

func (r *reflector) hasCodecMethods(t reflect.Type) bool {
	ownJSON, text := r.codecMethods(t)
	return ownJSON || text
}

// describeByMethods returns the schema of a type whose JSON form does not follow
// from its kind, and nil for any other.
func (r *reflector) describeByMethods(t reflect.Type) *shape.Shape {
	switch t {
	case reflect.TypeFor[json.RawMessage](), reflect.TypeFor[jsontext.Value]():
		return shape.Any()
	case reflect.TypeFor[json.Number]():
		return shape.Of("number")
	case reflect.TypeFor[url.URL]():
		r.fail(`url.URL is not written as text in JSON; use a string with jsonschema:"format=uri", or schema.Convert`)
	}
	var s *shape.Shape
	switch own := reflect.New(t).Interface().(type) {
	case interface{ JSONSchemaAlias() any }:
		s = r.describe(reflect.TypeOf(own.JSONSchemaAlias()))
	case interface{ JSONSchema() *jsonschema.Schema }:
		s = r.describeDeclared(t, own.JSONSchema())
	default:
		s = r.describeSelfCoding(t)
	}
	if s == nil {
		return nil
	}
	if !r.hasCodecMethods(t) {
		r.checkDeclaredType(t, s.Kind())
	}
	r.checkUndescribed(t, s)
	return heldBy(t, s)
}

// describeDeclared takes the schema that a type's JSONSchema method returned.
func (r *reflector) describeDeclared(t reflect.Type, declared *jsonschema.Schema) *shape.Shape {
	if declared == nil {
		r.fail("the JSONSchema method of %s returned nil; return a schema", t)
	}
	r.Handwritten = true
	s := orAny(r.fromInvopop(declared, nil))
	r.noteSecretsWithin(t)
	for i := 0; t.Kind() == reflect.Struct && i < len(s.Fields); i++ {
		fields := codec.Fields(t)
		if j := slices.IndexFunc(fields, func(f codec.Field) bool { return f.JSONName == s.Fields[i].Name }); j >= 0 {
			s.Fields[i] = r.fieldOf(fields[j], s.Fields[i].Shape)
		}
	}
	return s
}

// declaresSchema reports whether t has a method that gives its whole schema.
func declaresSchema(t reflect.Type) bool {
	return codec.Implements[interface{ JSONSchemaAlias() any }](t) || codec.Implements[interface{ JSONSchema() *jsonschema.Schema }](t)
}

// checkDeclaredType refuses a type keyword that the codec would contradict.
func (r *reflector) checkDeclaredType(t reflect.Type, declared string) {
	if actual := jsonTypeOf(t); declared != "" && declared != actual && (declared != "integer" || actual != "number") {
		r.fail("the schema method of %s says %s, but its JSON is of type %s; correct the method, or add JSON methods that agree with it", t, declared, actual)
	}
}

// jsonTypeOf returns the type of the JSON that follows from t's kind.
func jsonTypeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String, kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "string"
	case codec.IsInteger(t):
		return "integer"
	case codec.IsFloat(t):
		return "number"
	case kind == reflect.Slice, kind == reflect.Array:
		return "array"
	}
	return "object"
}

// enumMembers returns the JSON of the values that t's Enum method lists, if it has one.
func (r *reflector) enumMembers(t reflect.Type) []string {
	listed := r.callEnum(t)
	if listed == nil {
		return nil
	}
	if !r.hasCodecMethods(t) { // a method for the other direction must not be used
		for i, member := range listed {
			listed[i] = withoutMethods(member)
		}
	}
	data, err := jsonv2.Marshal(listed, codec.WriteAny)
	if err != nil {
		r.fail("a member listed by the Enum method of %s cannot be written (%v); remove it", t, err)
	}
	return itemsOf(data)
}

func withoutMethods(member any) any {
	switch value := reflect.ValueOf(member); {
	case value.Kind() == reflect.String:
		return value.String()
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	}
	return member
}

// callEnum returns the Go values that t's Enum method lists, or else its constants, if it has any.
func (r *reflector) callEnum(t reflect.Type) []any {
	method := reflect.New(t).MethodByName("Enum")
	if !method.IsValid() {
		return r.constantsOf(t)
	}
	signature := method.Type()
	if signature.NumIn() == 0 && signature.NumOut() == 1 && signature.Out(0) == reflect.PointerTo(t) {
		return r.constantsOf(t) // protobuf's method of the same name
	}
	if signature.NumIn() != 0 || signature.NumOut() != 1 || signature.Out(0) != reflect.SliceOf(t) {
		r.fail("the Enum method of %s must be func() []%s", t, t.Name())
	}
	var members []any // and not a slice of t, which would be written as base64 if t is a byte
	for _, member := range method.Call(nil)[0].Seq2() {
		members = append(members, member.Interface())
	}
	if len(members) == 0 {
		r.fail("the Enum method of %s lists no members; return at least one", t)
	}
	return members
}
