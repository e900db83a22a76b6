package codec

import (
	"errors"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Family is all the types that implement one interface, and share a JSON form.
type Family struct {
	Describe func(t reflect.Type, input bool) (*shape.Shape, error)
	common   reflect.Type
	hooks
}

// NewFamily returns the family of the interface I.
func NewFamily[I any](describe func(reflect.Type, bool) (*shape.Shape, error), write func(I) ([]byte, error), read func([]byte, I) error) Family {
	f := Family{Describe: describe, common: reflect.TypeFor[I]()}
	f.write = jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, value I) error {
		data, err := write(value)
		if err != nil {
			return errors.New(err.Error()) // json/v2 would take some errors as a sign to go on without the hook
		}
		return enc.WriteValue(data)
	})
	f.read = jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, value I) error {
		data, err := dec.ReadValue()
		if err != nil {
			return err
		}
		if err := read(data, value); err != nil {
			return &Refusal{dec.StackPointer(), err}
		}
		return nil
	})
	return f
}

// FamilyOf returns the first family that t is a member of, or nil.
func (c *Custom) FamilyOf(t reflect.Type) *Family {
	for i := range c.Families {
		if reflect.PointerTo(t).Implements(c.Families[i].common) {
			return &c.Families[i]
		}
	}
	return nil
}
