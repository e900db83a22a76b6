package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/fields"
)

// An Input reads JSON into checked values of type T. It is safe for concurrent use.
type Input[T any] struct{ reader *reader }

// Decoded is an input that has passed validation.
type Decoded[T any] struct {
	Value T
	// JSON is what Value was read from: the input repaired, with defaults filled in.
	// It may share memory with the bytes given to [Input.Decode].
	JSON json.RawMessage
	// Sent is the same input as the schema describes it, before [Rename] and [Fixed] were applied.
	Sent json.RawMessage
	// Repairs describes the first repairs made, without the values involved.
	Repairs []string
}

// NewInput reflects and compiles the schema of the JSON that is read into T.
func NewInput[T any](opts Options) (*Input[T], error) { return NewInputWith[T](opts) }

// NewInputWith is [NewInput] with rules.
func NewInputWith[T any](opts Options, rules ...Rule) (*Input[T], error) {
	reader, err := newReader(reflect.TypeFor[T](), opts, rules)
	if err != nil {
		return nil, err
	}
	return &Input[T]{reader}, nil
}

// Compile makes an Input from a JSON Schema, of draft 2020-12 unless it names
// another. A $ref must point inside the document: nothing is ever loaded.
// Properties that are writeOnly or have the format password are treated as secret.
func Compile(schema []byte, opts Options) (*Input[json.RawMessage], error) {
	if err := verifyDocument(schema); err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return NewInputWith[json.RawMessage](opts, Describe[json.RawMessage](string(schema)), fieldRule(fields.Writable, ""))
}

// Schema returns the JSON Schema.
func (in *Input[T]) Schema() json.RawMessage { return in.reader.root.Document() }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (in *Input[T]) Secrets() []string { return slices.Clone(in.reader.secrets) }

// Warnings describes parts of the declaration that are probably not what was meant, such as
// a type whose JSON form reflection cannot see.
func (in *Input[T]) Warnings() []string { return slices.Clone(in.reader.declared.source.Warnings) }

// Decode repairs, validates and decodes data. Any error is an [*Error].
func (in *Input[T]) Decode(data []byte) (Decoded[T], error) {
	value := new(T)
	read, refusal := in.reader.read(data, value)
	if refusal != nil {
		return Decoded[T]{}, refusal
	}
	return Decoded[T]{Value: *value, JSON: read.own, Sent: read.sent, Repairs: read.repairs}, nil
}

// Encode writes v as its sender would, by the names that the schema has and without the fields
// that it lacks. Nothing is validated.
func (in *Input[T]) Encode(v T) (json.RawMessage, error) { return in.reader.write(&v) }

// Path returns the path that the sender knows a value by, given its path in [Decoded.JSON].
func (in *Input[T]) Path(own string) string { return in.reader.declared.ToAgent.Path(own) }
