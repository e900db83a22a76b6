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
	Ways
}

func NewDynamic(t reflect.Type) (*Dynamic, error) {
	in, err := newReader(t, Options{}, nil)
	if err != nil {
		return nil, err
	}
	out, err := newWriter(t, nil)
	if err != nil {
		return nil, err
	}
	ways := waysOf(in, t)
	return &Dynamic{
		InputSchema: in.root.Document(), OutputSchema: out.Shape.Document(), Ways: ways,
		Write: func(v any) ([]byte, error) { return out.write(v, out.encoder()) },
		Read: func(data []byte) (Decoded[any], error) {
			if got, ok := ways.Short(data); ok {
				return got, nil
			}
			return ways.Long(data)
		},
	}, nil
}

// Ways are the two ways through Decode, each alone. The value is a pointer.
type Ways struct {
	Short func(data []byte) (_ Decoded[any], accepted bool)
	Long  func(data []byte) (Decoded[any], error)
}

func WaysOf[T any](in *Input[T]) Ways { return waysOf(in.reader, reflect.TypeFor[T]()) }

func waysOf(in *reader, t reflect.Type) Ways {
	return Ways{
		Short: func(data []byte) (Decoded[any], bool) {
			got := Decoded[any]{Value: reflect.New(t).Interface(), JSON: in.fastValidate(data)}
			return got, got.JSON != nil && jsonv2.Unmarshal(got.JSON, got.Value, in.decoder()) == nil
		},
		Long: func(data []byte) (Decoded[any], error) {
			checked, repairs, refusal := in.examine(data)
			if refusal != nil {
				return Decoded[any]{}, refusal
			}
			got := Decoded[any]{Value: reflect.New(t).Interface(), JSON: checked, Repairs: repairs}
			return got, jsonv2.Unmarshal(checked, got.Value, in.decoder())
		},
	}
}
