package webmcp

import (
	"bytes"
	"errors"
	"slices"
)

// Named gives a tool its name and its description, in place of those of its tags or its API's
// document. An empty one is left as it was.
//
// With it, the input of [Handle] or [HandleRoute] need not embed [Tool], so it may be a type
// from another package.
func Named(name, description string) ToolOption {
	return func(t *tool) {
		if name != "" {
			t.Name = name
		}
		if description != "" {
			t.Description = description
		}
	}
}

// ReadOnly promises that a tool changes nothing, as the tag hints:"readonly" does.
func ReadOnly() ToolOption {
	return func(t *tool) { t.Hints.ReadOnly = true }
}

// Confirm has the person approve each of an agent's calls, as the tag confirm:"true" does.
func Confirm() ToolOption {
	return func(t *tool) { t.Confirm = true }
}

// InScopes offers a tool only while one of the scopes is active, as the tag scope does.
func InScopes(scopes ...string) ToolOption {
	return func(t *tool) { t.Scopes = slices.Concat(t.Scopes, scopes) }
}

// Define edits whatever else a [Definition] has, such as a tool's title or its other hints, after
// its tags or its API's document have been read.
//
//	webmcp.Define(func(d *webmcp.Definition) { d.Title, d.Hints.Untrusted = "Search notes", true })
//
// To change the schemas, use [ForInput] and [ForResult].
func Define(edit func(*Definition)) ToolOption {
	return func(t *tool) {
		inputSchema, outputSchema := t.InputSchema, t.OutputSchema
		// The slices may be the caller's.
		t.Scopes, t.InputSchema, t.OutputSchema = slices.Clone(t.Scopes), slices.Clone(inputSchema), slices.Clone(outputSchema)
		edit(&t.Definition)
		if !bytes.Equal(t.InputSchema, inputSchema) || !bytes.Equal(t.OutputSchema, outputSchema) {
			t.badOption = errors.New("Define cannot change a schema; use ForInput or ForResult with a rule such as schema.Only, Omit or Annotate") //nolint:staticcheck // an option's name
		}
		t.InputSchema, t.OutputSchema = inputSchema, outputSchema
	}
}
