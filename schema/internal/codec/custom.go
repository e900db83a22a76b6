package codec

import (
	"errors"
	"reflect"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Custom holds the types that travel otherwise than encoding/json would have them.
type Custom struct {
	Conversions map[reflect.Type]Conversion
	Unions      map[reflect.Type]*Union
	Families    []Family
	PlainNulls  bool
}

// hooks take over the reading and writing of some type. Either may be nil.
type hooks struct {
	write *jsonv2.Marshalers
	read  *jsonv2.Unmarshalers
}

// A Conversion makes one type travel as another.
type Conversion struct {
	As reflect.Type
	hooks
}

// NewConversion returns the conversion of T to and from U. Either function may be nil.
func NewConversion[T, U any](to func(T) (U, error), from func(U) (T, error)) Conversion {
	c := Conversion{As: reflect.TypeFor[U]()}
	isPointer := reflect.TypeFor[T]().Kind() == reflect.Pointer
	if to != nil {
		c.write = jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, value *T) error {
			if isPointer && reflect.ValueOf(*value).IsNil() {
				return enc.WriteToken(jsontext.Null)
			}
			converted, err := to(*value)
			if err != nil {
				return errors.New(err.Error()) // json/v2 would take some errors as a sign to go on without the hook
			}
			return jsonv2.MarshalEncode(enc, &converted)
		})
	}
	if from != nil {
		c.read = jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *T) error {
			if isPointer && dec.PeekKind() == 'n' {
				return dec.SkipValue()
			}
			var sent U
			if err := jsonv2.UnmarshalDecode(dec, &sent); err != nil {
				return err
			}
			converted, err := from(sent)
			if err != nil {
				return &Refusal{dec.StackPointer(), err}
			}
			*value = converted
			return nil
		})
	}
	return c
}

// Works reports whether the conversion has the function for reading, or else for writing.
func (c Conversion) Works(reading bool) bool {
	return reading && c.read != nil || !reading && c.write != nil
}

// A Refusal is an application's reason for not reading the value at a place.
type Refusal struct {
	At     jsontext.Pointer
	Reason error
}

func (r *Refusal) Error() string { return r.Reason.Error() }

// SQLNullElem returns the type of the value in sql.NullString or a similar type, and nil for any other type.
func SQLNullElem(t reflect.Type) reflect.Type {
	isPair := t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).IsExported() &&
		t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool
	if !isPair || !strings.HasPrefix(t.Name(), "Null") || !Implements[scanner](t) || ReadsJSON(t) || WritesJSON(t) {
		return nil
	}
	return t.Field(0).Type
}

// scanner is database/sql's Scanner, which is not imported so that it is not linked.
type scanner interface{ Scan(any) error }

func writeSQLNull(enc *jsontext.Encoder, value scanner) error {
	pair := reflect.Indirect(reflect.ValueOf(value))
	switch {
	case !pair.IsValid() || SQLNullElem(pair.Type()) == nil:
		return errors.ErrUnsupported
	case !pair.Field(1).Bool():
		return enc.WriteToken(jsontext.Null)
	}
	return jsonv2.MarshalEncode(enc, pair.Field(0).Interface())
}

func readSQLNull(dec *jsontext.Decoder, value scanner) error {
	pair := reflect.Indirect(reflect.ValueOf(value))
	if !pair.IsValid() || SQLNullElem(pair.Type()) == nil {
		return errors.ErrUnsupported
	}
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	if dec.PeekKind() == '{' && (isScalar(pair.Field(0).Type()) || ReadsText(pair.Field(0).Type())) {
		return errors.ErrUnsupported // a route writes the object form, as encoding/json does
	}
	pair.Field(1).SetBool(true)
	return jsonv2.UnmarshalDecode(dec, pair.Field(0).Addr().Interface())
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String }

// writeNullable and readNullable pass the hooks on to the value in a schema.Nullable, whose
// own methods know nothing of them.
func writeNullable(enc *jsontext.Encoder, value jsonv2.Marshaler) error {
	nullable := reflect.Indirect(reflect.ValueOf(value))
	if !nullable.IsValid() || NullableElem(nullable.Type()) == nil {
		return errors.ErrUnsupported
	}
	return jsonv2.MarshalEncode(enc, nullable.FieldByName("Value").Interface())
}

func readNullable(dec *jsontext.Decoder, value jsonv2.Unmarshaler) error {
	nullable := reflect.Indirect(reflect.ValueOf(value))
	if !nullable.IsValid() || NullableElem(nullable.Type()) == nil {
		return errors.ErrUnsupported
	}
	nullable.FieldByName("Present").SetBool(true)
	return jsonv2.UnmarshalDecode(dec, nullable.FieldByName("Value").Addr().Interface())
}

// appliesTo reports whether any value within t is one of the custom types.
func (c *Custom) appliesTo(t reflect.Type, writing bool) bool {
	if len(c.Conversions) == 0 && len(c.Unions) == 0 && len(c.Families) == 0 && !c.PlainNulls {
		return false
	}
	return Contains(t, func(t reflect.Type) bool {
		_, isConverted := c.Conversions[t]
		_, pointerIsConverted := c.Conversions[reflect.PointerTo(t)]
		return isConverted || pointerIsConverted || c.Unions[t] != nil || c.PlainNulls && SQLNullElem(t) != nil ||
			c.FamilyOf(t) != nil || writing && t.Kind() == reflect.Interface
	})
}

// joinedHooks returns the hooks of every custom type, followed by those that any type may need.
func (c *Custom) joinedHooks() hooks {
	var all []hooks
	for _, conversion := range c.Conversions {
		all = append(all, conversion.hooks)
	}
	for _, union := range c.Unions {
		all = append(all, union.hooks)
	}
	for _, family := range c.Families {
		all = append(all, family.hooks)
	}
	if c.PlainNulls {
		all = append(all, hooks{jsonv2.MarshalToFunc(writeSQLNull), jsonv2.UnmarshalFromFunc(readSQLNull)})
	}
	var joined hooks
	for _, each := range append(all, hooks{jsonv2.MarshalToFunc(writeNullable), jsonv2.UnmarshalFromFunc(readNullable)}, usualHooks) {
		joined = hooks{jsonv2.JoinMarshalers(joined.write, each.write), jsonv2.JoinUnmarshalers(joined.read, each.read)}
	}
	return joined
}
