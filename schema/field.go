package schema

import "github.com/gowebmcp/sdk/schema/internal/fields"

// Omit leaves fields out. An input that has one is refused, and a result is written without it.
//
// Here and in the other rules for fields, a path is made of JSON names, as in author.email.
// It passes through lists, maps and unions: items.price is the price of each item. A path
// that names nothing is an error. A rule for a field of a recursive type holds at every depth.
func Omit(paths ...string) Rule { return fieldRule(fields.Omit, "", paths...) }

// Secret treats fields as if they were tagged secret:"true".
func Secret(paths ...string) Rule { return fieldRule(fields.Secret, "", paths...) }

// Optional lets fields be absent.
func Optional(paths ...string) Rule { return fieldRule(fields.Optional, "", paths...) }

// Required makes fields required.
func Required(paths ...string) Rule { return fieldRule(fields.Required, "", paths...) }

// Description describes a field, in place of its tag or its comment.
func Description(path, text string) Rule { return fieldRule(fields.Description, text, path) }

func fieldRule(change fields.Change, text string, paths ...string) Rule {
	return Rule{func(set *ruleSet) error {
		set.applyEdits = fields.Apply
		for _, path := range paths {
			set.edits = append(set.edits, fields.Edit{Change: change, Path: path, Text: text})
		}
		return nil
	}}
}
