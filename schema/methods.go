package schema

import (
	"encoding"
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
)

var durationType = reflect.TypeFor[time.Duration]()

const schemaRemedy = "give it a method JSONSchema() *jsonschema.Schema, or use a string and convert it in the handler"

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func readsJSON(t reflect.Type) bool {
	return implements[json.Unmarshaler](t) || implements[jsonv2.UnmarshalerFrom](t)
}

func writesJSON(t reflect.Type) bool {
	return implements[json.Marshaler](t) || implements[jsonv2.MarshalerTo](t)
}

func writesText(t reflect.Type) bool {
	return implements[encoding.TextMarshaler](t) || implements[encoding.TextAppender](t)
}

// codecMethods reports which methods the codec calls in this direction.
func (r *reflector) codecMethods(t reflect.Type) (ownJSON, text bool) {
	if r.input {
		return readsJSON(t), implements[encoding.TextUnmarshaler](t)
	}
	return writesJSON(t), writesText(t)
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
		r.codec = numberCodec
		return level(reflect.TypeFor[float64]())
	case reflect.TypeFor[url.URL]():
		r.fail(`url.URL is not written as text in JSON; use a string with jsonschema:"format=uri"`)
	}
	var s *jsonschema.Schema
	switch own := reflect.New(t).Interface().(type) {
	case interface{ JSONSchemaAlias() any }:
		s = r.describe(reflect.TypeOf(own.JSONSchemaAlias()))
	case interface{ JSONSchema() *jsonschema.Schema }:
		if s = clone(own.JSONSchema()); s == nil {
			r.fail("the JSONSchema method of %s returned nil; return a schema", t)
		}
	default:
		s = r.describeText(t)
	}
	if s == nil {
		return nil
	}
	if !r.hasCodecMethods(t) {
		r.checkDeclaredType(t, s.Type)
	}
	r.hint(s).goType = t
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
	case isIntegerKind(kind):
		actual = "integer"
	case kind == reflect.Float32, kind == reflect.Float64:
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

func (r *reflector) describeText(t reflect.Type) *jsonschema.Schema {
	ownJSON, text := r.codecMethods(t)
	if !ownJSON && !text {
		if r.input && (writesText(t) || writesJSON(t) && t.Kind() != reflect.Struct) {
			r.fail("%s can write itself but cannot read itself back; add UnmarshalText", t)
		}
		return nil
	}
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous && r.hasCodecMethods(deref(f.Type)) && len(jsonFields(t)) > 0 {
				r.fail("%s takes its JSON methods from the embedded %s, which hides its other fields; give that field a name", t, f.Type)
			}
		}
	}
	zero := writeZero(t)
	if ownJSON && (!text || writesJSON(t) && !strings.HasPrefix(zero, `"`)) {
		r.fail("%s has its own JSON form, which reflection cannot see; %s", t, schemaRemedy)
	}
	s := level(reflect.TypeFor[string]())
	switch {
	case t == reflect.TypeFor[time.Time]():
		s = level(t)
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
	data, _ := jsonv2.Marshal(reflect.New(t).Interface(), codec)
	return string(data)
}

// enumMembers returns the JSON values that t's Enum method lists, if it has one.
func (r *reflector) enumMembers(t reflect.Type) []any {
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
	data, err := jsonv2.Marshal(asAny(method.Call(nil)[0]), numberCodec)
	if err != nil {
		r.fail("a member listed by the Enum method of %s cannot be written (%v); remove it", t, err)
	}
	members, _ := parse(data, Options{}.withDefaults(), 0)
	list, _ := members.([]any)
	if len(list) == 0 {
		r.fail("the Enum method of %s lists no members; return at least one", t)
	}
	return list
}

// asAny keeps a slice of a byte-sized type from being written as base64.
func asAny(slice reflect.Value) []any {
	items := make([]any, slice.Len())
	for i := range items {
		items[i] = slice.Index(i).Interface()
	}
	return items
}
