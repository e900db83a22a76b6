package schema

import (
	"encoding/json"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
)

// An Output writes values of type T as JSON. It is safe for concurrent use.
type Output[T any] struct {
	*document
}

// NewOutput reflects the schema of the JSON that is written for T. It differs
// from the input schema where the codec does: a pointer may be null, and a field
// is required whenever it is always written.
func NewOutput[T any]() (*Output[T], error) {
	c, err := compileType(reflect.TypeFor[T](), false, Options{})
	if err != nil {
		return nil, err
	}
	return &Output[T]{c.document}, nil
}

// Schema returns the JSON Schema.
func (out *Output[T]) Schema() json.RawMessage { return slices.Clone(out.json) }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (out *Output[T]) Secrets() []string { return slices.Clone(out.secrets) }

// Encode writes v, with nil slices as [] and nil maps as {}. The shape always
// agrees with the schema; rules on values, such as a maximum, are not checked.
func (out *Output[T]) Encode(v T) (json.RawMessage, error) {
	return jsonv2.Marshal(&v, out.codec)
}
