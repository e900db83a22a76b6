// Package rules holds what the values of schema.Rule add up to.
package rules

import (
	"reflect"

	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Set is what some rules say together.
type Set struct {
	reflector.Config
	Edits []fields.Edit
	// KeepBlanks turns off the repair that takes "" for an absent field.
	KeepBlanks bool
}

// Describe gives a type a schema.
func (s *Set) Describe(t reflect.Type, described *shape.Shape) {
	if s.Described == nil {
		s.Described = map[reflect.Type]*shape.Shape{}
	}
	s.Described[t] = described
}

// Package schema sets these, so that package schemaimpl can reach what it does not export.
var (
	// New returns a schema.Rule.
	New func(apply func(*Set) error) any
	// Compiled returns what a schema.Input or a schema.Output holds.
	Compiled func(inputOrOutput any) any
)
