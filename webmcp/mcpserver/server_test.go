package mcpserver_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

type (
	Find struct {
		webmcp.Tool `name:"find" description:"Find." hints:"readonly,untrusted" scope:"list"`
		ID          int64 `json:"id" from:"scope"`
	}
	Erase struct {
		webmcp.Tool `name:"erase" description:"Erase." confirm:"true"`
		Count       int `json:"count"`
	}
	Scroll struct {
		webmcp.Tool `name:"scroll" description:"Scroll."`
	}
	Node struct {
		ID       int64  `json:"id"`
		Children []Node `json:"children"`
	}
)

func contains(t *testing.T, value any, parts ...string) {
	t.Helper()
	text, _ := json.Marshal(value)
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}

func TestOverHTTP(t *testing.T) {
	traces := make(chan webmcp.Trace, 10)
	r := webmcp.New(
		webmcp.WithCaller(func(req *http.Request) webmcp.Caller { return webmcp.Caller{User: req.Header.Get("Cookie")} }),
		webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { traces <- trace }))
	webmcp.Handle(r, func(ctx context.Context, in Find) (Node, error) {
		webmcp.SetCookie(ctx, &http.Cookie{Name: "user", Value: "ada"})
		return Node{ID: in.ID, Children: []Node{{}}}, nil
	})
	webmcp.Handle(r, func(context.Context, Erase) (bool, error) { return true, nil },
		webmcp.Authorize(func(context.Context) error { return webmcp.Errorf(webmcp.CodeForbidden, "No.") }))
	webmcp.HandlePage[Scroll, bool](r)
	server := httptest.NewServer(mcpserver.Handler(r, &mcp.Implementation{Name: "test"}, nil))
	defer server.Close()

	jar, _ := cookiejar.New(nil)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Jar: jar}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 2 {
		t.Fatalf("got %v, %v", list, err)
	}
	contains(t, list.Tools[0], `"name":"erase"`, `"destructiveHint":true`)
	contains(t, list.Tools[1], `"readOnlyHint":true`, `"openWorldHint":true`, `"required":["id"]`)
	outputSchema, _ := json.Marshal(list.Tools[1].OutputSchema)
	output, err := schema.Compile(outputSchema, schema.Options{Strict: true})
	if err != nil {
		t.Fatal(err)
	}

	call := func(name, input string) *mcp.CallToolResult {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(input)})
		if err != nil {
			t.Fatal(err)
		}
		structured, _ := json.Marshal(result.StructuredContent)
		if _, err := output.Decode(structured); err != nil {
			t.Errorf("%s breaks the output schema: %v", structured, err)
		}
		return result
	}
	contains(t, call("find", `{"id":9007199254740993}`).Content, `\"id\":9007199254740993`)
	contains(t, <-traces, `"source":"agent"`)
	contains(t, call("find", `{"id":"x"}`), `"isError":true`, "INVALID_INPUT")
	contains(t, <-traces, `"user":"user=ada"`)
	contains(t, call("erase", `{}`), `"isError":true`, "FORBIDDEN")

	req, reply := httptest.NewRequest("POST", "/", nil), httptest.NewRecorder()
	req.Header.Set("Sec-Fetch-Site", "cross-site")
	server.Config.Handler.ServeHTTP(reply, req)
	contains(t, reply.Code, "403")
}
