package webmcp_test

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestRoutes(t *testing.T) {
	r, c := newCounter()
	equal(t, post(r, "/webmcp/call/add", `{"n":2}`).Body.String(), `{"success":true,"data":{"total":2}}`)
	post(http.StripPrefix("/x/", r), "/x/call/add", `{"n":"1"}`, "Content-Type", "application/json; charset=utf-8").want(t, 200, "")
	post(r, "/call/add", `{"n":101,"m":1}`).want(t, 400, "INVALID_INPUT", `"path":"n"`, `"path":"m"`)
	post(r, "/call/add", ``, "Content-Type", "").want(t, 400, "INVALID_INPUT")
	post(r, "/call/add", `{"n":1}`, "Content-Type", "text/plain").want(t, 415, "BAD_REQUEST")
	post(r, "/call/nope", `{}`).want(t, 404, "UNKNOWN_TOOL")
	post(r, "/call/tools.js", `{}`).want(t, 404, "UNKNOWN_TOOL")
	post(r, "/elsewhere", `{}`).want(t, 404, "NOT_FOUND")
	post(r, "/tools.json", `{}`).want(t, 405, "BAD_REQUEST")
	serve(r, request("GET", "/call/add", "")).want(t, 405, "BAD_REQUEST")
	serve(r, request("GET", "/tools.js", "")).want(t, 404, "NOT_FOUND", "SetBundle")
	equal(t, c.runs.Load(), 2)
}

func TestHandlerSeesItsCall(t *testing.T) {
	r := webmcp.New(byHeader)
	webmcp.Handle(r, func(ctx context.Context, _ Look) ([]string, error) {
		webmcp.SetCookie(ctx, &http.Cookie{Name: "seen", Value: "1"})
		call := webmcp.CallFrom(ctx)
		return []string{call.Request.PathValue("workspace"), string(call.Source), call.Caller.User}, nil
	})
	webmcp.Handle(r, func(ctx context.Context, _ Add) (json.RawMessage, error) {
		return r.Call(ctx, webmcp.Call{Tool: "look"}).Data, nil
	})
	mux := http.NewServeMux()
	mux.Handle("/w/{workspace}/webmcp/", r)
	for tool, input := range map[string]string{"look": "", "add": `{"n":1}`} {
		got := post(mux, "/w/acme/webmcp/call/"+tool, input, "Webmcp-Source", "agent", "User", "ada")
		got.want(t, 200, "", `["acme","agent","ada"]`)
		equal(t, strings.Join(got.Header()["Set-Cookie"], "|"), "seen=1; Path=/")
	}
	post(mux, "/w/acme/webmcp/call/look", "", "Webmcp-Source", "admin").want(t, 200, "", `["acme","",""]`)
}

func TestCrossOrigin(t *testing.T) {
	r, c := newCounter(webmcp.WithTrustedOrigins("https://app.example.com"))
	for _, headers := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://evil.example"}} {
		got := post(r, "/call/add", `{"n":1}`, headers...)
		got.want(t, 403, "FORBIDDEN")
		equal(t, got.Header().Get("Access-Control-Allow-Origin"), "")
	}
	equal(t, c.runs.Load(), 0)
	got := post(r, "/call/add", `{"n":1}`, "Sec-Fetch-Site", "same-site", "Origin", "https://app.example.com")
	got.want(t, 200, "")
	equal(t, got.Header().Get("Access-Control-Allow-Origin"), "https://app.example.com")
	contains(t, panicOf(func() { webmcp.New(webmcp.WithTrustedOrigins("*")) }), "write it as")
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestLimits(t *testing.T) {
	r, _ := newCounter()
	for _, length := range []int64{-1, 100 << 20} {
		body, req := &endless{}, request("POST", "/call/add", "")
		req.Body, req.ContentLength = io.NopCloser(body), length
		serve(r, req).want(t, 413, "INPUT_TOO_LARGE", "1048576 bytes")
		equal(t, body.read <= 1<<20+1, true)
	}
	r, _ = newCounter(webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 30, MaxDepth: 2, MaxFaults: 1, MaxNumberLength: 3}), webmcp.WithStrictInput())
	equal(t, r.Call(t.Context(), webmcp.Call{Tool: "add", Input: make([]byte, 31)}).Error.Code, "INPUT_TOO_LARGE")
	post(r, "/call/add", `{"n":[[1]]}`).want(t, 400, "INVALID_INPUT", "limit of 2 levels")
	post(r, "/call/add", `{"n":1.00}`).want(t, 400, "INVALID_INPUT", "limit of 3 characters")
	post(r, "/call/add", `{"a":1,"b":1}`).want(t, 400, "INVALID_INPUT", "only the first 1")
	post(r, "/call/add", `{"n":"1"}`).want(t, 400, "INVALID_INPUT")
}

func TestStalePage(t *testing.T) {
	r, _ := newCounter()
	post(r, "/call/add", `{"amount":1}`, "Webmcp-Version", "old").want(t, 409, "STALE_TOOL", "Reload")
	post(r, "/call/gone", `{}`, "Webmcp-Version", "old").want(t, 409, "STALE_TOOL")
	post(r, "/call/add", `{"n":1}`, "Webmcp-Version", "old").want(t, 200, "")
	post(r, "/call/add", `{"amount":1}`, "Webmcp-Version", r.Manifest().Tools[0].Version).want(t, 400, "INVALID_INPUT")
}

func TestBundle(t *testing.T) {
	var log logBuffer
	r, _ := newCounter(webmcp.WithLogger(log.logger()))
	manifest, _ := json.MarshalIndent(r.Manifest(), "", " ")
	files := fstest.MapFS{"web/tools.js": {}, "web/webmcp/tools.js": {Data: []byte("script")}, "web/webmcp/tools.json": {Data: manifest}}
	r.SetBundle(files)

	plain := serve(r, request("GET", "/webmcp/tools.js", "", "Accept-Encoding", "gzip;q=0"))
	equal(t, plain.Body.String(), "script")
	equal(t, plain.Header().Get("Cache-Control"), "no-cache")
	etag := plain.Header().Get("ETag")
	equal(t, serve(r, request("GET", "/webmcp/tools.js", "", "If-None-Match", etag)).Code, 304)

	zipped := serve(r, request("GET", "/webmcp/tools.js?v="+strings.Trim(etag, `"`), "", "Accept-Encoding", "br, gzip;q=0.5"))
	contains(t, zipped.Header().Get("Cache-Control"), "immutable")
	reader, err := gzip.NewReader(zipped.Body)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(reader)
	equal(t, string(text), "script")
	equal(t, log.String(), "")

	declare[Look](r)
	r.SetBundle(files)
	post(r, "/call/look", "")
	contains(t, log.String(), "run go generate", `"tools":["look"]`)
}

func TestPageHeaders(t *testing.T) {
	got := serve(webmcp.PageHeaders(http.NotFoundHandler(), "one", "", "two"), request("GET", "/", ""))
	equal(t, got.Header().Get("Origin-Agent-Cluster"), "?1")
	equal(t, strings.Join(got.Header()["Origin-Trial"], " "), "one two")
}
