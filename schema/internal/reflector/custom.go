package reflector

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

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
func (r *reflector) noteConversion(s *jsonschema.Schema, t, as reflect.Type) {
	r.factsOf(s).convertedFrom = t
	r.Secrets = append(r.Secrets, SecretsOfConversion(t, as)...)
	if len(SecretsWithin(t)) <= len(SecretsWithin(as)) || len(fieldNames(as)) > 0 {
		return
	}
	if r.declared.path == "" {
		r.fail("%s has a secret field and travels as %s, where a trace could not tell which part is secret; convert it to a struct, or put it in a field", t, as)
	}
	r.factsOf(s).secret = true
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
func (r *reflector) describeAsTold(t reflect.Type, document []byte) *jsonschema.Schema {
	told, err := shape.Parse(document)
	if err != nil {
		r.fail("the schema given for %s: %v", t, err)
	}
	for each := range told.All() {
		if each.Keyword("$ref") != nil || each.Keyword("$id") != nil {
			r.fail("the schema given for %s has a $ref or an $id, which would mean something else inside another schema; inline it", t)
		}
	}
	r.Handwritten = true
	s := &jsonschema.Schema{Extras: map[string]any{}}
	for name, value := range told.Keywords() {
		if !setParsed(s, name, value) && name != "$schema" {
			s.Extras[name] = value
		}
	}
	if len(s.Extras) == 0 {
		s.Extras = nil
	}
	s = clone(s)
	r.noteSecretsWithin(t)
	if _, isConverted := r.Custom.Conversions[t]; isConverted {
		return s
	}
	if !r.hasCodecMethods(t) && t.Kind() != reflect.Interface {
		r.checkDeclaredType(t, s.Type)
	}
	return r.heldBy(t, s)
}

// setParsed puts a keyword that a field's tag may go on to change into its field of s.
func setParsed(s *jsonschema.Schema, name string, value json.RawMessage) bool {
	rule, isTagKeyword := keywordRules[name]
	field := schemaField(s, name)
	if !isTagKeyword || rule.on == onField || name == "anchor" || !field.IsValid() {
		return false
	}
	return unmarshalExactly(value, field.Addr().Interface()) == nil
}

func unmarshalExactly(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}

// describeUnion returns a branch for each member, with the tag as its first field. It uses
// anyOf and enum, since some models reject oneOf and const.
func (r *reflector) describeUnion(t reflect.Type, union *codec.Union) *jsonschema.Schema {
	s := &jsonschema.Schema{}
	for _, member := range union.Members {
		branch := r.describeValue(codec.Deref(member.Type))
		if branch.Properties == nil {
			r.fail("the member %s of the union %s is not an object with known fields, so it has no place for the tag; wrap it in a struct", member.Type, t)
		}
		if own := branch.Properties.Value(union.Tag); own != nil && own.Type != "string" {
			r.fail("%s has a field %q, which is the tag of its union, but is not a string; rename one", member.Type, union.Tag)
		}
		fields := branch.Properties
		branch.Properties = jsonschema.NewProperties()
		branch.Properties.Set(union.Tag, &jsonschema.Schema{Type: "string", Enum: []any{member.Name}})
		for name, field := range fields.FromOldest() {
			if name != union.Tag {
				branch.Properties.Set(name, field)
			}
		}
		others := slices.DeleteFunc(slices.Clone(branch.Required), func(name string) bool { return name == union.Tag })
		branch.Required = append([]string{union.Tag}, others...)
		if branch.Description == "" {
			branch.Description = r.commentsOn(codec.Deref(member.Type)).Doc
		}
		s.AnyOf = append(s.AnyOf, branch)
	}
	return r.heldBy(t, s)
}
