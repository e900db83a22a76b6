package schema

import (
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
)

// Nullable is an optional field that also accepts null, so that "clear this"
// differs from "leave it".
type Nullable[T any] struct {
	// Present reports that the field was sent, as a value or as null.
	Present bool
	// Value is nil when the field was absent or null.
	Value *T
}

// MarshalJSON writes the value, or null. Tag the field omitzero to leave it out
// when it is not present.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	return jsonv2.Marshal(n.Value, numberCodec)
}

// UnmarshalJSON reads a value or null, and marks the field present.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	n.Present = true
	return jsonv2.Unmarshal(data, &n.Value, numberCodec)
}

func (Nullable[T]) nullableElem() reflect.Type { return reflect.TypeFor[T]() }

// nullableElem returns T for Nullable[T], and nil for any other type.
func nullableElem(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	if n, ok := reflect.New(t).Interface().(interface{ nullableElem() reflect.Type }); ok {
		return n.nullableElem()
	}
	return nil
}
