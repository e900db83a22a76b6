package reflector

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/methods"
	"github.com/gowebmcp/sdk/schema/shape"
)

func (r *reflector) describeStruct(t reflect.Type) *shape.Shape {
	outer, declared, ruled, validated := r.field, r.declared, r.ruled, r.validated
	r.checkStructTags(t, map[reflect.Type]bool{})
	object := shape.Object()
	for _, f := range codec.Fields(t) {
		r.field, r.declared, r.ruled = nameField(outer, f.Owner, f.Name), declarationOf(f, declared), r.governanceOf(t, f, ruled)
		r.validated = validated || methods.Validates(t) || methods.Validates(codec.ValueType(f.Type))
		r.checkForeignTags(f)
		r.addField(object, t, f)
	}
	r.field, r.declared, r.ruled, r.validated = outer, declared, ruled, validated
	return object
}

func nameField(outer string, owner reflect.Type, name string) string {
	if owner.Name() == "" && !strings.HasPrefix(outer, "struct {") {
		return outer + "." + name
	}
	return owner.String() + "." + name
}

// addField describes a field of the struct parent, and adds it to the struct's schema.
func (r *reflector) addField(object *shape.Shape, parent reflect.Type, f codec.Field) {
	keywords := r.parseKeywords(f.Tag.Get("jsonschema"))
	if has(keywords, "-") {
		if !r.Input {
			r.fail(`jsonschema:"-" hides a field that is still written; use json:"-"`)
		}
		return
	}
	if r.Input && r.ruled.huma && f.Tag.Get("hidden") == "true" {
		return
	}
	r.checkEmbeddedPointers(f)
	s, nullable, said := r.describeField(parent, f, keywords)

	optional := f.Omittable() || f.ViaPointer()
	if r.Input {
		optional = said == mayBeAbsent || said == unsaid && (optional || f.Type.Kind() == reflect.Pointer || nullable)
		optional = (optional || s.Default != nil) && !has(keywords, "required")
		if optional && f.Type.Kind() == reflect.Struct && !nullable && !f.ViaPointer() && fillsItself(s) {
			s.Default = json.RawMessage("{}") // so that the defaults inside apply
		}
	}
	if r.Input && r.ruled.huma {
		addHumaDependents(object, f)
		nullable = nullable || humaAllowsNull(s, f)
	}
	if nullable || has(keywords, "nullable") {
		s = s.OrNull()
	}
	object.Fields = append(object.Fields, r.fieldOf(f, s))
	if !optional {
		object.Required = append(object.Required, f.JSONName)
	}
	r.addToGroups(object, f.JSONName, keywords)
}

func (r *reflector) checkEmbeddedPointers(f codec.Field) {
	for _, embedded := range f.Via {
		isPointer := embedded.Type.Kind() == reflect.Pointer
		if r.Input && isPointer && (!embedded.IsExported() || codec.Implements[methods.Validator](embedded.Type.Elem())) {
			r.fail("the embedded pointer %s cannot be filled and checked safely; embed it by value", embedded.Type)
		}
	}
}

// describeField returns the schema of a field's values other than null, with its tags applied.
func (r *reflector) describeField(parent reflect.Type, f codec.Field, keywords []keyword) (s *shape.Shape, nullable bool, said presence) {
	t := f.Type
	if aliases, ok := zeroAs[interface{ JSONSchemaProperty(string) any }](parent); ok {
		if alias := aliases.JSONSchemaProperty(f.JSONName); alias != nil {
			t = reflect.TypeOf(alias)
		}
	}
	if _, isConverted := r.Custom.Conversions[t]; f.Omittable() && t.Kind() == reflect.Pointer && !isConverted && r.Described[t] == nil {
		t = t.Elem() // a nil pointer is left out, never written as null
	}
	ruled := r.ruled
	r.ruled.unreached = r.ruled.validator != "" && !r.validatorReaches(f)
	s, nullable = r.describeNonNull(t)
	r.ruled = ruled
	if f.Has("string") {
		r.quoteField(s, f, keywords)
	}
	if comment := r.commentsOn(r.declared.owner).Fields[r.declared.path]; comment != "" {
		s.Description = comment
	}
	said = r.applyLibraries(s, f, keywords)
	r.applyUnions(s, codec.ValueType(t), keywords)
	r.applyKeywords(s, s, innermostItems(s), keywords)
	r.applyExtras(s, f.Tag.Get("jsonschema_extras"))
	s.Description = cmp.Or(f.Tag.Get("description"), f.Tag.Get("jsonschema_description"), s.Description)
	s.Description = joinSentences(s.Description, r.noteOn(t))
	return s, nullable, said
}

// fieldOf returns the current field, with the shape of its value.
func (r *reflector) fieldOf(f codec.Field, s *shape.Shape) shape.Field {
	s.Secret = s.Secret || f.Tag.Get("secret") == "true"
	return shape.Field{Name: f.JSONName, Shape: s, Go: f.StructField, GoName: r.field, Tag: f.Tag}
}

// addToGroups applies oneof_required and anyof_required, each of which names a group of
// fields that are required together.
func (r *reflector) addToGroups(object *shape.Shape, name string, keywords []keyword) {
	for _, k := range keywords {
		groups := &object.OneOf
		switch k.name {
		case "oneof_required":
		case "anyof_required":
			groups = &object.AnyOf
		default:
			continue
		}
		r.Handwritten = true
		i := slices.IndexFunc(*groups, func(group *shape.Shape) bool { return group.Text("title") == k.value })
		if i < 0 {
			i, *groups = len(*groups), append(*groups, new(shape.Shape).Set("title", k.value))
		}
		(*groups)[i].Required = append((*groups)[i].Required, name)
	}
}

func (r *reflector) quoteField(s *shape.Shape, f codec.Field, keywords []keyword) {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	scalar := codec.IsInteger(t) || codec.IsFloat(t) || t.Kind() == reflect.Bool
	if inner, _ := r.standIn(t); !scalar || inner != nil || r.hasCodecMethods(t) {
		r.fail(`json:",string" quotes only a number or a boolean, not %s; remove it`, f.Type)
	}
	for _, k := range keywords {
		if keywordRules[k.name].on == onNumber {
			r.fail(`%s cannot apply to the text that json:",string" makes; check it in a Validate method`, k.name)
		}
	}
	r.quote(s, t)
}

// fillsItself reports whether {} is valid for s and gains defaults.
func fillsItself(s *shape.Shape) bool {
	return len(s.Required)+len(s.OneOf)+len(s.AnyOf) == 0 && slices.ContainsFunc(s.Fields, func(f shape.Field) bool { return f.Shape.Default != nil })
}
