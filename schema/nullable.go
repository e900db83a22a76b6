package schema

import (
	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/codec"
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
	return jsonv2.Marshal(n.Value, codec.WriteAny)
}

// UnmarshalJSON reads a value or null, and marks the field present.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	n.Present = true
	return jsonv2.Unmarshal(data, &n.Value, codec.ReadAny)
}
