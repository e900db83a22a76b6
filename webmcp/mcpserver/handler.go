package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
)

// Handler serves the tools that r has now over streamable HTTP. It keeps no sessions, so
// any replica can answer. Wrap it in the application's authentication, as the registry
// is: handlers see the request, its context and its caller. Browsers on other origins
// are refused.
//
// The options may be nil. Stateless, JSONResponse and PropagateRequestCancellation are
// always on. Behind a proxy on the same machine, set DisableLocalhostProtection.
//
// A read is cancelled when its request is closed. Before protocol 2026-07-28 a client may
// instead send a notification, which without a session cannot be matched to its call. Such
// a read runs on until its [webmcp.Timeout].
func Handler(r *webmcp.Registry, implementation *mcp.Implementation, options *mcp.StreamableHTTPOptions) http.Handler {
	settings := *cmp.Or(options, &mcp.StreamableHTTPOptions{})
	settings.Stateless, settings.JSONResponse, settings.PropagateRequestCancellation = true, true, true
	server := New(r, implementation)
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &settings)
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		e := &exchange{ResponseWriter: w, request: req}
		streamable.ServeHTTP(e, req.WithContext(context.WithValue(req.Context(), exchangeKey{}, e)))
	}))
}

type exchangeKey struct{}

// An exchange carries a request to the goroutine that runs its call, and cookies back.
type exchange struct {
	http.ResponseWriter
	request *http.Request

	mu      sync.Mutex
	cookies []*http.Cookie
}

func (e *exchange) addCookies(cookies []*http.Cookie) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cookies = append(e.cookies, cookies...)
}

func (e *exchange) Write(data []byte) (int, error) {
	e.mu.Lock()
	for _, cookie := range e.cookies {
		http.SetCookie(e.ResponseWriter, cookie)
	}
	e.cookies = nil
	e.mu.Unlock()
	return e.ResponseWriter.Write(data)
}

func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }
