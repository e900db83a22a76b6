package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/shape"
)

// An Output writes values of type T as JSON. It is safe for concurrent use.
type Output[T any] struct {
	root    *shape.Shape
	secrets []string
	writer  func() jsonv2.Options
}

// NewOutput reflects the schema of the JSON that is written for T. It differs
// from the input schema where the codec does: a pointer may be null, and a field
// is required whenever it is always written.
func NewOutput[T any]() (*Output[T], error) { return newOutputOf[T](reflect.TypeFor[T]()) }

func newOutputOf[T any](t reflect.Type) (*Output[T], error) {
	reflection, err := reflectType(t, reflector.Config{})
	if err != nil {
		return nil, err
	}
	// Results are not validated, so the schema is compiled only where that could find a mistake in it.
	if reflection.Handwritten || len(reflection.GoNames) > 0 {
		if _, err := compile(reflection, Options{}); err != nil {
			return nil, fmt.Errorf("schema: %s: %w", t, err)
		}
	}
	writer := sync.OnceValue(func() jsonv2.Options { return codec.Writer(t) })
	return &Output[T]{root: reflection.Shape, secrets: secretNames(reflection), writer: writer}, nil
}

// Schema returns the JSON Schema.
func (out *Output[T]) Schema() json.RawMessage { return documentOf(out.root) }

// Shape returns the schema as a model that a program can walk. It must not be changed.
func (out *Output[T]) Shape() *shape.Shape { return out.root }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (out *Output[T]) Secrets() []string { return slices.Clone(out.secrets) }

// Encode writes v, with nil slices as [] and nil maps as {}. The shape always
// agrees with the schema; rules on values, such as a maximum, are not checked.
func (out *Output[T]) Encode(v T) (json.RawMessage, error) {
	return jsonv2.Marshal(&v, out.writer())
}
