package oteltrace_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type SignIn struct {
	webmcp.Tool `name:"sign_in" description:"Sign in."`
	Password    string `json:"password" secret:"true"`
	Name        string `json:"name,omitempty"`
}

func TestSpans(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	provider := sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder))
	r := webmcp.New(oteltrace.WithSpans(provider))
	webmcp.Handle(r, func(ctx context.Context, _ SignIn) (bool, error) {
		_, query := provider.Tracer("app").Start(ctx, "query")
		query.End()
		r.Call(ctx, webmcp.Call{Tool: "missing"})
		return false, webmcp.Errorf(webmcp.CodeUnavailable, "Down.")
	})
	_ = webmcptest.CallError(t, r, SignIn{Password: "hush"}, webmcptest.As(webmcp.Caller{User: "ada"}))

	spans := recorder.Ended()
	var names []string
	for _, span := range spans {
		names = append(names, span.Name())
	}
	if !slices.Equal(names, []string{"query", "execute_tool", "execute_tool sign_in"}) {
		t.Fatalf("spans: %q", names)
	}
	call := spans[2]
	for _, child := range spans[:2] {
		if child.Parent().SpanID() != call.SpanContext().SpanID() {
			t.Errorf("%s is not a child of the call", child.Name())
		}
	}
	set := attribute.NewSet(call.Attributes()...)
	got := fmt.Sprint(set.Encoded(attribute.DefaultEncoder()), call.Status())
	for _, want := range []string{"user.id=ada", "error.type=UNAVAILABLE", "webmcp.source=agent", "{Error UNAVAILABLE}"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestContentIsOptIn(t *testing.T) {
	const arguments = `gen_ai.tool.call.arguments={"password":"[secret]"`
	for _, test := range []struct {
		name, input  string
		option       func(trace.TracerProvider) webmcp.Option
		want, absent []string
	}{
		{"a success", "Ada", oteltrace.WithSpans, []string{"gen_ai.tool.name=sign_in"}, []string{"Ada", "gen_ai.tool.call"}},
		{"a failure", "Eve", oteltrace.WithSpans, []string{"error.type=UNAVAILABLE"}, []string{"Eve", "gen_ai.tool.call"}},
		{"a success with content", "Ada", oteltrace.WithSpansAndContent, []string{arguments, "call.result=", "Hello Ada"}, []string{"hush"}},
		{"a failure with content", "Eve", oteltrace.WithSpansAndContent, []string{arguments, "message=Not Eve"}, []string{"hush", "call.result"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			recorder := tracetest.NewSpanRecorder()
			r := webmcp.New(test.option(sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder))))
			webmcp.Handle(r, func(_ context.Context, in SignIn) (string, error) {
				if in.Name == "Eve" {
					return "", webmcp.Errorf(webmcp.CodeUnavailable, "Not Eve, with %s.", in.Password)
				}
				return "Hello " + in.Name, nil
			})
			r.Call(t.Context(), webmcp.Call{Tool: "sign_in", Input: []byte(`{"password":"hush","name":"` + test.input + `"}`)})
			span := recorder.Ended()[0]
			set := attribute.NewSet(span.Attributes()...)
			got := fmt.Sprint(set.Encoded(attribute.DefaultEncoder()), span.Status())
			for _, text := range slices.Concat(test.want, test.absent) {
				if wanted := slices.Contains(test.want, text); strings.Contains(got, text) != wanted {
					t.Errorf("got %s; want %q in it: %v", got, text, wanted)
				}
			}
		})
	}
}

func TestAskingThePersonIsNoError(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	r := webmcp.New(oteltrace.WithSpans(sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder))))
	webmcp.Handle(r, func(context.Context, SignIn) (bool, error) { return true, nil },
		webmcp.ConfirmWith(func(context.Context, SignIn) (*webmcp.Question, error) {
			return &webmcp.Question{Text: "Sign in?"}, nil
		}))
	result := r.Call(t.Context(), webmcp.Call{Tool: "sign_in", Source: webmcp.SourceAgent, Input: []byte(`{"password":"hush"}`)})
	if status := recorder.Ended()[0].Status(); result.Error == nil || result.Error.Code != webmcp.CodeNeedsApproval || status != (sdk.Status{}) {
		t.Errorf("got %v, with the status %v", result.Error, status)
	}
}
