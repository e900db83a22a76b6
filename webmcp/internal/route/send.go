package route

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
)

// A Sender is the browser, or the other client, that a call came from.
type Sender struct {
	// Request carried the call. It may be nil.
	Request *http.Request
	// Cookies are those that the call has set so far, which the browser has yet to get.
	Cookies []*http.Cookie
	// Key is the request's idempotency key, or empty.
	Key string
}

// A Request is what a route is about to be sent.
type Request struct {
	Method string
	URL    url.URL
	Header http.Header
	// body is in pieces, so that a file is not copied.
	body net.Buffers
	// text and size are for a transcript, since reading the body uses it up. text never holds a file, and may be nil.
	text   []byte
	size   int
	origin *http.Request
}

// NewRequest starts a request with the sender's own headers and cookies.
func (s Sender) NewRequest(method string, target url.URL) *Request {
	r := &Request{Method: method, URL: target, origin: s.Request}
	if s.Request != nil {
		r.Header = s.Request.Header.Clone() // in two allocations, however many there are
		maps.DeleteFunc(r.Header, func(name string, _ []string) bool { return isAboutTheCall(name) })
	}
	if r.Header == nil {
		r.Header = http.Header{}
	}
	r.Header["Accept-Encoding"] = []string{"identity"}
	if s.Key != "" {
		r.Header["Idempotency-Key"] = []string{s.Key}
	}
	if len(s.Cookies) > 0 {
		cookies.Apply(r.Header, target.EscapedPath(), s.Cookies)
	}
	return r
}

// Send has handler serve the request as net/http would, and keeps up to limit bytes of its answer.
func (r *Request) Send(ctx context.Context, handler http.Handler, limit int) *Response {
	ctx, end := context.WithCancel(freshRouting{ctx})
	defer end()
	target := r.URL // a router may rewrite the one that it is given
	req := (&http.Request{
		Method: r.Method, URL: &target, RequestURI: target.RequestURI(), Header: r.Header, Body: http.NoBody,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}).WithContext(ctx)
	if r.origin != nil {
		req.Host, req.RemoteAddr, req.TLS = r.origin.Host, r.origin.RemoteAddr, r.origin.TLS
	}
	for _, piece := range r.body {
		r.size += len(piece)
	}
	if req.ContentLength = int64(r.size); r.size > 0 {
		req.Body = io.NopCloser(&r.body)
	}
	defer func() {
		if req.MultipartForm != nil {
			_ = req.MultipartForm.RemoveAll() // the route may have moved a file
		}
	}()

	written := recorder.New(limit)
	written.Context = ctx
	if err := serve(handler, written, req); err != nil {
		return &Response{Request: r, Status: http.StatusInternalServerError, Header: http.Header{}, panicked: err}
	}
	response := &Response{
		Request: r, Status: written.Status(), Header: written.Sent(), Truncated: written.Truncated, matched: req.Pattern,
		Interrupted: written.IsGone() && (!written.AnsweredLate || written.Status() >= http.StatusInternalServerError),
	}
	if r.Method != http.MethodHead && response.Status != http.StatusNoContent {
		response.Body = written.Body()
	}
	return response
}

// serve returns a panic as an error, which wraps the panic's value if that is one.
func serve(handler http.Handler, w http.ResponseWriter, req *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			inner, isError := cause.(error)
			if !isError {
				inner = fmt.Errorf("%v", cause)
			}
			err = fmt.Errorf("panic: %w\n%s", inner, debug.Stack())
		}
	}()
	handler.ServeHTTP(w, req)
	return nil
}

// A freshRouting context hides the state of a router that the call came through. Given its
// own state, chi would take the new request for the rest of the old one.
type freshRouting struct{ context.Context }

// routingState has the methods of a chi.Context.
type routingState interface {
	RoutePattern() string
	URLParam(key string) string
}

func (c freshRouting) Value(key any) any {
	value := c.Context.Value(key)
	if _, isRouting := value.(routingState); isRouting {
		return nil
	}
	return value
}
