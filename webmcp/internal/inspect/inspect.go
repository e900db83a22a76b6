// Package inspect has what the test kit and the MCP server need to know of a tool, beyond its manifest.
package inspect

import (
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// PageWarning is on the server's result for a tool that the page implements.
const PageWarning = "The input was only checked. This tool runs in the page."

// Registry is given a *webmcp.Registry. Package webmcp sets it, since it imports this one.
var Registry func(registry any) Internals

// Internals are what a registry has for the SDK's own packages.
type Internals interface {
	// Tools are in the order of the manifest.
	Tools() []Tool
}

// A Tool is one of a registry's.
type Tool struct {
	Name string
	// InputType is nil for a tool that no Go type declares.
	InputType               reflect.Type
	InputRules, ResultRules []schema.Rule
	MaxInputBytes           int
	// Mistakes are those in its set-up that did not stop it from being added.
	Mistakes []string
	// Result describes the data of a result.
	Result *shape.Shape
	// MayFailWith reports whether an error code is the library's, or one that the tool's declaration allows.
	MayFailWith func(code string) bool
}

// TypeRulesIn leaves out the rules that name a field, so that the rest can be used with any type.
func TypeRulesIn(rules []schema.Rule) []schema.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule schema.Rule) bool {
		_, err := schema.NewOutputWith[struct{}](rule)
		return err != nil
	})
}
