package schemaimpl

import (
	"encoding/json"
	"reflect"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/internal/rules"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Compiled is what an input and an output both have. Its shapes must not be changed.
type Compiled interface {
	// AgentShape is the published schema.
	AgentShape() *shape.Shape
	// HandlerShape has each field by its own name, and the fixed ones. It is AgentShape itself unless a field is renamed or fixed.
	HandlerShape() *shape.Shape
	// FieldRules names the rules for fields that were given, such as Omit.
	FieldRules() []string
}

// CompiledInput is what a [schema.Input] holds.
type CompiledInput[T any] interface {
	Compiled
	// Unmapped returns the input as its handler knows it, which reads and writes [schema.Decoded.JSON].
	// The rule renames and fixes the same fields in another schema of that JSON.
	Unmapped() (*schema.Input[T], schema.Rule)
}

// CompiledOutput is what a [schema.Output] holds.
type CompiledOutput interface {
	Compiled
	// SecretsOf is [schema.Output.Secrets] for a value of type t that stands behind an interface in a result.
	SecretsOf(t reflect.Type) []string
	// Unmap gives the renamed fields in what [schema.Output.Encode] wrote their own names again, so that
	// [schema.Output.Decode] can read it.
	Unmap(written json.RawMessage) json.RawMessage
}

// Input returns what an input holds.
func Input[T any](in *schema.Input[T]) CompiledInput[T] { return rules.Compiled(in).(CompiledInput[T]) }

// Output returns what an output holds.
func Output[T any](out *schema.Output[T]) CompiledOutput { return rules.Compiled(out).(CompiledOutput) }
