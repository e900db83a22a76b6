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

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type SignIn struct {
	webmcp.Tool `name:"sign_in" description:"Sign in."`
	Password    string `json:"password" secret:"true"`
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
	for _, want := range []string{`arguments={"password":"[secret]"}`, "user.id=ada", "error.type=UNAVAILABLE", "webmcp.source=agent", "{Error Down.}"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}
