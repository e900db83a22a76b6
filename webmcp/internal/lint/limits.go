package lint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// The limits that are reported of ChatGPT's browser. jsgen/runtime/features/limits.ts has the same.
const (
	maxTools = 100
	// maxBytes is a little under the host's 65,536, since it may write a definition longer than we do.
	maxBytes = 64_000
)

// LargePages finds the pages that have too many tools or bytes for a host with limits. It cannot know
// which scopes share a page, so it takes each scope alone, with the tools that have none.
func LargePages(tools []Tool) []string {
	var found findings
	if excess := excessOf(tools, func(t Tool) bool { return len(t.Scopes) == 0 }); excess != "" {
		found.add("the page", "it has %s; give more tools a scope, or shorten them", excess)
		return found
	}
	var scopes []string
	for _, t := range tools {
		scopes = append(scopes, t.Scopes...)
	}
	slices.Sort(scopes)
	for _, scope := range slices.Compact(scopes) {
		if excess := excessOf(tools, func(t Tool) bool { return len(t.Scopes) == 0 || slices.Contains(t.Scopes, scope) }); excess != "" {
			found.add("scope "+scope, "a page with it has %s; split the scope, or shorten its tools", excess)
		}
	}
	return found
}

// adviseOnTotal finds a registry that does not fit the last list of a host with limits, which has every tool.
func (f *findings) adviseOnTotal(tools []Tool) {
	if excess := excessOf(tools, func(Tool) bool { return true }); excess != "" {
		f.add("the registry", "it has %s; there, a page whose tools have changed 8 times lacks some until it is reloaded", excess)
	}
}

// excessOf says how the listed tools exceed the limits, or returns "" if they fit.
func excessOf(tools []Tool, isListed func(Tool) bool) string {
	var definitions bytes.Buffer
	encoder := json.NewEncoder(&definitions)
	encoder.SetEscapeHTML(false)
	count := 0
	for _, t := range tools {
		if isListed(t) {
			count++
			_ = encoder.Encode(map[string]any{ // Errors reports a schema that is not JSON
				"name": t.Name, "title": t.Title, "description": t.Description, "inputSchema": json.RawMessage(t.InputSchema), "annotations": t.Hints,
			})
		}
	}
	switch {
	case count > maxTools:
		return fmt.Sprintf("%d tools, where ChatGPT's browser takes %d", count, maxTools)
	case definitions.Len() > maxBytes:
		return fmt.Sprintf("%d bytes of tool definitions, where ChatGPT's browser takes about %d", definitions.Len(), maxBytes)
	}
	return ""
}
