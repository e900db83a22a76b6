package schema

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/rules"
	"github.com/gowebmcp/sdk/schema/shape"
)

// This file gives package schemaimpl what the SDK's other packages need, and programs do not.

func init() {
	rules.New = func(apply func(*rules.Set) error) any { return Rule{apply} }
	rules.Compiled = func(inputOrOutput any) any { return inputOrOutput.(interface{ compiled() any }).compiled() }
}

func (in *Input[T]) compiled() any   { return inputImpl[T]{in.reader} }
func (out *Output[T]) compiled() any { return out.writer }

type inputImpl[T any] struct{ reader *reader }

func (in inputImpl[T]) AgentShape() *shape.Shape   { return in.reader.declared.AgentShape() }
func (in inputImpl[T]) HandlerShape() *shape.Shape { return in.reader.declared.HandlerShape() }
func (in inputImpl[T]) FieldRules() []string       { return in.reader.declared.FieldRules() }

func (in inputImpl[T]) Unmapped() (*Input[T], Rule) {
	if in.reader.unmapped == nil {
		return &Input[T]{in.reader}, Rule{}
	}
	return &Input[T]{in.reader.unmapped}, Rule{func(set *rules.Set) error {
		set.Edits = append(set.Edits, fields.MappingEdits(in.reader.declared.edits)...)
		return nil
	}}
}

func (d *declaration) AgentShape() *shape.Shape   { return d.Shape }
func (d *declaration) HandlerShape() *shape.Shape { return d.Edited.HandlerShape }

func (d *declaration) FieldRules() (names []string) {
	for _, edit := range d.edits {
		names = append(names, string(edit.Change))
	}
	return names
}

func (w *writer) SecretsOf(t reflect.Type) []string {
	return slices.Clone(w.dynamic.describe(t).Secrets)
}

func (w *writer) Unmap(written json.RawMessage) json.RawMessage {
	own, _ := w.ToHandler.Apply(written) // a result's mapping refuses nothing
	return own
}
