package webmcptest

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
)

// An Option changes a call before it is made.
type Option func(*webmcp.Call)

// As makes the call as the given caller.
func As(caller webmcp.Caller) Option {
	return func(call *webmcp.Call) { call.Caller = caller }
}

// Approving makes the call with the person's approval of the question in asked, which is the error
// that the same call got without it; see [webmcp.ConfirmWith].
func Approving(asked *webmcp.Error) Option {
	return func(call *webmcp.Call) { call.Approval = asked.Approval }
}

// From makes the call as if req had carried it, with its cookies, path values and context.
func From(req *http.Request) Option {
	return func(call *webmcp.Call) { call.Request = req }
}

// Call calls the tool that in declares and returns its data. A failure ends the test.
// An optional field that has its zero value is not sent, so the handler gets its default.
func Call[Out, In any](t testing.TB, r *webmcp.Registry, in In, options ...Option) Out {
	t.Helper()
	name, input := encode(t, r, in)
	return Data[Out](t, CallJSON(t, r, name, input, options...))
}

// CallError calls the tool that in declares and returns its error. A success ends the test.
func CallError[In any](t testing.TB, r *webmcp.Registry, in In, options ...Option) *webmcp.Error {
	t.Helper()
	name, input := encode(t, r, in)
	result := CallJSON(t, r, name, input, options...)
	if result.Error == nil {
		t.Fatalf("%s succeeded with %s; want an error", name, result.Data)
	}
	return result.Error
}

// CallJSON calls a tool as an agent, with input as it is written. Data that breaks the
// tool's output schema, rules on values included, fails the test. So does a mistake in the tool's
// set-up that the registry has warned of, and an error code that its [webmcp.Fails] does not list.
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
	if relay := progress.From(call.Request.Context()); relay != nil {
		relay.Close()
	}
	for _, tool := range inspect.Registry(r).Tools() {
		if tool.Name == name {
			rememberRules(t, tool.ResultRules, result.Data)
			reportMistakes(t, tool)
			if result.Error != nil && !tool.MayFailWith(string(result.Error.Code)) {
				t.Errorf("%s failed with the code %s, which it does not declare; add that to its webmcp.Fails", name, result.Error.Code)
			}
		}
	}
	warnOfSize(t, name, result.Data)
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

func reportMistakes(t testing.TB, tool inspect.Tool) {
	t.Helper()
	for _, mistake := range tool.Mistakes {
		t.Errorf("%s is set up wrongly: %s", tool.Name, mistake)
	}
}

// Data returns a result's data as an Out. A failure ends the test, and so does a warning that the data is not to be relied on.
func Data[Out any](t testing.TB, result webmcp.Result) Out {
	t.Helper()
	if result.Error != nil {
		t.Fatalf("the call failed: %v", result.Error)
	}
	if result.Warning != "" && result.Warning != inspect.PageWarning {
		t.Fatalf("the result has a warning: %s", result.Warning)
	}
	out, err := decode[Out](t, result.Data)
	if err != nil {
		t.Fatalf("the result %s is not a %T: %v", result.Data, out, err)
	}
	return out
}

// advisedResultSize is Chrome's advice for one result, in characters.
const advisedResultSize = 1500

// warnOfSize logs a result that is far larger than a model should have to read. Files do not count.
func warnOfSize(t testing.TB, name string, data json.RawMessage) {
	t.Helper()
	const tolerated = 10 * advisedResultSize
	if len(data) <= tolerated {
		return
	}
	if size := utf8.RuneCount(files.Replace(nil, data, files.Summary)); size > tolerated {
		t.Logf("warning: the result of %s has %d characters, where Chrome advises about %d; return less, or page it", name, size, advisedResultSize)
	}
}
