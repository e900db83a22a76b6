package jsgen

import (
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/webmcp"
)

// A feature is a module in runtime/features that exports install. It goes into a bundle only if the tools need it.
type feature struct {
	module string
	needed func([]tool) bool
	// export names a function of the module that the bundle exports. Its declaration is beside the
	// module, in a file that ends in .api.d.ts.
	export string
}

type tool = webmcp.ManifestTool

// features are installed in this order, which is that of their hooks.
var features = []feature{
	{module: "scopes", needed: anyTool(followsMarkup), export: "waitForScope"},
	{module: "values", needed: anyTool(func(t tool) bool { return len(t.ScopeFields) > 0 })},
	{module: "files", needed: anyTool(func(t tool) bool { return t.TakesFiles })},
	{module: "cancel", needed: anyTool(func(t tool) bool { return t.Cancellable })},
	{module: "dialog/index", needed: anyTool(func(t tool) bool { return t.Confirm || len(t.PersonFields) > 0 })},
	{module: "dialog/person", needed: anyTool(func(t tool) bool { return len(t.PersonFields) > 0 })},
	{module: "page-tools", needed: anyTool(func(t tool) bool { return t.Page }), export: "implement"},
	{module: "form/index", needed: anyTool(func(t tool) bool { return t.Form != "" })},
	{module: "authorized", needed: anyTool(func(t tool) bool { return t.AuthorizedOnly })},
	{module: "choices", needed: anyTool(func(t tool) bool { return len(t.ChoiceFields) > 0 })},
	{module: "views/index", needed: anyTool(func(t tool) bool { return len(t.Scopes) > 0 })},
	{module: "secrets", needed: anyTool(func(t tool) bool { return len(t.Secrets) > 0 })},
	{module: "broadcast", needed: anyTool(func(t tool) bool { return t.Broadcast })},
	{module: "refresh/index", needed: anyTool(func(t tool) bool { return t.Refresh }), export: "refresh"},
	{module: "limits", needed: mayMeetHostLimits},
}

func featuresFor(m webmcp.Manifest) []feature {
	return slices.DeleteFunc(slices.Clone(features), func(f feature) bool { return !f.needed(m.Tools) })
}

func anyTool(needs func(tool) bool) func([]tool) bool {
	return func(tools []tool) bool { return slices.ContainsFunc(tools, needs) }
}

func followsMarkup(t tool) bool { return len(t.Scopes) > 0 || len(t.ChoiceFields) > 0 || t.Form != "" }

// mayMeetHostLimits reports whether the list of tools can change, or takes over a quarter of what a
// host with limits allows a page. A short list that never changes needs no code for them.
func mayMeetHostLimits(tools []tool) bool {
	const manyTools, manyBytes = 25, 16_000
	size := 0
	for _, t := range tools {
		if followsMarkup(t) || t.Page || t.AuthorizedOnly {
			return true
		}
		input, _ := json.Marshal(t.InputSchema) // without any indentation; one that is not JSON fails elsewhere
		size += len(t.Name) + len(t.Title) + len(t.Description) + len(input)
	}
	return len(tools) > manyTools || size > manyBytes
}
