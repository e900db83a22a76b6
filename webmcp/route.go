package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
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
	t, input, output := reflectTool[In, Out](r)
	route, err := parseRoute(pattern, t)
	must(t.declaredBy, err)
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) {
		req, err := route.request(routeContext{ctx}, in.JSON, CallFrom(ctx).Request)
		if err != nil {
			return nil, err
		}
		reply := newRecorder(8 * r.maxResultBytes) // Out may keep only a part of it
		handler.ServeHTTP(reply, req)
		for _, cookie := range (&http.Response{Header: reply.header}).Cookies() {
			SetCookie(ctx, cookie)
		}
		if err := routeFailure(reply, pattern); err != nil {
			return nil, err
		}
		var out Out
		if text, ok := any(&out).(*string); ok && !strings.Contains(reply.header.Get("Content-Type"), "json") {
			*text = string(reply.body)
		} else if len(reply.body) > 0 {
			err = json.Unmarshal(reply.body, &out)
		}
		if reply.overflow {
			err = fmt.Errorf("it is larger than %d bytes", reply.limit)
		}
		if err != nil {
			return nil, unsendableError{fmt.Errorf("reading the response of %s: %w", pattern, err)}
		}
		return encode(output, out)
	})
	r.add(t, options)
}

// A routeContext hides the state of a chi router that the call came through, with
// which chi would take the new request for the rest of the old one.
type routeContext struct{ context.Context }

func (c routeContext) Value(key any) any {
	if t := reflect.TypeOf(key); t != nil && t.String() == "*chi.contextKey" {
		return nil
	}
	return c.Context.Value(key)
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

func routeFailure(reply *recorder, pattern string) error {
	status := cmp.Or(reply.status, http.StatusOK)
	text, code := strings.TrimSpace(fmt.Sprintf("%.500s", reply.body)), routeCodes[status]
	switch {
	case status < 300:
		return nil
	case status < 400:
		// After a write this may mean success, as with a form, so it must not read as "nothing happened".
		location, _, _ := strings.Cut(reply.header.Get("Location"), "?")
		return Errorf(CodeUnauthenticated, "The site redirected to %.200s, which usually means that the person must sign in. Check the page before trying again.", location)
	case status >= 500 && code == "" || status == http.StatusMethodNotAllowed:
		return fmt.Errorf("%s answered %d: %s", pattern, status, text)
	case status >= 500 || text == "" || strings.HasPrefix(text, "<"):
		text = "The site answered " + strconv.Itoa(status) + " " + http.StatusText(status) + "."
	}
	seconds, _ := strconv.Atoi(reply.header.Get("Retry-After"))
	return &Error{Code: cmp.Or(code, CodeBadRequest), Message: text, Status: status, RetryAfterSeconds: max(seconds, 0)}
}
