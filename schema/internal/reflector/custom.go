package reflector

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// standIn returns the type that t travels as, and whether t adds null to it. It returns nil
// if t travels as itself.
func (r *reflector) standIn(t reflect.Type) (_ reflect.Type, nullable bool) {
	conversion, isConverted := r.Custom.Conversions[t]
	switch {
	case isConverted && !conversion.Works(r.Input):
		r.fail("the conversion of %s has a nil function for this direction; give it one", t)
	case r.Described[t] != nil:
	case isConverted:
		return conversion.As, conversion.As.Kind() == reflect.Pointer || t.Kind() == reflect.Pointer && !r.Input
	case t.Kind() == reflect.Pointer:
		return t.Elem(), !r.Input
	case codec.NullableElem(t) != nil:
		return codec.NullableElem(t), true
	case r.Custom.PlainNulls && codec.SQLNullElem(t) != nil:
		return codec.SQLNullElem(t), true
	}
	return nil, false
}

// noteConversion records that s describes a t that travels as another type. Where a secret of t
// could be anywhere in that, all of it is secret.
func (r *reflector) noteConversion(s *shape.Shape, t, as reflect.Type) {
	s.ConvertedFrom = t
	r.Secrets = append(r.Secrets, SecretsOfConversion(t, as)...)
	if len(SecretsWithin(t)) <= len(SecretsWithin(as)) || len(fieldNames(as)) > 0 {
		return
	}
	if r.declared.path == "" {
		r.fail("%s has a secret field and travels as %s, where a trace could not tell which part is secret; convert it to a struct, or put it in a field", t, as)
	}
	s.Secret = true
}

// SecretsOfConversion returns the JSON names that are secret where t travels as another type: those
// that the other type tags, or all that it has if it tags fewer than t does.
func SecretsOfConversion(t, as reflect.Type) []string {
	secrets, names := SecretsWithin(t), fieldNames(as)
	tagged := SecretsWithin(as)
	if len(tagged) >= len(secrets) || !slices.ContainsFunc(secrets, func(name string) bool { return !slices.Contains(names, name) }) {
		return append(tagged, secrets...)
	}
	return names
}

// fieldNames returns the JSON names of the fields of the structs within a type.
func fieldNames(t reflect.Type) []string {
	return namesWithin(t, func(codec.Field) bool { return true })
}

// describeAsTold returns the schema that a rule gives to t.
func (r *reflector) describeAsTold(t reflect.Type, told *shape.Shape) *shape.Shape {
	for each := range told.All() {
		if each.Keyword("$ref") != nil || each.Keyword("$id") != nil {
			r.fail("the schema given for %s has a $ref or an $id, which would mean something else inside another schema; inline it", t)
		}
	}
	r.Handwritten = true
	s := orAny(told.Clone().Set("$schema", nil))
	r.noteSecretsWithin(t)
	if _, isConverted := r.Custom.Conversions[t]; isConverted {
		return s
	}
	if !r.hasCodecMethods(t) && t.Kind() != reflect.Interface {
		r.checkDeclaredType(t, s.Kind())
	}
	r.checkUndescribed(t, s)
	return heldBy(t, s)
}

// describeUnion returns a branch for each member, with the tag as its first field. It uses
// anyOf and enum, since some models reject oneOf and const.
func (r *reflector) describeUnion(t reflect.Type, union *codec.Union) *shape.Shape {
	s := &shape.Shape{}
	for _, member := range union.Members {
		branch := r.describeValue(codec.Deref(member.Type))
		if branch.Fields == nil {
			r.fail("the member %s of the union %s is not an object with known fields, so it has no place for the tag; wrap it in a struct", member.Type, t)
		}
		tag := shape.Field{Name: union.Tag}
		if i := slices.IndexFunc(branch.Fields, func(f shape.Field) bool { return f.Name == union.Tag }); i >= 0 {
			if tag = branch.Fields[i]; tag.Shape.Kind() != "string" {
				r.fail("%s has a field %q, which is the tag of its union, but is not a string; rename one", member.Type, union.Tag)
			}
			branch.Fields = slices.Delete(branch.Fields, i, i+1)
		}
		tag.Shape = shape.Of("string").Set("enum", []string{member.Name})
		branch.Fields = slices.Insert(branch.Fields, 0, tag)
		branch.Required = slices.Insert(slices.DeleteFunc(branch.Required, func(name string) bool { return name == union.Tag }), 0, union.Tag)
		branch.Description = cmp.Or(branch.Description, r.commentsOn(codec.Deref(member.Type)).Doc)
		s.AnyOf = append(s.AnyOf, branch)
	}
	return heldBy(t, s)
}
