package webmcptest_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the list."`

	Title string `json:"title" jsonschema:"minLength=1"`
}

type Todo struct {
	Title string `json:"title" jsonschema:"maxLength=10"`
	Owner string `json:"owner"`
}

func tools() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, in AddTodo) (Todo, error) {
		return Todo{in.Title, webmcp.CallFrom(ctx).Caller.User}, nil
	})
	return r
}

func TestAddTodo(t *testing.T) {
	r, ada := tools(), webmcptest.As(webmcp.Caller{User: "ada"})

	todo := webmcptest.Call[Todo](t, r, AddTodo{Title: "Buy milk"}, ada)
	if todo.Owner != "ada" {
		t.Errorf("the owner is %q", todo.Owner)
	}
	if err := webmcptest.CallError(t, r, AddTodo{}, ada); err.Code != webmcp.CodeInvalidInput {
		t.Errorf("an empty title gave %v", err)
	}
	if result := webmcptest.CallJSON(t, r, "add_todo", `{"title":7}`, ada); result.Error != nil {
		t.Errorf("a number was not repaired: %v", result.Error)
	}
}

// A spy notes how a test would have failed.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }

func (s *spy) Fatalf(format string, args ...any) {
	s.Errorf(format, args...)
	runtime.Goexit()
}

// wrappedRoute has a route whose reply does not fit the tool's result.
func wrappedRoute() *webmcp.Registry {
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.HandleRoute[AddTodo, Todo](r, "POST /todos", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		_, _ = fmt.Fprint(w, `{"data":{"title":"x"}}`)
	}))
	return r
}

func with(pattern string, options ...webmcp.ToolOption) *webmcp.Registry {
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.HandleRoute[AddTodo, Todo](r, pattern, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"title":"x","owner":"ada"}`)
	}), options...)
	return r
}

func TestARenamedToolIsCalledByItsType(t *testing.T) {
	r := with("POST /a", webmcp.Named("renamed", ""))
	if todo := webmcptest.Call[Todo](t, r, AddTodo{Title: "x"}); todo.Owner != "ada" {
		t.Errorf("got %v", todo)
	}
	if err := webmcptest.CallError(t, r, AddTodo{}); err.Code != webmcp.CodeInvalidInput {
		t.Errorf("an empty title gave %v", err)
	}
}

func TestTheKitFailsTests(t *testing.T) {
	for want, test := range map[string]func(testing.TB){
		"breaks its output schema: title": func(tb testing.TB) { webmcptest.Call[Todo](tb, tools(), &AddTodo{Title: "Far too long a title"}) },
		"the call failed: INVALID_INPUT":  func(tb testing.TB) { webmcptest.Call[Todo](tb, tools(), AddTodo{}) },
		"did not have these fields":       func(tb testing.TB) { webmcptest.Call[Todo](tb, wrappedRoute(), AddTodo{Title: "x"}) },
		"want an error":                   func(tb testing.TB) { _ = webmcptest.CallError(tb, tools(), AddTodo{Title: "x"}) },
		"is not a int":                    func(tb testing.TB) { webmcptest.Call[int](tb, tools(), AddTodo{Title: "x"}) },
		"is not the input of one tool":    func(tb testing.TB) { webmcptest.Call[Todo](tb, tools(), 7) },
		"the result has a warning": func(tb testing.TB) {
			webmcptest.Data[Todo](tb, wrappedRoute().Call(t.Context(), webmcp.Call{Tool: "add_todo", Input: []byte(`{"title":"x"}`)}))
		},
		"GET /a is taken for a write": func(tb testing.TB) { webmcptest.Call[Todo](tb, with("GET /a"), AddTodo{Title: "x"}) },
		"run go generate":             func(tb testing.TB) { webmcptest.CheckBundle(tb, tools(), t.TempDir()) },
	} {
		s, done := &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			test(s)
		}()
		if <-done; !strings.Contains(s.said, want) {
			t.Errorf("got %q; want %q", s.said, want)
		}
	}
}

func TestAnUndeclaredCodeFailsTheTest(t *testing.T) {
	for _, test := range []struct {
		code    webmcp.Code
		options []webmcp.ToolOption
		fails   bool
	}{
		{"FULL", nil, false},
		{"FULL", []webmcp.ToolOption{webmcp.Fails("FULL"), webmcp.Fails("LATE")}, false},
		{webmcp.CodeNotFound, []webmcp.ToolOption{webmcp.Fails()}, false},
		{"FULL", []webmcp.ToolOption{webmcp.Fails()}, true},
		{"FUL", []webmcp.ToolOption{webmcp.Fails("FULL")}, true},
	} {
		r, seen := webmcp.New(), &spy{TB: t}
		webmcp.Handle(r, func(context.Context, AddTodo) (bool, error) { return false, webmcp.Errorf(test.code, "No.") }, test.options...)
		_ = webmcptest.CallError(seen, r, AddTodo{Title: "x"})
		if strings.Contains(seen.said, "webmcp.Fails") != test.fails {
			t.Errorf("with %s and %d options, the kit said %q; want a failure: %v", test.code, len(test.options), seen.said, test.fails)
		}
	}
}
