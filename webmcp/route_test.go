package webmcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type EditGoal struct {
	webmcp.Tool `name:"edit" description:"Edit a goal."`

	ID    string   `json:"id"`
	Tags  []string `json:"tags,omitempty"`
	Title string   `json:"title,omitempty"`
	Big   int64    `json:"big,omitempty"`
}

func routed(pattern string, h http.HandlerFunc) *webmcp.Registry {
	r, mux := webmcp.New(quiet), http.NewServeMux()
	mux.Handle(strings.Split(pattern, "?")[0], h)
	webmcp.HandleRoute[EditGoal, []string](r, pattern, mux)
	return r
}

func echoRequest(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	http.SetCookie(w, &http.Cookie{Name: "renewed", Value: "1"})
	_ = json.NewEncoder(w).Encode([]string{req.PathValue("id"), req.URL.RawQuery, string(body), req.Header.Get("Cookie") + req.Header.Get("Accept-Encoding")})
}

func TestRouteRequest(t *testing.T) {
	const input = `{"id":"a b?#%é","tags":["x&y=1","z"],"title":"T","big":9007199254740993}`
	got := post(routed("POST /goals/{id}?tag={tags}&v=2", echoRequest), "/call/edit", input, "Cookie", "s=1", "Accept-Encoding", "gzip")
	got.want(t, 200, "", `["a b?#%é","tag=x%26y%3D1&tag=z&v=2","{\"big\":9007199254740993,\"title\":\"T\"}","s=1identity"]`)
	equal(t, got.Header().Get("Set-Cookie"), "renewed=1; Path=/goals")

	post(routed("GET /goals/{id}", echoRequest), "/call/edit", input).want(t, 200, "", `"big=9007199254740993&tags=x%26y%3D1&tags=z&title=T",""`)
	post(routed("GET /files/{id...}", echoRequest), "/call/edit", `{"id":"a/b c"}`).want(t, 200, "", `["a/b c"`)
	post(routed("GET /files/{id...}", echoRequest), "/call/edit", `{"id":"a/../b"}`).want(t, 400, "INVALID_INPUT")
	for _, id := range []string{"", ".", "..", "../admin", "a/b"} {
		post(routed("DELETE /goals/{id}", echoRequest), "/call/edit", fmt.Sprintf(`{"id":%q}`, id)).want(t, 400, "INVALID_INPUT", `"path":"id"`)
	}
	for pattern, remedy := range map[string]string{
		"/goals":             "write a method and a path",
		"POST /goals/{goal}": "which is not a field",
		"POST /goals/{tags}": "does not fit in a URL",
		"POST /g?x=a{id}":    "as one {field}",
	} {
		contains(t, panicOf(func() { webmcp.HandleRoute[EditGoal, any](webmcp.New(), pattern, nil) }), remedy)
	}
}

func TestRouteResponse(t *testing.T) {
	for _, each := range []struct {
		status int
		body   string
		code   webmcp.Code
		want   string
	}{
		{204, "", "", `"data":[]`},
		{200, "not JSON", "OUTCOME_UNKNOWN", "not JSON"},
		{201, "not JSON", "", "was done"},
		{302, "", "UNAUTHENTICATED", "sign-in page, /login."},
		{304, "", "", "Not Modified"},
		{401, "<html>private", "UNAUTHENTICATED", "401 Unauthorized"},
		{403, "Owners only", "FORBIDDEN", "Owners only"},
		{404, "", "NOT_FOUND", ""},
		{422, "title is taken", "INVALID_INPUT", "title is taken"},
		{429, "", "RATE_LIMITED", `"retryAfterSeconds":7`},
		{500, "private", "INTERNAL", ""},
		{503, "private", "UNAVAILABLE", ""},
	} {
		got := post(routed("POST /goals/{id}", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			w.Header().Set("Location", "/login?token=private")
			w.WriteHeader(each.status)
			_, _ = io.WriteString(w, each.body)
		}), "/call/edit", `{"id":"1"}`)
		equal(t, got.code(), each.code)
		contains(t, got.Body.String(), each.want)
		equal(t, strings.Contains(got.Body.String(), "private"), false)
	}
}
