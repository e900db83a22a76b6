package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/invopop/jsonschema"
)

// A document is a schema with what else its Go type says.
type document struct {
	json     []byte
	hints    []hint
	secrets  []string
	warnings []string
	codec    jsonv2.Options
}

// A hint carries what JSON Schema cannot say about a value from the reflector to
// the decoder. It travels as a $comment that is removed before anyone sees it.
type hint struct {
	goType reflect.Type // the codec may refuse what the schema accepts
	quoted bool         // json:",string"
	field  string       // the Go field, for start-up errors
}

const hintPrefix = "go-hint:"

var hintComment = regexp.MustCompile(`"\$comment":"` + hintPrefix + `\d+",?`)

// A reflector has invopop describe one level of a type at a time, so that each
// level can be checked and corrected before it is used by the next.
type reflector struct {
	document
	input  bool
	field  string // the Go field being described
	open   map[reflect.Type]bool
	names  map[reflect.Type]string // of recursive types
	defs   jsonschema.Definitions
	failed error
}

func reflectType(t reflect.Type, input bool) (doc *document, err error) {
	r := &reflector{
		document: document{codec: codec},
		input:    input,
		field:    t.String(),
		open:     map[reflect.Type]bool{},
		names:    map[reflect.Type]string{},
		defs:     jsonschema.Definitions{},
	}
	defer func() {
		if p := recover(); p != nil {
			if err = r.failed; err == nil {
				err = fmt.Errorf("%s: a method of the type panicked on its zero value (%v); make it work without any state", r.field, p)
			}
		}
	}()
	root := *r.describe(t)
	if def := r.defs[r.names[deref(t)]]; root.Ref != "" && def != nil {
		root = *def // the top level is always inlined
	}
	if len(r.defs) > 0 {
		root.Definitions = r.defs
	}
	if r.json, err = json.Marshal(&root); err != nil {
		return nil, fmt.Errorf("%s: its schema cannot be written: %w", t, err)
	}
	return &r.document, nil
}

// fail abandons the reflection; reflectType returns the message.
func (r *reflector) fail(format string, args ...any) {
	r.failed = fmt.Errorf("%s: %s", r.field, fmt.Sprintf(format, args...))
	panic(r.failed)
}

func (r *reflector) hint(s *jsonschema.Schema) *hint {
	if h := hintAt(r.hints, s.Comments); h != nil {
		return h
	}
	s.Comments = hintPrefix + strconv.Itoa(len(r.hints))
	r.hints = append(r.hints, hint{})
	return &r.hints[len(r.hints)-1]
}

func hintAt(hints []hint, comment string) *hint {
	if len(comment) > len(hintPrefix) && comment[:len(hintPrefix)] == hintPrefix {
		if i, err := strconv.Atoi(comment[len(hintPrefix):]); err == nil && i >= 0 && i < len(hints) {
			return &hints[i]
		}
	}
	return nil
}

// describe returns the schema of t where no tag applies, as for an array's items.
func (r *reflector) describe(t reflect.Type) *jsonschema.Schema {
	s, nullable := r.describeNonNull(t)
	if nullable {
		return orNull(s)
	}
	return s
}

func (r *reflector) describeNonNull(t reflect.Type) (s *jsonschema.Schema, nullable bool) {
	for seen := 0; ; seen++ {
		elem := nullableElem(t)
		switch {
		case seen > 16:
			r.fail("%s only ever points to itself; give it a value to hold", t)
		case t.Kind() == reflect.Pointer:
			t, nullable = t.Elem(), nullable || !r.input
		case elem != nil && (t.NumField() != 2 || t.Field(0).Anonymous || t.Field(1).Anonymous):
			r.fail("%s embeds schema.Nullable, which hides its other fields; give the field a name", t)
		case elem != nil:
			t, nullable = elem, true
		default:
			return r.describeOnce(t), nullable
		}
	}
}

// describeOnce inlines t, unless t contains itself.
func (r *reflector) describeOnce(t reflect.Type) *jsonschema.Schema {
	if t.Name() == "" {
		return r.describeValue(t)
	}
	if r.open[t] && r.names[t] == "" {
		r.names[t] = r.newDefinitionName(t)
	}
	if r.names[t] == "" {
		r.open[t] = true
		s := r.describeValue(t)
		delete(r.open, t)
		if r.names[t] == "" {
			return s
		}
		r.defs[r.names[t]] = s
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + r.names[t]}
}

var notInName = regexp.MustCompile(`[\w./-]*\.|\W`)

func (r *reflector) newDefinitionName(t reflect.Type) string {
	base := notInName.ReplaceAllString(t.Name(), "")
	name := base
	for i := 2; name == "" || r.defs[name] != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	r.defs[name] = jsonschema.TrueSchema
	return name
}

