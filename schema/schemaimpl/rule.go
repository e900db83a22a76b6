// Package schemaimpl is the part of package schema that only the SDK's other packages use.
//
// It is exported because Go's internal folders cannot be shared between schema and webmcp.
// Do not import it: it may change in any release.
package schemaimpl

import (
	"reflect"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/internal/rules"
	"github.com/gowebmcp/sdk/schema/shape"
)

func newRule(apply func(*rules.Set)) schema.Rule {
	return rules.New(func(set *rules.Set) error {
		apply(set)
		return nil
	}).(schema.Rule)
}

// Describe is [schema.Describe] for a schema that is a tree already.
func Describe[T any](described *shape.Shape) schema.Rule {
	return newRule(func(set *rules.Set) { set.Describe(reflect.TypeFor[T](), described) })
}

// Implementers gives one JSON form to every type that implements the interface I, itself or
// through a pointer. It is for a family of generated types, such as protobuf messages.
//
// The function describe returns a new shape for one such type, as an input or else as a result.
// Among the targets of its references, one name must always mean one schema. The functions write
// and read are given a pointer to the value, and an error from read is shown to the sender as a
// fault. [schema.Convert] for a single type takes precedence.
func Implementers[I any](describe func(t reflect.Type, input bool) (*shape.Shape, error), write func(I) ([]byte, error), read func([]byte, I) error) schema.Rule {
	return newRule(func(set *rules.Set) {
		set.Custom.Families = append([]codec.Family{codec.NewFamily(describe, write, read)}, set.Custom.Families...)
	})
}

// ForWrite turns off the repair that takes "" for an absent field, which in a write would drop a value that was given.
func ForWrite() schema.Rule {
	return newRule(func(set *rules.Set) { set.KeepBlanks = true })
}

// ForRoute says that an input goes to a route, which enforces the tags of its own libraries. The
// fields that the route's patterns name stay in the input even if they are readOnly.
func ForRoute(named []string) schema.Rule {
	return newRule(func(set *rules.Set) {
		set.ForRoute = true
		if len(named) > 0 {
			set.Edits = append(set.Edits, fields.Edit{Change: fields.Writable, Paths: named})
		}
	})
}

// ForProgram keeps every readOnly field in an input that a program writes, and no agent does.
func ForProgram() schema.Rule {
	return newRule(func(set *rules.Set) { set.Edits = append(set.Edits, fields.Edit{Change: fields.Writable}) })
}

// FromComments takes descriptions and enums from lookup, where no tag or method gives them.
func FromComments(lookup func(reflect.Type) schema.Comments) schema.Rule {
	return newRule(func(set *rules.Set) {
		set.Comments = func(t reflect.Type) reflector.Comments { return reflector.Comments(lookup(t)) }
	})
}
