// Package reflector turns a Go type into a shape. A type either gets a schema that agrees
// with the JSON that is really read or written, or an error that names the field and the remedy.
//
// It is the only user of invopop/jsonschema, whose Schema type it fills in and writes, since
// that is what a type's JSONSchema and JSONSchemaExtend methods deal in.
package reflector

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Config says how to reflect a type.
type Config struct {
	// Input asks for the schema of the JSON that is read, and not of the JSON that is written.
	Input bool
	// Described has the JSON Schemas that rules give to types.
	Described map[reflect.Type][]byte
	Custom    codec.Custom
	// Tags names the other libraries whose tags are read.
	Tags []string
	// Comments is nil if the source is not consulted.
	Comments func(reflect.Type) Comments
}

// A Reflection is the shape of a type, with what else was learnt of it.
type Reflection struct {
	Shape *shape.Shape
	// Secrets has the JSON name of each field that is tagged secret.
	Secrets  []string
	Warnings []string
	// GoNames has the name, as in Order.Limit, of each field with a default, by its shape's pointer.
	GoNames map[string]string
	// Handwritten reports that a method or a tag has put in parts that were not checked,
	// so the schema may not be valid.
	Handwritten bool
}

// A reflector describes one type and all that it contains.
type reflector struct {
	Config
	Reflection
	// field names the Go field that is being described, for errors and warnings.
	field string
	// declared and ruled say more of that field: where its comment is, and whose tags rule it.
	declared declaration
	ruled    governance
	// skipped lists the rules of other libraries that the schema leaves out.
	skipped []string
	depth   int
	// open holds the named types that are being described, one within another. One that is
	// met again is recursive, and gets a name in definitionNames.
	open            map[reflect.Type]bool
	definitionNames map[reflect.Type]string
	definitions     jsonschema.Definitions
	facts           map[*jsonschema.Schema]*goFacts
	failure         error
}

// Reflect returns the shape of t.
func Reflect(t reflect.Type, config Config) (*Reflection, error) {
	r := &reflector{
		Config:          config,
		field:           t.String(),
		open:            map[reflect.Type]bool{},
		definitionNames: map[reflect.Type]string{},
		definitions:     jsonschema.Definitions{},
		facts:           map[*jsonschema.Schema]*goFacts{},
	}
	root, err := r.describeRoot(t)
	if err != nil {
		return nil, err
	}
	document, err := root.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("%s: its schema cannot be written: %w", t, err)
	}
	parsed, err := shape.Parse(document)
	if err == nil {
		r.Shape, err = pattern.Publish(parsed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t, err)
	}
	r.warnOfSkippedRules()
	r.attachFacts(root, r.Shape, map[*shape.Shape]bool{})
	return new(r.Reflection), nil // a copy, so that the rest of the reflector can be freed
}

func (r *reflector) describeRoot(t reflect.Type) (root *jsonschema.Schema, err error) {
	defer func() {
		panicked := recover()
		err = r.failure
		if panicked != nil && err == nil {
			err = fmt.Errorf("%s: a method of the type panicked on its zero value (%v); make it work without any state", r.field, panicked)
		}
	}()
	described := r.describe(t)
	if definition := r.definitionAt(described.Ref); definition != nil {
		described = definition // clients want to see the top level's type without following a $ref
	}
	root = new(*described)
	r.facts[root] = r.facts[described]
	if len(r.definitions) > 0 {
		root.Definitions = maps.Clone(r.definitions)
		maps.Copy(root.Definitions, described.Definitions)
	}
	return root, nil
}

// warn notes something about the current field that its programmer would want to know.
func (r *reflector) warn(format string, args ...any) {
	if warning := r.field + ": " + fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// fail abandons the reflection, and Reflect returns the message.
func (r *reflector) fail(format string, args ...any) {
	r.failure = fmt.Errorf("%s: %s", r.field, fmt.Sprintf(format, args...))
	panic(r.failure)
}
