package mcpserver

import (
	"cmp"
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// Handler serves the tools that r has now over streamable HTTP. It keeps no sessions, so
// any replica can answer. Wrap it in the application's authentication, as the registry
// is: handlers see the request, its context and its caller. Browsers on other origins
// are refused.
//
// The options may be nil. Stateless, JSONResponse and PropagateRequestCancellation are
// always on, though a call that reports progress is answered with a stream. Behind a proxy on the same machine, set DisableLocalhostProtection.
//
// A read is cancelled when its request is closed, and from protocol 2026-07-28 on so is a
// [webmcp.Cancellable] write. An older client may instead send a notification, which without a
// session cannot be matched to its call. That call runs on until its [webmcp.Timeout].
//
// Any other write runs to its end. If its client sends it again meanwhile, to the same process,
// it runs once. After its end a repeat cannot be told from a new call, unless the client sends
// the header Idempotency-Key.
func Handler(r *webmcp.Registry, implementation *mcp.Implementation, options *mcp.StreamableHTTPOptions) http.Handler {
	settings := *cmp.Or(options, &mcp.StreamableHTTPOptions{})
	settings.Stateless, settings.JSONResponse, settings.PropagateRequestCancellation = true, true, true
	if settings.MaxRequestBodyBytes == 0 {
		// The room beyond a tool's own limit lets the registry refuse a large input, in words that an agent can act on.
		settings.MaxRequestBodyBytes = mcp.DefaultMaxRequestBodyBytes
		for _, t := range inspect.Registry(r).Tools() {
			settings.MaxRequestBodyBytes = max(settings.MaxRequestBodyBytes, mcp.DefaultMaxRequestBodyBytes+int64(t.MaxInputBytes))
		}
	}
	// The list never changes, and a client that listened for changes would keep the server from shutting down.
	server := newServer(r, implementation, &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &settings)
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		e := &exchange{response: w, request: req, header: w.Header().Clone()}
		streamable.ServeHTTP(e, req.WithContext(context.WithValue(req.Context(), exchangeKey{}, e)))
		e.finish()
	}))
}
