package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// HandleRoute adds the tool that In declares in front of a route that the
// application already has. Each call becomes a request to handler, in process, with
// the caller's headers and cookies; pass the handler with its middleware around it.
//
//	webmcp.HandleRoute[UpdateGoal, Goal](r, "POST /api/goals/{id}?notify={notify}", mux)
//
// A field named in braces goes into the path or the query, escaped; {name...} may
// hold slashes. The others form a JSON body, or for GET, HEAD and DELETE join the
// query. A 2xx response is decoded as JSON into Out, or taken as text if Out is a
// string. Any other becomes an [*Error]: the text of a 4xx reaches the agent, that
// of a 5xx only the log.
func HandleRoute[In, Out any](r *Registry, pattern string, handler http.Handler, options ...ToolOption) {
	t, input, output := reflectTool[In, Out](r, options)
	mapping, err := route.Parse(pattern, t.input)
	must(t.declaredBy, err)
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) {
		c := activeCallFrom(ctx)
		req, err := mapping.Request(ctx, in.JSON, c.Request)
		if err != nil {
			return nil, err
		}
		response := recorder.New(8 * r.maxResultBytes) // Out may keep only a part of it
		handler.ServeHTTP(response, req)
		for _, cookie := range (&http.Response{Header: response.Header()}).Cookies() {
			SetCookie(ctx, cookie)
		}
		if response.Status() >= 300 {
			return nil, routeFailure(response, pattern, c.masker)
		}
		var out Out
		if err := route.Decode(response, &out); err != nil {
			return nil, unsendableError{fmt.Errorf("reading the response of %s: %w", pattern, err)}
		}
		return encode(ctx, output, out)
	})
	must(t.declaredBy, r.add(t))
}

var routeCodes = map[int]Code{
	http.StatusBadRequest:            CodeInvalidInput,
	http.StatusUnauthorized:          CodeUnauthenticated,
	http.StatusForbidden:             CodeForbidden,
	http.StatusNotFound:              CodeNotFound,
	http.StatusConflict:              CodeConflict,
	http.StatusGone:                  CodeNotFound,
	http.StatusPreconditionFailed:    CodeConflict,
	http.StatusRequestEntityTooLarge: CodeInputTooLarge,
	http.StatusUnprocessableEntity:   CodeInvalidInput,
	http.StatusTooManyRequests:       CodeRateLimited,
	http.StatusServiceUnavailable:    CodeUnavailable,
	http.StatusGatewayTimeout:        CodeTimeout,
}

// routeFailure words a response that is not a success. It masks text before cutting it,
// or the cut could leave a part of a secret that is not recognised.
func routeFailure(response *recorder.Response, pattern string, masker *mask.Masker) error {
	status, code := response.Status(), routeCodes[response.Status()]
	text := strings.TrimSpace(fmt.Sprintf("%.500s", masker.Text(string(response.Body))))
	switch {
	case status < 400:
		// After a write this may mean success, as with a form, so it must not read as "nothing happened".
		location, _, _ := strings.Cut(masker.Text(response.Header().Get("Location")), "?")
		return Errorf(CodeUnauthenticated, "The site redirected to %.200s, which usually means that the person must sign in. Check the page before trying again.", location)
	case status >= 500 && code == "" || status == http.StatusMethodNotAllowed:
		return fmt.Errorf("%s answered %d: %s", pattern, status, text)
	case status >= 500 || text == "" || strings.HasPrefix(text, "<"):
		text = "The site answered " + strconv.Itoa(status) + " " + http.StatusText(status) + "."
	}
	seconds, _ := strconv.Atoi(response.Header().Get("Retry-After"))
	return &Error{Code: cmp.Or(code, CodeBadRequest), Message: text, Status: status, RetryAfterSeconds: max(seconds, 0)}
}
