// Package recorder takes the response of a handler that is called in process.
// The recorder of net/http/httptest has no limit, and would link package testing into servers.
package recorder

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"
)

// A Response is an [http.ResponseWriter] that keeps what is written to it.
type Response struct {
	// Truncated reports that the handler wrote more than the limit given to [New].
	Truncated bool
	// Context is the request's, or nil.
	Context context.Context
	// AnsweredLate reports that the handler still wrote something after that had ended. A bare 200 does
	// not count, since some routers write one for a handler that has written nothing.
	AnsweredLate bool

	// sent is the header as it was when the status was written. Later changes are lost, as on a connection.
	header, sent http.Header
	status       int
	// chunks are joined only at the end, since growing one buffer would copy a large body many times.
	chunks [][]byte
	room   int
}

// New returns a Response that keeps up to limit bytes of the body.
func New(limit int) *Response { return &Response{header: http.Header{}, room: limit} }

// Status returns the final status, which is 200 if the handler set none.
func (r *Response) Status() int { return cmp.Or(r.status, http.StatusOK) }

// Header implements [http.ResponseWriter].
func (r *Response) Header() http.Header {
	if r.header == nil {
		r.header = r.sent.Clone()
	}
	return r.header
}

// Sent returns the header as a client would get it.
func (r *Response) Sent() http.Header {
	if r.sent == nil {
		return r.header
	}
	return r.sent
}

// WriteHeader implements [http.ResponseWriter].
func (r *Response) WriteHeader(status int) {
	if status >= http.StatusOK && r.status == 0 {
		r.status, r.sent, r.header = status, r.header, nil
		r.AnsweredLate = status != http.StatusOK && r.IsGone()
	}
}

// Write implements [http.ResponseWriter].
func (r *Response) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.AnsweredLate = r.AnsweredLate || len(data) > 0 && r.IsGone()
	kept := data[:min(len(data), r.room)]
	r.room -= len(kept)
	r.Truncated = r.Truncated || len(kept) < len(data)
	const smallChunk = 1024
	if last := len(r.chunks) - 1; last >= 0 && len(r.chunks[last])+len(kept) <= max(smallChunk, cap(r.chunks[last])) {
		r.chunks[last] = append(r.chunks[last], kept...)
	} else if last >= 0 {
		r.chunks = append(r.chunks, append(make([]byte, 0, max(len(kept), 16*smallChunk)), kept...))
	} else {
		r.chunks = [][]byte{slices.Clone(kept)}
	}
	return len(data), nil
}

// Body returns what was written, up to the limit.
func (r *Response) Body() []byte {
	if len(r.chunks) != 1 {
		r.chunks = [][]byte{bytes.Join(r.chunks, nil)}
	}
	return r.chunks[0]
}

// IsGone reports whether the request's context has ended.
func (r *Response) IsGone() bool {
	return r.Context != nil && r.Context.Err() != nil
}

// Handlers that stream insist on the methods below, which a connection's writer has.

// Flush implements [http.Flusher].
func (r *Response) Flush() { r.WriteHeader(http.StatusOK) }

// CloseNotify implements http.CloseNotifier, which gin needs.
func (r *Response) CloseNotify() <-chan bool {
	closed := make(chan bool, 1)
	if r.Context != nil {
		context.AfterFunc(r.Context, func() { closed <- true })
	}
	return closed
}

// SetReadDeadline is for [http.ResponseController]. There is no connection, so it does nothing.
func (r *Response) SetReadDeadline(time.Time) error { return nil }

// SetWriteDeadline is like [Response.SetReadDeadline].
func (r *Response) SetWriteDeadline(time.Time) error { return nil }

// EnableFullDuplex is for [http.ResponseController]. The request's body can always be read.
func (r *Response) EnableFullDuplex() error { return nil }
