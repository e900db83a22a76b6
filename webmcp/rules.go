package webmcp

import (
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
)

// WithTags reads the struct tags of other libraries: "validate" for go-playground/validator,
// "binding" for gin, and "huma". Their rules go into the schema with the meaning that their
// own library gives them, including which fields are required. This package's own tags win,
// and rules that JSON Schema cannot say need a Validate method. It panics on any other name.
func WithTags(names ...string) Option { return WithTypes(schema.Tags(names...)) }

// WithTypes overrides the schemas of types that you cannot edit, in every tool of the registry.
// It takes the rules that are about a type, such as [schema.Convert] and [schema.Union], and
// panics on a mistake in one. For the fields of one tool, see [ForInput] and [ForResult].
func WithTypes(rules ...schema.Rule) Option {
	_, err := schema.NewOutputWith[struct{}](rules...)
	must("the registry's options", err)
	return newOption(func(r *Registry) { r.rules = append(r.rules, rules...) })
}

// ForInput applies rules to one tool's input, after those of the registry.
//
//	webmcp.Handle(r, createUser, webmcp.ForInput(schema.Omit("isAdmin"), schema.Secret("password")))
func ForInput(rules ...schema.Rule) ToolOption {
	return func(t *tool) { t.inputRules = append(t.inputRules, rules...) }
}

// ForResult applies rules to one tool's result, after those of the registry.
func ForResult(rules ...schema.Rule) ToolOption {
	return func(t *tool) { t.resultRules = append(t.resultRules, rules...) }
}

// typeRules returns the rules that every tool starts from.
func (r *Registry) typeRules() []schema.Rule {
	if !hasComments() {
		return slices.Clip(r.rules)
	}
	return slices.Concat([]schema.Rule{schemaimpl.FromComments(commentsOf)}, r.rules)
}
