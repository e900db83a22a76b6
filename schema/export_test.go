package schema

import (
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
)

// Dynamic lets tests use types that are made at run time.
type Dynamic struct {
	InputSchema, OutputSchema []byte
	// Read checks data as an Input does, and decodes it into the type.
	Read  func(data []byte) (Decoded[any], error)
	Write func(v any) ([]byte, error)
}

func NewDynamic(t reflect.Type) (*Dynamic, error) {
	in, err := compileType(t, true, Options{})
	if err != nil {
		return nil, err
	}
	out, err := compileType(t, false, Options{})
	if err != nil {
		return nil, err
	}
	return &Dynamic{
		InputSchema: in.json, OutputSchema: out.json,
		Write: func(v any) ([]byte, error) { return jsonv2.Marshal(v, out.codec) },
		Read: func(data []byte) (Decoded[any], error) {
			got, err := (&Input[any]{compiled: in}).Decode(data)
			if err != nil {
				return got, err
			}
			got.Value = reflect.New(t).Interface()
			return got, jsonv2.Unmarshal(got.JSON, got.Value, in.codec)
		},
	}, nil
}
