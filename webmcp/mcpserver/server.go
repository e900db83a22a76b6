package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// New returns a server with the tools that r has now. Run it on any transport:
//
//	mcpserver.New(r, &mcp.Implementation{Name: "todos"}).Run(ctx, &mcp.StdioTransport{})
//
// Its calls have no request and no caller. Over HTTP use [Handler], which gives them both.
func New(r *webmcp.Registry, implementation *mcp.Implementation) *mcp.Server {
	return newServer(r, implementation, nil)
}

func newServer(r *webmcp.Registry, implementation *mcp.Implementation, options *mcp.ServerOptions) *mcp.Server {
	server := mcp.NewServer(implementation, options)
	tools := r.Manifest().Tools
	if slices.ContainsFunc(tools, func(t webmcp.ManifestTool) bool { return t.AuthorizedOnly }) {
		server.AddReceivingMiddleware(listAuthorized(r))
	}
	inspected := inspect.Registry(r).Tools()
	for i, t := range tools {
		if t.Page || len(t.PersonFields) > 0 {
			continue
		}
		data := inspected[i].Result
		listed, output := describe(t), resultSchema(data)
		listed.OutputSchema = output
		server.AddTool(listed, handle(r, t, data, checkerOf(output)))
	}
	return server
}

func handle(r *webmcp.Registry, t webmcp.ManifestTool, data *shape.Shape, fitsSchema func([]byte) bool) mcp.ToolHandler {
	mayHaveFiles := files.In(data)
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx = transport.WithMeta(ctx, req.Params.Meta)
		if req.Params.GetProgressToken() != nil {
			relay := relayFor(ctx, req)
			defer relay.Close()
			ctx = progress.With(ctx, relay)
		}
		answered := answerIn(req)
		result := webmcp.Result{Error: webmcp.Errorf("DECLINED", "The person declined, and nothing was done. Ask them before trying again.")}
		if !answered.declined {
			c := webmcp.Call{Tool: t.Name, Input: req.Params.Arguments, Source: webmcp.SourceAgent, Approval: answered.approval}
			result = call(ctx, r, c, transport.Facts{IsMCP: true, MustAsk: true, CanAsk: canAsk(req)})
		}
		if needed := result.Error; needed != nil && needed.Question != nil {
			switch {
			case !canAsk(req):
				result.Error = webmcp.Errorf(needed.Code, "The call was not run. The person must approve it, and this MCP client cannot ask them. They can do it on the site.")
			case answered.asked >= mostQuestions:
				result.Error = webmcp.Errorf(webmcp.CodeConflict, "What the call would do kept changing while the person was asked, and nothing was done. Try again later.")
			default:
				return answered.ask(needed), nil
			}
		}
		var images []mcp.Content
		if mayHaveFiles || bytes.Contains(result.Data, []byte(`"mediaType":"image/`)) { // a file behind an interface
			result, images = takeImages(data, result)
		}
		text, err := result.MarshalJSON()
		reply := &mcp.CallToolResult{
			Content:           append([]mcp.Content{&mcp.TextContent{Text: string(text)}}, images...),
			StructuredContent: json.RawMessage(text),
			IsError:           result.Error != nil,
		}
		// A client throws on a result that breaks the output schema, and its agent then repeats the call.
		switch {
		case result.Error != nil || fitsSchema(text):
		case result.Warning != "" && rawjson.IsAbsent(result.Data):
			reply.StructuredContent = map[string]any{"success": true, "warning": result.Warning}
		default:
			reply.StructuredContent = map[string]any{
				"success": true, "unexpectedData": result.Data,
				"warning": strings.TrimSpace("The call was done. Its data is not as the output schema describes, and is under unexpectedData. " + result.Warning),
			}
		}
		return reply, err
	}
}

// call runs a tool, as part of the HTTP exchange that ctx came from if there is one.
func call(ctx context.Context, r *webmcp.Registry, c webmcp.Call, facts transport.Facts) webmcp.Result {
	carrier, overHTTP := ctx.Value(exchangeKey{}).(*exchange)
	if !overHTTP {
		return r.Call(transport.With(ctx, facts), c)
	}
	// The MCP SDK ends ctx with the request only from protocol 2026-07-28 on.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(carrier.request.Context(), cancel)
	defer stop()

	c.Request, c.IdempotencyKey = carrier.request, carrier.request.Header.Get("Idempotency-Key")
	facts.EndingCancels = carrier.request.Header.Get("Mcp-Protocol-Version") >= "2026-07-28"
	result := r.Call(transport.With(ctx, facts), c)
	carrier.addCookies(result.Cookies)
	return result
}

// checkerOf returns a function that reports whether a result fits a schema. Even one with no rules
// can be broken: by a handler of [webmcp.HandleJSON], by a MarshalJSON method, or by the
// replay of a result from before a deploy.
func checkerOf(document json.RawMessage) func(result []byte) bool {
	compile := sync.OnceValues(func() (*schema.Input[json.RawMessage], error) {
		// The registry has limited the result's size, and the limits for input do not apply to it.
		return schema.Compile(document, schema.Options{Strict: true, MaxBytes: math.MaxInt32, MaxDepth: 1000, MaxNumberLength: 1000, MaxFaults: 1})
	})
	return func(result []byte) bool {
		rules, err := compile()
		if err == nil {
			_, err = rules.Decode(result)
		}
		return err == nil
	}
}
