package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
)

// An Input reads JSON into checked values of type T. It is safe for concurrent use.
type Input[T any] struct {
	*compiled
	checks  *checker
	decoder jsonv2.Options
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
	t := reflect.TypeFor[T]()
	c, err := compileType(t, true, opts)
	if err != nil {
		return nil, err
	}
	return &Input[T]{compiled: c, checks: newChecker(t), decoder: decoderFor[T](c.codec)}, nil
}

// Compile makes an Input from a JSON Schema, of draft 2020-12 unless it names
// another. A $ref must point inside the document: nothing is ever loaded.
// Properties marked writeOnly are treated as secret.
func Compile(schema []byte, opts Options) (*Input[json.RawMessage], error) {
	c, err := compile(&document{json: slices.Clone(schema), codec: codec}, opts)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return &Input[json.RawMessage]{compiled: c, decoder: decoderFor[json.RawMessage](codec)}, nil
}

// Schema returns the JSON Schema.
func (in *Input[T]) Schema() json.RawMessage { return slices.Clone(in.json) }

// Secrets returns the JSON names of the secret fields, at any depth, in order.
func (in *Input[T]) Secrets() []string { return slices.Clone(in.secrets) }

// Warnings describes parts of the declaration that are not enforced, such as
// another library's validation tags.
func (in *Input[T]) Warnings() []string { return slices.Clone(in.warnings) }

// Decode repairs, validates and decodes data. Any error is an [*Error].
func (in *Input[T]) Decode(data []byte) (Decoded[T], error) {
	if len(data) > in.opts.MaxBytes {
		return Decoded[T]{}, refuse(fmt.Sprintf("the input is larger than the limit of %d bytes", in.opts.MaxBytes))
	}
	fix := repairer{compiled: in.compiled}
	tree, refusal := fix.read(data)
	if refusal != nil {
		return Decoded[T]{}, refusal
	}
	if err := in.root.schema.Validate(tree); err != nil || fix.inexact {
		return Decoded[T]{}, in.explain(tree, err)
	}
	if fix.changed {
		data = encodeTree(tree)
	}
	var value T
	if err := jsonv2.Unmarshal(data, &value, in.decoder); err != nil {
		return Decoded[T]{}, in.explain(tree, nil)
	}
	if in.checks != nil {
		if faults := in.checks.run(reflect.ValueOf(&value).Elem(), in.opts.MaxFaults); len(faults) > 0 {
			return Decoded[T]{}, newError(in.withoutSecrets(faults, tree), in.opts.MaxFaults)
		}
	}
	return Decoded[T]{Value: value, JSON: data, Repairs: fix.repairs}, nil
}
