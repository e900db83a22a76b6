package reflector

import (
	"bytes"
	"encoding/json"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

const schemaRemedy = "give it a method JSONSchema() *jsonschema.Schema, or use a string and convert it in the handler"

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
func (r *reflector) describeByMethods(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[json.RawMessage](), reflect.TypeFor[jsontext.Value]():
		return anyValue()
	case reflect.TypeFor[json.Number]():
		return &jsonschema.Schema{Type: "number"}
	case reflect.TypeFor[url.URL]():
		r.fail(`url.URL is not written as text in JSON; use a string with jsonschema:"format=uri"`)
	}
	var s *jsonschema.Schema
	switch own := reflect.New(t).Interface().(type) {
	case interface{ JSONSchemaAlias() any }:
		s = r.describe(reflect.TypeOf(own.JSONSchemaAlias()))
	case interface{ JSONSchema() *jsonschema.Schema }:
		s = r.describeDeclared(t, own.JSONSchema())
	default:
		s = r.describeText(t)
	}
	if s == nil {
		return nil
	}
	if !r.hasCodecMethods(t) {
		r.checkDeclaredType(t, s.Type)
	}
	return r.heldBy(t, s)
}

// describeDeclared takes the schema that a type's JSONSchema method returned.
func (r *reflector) describeDeclared(t reflect.Type, declared *jsonschema.Schema) *jsonschema.Schema {
	if declared == nil {
		r.fail("the JSONSchema method of %s returned nil; return a schema", t)
	}
	r.Handwritten = true
	s := clone(declared)
	if t.Kind() == reflect.Struct {
		for _, f := range codec.Fields(t) {
			r.noteField(s, f)
		}
	}
	return s
}

// checkDeclaredType refuses a type keyword that the codec would contradict.
func (r *reflector) checkDeclaredType(t reflect.Type, declared string) {
	var actual string
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		actual = "boolean"
	case kind == reflect.String, kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		actual = "string"
	case codec.IsInteger(t):
		actual = "integer"
	case codec.IsFloat(t):
		actual = "number"
	case kind == reflect.Slice, kind == reflect.Array:
		actual = "array"
	default:
		actual = "object"
	}
	if declared != "" && declared != actual && (declared != "integer" || actual != "number") {
		r.fail("the schema method of %s says %s, but its JSON is of type %s; correct the method, or add JSON methods that agree with it", t, declared, actual)
	}
}

// describeText returns the schema of a type that reads or writes itself, and nil for any other.
func (r *reflector) describeText(t reflect.Type) *jsonschema.Schema {
	ownJSON, text := r.codecMethods(t)
	if !ownJSON && !text {
		if r.Input && (codec.WritesText(t) || codec.WritesJSON(t) && t.Kind() != reflect.Struct) {
			r.fail("%s can write itself but cannot read itself back; add UnmarshalText", t)
		}
		return nil
	}
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous && r.hasCodecMethods(codec.Deref(f.Type)) && len(codec.Fields(t)) > 0 {
				r.fail("%s takes its JSON methods from the embedded %s, which hides its other fields; give that field a name", t, f.Type)
			}
		}
	}
	zero := writeZero(t)
	if ownJSON && (!text || codec.WritesJSON(t) && !strings.HasPrefix(zero, `"`)) {
		r.fail("%s has its own JSON form, which reflection cannot see; %s", t, schemaRemedy)
	}
	s := &jsonschema.Schema{Type: "string"}
	switch {
	case t == reflect.TypeFor[time.Time]():
		s.Format = "date-time"
	case zero == `"00000000-0000-0000-0000-000000000000"`:
		s.Format = "uuid"
	case t == reflect.TypeFor[net.IP]() || t == reflect.TypeFor[netip.Addr]():
		s.Description = "An IPv4 or IPv6 address."
	}
	return s
}

// writeZero returns the JSON of t's zero value, or "" if it has none.
func writeZero(t reflect.Type) string {
	defer func() { _ = recover() }() // a zero value need not be usable
	data, _ := jsonv2.Marshal(reflect.New(t).Interface(), codec.WriteAny)
	return string(data)
}

// enumMembers returns the JSON values that t's Enum method lists, if it has one.
func (r *reflector) enumMembers(t reflect.Type) []any {
	listed := r.callEnum(t)
	if listed == nil {
		return nil
	}
	data, err := jsonv2.Marshal(listed, codec.WriteAny)
	var members []any
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&members)
	}
	if err != nil {
		r.fail("a member listed by the Enum method of %s cannot be written (%v); remove it", t, err)
	}
	return members
}

// callEnum returns the Go values that t's Enum method lists, if it has one.
func (r *reflector) callEnum(t reflect.Type) []any {
	method := reflect.New(t).MethodByName("Enum")
	if !method.IsValid() {
		return nil
	}
	signature := method.Type()
	if signature.NumIn() == 0 && signature.NumOut() == 1 && signature.Out(0) == reflect.PointerTo(t) {
		return nil // protobuf's method of the same name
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
