package reflector

import (
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

const describeRemedy = "say what it is with schema.Describe or schema.Convert"

// describeSelfCoding returns the schema of a type that reads or writes itself, or nil if its
// JSON follows from its kind. Reflection cannot see into a method, so it tries the type out.
func (r *reflector) describeSelfCoding(t reflect.Type) *jsonschema.Schema {
	ownJSON, text := r.codecMethods(t)
	if !ownJSON && !text {
		if r.Input && (codec.WritesText(t) || codec.WritesJSON(t) && t.Kind() != reflect.Struct) {
			r.warn("%s can write itself but cannot read itself back, so input has another form than results; add UnmarshalText, or %s", t, describeRemedy)
		}
		return nil
	}
	r.warnOfHiddenFields(t)
	r.noteSecretsWithin(t)
	if s := r.describeTime(t); s != nil {
		return s
	}
	zero := codec.TryWrite(reflect.New(t).Elem())
	switch {
	case !ownJSON || text && (!codec.WritesJSON(t) || strings.HasPrefix(zero, `"`)):
		return describeText(t, zero)
	case codec.IsDecimal(t):
		return &jsonschema.Schema{Type: "number"}
	case t.PkgPath() == "math/big" && t.Name() == "Int":
		return &jsonschema.Schema{Type: "integer"}
	}
	if s := r.guess(t); s != nil {
		return s
	}
	r.warn("%s has its own JSON form, which reflection cannot see, so it is described as any value; %s", t, describeRemedy)
	return anyValue()
}

func describeText(t reflect.Type, zero string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	switch {
	case zero == `"00000000-0000-0000-0000-000000000000"`:
		s.Format = "uuid"
	case t == reflect.TypeFor[net.IP]() || t == reflect.TypeFor[netip.Addr]():
		s.Description = "An IPv4 or IPv6 address."
	}
	return s
}

// warnOfHiddenFields is for a struct that embeds a type such as time.Time, and whose JSON is that type's alone.
func (r *reflector) warnOfHiddenFields(t reflect.Type) {
	if t.Kind() != reflect.Struct || t.NumField() < 2 || len(codec.Fields(t)) == 0 {
		return
	}
	for f := range t.Fields() {
		inner := codec.Deref(f.Type)
		if f.Anonymous && r.hasCodecMethods(inner) && codec.TryWrite(sampleOf(t)) == codec.TryWrite(sampleOf(inner)) {
			r.warn("%s takes its JSON methods from the embedded %s, which hides its other fields; give that field a name", t, f.Type)
		}
	}
}

// noteSecretsWithin keeps the names of the secret fields in a type whose fields are not described.
func (r *reflector) noteSecretsWithin(t reflect.Type) {
	r.Secrets = append(r.Secrets, SecretsWithin(t)...)
}

// SecretsWithin returns the JSON names of the fields that are tagged secret, at any depth of a type.
func SecretsWithin(t reflect.Type) []string {
	return namesWithin(t, func(f codec.Field) bool { return f.Tag.Get("secret") == "true" })
}

func namesWithin(t reflect.Type, test func(codec.Field) bool) (names []string) {
	codec.Contains(t, func(inner reflect.Type) bool {
		if inner.Kind() == reflect.Struct {
			for _, f := range codec.Fields(inner) {
				if test(f) {
					names = append(names, f.JSONName)
				}
			}
		}
		return false
	})
	return names
}

// timeForms are the forms in which a type that holds a time may write sampleTime.
var timeForms = map[string]jsonschema.Schema{
	`"2027-03-12T09:30:45Z"`:     {Type: "string", Format: "date-time"},
	`"2027-03-12T09:30:45.000Z"`: {Type: "string", Format: "date-time"},
	`"2027-03-12"`:               {Type: "string", Format: "date"},
	`1804843845`:                 {Type: "integer", Description: "Seconds since 1970."},
	`1804843845000`:              {Type: "integer", Description: "Milliseconds since 1970."},
}

// describeTime returns the schema of a type that is a time or embeds one, and otherwise nil.
func (r *reflector) describeTime(t reflect.Type) *jsonschema.Schema {
	if t == timeType {
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	embedded, _ := t.FieldByName("Time")
	if !t.ConvertibleTo(timeType) && (!embedded.Anonymous || embedded.Type != timeType) {
		return nil
	}
	written, zero := codec.TryWrite(sampleOf(t)), codec.TryWrite(reflect.New(t).Elem())
	if _, readable := codec.TryRead(t, written); written == "" || r.Input && !readable {
		return nil
	}
	s, known := timeForms[written]
	switch {
	case !known && written[0] != '"':
		return nil
	case !known:
		s = jsonschema.Schema{Type: "string", Description: "A time in the form " + written + "."}
	case !r.Input && zero == `""`:
		s.Format = ""
	}
	if !r.Input && zero == "null" {
		return orNull(&s)
	}
	return &s
}

// guess returns the schema that a type's samples agree on, or nil. An input is only ever
// narrowed by it, to a form that the type has been seen to read.
func (r *reflector) guess(t reflect.Type) *jsonschema.Schema {
	if members := r.enumMembers(t); members != nil {
		return &jsonschema.Schema{Type: commonType(members)}
	}
	if t.Kind() == reflect.Struct && r.Input && len(codec.Fields(t)) > 0 && !codec.WritesJSON(t) && !codec.WritesText(t) {
		written := codec.TryWrite(sampleOf(t))
		if read, ok := codec.TryRead(t, written); ok && codec.TryWrite(read) == written {
			return r.describeStruct(t) // its method reads its fields, as one that sets defaults does
		}
	}
	var kinds []string
	for _, sample := range scalarSamples(t) {
		written := codec.TryWrite(sample)
		if _, readable := codec.TryRead(t, written); written != "" && (readable || !r.Input) {
			kinds = append(kinds, scan.TypeName(written[0]))
		}
	}
	if kinds = slices.Compact(kinds); len(kinds) != 1 || kinds[0] == "null" || kinds[0] == "array" || kinds[0] == "object" {
		return nil
	}
	r.warn("%s has its own JSON form, of which only the type, %s, could be learnt; %s", t, kinds[0], describeRemedy)
	return &jsonschema.Schema{Type: kinds[0]}
}

// commonType returns the JSON type that all members have, or "".
func commonType(members []any) string {
	var kinds []string
	for _, member := range members {
		kinds = append(kinds, scan.TypeName(codec.TryWrite(reflect.ValueOf(&member).Elem())[0]))
	}
	if kinds = slices.Compact(kinds); len(kinds) == 1 {
		return kinds[0]
	}
	return ""
}
