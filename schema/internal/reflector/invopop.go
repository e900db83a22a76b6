package reflector

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/invopop/jsonschema"
)

// A type's JSONSchema and JSONSchemaExtend methods deal in the Schema of invopop/jsonschema.
// This file converts between that and the tree.

const definitionsPrefix = "#/$defs/"

// extend lets a JSONSchemaExtend method edit s.
func (r *reflector) extend(s *shape.Shape, edit func(*jsonschema.Schema)) {
	lent := loan{}
	editable := lent.toInvopop(s)
	edit(editable)
	r.fromInvopop(editable, lent)
}

// A loan has the shape that each schema was made from, so that the shape keeps what a schema cannot hold.
type loan map[*jsonschema.Schema]*shape.Shape

// invopopFields has the index of each keyword's field in a Schema.
var invopopFields = sync.OnceValue(func() map[string][]int {
	indexes := map[string][]int{}
	for f := range reflect.TypeFor[jsonschema.Schema]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		indexes[name] = f.Index
	}
	return indexes
})

func (lent loan) toInvopop(s *shape.Shape) *jsonschema.Schema {
	switch {
	case s == nil:
		return nil
	case s.Never:
		return jsonschema.FalseSchema
	}
	each := func(shapes []*shape.Shape) (schemas []*jsonschema.Schema) {
		for _, s := range shapes {
			schemas = append(schemas, lent.toInvopop(s))
		}
		return schemas
	}
	to := &jsonschema.Schema{
		Items: lent.toInvopop(s.Items), AdditionalProperties: lent.toInvopop(s.AdditionalProperties), PropertyNames: lent.toInvopop(s.Keys),
		PrefixItems: each(s.Tuple), AllOf: each(s.AllOf), AnyOf: each(s.AnyOf), OneOf: each(s.OneOf),
	}
	if s.Fields != nil {
		to.Properties = jsonschema.NewProperties()
	}
	for _, field := range s.Fields {
		to.Properties.Set(field.Name, lent.toInvopop(field.Shape))
	}
	if s.Ref != nil {
		to.Ref = definitionsPrefix + s.Ref.Name
	}
	rest := *s
	rest.Fields, rest.Items, rest.AdditionalProperties, rest.Keys, rest.Tuple, rest.AllOf, rest.AnyOf, rest.OneOf = nil, nil, nil, nil, nil, nil, nil, nil
	for _, name := range rest.Keywords() {
		index, value := invopopFields()[name], rest.Keyword(name)
		if index == nil || unmarshalExactly(value, reflect.ValueOf(to).Elem().FieldByIndex(index).Addr().Interface()) != nil {
			to.Extras = with(to.Extras, name, any(value))
		}
	}
	lent[to] = s
	return to
}

func unmarshalExactly(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}

// fromInvopop returns the shape of a schema. One that was lent is brought up to date, in place.
func (r *reflector) fromInvopop(from *jsonschema.Schema, lent loan) *shape.Shape {
	if from == nil {
		return nil
	}
	each := func(schemas []*jsonschema.Schema) (shapes []*shape.Shape) {
		for _, s := range schemas {
			shapes = append(shapes, r.fromInvopop(s, lent))
		}
		return shapes
	}
	s := cmp.Or(lent[from], &shape.Shape{})
	old := *s
	*s = shape.Shape{
		Role: old.Role, Secret: old.Secret, GoType: old.GoType, Origin: old.Origin, ConvertedFrom: old.ConvertedFrom,
		Items: orAny(r.fromInvopop(from.Items, lent)), AdditionalProperties: r.fromInvopop(from.AdditionalProperties, lent), Keys: r.fromInvopop(from.PropertyNames, lent),
		Tuple: each(from.PrefixItems), AllOf: each(from.AllOf), AnyOf: each(from.AnyOf), OneOf: each(from.OneOf),
	}
	rest := *from
	rest.Properties, rest.Items, rest.AdditionalProperties, rest.PropertyNames, rest.PrefixItems, rest.AllOf, rest.AnyOf, rest.OneOf = nil, nil, nil, nil, nil, nil, nil, nil
	if name, isLocal := strings.CutPrefix(from.Ref, definitionsPrefix); isLocal && r.definitions[name] != nil {
		s.Ref, rest.Ref = r.definitions[name], ""
	}
	r.copyKeywords(s, &rest)
	if from.Properties == nil {
		return s
	}
	s.Fields = []shape.Field{}
	for name, value := range from.Properties.FromOldest() {
		field := shape.Field{Name: name, Shape: &shape.Shape{}}
		if i := slices.IndexFunc(old.Fields, func(f shape.Field) bool { return f.Name == name }); i >= 0 {
			field = old.Fields[i]
		}
		wasSecret := field.Shape.Secret
		field.Shape = cmp.Or(r.fromInvopop(value, lent), shape.Any())
		field.Shape.Secret = field.Shape.Secret || wasSecret
		s.Fields = append(s.Fields, field)
	}
	return s
}

func (r *reflector) copyKeywords(to *shape.Shape, from *jsonschema.Schema) {
	document, err := from.MarshalJSON()
	if err != nil {
		r.fail("its schema cannot be written: %v", err)
	}
	to.Never = string(document) == "false"
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal(document, &keywords) // true and false have none
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		to.Set(name, keywords[name])
	}
}

// orAny gives a description to a shape that says nothing, since clients reject an empty schema.
func orAny(s *shape.Shape) *shape.Shape {
	if s != nil && !s.Never && s.Ref == nil && len(s.Keywords()) == 0 {
		s.Description = shape.AnyDescription
	}
	return s
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
