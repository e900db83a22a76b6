package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/methods"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/shape"
)

// An Input reads JSON into checked values of type T. It is safe for concurrent use.
type Input[T any] struct {
	*stages
	warnings []string
	reader   func() jsonv2.Options
	// validators is nil if nothing in T has a Validate method.
	validators *methods.Walk
}

// Decoded is an input that passed every check.
type Decoded[T any] struct {
	Value T
	// JSON is the input as it was validated: repaired, with defaults filled in.
	// It may share memory with the bytes given to [Input.Decode].
	JSON json.RawMessage
	// Repairs describes the first repairs made, without the values involved.
	Repairs []string
}

// NewInput reflects and compiles the schema of the JSON that is read into T.
func NewInput[T any](opts Options) (*Input[T], error) {
	return newInputOf[T](reflect.TypeFor[T](), opts)
}

// newInputOf takes the type apart from T, so that tests can use types that are made at run time.
func newInputOf[T any](t reflect.Type, opts Options) (*Input[T], error) {
	reflection, err := reflectType(t, reflector.Config{Input: true})
	if err != nil {
		return nil, err
	}
	compiled, err := compile(reflection, opts)
	if err != nil {
		return nil, fmt.Errorf("schema: %s: %w", t, err)
	}
	return &Input[T]{stages: compiled, warnings: reflection.Warnings, reader: readerOf(t), validators: methods.Plan(t)}, nil
}

// Compile makes an Input from a JSON Schema, of draft 2020-12 unless it names
// another. A $ref must point inside the document: nothing is ever loaded.
// Properties marked writeOnly are treated as secret.
func Compile(schema []byte, opts Options) (*Input[json.RawMessage], error) {
	document, err := parseDocument(schema)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	compiled, err := compile(document, opts)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	compiled.keepsText = true
	return &Input[json.RawMessage]{stages: compiled, reader: readerOf(reflect.TypeFor[json.RawMessage]())}, nil
}

func readerOf(t reflect.Type) func() jsonv2.Options {
	return sync.OnceValue(func() jsonv2.Options { return codec.Reader(t) })
}

// Schema returns the JSON Schema.
func (in *Input[T]) Schema() json.RawMessage { return documentOf(in.root) }

// Shape returns the schema as a model that a program can walk. It must not be changed.
func (in *Input[T]) Shape() *shape.Shape { return in.root }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (in *Input[T]) Secrets() []string { return slices.Clone(in.secrets) }

// Warnings describes parts of the declaration that are not enforced, such as
// another library's validation tags.
func (in *Input[T]) Warnings() []string { return slices.Clone(in.warnings) }

// Decode repairs, validates and decodes data. Any error is an [*Error].
func (in *Input[T]) Decode(data []byte) (Decoded[T], error) {
	if len(data) > in.options.MaxBytes {
		return Decoded[T]{}, refuse(fmt.Sprintf("the input is larger than the limit of %d bytes", in.options.MaxBytes))
	}
	value := new(T)
	checked, repairs := in.vouch(data), []string(nil)
	if checked == nil || jsonv2.Unmarshal(checked, value, in.reader()) != nil {
		var refusal *Error
		checked, repairs, refusal = in.examine(data)
		if refusal != nil {
			return Decoded[T]{}, refusal
		}
		*value = *new(T) // the short way may have filled a part of it
		if jsonv2.Unmarshal(checked, value, in.reader()) != nil {
			return Decoded[T]{}, refuse("the input has the right shape, but a value in it cannot be read")
		}
	}
	if in.validators != nil {
		refusals := in.validators.Run(reflect.ValueOf(value).Elem(), in.options.MaxFaults)
		if len(refusals) > 0 {
			return Decoded[T]{}, in.explainMethods(refusals, checked)
		}
	}
	return Decoded[T]{Value: *value, JSON: checked, Repairs: repairs}, nil
}

func documentOf(root *shape.Shape) json.RawMessage {
	document, _ := root.MarshalJSON() // never fails
	return document
}
