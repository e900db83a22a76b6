package mcpserver

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

// describe returns a tool as clients list it, all but its output schema.
func describe(t webmcp.ManifestTool) *mcp.Tool {
	input := t.InputSchema
	if t.CallSchema != nil {
		input = t.CallSchema
	}
	// MCP takes a tool to be destructive, and to reach the open world, unless it is told otherwise.
	// No declaration shows the opposite of either, so that is never claimed.
	hints := &mcp.ToolAnnotations{Title: t.Title, ReadOnlyHint: t.Hints.ReadOnly}
	if t.Hints.Consequential || t.Confirm || t.Form == "review" {
		hints.DestructiveHint = new(true)
	}
	if t.Hints.Untrusted {
		hints.OpenWorldHint = new(true)
	}
	return &mcp.Tool{Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: withoutBooleanFields(input), Annotations: hints}
}

// withoutBooleanFields writes the schemas true and false as objects where they describe an
// input's own fields. The official TypeScript client otherwise rejects the whole list of tools.
func withoutBooleanFields(document json.RawMessage) json.RawMessage {
	input, _ := shape.Parse(document) // the registry has parsed it before
	input = input.Clone()
	for i, field := range input.Fields {
		if field.Shape.Never {
			input.Fields[i].Shape = new(shape.Shape).Set("not", &shape.Shape{})
		} else if len(field.Shape.Keywords()) == 0 {
			input.Fields[i].Shape = &shape.Shape{}
		}
	}
	return input.Document()
}
