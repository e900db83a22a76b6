package webmcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type Add struct {
	webmcp.Tool `name:"add" description:"Add to the total."`

	N    int    `json:"n" jsonschema:"maximum=100"`
	Note string `json:"note,omitempty"`
}

type Look struct {
	webmcp.Tool `name:"look" description:"Look." hints:"readonly"`
}

type Total struct {
	Total int64  `json:"total"`
	Note  string `json:"note,omitempty"`
}

// A counter is a write whose runs can be counted.
type counter struct{ total, runs atomic.Int64 }

func (c *counter) add(_ context.Context, in Add) (Total, error) {
	c.runs.Add(1)
	return Total{c.total.Add(int64(in.N)), in.Note}, nil
}

func newCounter(options ...webmcp.Option) (*webmcp.Registry, *counter) {
	r, c := webmcp.New(options...), &counter{}
	webmcp.Handle(r, c.add)
	return r, c
}

var byHeader = webmcp.WithCaller(func(req *http.Request) webmcp.Caller {
	return webmcp.Caller{User: req.Header.Get("User"), Tenant: req.Header.Get("Tenant")}
})

type reply struct {
	*httptest.ResponseRecorder
	webmcp.Result
}

func (r reply) code() webmcp.Code {
	if r.Error == nil {
		return ""
	}
	return r.Error.Code
}

func request(method, path, body string, headers ...string) *http.Request {
	req := httptest.NewRequest(method, path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return req
}

func serve(h http.Handler, req *http.Request) reply {
	r := reply{ResponseRecorder: httptest.NewRecorder()}
	h.ServeHTTP(r.ResponseRecorder, req)
	_ = json.Unmarshal(r.Body.Bytes(), &r.Result)
	return r
}

func post(h http.Handler, path, body string, headers ...string) reply {
	return serve(h, request("POST", path, body, headers...))
}

func (r reply) want(t *testing.T, status int, code webmcp.Code, parts ...string) {
	t.Helper()
	if r.Code != status || r.code() != code {
		t.Errorf("got %d %s; want %d %q", r.Code, r.Body, status, code)
	}
	contains(t, r.Body.String(), parts...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v; want %v", got, want)
	}
}

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (b *logBuffer) logger() *slog.Logger { return slog.New(slog.NewJSONHandler(b, nil)) }

var quiet = webmcp.WithLogger(slog.New(slog.DiscardHandler))
