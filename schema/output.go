package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

// An Output writes values of type T as JSON. It is safe for concurrent use.
type Output[T any] struct{ writer *writer }

// A writer is an [Output] without its type parameter, so that its code is compiled only once.
type writer struct {
	declaration
	dynamic *dynamicTypes
	encoder func() jsonv2.Options
	// decoder returns nil for a type that no rule applies to.
	decoder func() jsonv2.Options
}

// NewOutput reflects the schema of the JSON that is written for T. It differs
// from the input schema where the codec does: a pointer may be null, and a field
// is required whenever it is always written. A field that is writeOnly is left out.
func NewOutput[T any]() (*Output[T], error) { return NewOutputWith[T]() }

// NewOutputWith is [NewOutput] with rules.
func NewOutputWith[T any](rules ...Rule) (*Output[T], error) {
	writer, err := newWriter(reflect.TypeFor[T](), rules)
	if err != nil {
		return nil, err
	}
	return &Output[T]{writer}, nil
}

func newWriter(t reflect.Type, rules []Rule) (*writer, error) {
	declared, err := declare(t, rules, false)
	if err != nil {
		return nil, err
	}
	// Results are not validated, so the schema is compiled only where that could find a mistake in it.
	if declared.source.Handwritten || hasDefaults(declared.Shape) {
		if _, err := compile(declared, Options{}); err != nil {
			return nil, fmt.Errorf("schema: %s%w", prefixOf(t), err)
		}
	}
	dynamic := &dynamicTypes{config: *declared.config}
	return &writer{
		declaration: declared, dynamic: dynamic,
		encoder: sync.OnceValue(func() jsonv2.Options {
			if codec.HoldsAny(t) {
				return dynamic.addTo(declared.config.Custom.Writer(t))
			}
			return declared.config.Custom.Writer(t)
		}),
		decoder: sync.OnceValue(func() jsonv2.Options { return declared.config.Custom.LaxReader(t) }),
	}, nil
}

// write returns the JSON that an agent knows a value by.
func (d *declaration) write(pointer any, options jsonv2.Options) (json.RawMessage, error) {
	data, err := jsonv2.Marshal(pointer, options)
	if err != nil {
		return nil, err
	}
	data, _ = d.ToAgent.Apply(data) // this way refuses nothing
	return data, nil
}

func (w *writer) read(data []byte, pointer any) error {
	if options := w.decoder(); options != nil {
		return jsonv2.Unmarshal(data, pointer, options)
	}
	return json.Unmarshal(data, pointer)
}

// Schema returns the JSON Schema.
func (out *Output[T]) Schema() json.RawMessage { return out.writer.Shape.Document() }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (out *Output[T]) Secrets() []string { return slices.Clone(out.writer.Secrets) }

// Warnings describes parts of the type that are probably not written as was meant, such as
// a field that is always {}.
func (out *Output[T]) Warnings() []string { return slices.Clone(out.writer.source.Warnings) }

// Encode writes v, with nil slices as [] and nil maps as {}. The shape always
// agrees with the schema; rules on values, such as a maximum, are not checked.
func (out *Output[T]) Encode(v T) (json.RawMessage, error) {
	return out.writer.write(&v, out.writer.encoder())
}

// Decode reads a T from JSON that another program wrote. Nothing is validated: it reads as
// encoding/json does, except for the types that the rules convert, and for a number in an any
// that a float64 would change, which becomes a [json.Number].
func (out *Output[T]) Decode(data []byte) (T, error) {
	var value T
	err := out.writer.read(data, &value)
	return value, err
}
