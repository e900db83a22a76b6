package schema

import (
	"reflect"
	"strconv"

	"github.com/invopop/jsonschema"
)

// A slot stands for a child whose schema is already known.
type slot struct{}

var slotType = reflect.TypeFor[slot]()

// level has invopop describe t, with children filling t's slots in order.
func level(t reflect.Type, children ...*jsonschema.Schema) *jsonschema.Schema {
	return engine(children).reflect(t)
}

type invopop struct{ jsonschema.Reflector }

func engine(children []*jsonschema.Schema) *invopop {
	return &invopop{jsonschema.Reflector{
		Anonymous:                  true,
		DoNotReference:             true,
		RequiredFromJSONSchemaTags: true,
		Mapper: func(t reflect.Type) (child *jsonschema.Schema) {
			if t == slotType {
				child, children = children[0], children[1:]
			}
			return child
		},
	}}
}

func (e *invopop) reflect(t reflect.Type) *jsonschema.Schema {
	s := e.ReflectFromType(t)
	s.Version, s.Definitions = "", nil
	return s
}

// object has invopop describe a struct whose fields are slots with these tags.
func (e *invopop) object(names []string, tags []reflect.StructTag) *jsonschema.Schema {
	fields := make([]reflect.StructField, len(names))
	for i := range fields {
		fields[i] = reflect.StructField{Name: strconv.Itoa(i), Type: slotType, Tag: tags[i]}
	}
	e.AdditionalFields = func(reflect.Type) []reflect.StructField { return fields }
	e.KeyNamer = func(index string) string {
		i, _ := strconv.Atoi(index)
		return names[i]
	}
	return e.reflect(reflect.TypeFor[struct{}]())
}
