package webmcp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

// Act is the write that promises_test.go makes through each entry point.
type Act struct {
	webmcp.Tool `name:"act" description:"Act."`

	N        int    `json:"n" jsonschema:"maximum=100"`
	Email    string `json:"email,omitempty" jsonschema:"format=email"`
	Password string `json:"password,omitempty" secret:"true"`
	// Deadline is a Unix time that must not have passed.
	Deadline int64 `json:"deadline,omitempty"`
}

func (a Act) Validate() error {
	if a.Deadline != 0 && a.Deadline < time.Now().Unix() {
		return schema.Fault{Path: "deadline", Message: "has passed"}
	}
	return nil
}

type fields = map[string]any

// An attempt is a call to act, before an entry point has given it a form.
type attempt struct {
	input     fields
	key, user string
	// crossSite marks it as made by a page on another site.
	crossSite bool
	// ctx may be nil.
	ctx context.Context
}

func (a attempt) json() string {
	data, _ := json.Marshal(a.input)
	return string(data)
}

func (a attempt) form() string {
	values := url.Values{}
	for name, value := range a.input {
		values.Set(name, fmt.Sprint(value))
	}
	return values.Encode()
}

func (a attempt) request(path, body string, headers ...string) *http.Request {
	req := request("POST", path, body, append([]string{key, a.key, "User", a.user}, headers...)...)
	if a.crossSite {
		req.Header.Set("Sec-Fetch-Site", "cross-site")
	}
	return req.WithContext(cmp.Or(a.ctx, context.Background()))
}

// A site offers act through every entry point, and is called through one of them.
type site struct {
	*webmcp.Registry
	mux  *http.ServeMux
	from entryPoint
	runs atomic.Int64
	log  logBuffer
	// act is the tool's handler. Unless a test replaces it, it returns the number of runs.
	act func(context.Context, Act) (any, error)
}

func newSite(from entryPoint, options []webmcp.Option, toolOptions []webmcp.ToolOption) *site {
	s := &site{mux: http.NewServeMux(), from: from}
	s.act = func(context.Context, Act) (any, error) { return s.runs.Load(), nil }
	s.Registry = webmcp.New(append([]webmcp.Option{byHeader, webmcp.WithLogger(s.log.logger())}, options...)...)
	run := func(ctx context.Context, in Act) (any, error) {
		s.runs.Add(1)
		return s.act(ctx, in)
	}
	if from.name == viaRoute {
		webmcp.HandleRoute[Act, any](s.Registry, "POST /api/act", asRoute(run), toolOptions...)
	} else {
		webmcp.Handle(s.Registry, run, toolOptions...)
	}
	relay := webmcp.Definition{Name: "relay", Description: "Call act.", InputSchema: json.RawMessage(`{"type":"object"}`)}
	if err := webmcp.HandleJSON(s.Registry, relay, s.relay); err != nil {
		panic(err)
	}
	s.mux.Handle("/webmcp/", s.Registry)
	s.mux.Handle("/mcp", mcpserver.Handler(s.Registry, &mcp.Implementation{Name: "test"}, nil))
	s.mux.Handle("/form", s.FormHandler("act", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) { result.ServeHTTP(w, req) }))
	return s
}

func (s *site) call(a attempt) webmcp.Result { return s.from.call(s, a) }

// relay calls act from within a tool, under a key of act's own.
func (s *site) relay(ctx context.Context, input json.RawMessage) (any, error) {
	key := webmcp.CallFrom(ctx).Request.Header.Get("Inner-Key")
	result := s.Call(ctx, webmcp.Call{Tool: "act", Input: input, IdempotencyKey: key})
	if result.Error != nil {
		return nil, result.Error
	}
	return result.Data, nil
}

// asRoute makes a JSON route of a handler, as an application without tools would have it.
func asRoute(run func(context.Context, Act) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		var in Act
		_ = json.NewDecoder(req.Body).Decode(&in)
		out, err := run(req.Context(), in)
		coded, isCoded := errors.AsType[*webmcp.Error](err)
		switch {
		case isCoded:
			http.Error(w, coded.Message, webmcp.Result{Error: coded}.Status())
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			_ = json.NewEncoder(w).Encode(out)
		}
	}
}

type entryPoint struct {
	name string
	call func(*site, attempt) webmcp.Result
}

const (
	viaRoute  = "a route"
	viaPerson = "a person's form"
	viaNested = "a nested call"
	viaGo     = "Go"
)

var entryPoints = []entryPoint{
	{"HTTP", callOverHTTP},
	{viaRoute, callOverHTTP},
	{viaPerson, func(s *site, a attempt) webmcp.Result {
		return resultOf(serve(s.mux, a.request("/form", a.form()+"&webmcp-once="+a.key, "Content-Type", formType, key, "")))
	}},
	{"an agent's form", func(s *site, a attempt) webmcp.Result {
		return resultOf(serve(s.mux, a.request("/form", a.form(), "Content-Type", formType, "Webmcp-Source", "agent")))
	}},
	{"MCP", callOverMCP},
	{viaNested, func(s *site, a attempt) webmcp.Result {
		return resultOf(serve(s.mux, a.request("/webmcp/call/relay", a.json(), key, "", "Inner-Key", a.key)))
	}},
	{viaGo, func(s *site, a attempt) webmcp.Result {
		call := webmcp.Call{Tool: "act", Input: []byte(a.json()), IdempotencyKey: a.key, Request: a.request("/", "")}
		return s.Call(call.Request.Context(), call)
	}},
}

func callOverHTTP(s *site, a attempt) webmcp.Result {
	return resultOf(serve(s.mux, a.request("/webmcp/call/act", a.json())))
}

func callOverMCP(s *site, a attempt) webmcp.Result {
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"act","arguments":` + a.json() + `}}`
	got := serve(s.mux, a.request("/mcp", body, "Accept", "application/json, text/event-stream"))
	var message struct {
		Result struct{ Content []struct{ Text string } }
	}
	switch {
	case got.Code == http.StatusForbidden:
		got.Error = webmcp.Errorf(webmcp.CodeForbidden, "%s", got.Body)
	case json.Unmarshal(got.Body.Bytes(), &message) != nil || len(message.Result.Content) != 1:
		got.Error = webmcp.Errorf("NO_RESULT", "%d %s", got.Code, got.Body)
	default:
		_ = json.Unmarshal([]byte(message.Result.Content[0].Text), &got.Result)
	}
	return resultOf(got)
}

// resultOf adds the reply's cookies to its result.
func resultOf(got reply) webmcp.Result {
	got.Cookies = (&http.Response{Header: got.Header()}).Cookies()
	return got.Result
}
