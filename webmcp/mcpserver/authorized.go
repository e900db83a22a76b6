package mcpserver

import (
	"context"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
)

// listAuthorized leaves out of each list of tools those that its caller would be refused.
func listAuthorized(r *webmcp.Registry) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			list, isList := result.(*mcp.ListToolsResult)
			if err != nil || !isList {
				return result, err
			}
			var request *http.Request
			if carrier, overHTTP := ctx.Value(exchangeKey{}).(*exchange); overHTTP {
				request = carrier.request
			}
			// The application may have added tools of its own to the server, and those stay.
			refused := map[string]bool{}
			for _, t := range r.Manifest().Tools {
				refused[t.Name] = t.AuthorizedOnly
			}
			for _, name := range r.Authorized(ctx, request) {
				delete(refused, name)
			}
			own := *list
			own.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *mcp.Tool) bool { return refused[t.Name] })
			own.CacheScope = "private"
			return &own, nil
		}
	}
}
