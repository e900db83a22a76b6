package webmcp

import (
	"context"
	"encoding/json"
	"net/http"
)

// WithAuthorizedOnly leaves out of the page's tools, and out of an MCP client's, those that
// [Authorize] would refuse the caller; see [Registry.Authorized]. It keeps an agent from trying
// what cannot work. It keeps nothing secret: the bundle and the manifest still have every tool.
func WithAuthorizedOnly() Option {
	return newOption(func(r *Registry) { r.authorizedOnly = true })
}

// Authorized returns the names of the tools that [Authorize] would not refuse, for the caller
// of req, which may be nil. A template can use it to leave out links and forms.
//
// It makes no call, so no middleware, rate limit or trace sees it. The checks get ctx, and
// through [CallFrom] the request and the caller that [WithCaller] gives. A check that fails for
// an unexpected reason is not a refusal, and its tool is kept.
func (r *Registry) Authorized(ctx context.Context, req *http.Request) []string {
	asking := Call{Request: req, Source: SourceAgent}
	if req != nil && r.identify != nil {
		asking.Caller = r.identify(req)
	}
	names := []string{}
	for _, t := range r.all() {
		asking.Tool, asking.Hints = t.Name, t.Hints
		if len(t.authorize) == 0 || !r.wouldRefuse(ctx, asking) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (r *Registry) wouldRefuse(ctx context.Context, call Call) bool {
	c := r.begin(ctx, call, entry{})
	if c.outer != nil {
		c.identifyCaller()
	}
	var result Result
	func() {
		defer c.recoverPanic(&result)
		result.Error = c.authorize(&c.ctx)
	}()
	return result.Error != nil && result.Status() < http.StatusInternalServerError &&
		result.Error.Code != CodeRateLimited && result.Error.Code != CodeCancelled
}

func (r *Registry) serveAuthorized(w http.ResponseWriter, req *http.Request) {
	h := w.Header()
	h["Content-Type"], h["Cache-Control"], h["X-Content-Type-Options"] = jsonType, noStore, noSniff
	_ = json.NewEncoder(w).Encode(map[string][]string{"tools": r.Authorized(req.Context(), req)}) // fails only if the client has gone
}
