package benchmarks

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpgoserver "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// Every side checks the same rules, decodes into a struct of these fields, and encodes a Made.
type Fields struct {
	Title    string   `json:"title" jsonschema:"minLength=1,maxLength=200"`
	Notes    string   `json:"notes"`
	Status   string   `json:"status" jsonschema:"enum=todo,enum=doing,enum=done"`
	Priority int      `json:"priority" jsonschema:"minimum=1,maximum=5"`
	Tags     []string `json:"tags"`
}

type Create struct {
	webmcp.Tool `name:"create" description:"Create a task."`
	Fields
}

type HumaFields struct {
	Title    string   `json:"title" minLength:"1" maxLength:"200"`
	Notes    string   `json:"notes"`
	Status   string   `json:"status" enum:"todo,doing,done"`
	Priority int      `json:"priority" minimum:"1" maximum:"5"`
	Tags     []string `json:"tags" nullable:"false"`
}

type Made struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

const input = `{"title":"Write the report","notes":"For the board, before Friday","status":"doing","priority":3,"tags":["finance","urgent","q4-2026"]}`

func ours() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in Create) (Made, error) { return Made{7, in.Title}, nil })
	return r
}

func mounted(h http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /call/create", h)
	return mux
}

func plain(w http.ResponseWriter, req *http.Request) {
	var in Fields
	if err := json.NewDecoder(req.Body).Decode(&in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(Made{7, in.Title})
}

func withHuma() http.Handler {
	mux, config := http.NewServeMux(), huma.DefaultConfig("bench", "1")
	config.CreateHooks = nil // they add a $schema link to each reply, which no other side does
	huma.Post(humago.New(mux, config), "/call/create", func(_ context.Context, in *struct{ Body HumaFields }) (*struct{ Body Made }, error) {
		return &struct{ Body Made }{Made{7, in.Body.Title}}, nil
	})
	return mux
}

func fieldsSchema() json.RawMessage {
	in, _ := schema.NewInput[Fields](schema.Options{})
	return in.Schema()
}

func withMCPGo() http.Handler {
	server := mcpgoserver.NewMCPServer("bench", "1", mcpgoserver.WithInputSchemaValidation())
	server.AddTool(mcpgo.NewToolWithRawSchema("create", "Create a task.", fieldsSchema()),
		mcpgo.NewStructuredToolHandler(func(_ context.Context, _ mcpgo.CallToolRequest, in Fields) (Made, error) {
			return Made{7, in.Title}, nil
		}))
	return mounted(mcpgoserver.NewStreamableHTTPServer(server, mcpgoserver.WithStateLess(true)))
}

func withMCPSDK() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "create", InputSchema: fieldsSchema()},
		func(_ context.Context, _ *mcp.CallToolRequest, in Fields) (*mcp.CallToolResult, Made, error) {
			return nil, Made{7, in.Title}, nil
		})
	return mounted(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
}

func rpc(arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create","arguments":` + arguments + `}}`
}

// A sink is a ResponseWriter that is used again and again, so as to cost next to nothing.
type sink struct {
	bytes.Buffer
	header http.Header
}

func (s *sink) Header() http.Header { return s.header }
func (s *sink) WriteHeader(int)     {}
func (s *sink) Flush()              {}

// asTheBundle sends what a browser does with a write: the bundle's headers, its own, and a new key each time.
func asTheBundle(h http.Handler) http.Handler {
	header := http.Header{
		"Content-Type": {"application/json"}, "Origin": {"http://example.com"}, "Sec-Fetch-Site": {"same-origin"},
		"Cookie":         {"session=5Q3ZJ7XK2M4N6P8R0T1V9W3Y5B"},
		"Webmcp-Version": {ours().Manifest().Tools[0].Version}, "Webmcp-Source": {"agent"}, "Webmcp-Confirm": {"false"},
		"Idempotency-Key": {""}, "Webmcp-Made": {strconv.FormatInt(time.Now().Add(time.Hour).UnixMilli(), 10)},
	}
	key, calls := []byte("page-0123456789abcdef012345"), int64(1e9)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		calls++
		header["Idempotency-Key"][0] = string(strconv.AppendInt(key, calls, 10))
		req.Header = header
		h.ServeHTTP(w, req)
	})
}

func caller(h http.Handler, body string) func() string {
	req, reader, w := httptest.NewRequest("POST", "/call/create", strings.NewReader(body)), strings.NewReader(""), &sink{header: http.Header{}}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	closer := io.NopCloser(reader)
	return func() string {
		reader.Reset(body)
		w.Reset()
		clear(w.header)
		req.Body = closer
		h.ServeHTTP(w, req)
		if !bytes.Contains(w.Bytes(), []byte(`"id":7`)) {
			return "refused: " + w.String()
		}
		return ""
	}
}

func measure(b *testing.B, h http.Handler, body string) {
	call := caller(h, body)
	b.ReportAllocs()
	for b.Loop() {
		if failure := call(); failure != "" {
			b.Fatal(failure)
		}
	}
}

var sides = []struct {
	name    string
	handler func() http.Handler
	wrap    func(string) string
}{
	{"webmcp", func() http.Handler { return mounted(ours()) }, strings.Clone},
	{"keyed write", func() http.Handler { return asTheBundle(mounted(ours())) }, strings.Clone},
	{"huma", withHuma, strings.Clone},
	{"mcp-go", withMCPGo, rpc},
	{"mcp-sdk", withMCPSDK, rpc},
	{"unvalidated", func() http.Handler { return mounted(http.HandlerFunc(plain)) }, strings.Clone},
}

func TestEverySideDoesTheSameWork(t *testing.T) {
	for _, side := range sides {
		if failure := caller(side.handler(), side.wrap(input))(); failure != "" {
			t.Errorf("%s: %s", side.name, failure)
		}
		for old, bad := range map[string]string{`:3`: `:9`, `"doing"`: `"later"`, `"Write the report"`: `""`, `"urgent"`: `{}`} {
			if side.name != "unvalidated" && caller(side.handler(), side.wrap(strings.Replace(input, old, bad, 1)))() == "" {
				t.Errorf("%s accepts %s", side.name, bad)
			}
		}
	}
}

func BenchmarkCall(b *testing.B) {
	for _, side := range sides {
		b.Run("side="+side.name, func(b *testing.B) { measure(b, side.handler(), side.wrap(input)) })
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, kilobytes := range []int{10, 100} {
		body := strings.Replace(input, `"urgent",`, strings.Repeat(`"urgent1",`, 100*kilobytes), 1)
		b.Run(fmt.Sprintf("side=%dKB", kilobytes), func(b *testing.B) { measure(b, ours(), body) })
	}
}

// many returns a registry of n tools, the first of them create.
func many(tb testing.TB, n int) *webmcp.Registry {
	r, input := ours(), fieldsSchema()
	for i := 1; i < n; i++ {
		def := webmcp.Definition{Name: fmt.Sprint("tool_", i), Description: "Another tool.", InputSchema: input}
		if err := webmcp.HandleJSON(r, def, func(context.Context, json.RawMessage) (any, error) { return nil, nil }); err != nil {
			tb.Fatal(err)
		}
	}
	return r
}

func BenchmarkLookup(b *testing.B) {
	for _, n := range []int{10, 1000} {
		b.Run(fmt.Sprintf("side=%dtools", n), func(b *testing.B) { measure(b, many(b, n), input) })
	}
}
