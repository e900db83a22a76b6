package mcpserver

import (
	"cmp"
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/bridge"
)

// Handler serves the tools that r has now over streamable HTTP. It keeps no sessions, so
// any replica can answer. Wrap it in the application's authentication, as the registry
// is: handlers see the request, its context and its caller. Browsers on other origins
// are refused.
//
// The options may be nil. Stateless, JSONResponse and PropagateRequestCancellation are
// always on, though a call that reports progress is answered with a stream. Behind a proxy on the same machine, set DisableLocalhostProtection.
//
// A read is cancelled when its request is closed. Before protocol 2026-07-28 a client may
// instead send a notification, which without a session cannot be matched to its call. Such
// a read runs on until its [webmcp.Timeout].
func Handler(r *webmcp.Registry, implementation *mcp.Implementation, options *mcp.StreamableHTTPOptions) http.Handler {
	settings := *cmp.Or(options, &mcp.StreamableHTTPOptions{})
	settings.Stateless, settings.JSONResponse, settings.PropagateRequestCancellation = true, true, true
	if settings.MaxRequestBodyBytes == 0 {
		settings.MaxRequestBodyBytes = mcp.DefaultMaxRequestBodyBytes + int64(bridge.RoomForFiles(r))
	}
	server := New(r, implementation)
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &settings)
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		e := &exchange{response: w, request: req, header: w.Header().Clone()}
		streamable.ServeHTTP(e, req.WithContext(context.WithValue(req.Context(), exchangeKey{}, e)))
		e.finish()
	}))
}
