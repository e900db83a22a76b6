package webmcp

import (
	"cmp"
	"net/http"
)

// A recorder takes the response of a handler that is called in process. It keeps
// up to limit bytes of the body. (httptest's would link package testing into servers.)
type recorder struct {
	header   http.Header
	status   int
	body     []byte
	limit    int
	overflow bool
}

func newRecorder(limit int) *recorder { return &recorder{header: http.Header{}, limit: limit} }

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) {
	if status >= http.StatusOK {
		r.status = cmp.Or(r.status, status)
	}
}

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	room := r.limit - len(r.body)
	r.body, r.overflow = append(r.body, data[:min(len(data), room)]...), r.overflow || len(data) > room
	return len(data), nil
}

func (r *recorder) Flush() {}
