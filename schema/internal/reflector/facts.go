package reflector

import (
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/shape"
)

// goFacts is what a Go type says of a value, and JSON Schema cannot.
type goFacts struct {
	// goType is set where the type may refuse or change what the schema accepts.
	goType reflect.Type
	// convertedFrom is the type that a rule makes travel in this form.
	convertedFrom reflect.Type
	// secret marks a value that was converted from one with a secret in it.
	secret bool
	// fields has a struct's fields by their JSON names.
	fields map[string]goField
	// hasSourceEnum marks an enum of the constants in the source, which a tag may replace.
	hasSourceEnum bool
}

type goField struct {
	reflect.StructField
	// goName is as in Order.Limit.
	goName string
	secret bool
}

func (r *reflector) factsOf(s *jsonschema.Schema) *goFacts {
	if r.facts[s] == nil {
		r.facts[s] = &goFacts{}
	}
	return r.facts[s]
}

// heldBy notes that values of s are read into t, and returns s.
func (r *reflector) heldBy(t reflect.Type, s *jsonschema.Schema) *jsonschema.Schema {
	r.factsOf(s).goType = t
	return s
}

// attachFacts walks a schema together with the shape that was parsed from its JSON, and
// puts the Go facts of the one on the other.
func (r *reflector) attachFacts(from *jsonschema.Schema, to *shape.Shape, seen map[*shape.Shape]bool) {
	if from == nil || to == nil || seen[to] {
		return
	}
	seen[to] = true
	facts := r.factsOf(from)
	to.GoType, to.ConvertedFrom, to.Secret = facts.goType, facts.convertedFrom, to.Secret || facts.secret
	for i := range to.Fields {
		field := &to.Fields[i]
		if known, ok := facts.fields[field.Name]; ok {
			r.attachField(known, field)
		}
		if from.Properties != nil {
			r.attachFacts(from.Properties.Value(field.Name), field.Shape, seen)
		}
	}
	r.attachFacts(from.Items, to.Items, seen)
	r.attachFacts(from.AdditionalProperties, to.Others, seen)
	r.attachFacts(from.PropertyNames, to.Keys, seen)
	r.attachFacts(r.definitionAt(from.Ref), to.Ref, seen)
	attachEach := func(from []*jsonschema.Schema, to []*shape.Shape) {
		for i := range min(len(from), len(to)) {
			r.attachFacts(from[i], to[i], seen)
		}
	}
	attachEach(from.AllOf, to.AllOf)
	attachEach(from.AnyOf, to.AnyOf)
	attachEach(from.OneOf, to.OneOf)
	attachEach(from.PrefixItems, to.Tuple)
}

func (r *reflector) attachField(from goField, to *shape.Field) {
	to.Go, to.Tag = from.StructField, from.Tag
	to.Shape.Secret = to.Shape.Secret || from.secret
	if to.Shape.Default != nil {
		if r.GoNames == nil {
			r.GoNames = map[string]string{}
		}
		r.GoNames[to.Shape.Pointer()] = from.goName
	}
}
