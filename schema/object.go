package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

func (r *reflector) describeStruct(t reflect.Type) *jsonschema.Schema {
	outer := r.field
	r.checkStructTags(t, map[reflect.Type]bool{})
	fields := jsonFields(t)
	names := make([]string, len(fields))
	tags := make([]reflect.StructTag, len(fields))
	children := make([]*jsonschema.Schema, len(fields))
	for i, f := range fields {
		r.field = r.nameField(outer, f.owner, f.Name)
		var forParent []keyword
		children[i], forParent = r.describeField(t, f)
		names[i], tags[i] = f.name, invopopTag(forParent, children[i].Description)
	}
	for i := len(children) - 1; i >= 0; i-- {
		if strings.HasPrefix(tags[i].Get("jsonschema"), "-") {
			children = slices.Delete(children, i, i+1) // invopop skips the field and its slot
		}
	}
	r.field = outer
	return engine(children).object(names, tags)
}

func (r *reflector) nameField(outer string, owner reflect.Type, name string) string {
	if owner.Name() == "" && !strings.HasPrefix(outer, "struct {") {
		return outer + "." + name
	}
	return owner.String() + "." + name
}

// describeField returns the field's schema, and the keywords that concern its parent.
func (r *reflector) describeField(parent reflect.Type, f field) (*jsonschema.Schema, []keyword) {
	keywords := r.parseKeywords(f.Tag.Get("jsonschema"))
	if find(keywords, "-") != nil {
		if !r.input {
			r.fail(`jsonschema:"-" hides a field that is still written; use json:"-"`)
		}
		return anyValue(), []keyword{{name: "-"}}
	}
	for _, e := range f.via {
		if r.input && e.Type.Kind() == reflect.Pointer && (!e.IsExported() || implements[validator](e.Type.Elem())) {
			r.fail("the embedded pointer %s cannot be filled and checked safely; embed it by value", e.Type)
		}
	}
	t := f.Type
	if aliases, ok := reflect.New(parent).Interface().(interface{ JSONSchemaProperty(string) any }); ok {
		if alias := aliases.JSONSchemaProperty(f.name); alias != nil {
			t = reflect.TypeOf(alias)
		}
	}
	omitted := f.has("omitempty") || f.has("omitzero")
	if omitted && t.Kind() == reflect.Pointer {
		t = t.Elem() // a nil pointer is left out, never written as null
	}
	s, nullable := r.describeNonNull(t)
	if f.has("string") {
		r.quoteField(s, f, keywords)
	}
	r.applyKeywords(s, valueType(t), keywords, f.Tag.Get("jsonschema_extras"))
	s.Description = cmp.Or(f.Tag.Get("description"), f.Tag.Get("jsonschema_description"), s.Description)
	if holdsDuration(t) {
		s.Description = strings.TrimSpace(s.Description + " In nanoseconds: 1 second is 1000000000.")
	}
	if f.Tag.Get("secret") == "true" {
		r.secrets = append(r.secrets, f.name)
	}

	optional := omitted || f.viaPointer()
	if r.input {
		optional = optional || f.Type.Kind() == reflect.Pointer || nullable || s.Default != nil
		optional = optional && find(keywords, "required") == nil
		if optional && f.Type.Kind() == reflect.Struct && !nullable && !f.viaPointer() && fillsItself(s) {
			s.Default = map[string]any{} // so that the defaults inside apply
		}
	}
	if nullable || find(keywords, "nullable") != nil {
		s = orNull(s)
	}
	if s.Default != nil {
		r.hint(s).field = r.field
	}
	forParent := slices.DeleteFunc(keywords, func(k keyword) bool { return !strings.HasSuffix(k.name, "_required") })
	if !optional {
		forParent = append(forParent, keyword{name: "required"})
	}
	return s, forParent
}

func (r *reflector) quoteField(s *jsonschema.Schema, f field, keywords []keyword) {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kind := t.Kind()
	scalar := isIntegerKind(kind) || kind == reflect.Float32 || kind == reflect.Float64 || kind == reflect.Bool
	if !scalar || r.hasCodecMethods(t) {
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
func fillsItself(s *jsonschema.Schema) bool {
	if s.Properties == nil || len(s.Required)+len(s.OneOf)+len(s.AnyOf) > 0 {
		return false
	}
	for property := range s.Properties.ValuesFromOldest() {
		if property.Default != nil {
			return true
		}
	}
	return false
}

// valueType looks through pointers and Nullable.
func valueType(t reflect.Type) reflect.Type {
	t = deref(t)
	if elem := nullableElem(t); elem != nil {
		return valueType(elem)
	}
	return t
}

func holdsDuration(t reflect.Type) bool {
	for range 16 {
		t = valueType(t)
		if kind := t.Kind(); kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map {
			break
		}
		t = t.Elem()
	}
	return t == durationType
}

// invopopTag writes keywords so that invopop reads each one whole.
func invopopTag(keywords []keyword, description string) reflect.StructTag {
	parts := make([]string, len(keywords))
	for i, k := range keywords {
		parts[i] = k.name
		if keywordRules[k.name].value != noValue {
			parts[i] += "=" + strings.ReplaceAll(k.value, ",", `\,`)
		}
	}
	return reflect.StructTag("jsonschema:" + strconv.Quote(strings.Join(parts, ",")) +
		" jsonschema_description:" + strconv.Quote(description))
}
