// Package reflector turns a Go type into a shape. A type either gets a schema that agrees
// with the JSON that is really read or written, or an error that names the field and the remedy.
//
// The tags and the JSONSchema methods mean what they do in invopop/jsonschema.
package reflector

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Config says how to reflect a type.
type Config struct {
	// Input asks for the schema of the JSON that is read, and not of the JSON that is written.
	Input bool
	// ForRoute marks the input of a route, which enforces the tags of its own libraries.
	ForRoute bool
	// Described has the schemas that rules give to types.
	Described map[reflect.Type]*shape.Shape
	Custom    codec.Custom
	// Tags names the other libraries whose tags are read.
	Tags []string
	// Comments is nil if the source is not consulted.
	Comments func(reflect.Type) Comments
}

// A Reflection is the shape of a type, with what else was learnt of it.
type Reflection struct {
	Shape *shape.Shape
	// Secrets has the JSON name of each secret field that the shape may not list.
	Secrets  []string
	Warnings []string
	// problems fail the declaration unless a rule hides the field that they are in. See [Reflection.Check].
	problems []problem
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
	// validated reports that a Validate method sees that field.
	validated bool
	depth     int
	// open holds the named types that are being described, one within another. One that is
	// met again is recursive, and gets a definition.
	open        map[reflect.Type]bool
	recursive   map[reflect.Type]*shape.Shape
	definitions map[string]*shape.Shape // by name
	failure     error
}

// Reflect returns the shape of t.
func Reflect(t reflect.Type, config Config) (*Reflection, error) {
	r := &reflector{
		Config: config, field: t.String(),
		open: map[reflect.Type]bool{}, recursive: map[reflect.Type]*shape.Shape{}, definitions: map[string]*shape.Shape{},
	}
	root, err := r.describeRoot(t)
	if err != nil {
		return nil, err
	}
	if r.Shape, err = pattern.Publish(root); err != nil {
		return nil, fmt.Errorf("%s: %w", t, err)
	}
	return new(r.Reflection), nil // a copy, so that the rest of the reflector can be freed
}

func (r *reflector) describeRoot(t reflect.Type) (root *shape.Shape, err error) {
	defer func() {
		panicked := recover()
		err = r.failure
		if panicked != nil && err == nil {
			err = fmt.Errorf("%s: a method of the type panicked on its zero value (%v); make it work without any state", r.field, panicked)
		}
	}()
	root = r.describe(t)
	if root.Ref != nil { // clients want to see the top level's type without following a $ref
		root = new(*root.Ref)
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