func (r *reflector) describeValue(t reflect.Type) *jsonschema.Schema {
	s := r.describeByMethods(t)
	if s == nil {
		s = r.describeByKind(t)
	}
	if members := r.enumMembers(t); members != nil {
		s.Enum, s.Minimum, s.Maximum = members, "", ""
	}
	if e, ok := reflect.New(t).Interface().(interface{ JSONSchemaExtend(*jsonschema.Schema) }); ok {
		e.JSONSchemaExtend(s)
	}
	return s
}

func (r *reflector) describeByKind(t reflect.Type) *jsonschema.Schema {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return level(reflect.TypeFor[bool]())
	case kind == reflect.String:
		return level(reflect.TypeFor[string]())
	case isIntegerKind(kind):
		s := level(reflect.TypeFor[int]())
		low, high := integerRange(t)
		if t.Bits() < 64 || low == "0" {
			s.Minimum = low
		}
		if t.Bits() < 64 {
			s.Maximum = high
		}
		r.hint(s).goType = t
		return s
	case kind == reflect.Float32 || kind == reflect.Float64:
		s := level(reflect.TypeFor[float64]())
		r.hint(s).goType = t
		return s
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !r.hasCodecMethods(t.Elem()):
		s := level(reflect.TypeFor[[]byte]())
		r.hint(s).goType = t
		return s
	case kind == reflect.Slice:
		return level(reflect.TypeFor[[]slot](), r.describe(t.Elem()))
	case kind == reflect.Array:
		return level(reflect.ArrayOf(t.Len(), slotType), r.describe(t.Elem()))
	case kind == reflect.Map:
		s := level(reflect.TypeFor[map[string]slot](), r.describe(t.Elem()))
		s.PropertyNames = r.describeKey(t.Key())
		return s
	case kind == reflect.Struct:
		return r.describeStruct(t)
	case kind == reflect.Interface && (t.NumMethod() == 0 || !r.input):
		if !r.input {
			r.codec = numberCodec
		}
		s := anyValue()
		r.hint(s).goType = t
		return s
	case kind == reflect.Interface:
		r.fail("JSON cannot be read into the interface %s; use a concrete type", t)
	}
	r.fail("%s has no JSON form; use another type, or tag the field json:\"-\"", t)
	return nil
}

func (r *reflector) describeKey(t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		r.fail("%s cannot be a JSON key; use a string, an integer or a type with text methods", t)
	}
	s := r.describeValue(t)
	switch {
	case s.Type == "integer" && isIntegerKind(t.Kind()):
		r.quote(s, t)
	case s.Type != "string":
		r.fail("%s cannot be a JSON key; use a string, an integer or a type with text methods", t)
	case s.Enum == nil && s.Comments == "" && s.Pattern == "" && s.Format == "":
		return nil
	}
	return s
}

// quote turns the schema of a number or boolean into that of its text.
func (r *reflector) quote(s *jsonschema.Schema, t reflect.Type) {
	h := r.hint(s)
	h.goType, h.quoted = t, true
	for i, member := range s.Enum {
		s.Enum[i] = fmt.Sprint(member)
	}
	switch {
	case s.Enum != nil:
	case s.Type == "boolean":
		s.Enum = []any{"true", "false"}
	case s.Type == "number":
		s.Pattern = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	case s.Minimum == "0":
		s.Pattern = `^(0|[1-9][0-9]*)$`
	default:
		s.Pattern = `^(0|-?[1-9][0-9]*)$`
	}
	s.Type, s.Minimum, s.Maximum = "string", "", ""
}

const anyDescription = "Any JSON value."

// anyValue has a description because invopop writes an empty schema as true,
// which clients reject.
func anyValue() *jsonschema.Schema { return &jsonschema.Schema{Description: anyDescription} }

func orNull(s *jsonschema.Schema) *jsonschema.Schema {
	outer := &jsonschema.Schema{Title: s.Title, Description: s.Description}
	if s.Type != "" || s.Ref != "" {
		s.Title, s.Description = "", ""
	}
	outer.Default, s.Default = s.Default, nil
	outer.AnyOf = []*jsonschema.Schema{s, {Type: "null"}}
	return outer
}

// clone copies the parts of s that tags change.
func clone(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil || s == jsonschema.FalseSchema {
		return s
	}
	if s == jsonschema.TrueSchema || reflect.ValueOf(*s).IsZero() {
		return anyValue()
	}
	c := *s
	c.Items, c.Enum, c.Examples = clone(s.Items), slices.Clone(s.Enum), slices.Clone(s.Examples)
	c.OneOf, c.AnyOf = slices.Clone(s.OneOf), slices.Clone(s.AnyOf)
	return &c
}

func deref(t reflect.Type) reflect.Type {
	for i := 0; t.Kind() == reflect.Pointer && i < 16; i++ {
		t = t.Elem()
	}
	return t
}
