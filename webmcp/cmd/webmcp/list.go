package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	orderedmap "github.com/pb33f/ordered-map/v2"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

func (c *command) list(tab *browser.Tab) error {
	tools := tab.Tools()
	if c.json {
		if err := c.print(map[string]any{"tools": tools}); err != nil {
			return err
		}
	} else {
		for _, tool := range tools {
			say(c.stdout, "%s(%s)%s\n    %s", tool.Name, parameters(tool), hints(tool.Hints), strings.ReplaceAll(tool.Description, "\n", "\n    "))
		}
	}
	if len(tools) == 0 {
		return fmt.Errorf("%w: it offers none", browser.ErrNoTool)
	}
	return nil
}

func parameters(tool webmcp.Definition) string {
	var input struct {
		Properties *orderedmap.OrderedMap[string, json.RawMessage]
		Required   []string
	}
	if json.Unmarshal(tool.InputSchema, &input) != nil || input.Properties == nil {
		return ""
	}
	var names []string
	for name := range input.Properties.KeysFromOldest() {
		if !slices.Contains(input.Required, name) {
			name += "?"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func hints(h webmcp.Hints) string {
	var text string
	for i, set := range []bool{h.ReadOnly, h.Untrusted, h.Consequential, h.Debugging} {
		if set {
			text += []string{" [readonly]", " [untrusted]", " [consequential]", " [debugging]"}[i]
		}
	}
	return text
}
