package schema

import (
	"fmt"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/rules"
)

// Omit leaves fields out. An input that has one is refused, and a result is written without it.
// In a result whose schema admits other fields than it lists, it may name one of those.
//
// Here and in the other rules for fields, a path is made of the original JSON names, as in
// author.email. It passes through lists, maps and unions: items.price is the price of each item.
// A path that names nothing is an error, and so are rules that contradict each other, such as a
// [Rename] of a field that [Only] leaves out. A handler gets the zero value of a field that is
// left out, even if it has a default, and that value's Validate method is not called. The fields
// of a type with its own MarshalJSON are not known, so [Convert] it before you name one.
// A rule for a field of a recursive type holds at every depth.
func Omit(paths ...string) Rule { return fieldRule(fields.Omit, "", paths...) }

// Only leaves out every field but these, as [Omit] would. A result loses the others even if its
// schema does not list them. A field that is named is kept whole, and a union keeps its tag.
// Several such rules keep all that they name.
func Only(paths ...string) Rule { return fieldRule(fields.Only, "", paths...) }

// Rename shows a field under another name, in the same object. The Go value, the handler and the
// route keep their own. Faults use the new name, and a secret is one under both. A tool that runs
// in the page takes neither this nor [Fixed], since its function is typed by what the agent sees.
//
//	schema.Rename("page[size]", "limit")
func Rename(path, name string) Rule { return fieldRule(fields.Rename, name, path) }

// Fixed leaves a field out of an input, and always gives it this value, also where [Only] leaves
// it out. The value must be valid for the field. An object around the field that is not sent is
// made for it, unless that object has other fields which the sender must fill.
func Fixed(path string, value any) Rule {
	return Rule{func(set *rules.Set) error {
		data, err := jsonv2.Marshal(&value, set.Custom.Writer(reflect.TypeFor[any]()))
		if err != nil {
			return fmt.Errorf("in Fixed: %q: %w", path, err)
		}
		return fieldRule(fields.Fixed, string(data), path).apply(set)
	}}
}

// Annotate gives a field tags, as if a struct's field had them: jsonschema, description, secret,
// choices, from, maxBytes and accept. A keyword takes the place of the same one in the field's schema.
//
//	schema.Annotate("limit", `jsonschema:"default=10,maximum=50"`)
func Annotate(path, tags string) Rule { return fieldRule(fields.Annotate, tags, path) }

// Secret treats fields as if they were tagged secret:"true".
func Secret(paths ...string) Rule { return fieldRule(fields.Secret, "", paths...) }

// Optional makes required fields optional. The paths are written as in [Omit].
func Optional(paths ...string) Rule { return fieldRule(fields.Optional, "", paths...) }

// Required makes fields required, whatever their types or tags say. The paths are written as in [Omit].
func Required(paths ...string) Rule { return fieldRule(fields.Required, "", paths...) }

// Description describes a field, in place of its tag or its comment.
func Description(path, text string) Rule { return fieldRule(fields.Description, text, path) }

func fieldRule(change fields.Change, text string, paths ...string) Rule {
	return Rule{func(set *rules.Set) error {
		set.Edits = append(set.Edits, fields.Edit{Change: change, Paths: paths, Text: text})
		return nil
	}}
}
