// Package recorder takes the response of a handler that is called in process.
// The recorder of net/http/httptest has no limit, and would link package testing into servers.
package recorder

import (
	"cmp"
	"net/http"
)

// A Response is an [http.ResponseWriter] that keeps what is written to it.
type Response struct {
	// Body holds no more bytes than the limit given to [New].
	Body []byte
	// Truncated reports that the handler wrote more than that.
	Truncated bool

	header http.Header
	status int
	limit  int
}

// New returns a Response that keeps up to limit bytes of the body.
func New(limit int) *Response { return &Response{header: http.Header{}, limit: limit} }

// Status returns the final status, which is 200 if the handler set none.
func (r *Response) Status() int { return cmp.Or(r.status, http.StatusOK) }

// Header implements [http.ResponseWriter].
func (r *Response) Header() http.Header { return r.header }

// WriteHeader implements [http.ResponseWriter].
func (r *Response) WriteHeader(status int) {
	if status >= http.StatusOK {
		r.status = cmp.Or(r.status, status)
	}
}

// Write implements [http.ResponseWriter].
func (r *Response) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	room := r.limit - len(r.Body)
	r.Body = append(r.Body, data[:min(len(data), room)]...)
	r.Truncated = r.Truncated || len(data) > room
	return len(data), nil
}

// Flush implements [http.Flusher], which some handlers insist on.
func (r *Response) Flush() {}
