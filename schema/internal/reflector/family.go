package reflector

import (
	"encoding/json"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// describeMember returns the schema that a family gives to t. Its definitions join the root's.
func (r *reflector) describeMember(t reflect.Type, family *codec.Family) *jsonschema.Schema {
	document, err := family.Describe(t, r.Input)
	if err != nil {
		r.fail("%v", err)
	}
	var parts struct {
		Definitions map[string]json.RawMessage `json:"$defs"`
	}
	if err := json.Unmarshal([]byte(document), &parts); err != nil {
		r.fail("the schema given for %s: %v", t, err)
	}
	r.Handwritten = true
	codec.Contains(t, func(inner reflect.Type) bool {
		if _, isConverted := r.Custom.Conversions[inner]; isConverted || r.Described[inner] != nil {
			r.warn("the rule for %s has no effect within %s, which is described as a whole; name the field in a rule such as schema.Annotate", inner, t)
		}
		return false
	})
	for name, definition := range parts.Definitions {
		r.definitions[name] = r.keywordsOf(definition)
	}
	return r.keywordsOf([]byte(document))
}

// keywordsOf returns a schema, less its $defs, in the form that a field's tags can change.
func (r *reflector) keywordsOf(document []byte) *jsonschema.Schema {
	told, err := shape.Parse(document)
	if err != nil {
		r.fail("a schema given by Implementers: %v", err)
	}
	s := &jsonschema.Schema{Extras: map[string]any{}}
	for name, value := range told.Keywords() {
		switch {
		case name == "$defs" || name == "$schema":
		case name == "$ref" && json.Unmarshal(value, &s.Ref) == nil:
		case name == "type" && json.Unmarshal(value, &s.Type) == nil:
		case !setParsed(s, name, value):
			s.Extras[name] = value
		}
	}
	if len(s.Extras) == 0 {
		s.Extras = nil
	}
	return clone(s)
}
