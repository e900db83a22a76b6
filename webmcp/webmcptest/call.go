package webmcptest

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// An Option changes a call before it is made.
type Option func(*webmcp.Call)

// As makes the call as the given caller.
func As(caller webmcp.Caller) Option {
	return func(call *webmcp.Call) { call.Caller = caller }
}

// From makes the call as if req had carried it, with its cookies, path values and context.
func From(req *http.Request) Option {
	return func(call *webmcp.Call) { call.Request = req }
}

// Call calls the tool that in declares and returns its data. A failure ends the test.
func Call[Out, In any](t testing.TB, r *webmcp.Registry, in In, options ...Option) Out {
	t.Helper()
	name, input := encode(t, in)
	return Data[Out](t, CallJSON(t, r, name, input, options...))
}

// CallError calls the tool that in declares and returns its error. A success ends the test.
func CallError[In any](t testing.TB, r *webmcp.Registry, in In, options ...Option) *webmcp.Error {
	t.Helper()
	name, input := encode(t, in)
	result := CallJSON(t, r, name, input, options...)
	if result.Error == nil {
		t.Fatalf("%s succeeded with %s; want an error", name, result.Data)
	}
	return result.Error
}

// CallJSON calls a tool as an agent, with input as it is written. Data that breaks the
// tool's output schema, rules on values included, fails the test.
func CallJSON(t testing.TB, r *webmcp.Registry, name, input string, options ...Option) webmcp.Result {
	t.Helper()
	call := webmcp.Call{
		Tool: name, Input: json.RawMessage(input), Source: webmcp.SourceAgent,
		Request: httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil),
	}
	for _, option := range options {
		option(&call)
	}
	result := r.Call(call.Request.Context(), call)
	for _, tool := range r.Manifest().Tools {
		if tool.Name != name || tool.Page || result.Error != nil {
			continue
		}
		output, err := schema.Compile(tool.OutputSchema, schema.Options{Strict: true, MaxBytes: math.MaxInt, MaxDepth: 10_000})
		if err == nil {
			_, err = output.Decode(result.Data)
		}
		if result.Warning != "" {
			t.Errorf("%s: %s", name, result.Warning)
		} else if err != nil {
			t.Errorf("%s: the result breaks its output schema: %v", name, err)
		}
	}
	return result
}

// Data returns a result's data as an Out. A failure ends the test.
func Data[Out any](t testing.TB, result webmcp.Result) Out {
	t.Helper()
	var out Out
	if result.Error != nil {
		t.Fatalf("the call failed: %v", result.Error)
	}
	if err := json.Unmarshal(result.Data, &out); err != nil {
		t.Fatalf("the result %s is not a %T: %v", result.Data, out, err)
	}
	return out
}

func encode[In any](t testing.TB, in In) (name, input string) {
	t.Helper()
	if v := reflect.Indirect(reflect.ValueOf(in)); v.Kind() == reflect.Struct {
		field, _ := v.Type().FieldByName("Tool")
		name = field.Tag.Get("name")
	}
	if name == "" {
		t.Fatalf("%T is not a struct that embeds webmcp.Tool with a name", in)
	}
	codec, err := schema.NewOutput[In]()
	if err != nil {
		t.Fatal(err)
	}
	data, err := codec.Encode(in)
	if err != nil {
		t.Fatal(err)
	}
	return name, string(data)
}
