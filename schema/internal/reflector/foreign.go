package reflector

import (
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

const describeRemedy = "say what it is with schema.Describe or schema.Convert"

// describeSelfCoding returns the schema of a type that reads or writes itself, or nil if its
// JSON follows from its kind. Reflection cannot see into a method, so it tries the type out.
func (r *reflector) describeSelfCoding(t reflect.Type) *shape.Shape {
	ownJSON, text := r.codecMethods(t)
	if !ownJSON && !text {
		if r.Input && (codec.WritesText(t) || codec.WritesJSON(t) && t.Kind() != reflect.Struct) {
			r.warn("%s can write itself but cannot read itself back, so input has another form than results; add UnmarshalText, or %s", t, describeRemedy)
		}
		return nil
	}
	r.noteSecretsWithin(t)
	if s := r.describeTime(t); s != nil {
		return s
	}
	zero := codec.TryWrite(reflect.New(t).Elem())
	switch {
	case !ownJSON || text && (!codec.WritesJSON(t) || strings.HasPrefix(zero, `"`)):
		return describeText(t, zero)
	case codec.IsDecimal(t):
		return shape.Of("number")
	case t.PkgPath() == "math/big" && t.Name() == "Int":
		return shape.Of("integer")
	}
	if s := r.guess(t); s != nil {
		return s
	}
	if r.Input && len(namesWithin(t, hasConstraint)) > 0 {
		r.unenforced("%s reads its own JSON, so the jsonschema tags inside it are not enforced; check them in a Validate method, or %s", t, describeRemedy)
	}
	r.warn("%s has its own JSON form, which reflection cannot see, so it is described as any value; %s", t, describeRemedy)
	return shape.Any()
}

func describeText(t reflect.Type, zero string) *shape.Shape {
	s := shape.Of("string")
	switch {
	case zero == `"00000000-0000-0000-0000-000000000000"`:
		s.Set("format", "uuid")
	case t == reflect.TypeFor[net.IP]() || t == reflect.TypeFor[netip.Addr]():
		s.Description = "An IPv4 or IPv6 address."
	}
	return s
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
var timeForms = map[string]scalar{
	`"2027-03-12T09:30:45Z"`:     {kind: "string", format: "date-time"},
	`"2027-03-12T09:30:45.000Z"`: {kind: "string", format: "date-time"},
	`"2027-03-12"`:               {kind: "string", format: "date"},
	`1804843845`:                 {kind: "integer", description: "Seconds since 1970."},
	`1804843845000`:              {kind: "integer", description: "Milliseconds since 1970."},
}

// A scalar is a row of a table of shapes.
type scalar struct{ kind, format, pattern, description string }

func (row scalar) shape() *shape.Shape {
	s := shape.Of(row.kind)
	s.Description = row.description
	if row.format != "" {
		s.Set("format", row.format)
	}
	if row.pattern != "" {
		s.Set("pattern", row.pattern)
	}
	return s
}

// describeTime returns the schema of a type that is a time or embeds one, and otherwise nil.
func (r *reflector) describeTime(t reflect.Type) *shape.Shape {
	if t == timeType {
		return shape.Of("string").Set("format", "date-time")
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
	form, known := timeForms[written]
	switch {
	case !known && written[0] != '"':
		return nil
	case !known:
		form = scalar{kind: "string", description: "A time in the form " + written + "."}
	case !r.Input && zero == `""`:
		form.format = ""
	}
	if !r.Input && zero == "null" {
		return form.shape().OrNull()
	}
	return form.shape()
}

// guess returns the schema that a type's samples agree on, or nil. An input is only ever
// narrowed by it, to a form that the type has been seen to read.
func (r *reflector) guess(t reflect.Type) *shape.Shape {
	if members := r.enumMembers(t); members != nil {
		return &shape.Shape{Types: commonType(members)}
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
	return shape.Of(kinds[0])
}

// commonType returns the one JSON type that all members have, or nil.
func commonType(members []string) (kinds []string) {
	for _, member := range members {
		kinds = append(kinds, scan.TypeName(member[0]))
	}
	if kinds = slices.Compact(kinds); len(kinds) == 1 {
		return kinds
	}
	return nil
}
