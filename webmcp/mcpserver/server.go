package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
)

// New returns a server with the tools that r has now. Run it on any transport:
//
//	mcpserver.New(r, &mcp.Implementation{Name: "todos"}).Run(ctx, &mcp.StdioTransport{})
//
// Its calls have no request and no caller. Over HTTP use [Handler], which gives them both.
func New(r *webmcp.Registry, implementation *mcp.Implementation) *mcp.Server {
	server := mcp.NewServer(implementation, nil)
	for _, t := range r.Manifest().Tools {
		if !t.Page {
			server.AddTool(describe(t), handle(r, t.Name))
		}
	}
	return server
}

func handle(r *webmcp.Registry, name string) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		call := webmcp.Call{Tool: name, Input: req.Params.Arguments, Source: webmcp.SourceAgent}
		carrier, overHTTP := ctx.Value(exchangeKey{}).(*exchange)
		if overHTTP {
			call.Request, call.IdempotencyKey = carrier.request, carrier.request.Header.Get("Idempotency-Key")
		}
		result := r.Call(ctx, call)
		if overHTTP {
			carrier.addCookies(result.Cookies)
		}
		text, err := result.MarshalJSON()
		reply := &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: string(text)}},
			StructuredContent: json.RawMessage(text),
			IsError:           result.Error != nil,
		}
		if result.Warning != "" { // null data would break the output schema
			reply.StructuredContent = map[string]any{"success": true, "warning": result.Warning}
		}
		return reply, err
	}
}

func describe(t webmcp.ManifestTool) *mcp.Tool {
	tool := &mcp.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description,
		InputSchema: t.InputSchema, OutputSchema: resultSchema(t.OutputSchema),
		Annotations: &mcp.ToolAnnotations{Title: t.Title, ReadOnlyHint: t.Hints.ReadOnly},
	}
	if t.CallSchema != nil {
		tool.InputSchema = t.CallSchema
	}
	if t.Hints.Consequential || t.Confirm || t.Form == "review" {
		tool.Annotations.DestructiveHint = new(true)
	}
	if t.Hints.Untrusted {
		tool.Annotations.OpenWorldHint = new(true)
	}
	return tool
}

// resultSchema describes a whole result, since MCP wants an object and data may be anything.
func resultSchema(data json.RawMessage) map[string]any {
	type object = map[string]any
	text := object{"type": "string"}
	whole := object{"type": "object", "required": []string{"success"}, "properties": object{
		"success": object{"type": "boolean"},
		"data":    data,
		"warning": text,
		"error":   object{"type": "object", "required": []string{"code", "message"}, "properties": object{"code": text, "message": text}},
	}}
	var members map[string]json.RawMessage
	if json.Unmarshal(data, &members) == nil && members["$defs"] != nil {
		whole["$defs"] = members["$defs"] // a $ref looks for them at the top
	}
	return whole
}
