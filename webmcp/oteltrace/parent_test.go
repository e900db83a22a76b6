package oteltrace_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
)

const (
	callersSpan = "00f067aa0ba902b7"
	traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-" + callersSpan + "-01"
)

// agentsOnly samples by what a span has at its start.
type agentsOnly struct{ sdk.Sampler }

func (agentsOnly) ShouldSample(p sdk.SamplingParameters) sdk.SamplingResult {
	if slices.Contains(p.Attributes, attribute.String("webmcp.source", "agent")) && p.Name == "execute_tool sign_in" {
		return sdk.SamplingResult{Decision: sdk.RecordAndSample}
	}
	return sdk.SamplingResult{Decision: sdk.Drop}
}

func TestASamplerSeesTheCallAndAHeaderIsContinued(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	provider := sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder), sdk.WithSampler(agentsOnly{sdk.AlwaysSample()}))
	r := webmcp.New(oteltrace.WithSpans(provider), webmcp.WithRateLimit(2, time.Hour))
	webmcp.Handle(r, func(context.Context, SignIn) (bool, error) { return true, nil })
	for _, source := range []string{"human", "agent", "agent"} {
		req := httptest.NewRequest("POST", "/call/sign_in", nil)
		req.Header = http.Header{"Webmcp-Source": {source}, "Traceparent": {traceparent}}
		r.ServeHTTP(httptest.NewRecorder(), req)
	}
	var failures []string
	for _, span := range recorder.Ended() {
		if span.Parent().SpanID().String() != callersSpan || span.Status().Code != codes.Error {
			t.Errorf("the parent is %v, and the status %v", span.Parent().SpanID(), span.Status())
		}
		failures = append(failures, span.Status().Description)
	}
	if !slices.Equal(failures, []string{"INVALID_INPUT", "RATE_LIMITED"}) {
		t.Errorf("sampled %q", failures)
	}
}

func TestMetaComesBeforeTheRequestsSpan(t *testing.T) {
	for _, meta := range []mcp.Meta{{"traceparent": traceparent}, {"traceparent": 7}, nil} {
		recorder := tracetest.NewSpanRecorder()
		provider := sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder))
		r := webmcp.New(oteltrace.WithSpans(provider))
		webmcp.Handle(r, func(ctx context.Context, _ SignIn) (bool, error) {
			r.Call(ctx, webmcp.Call{Tool: "missing"})
			return true, nil
		})
		ctx, request := provider.Tracer("app").Start(t.Context(), "POST /mcp")
		handler := mcpserver.Handler(r, &mcp.Implementation{Name: "app"}, nil)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			req.Header.Set("Traceparent", strings.Replace(traceparent, callersSpan, "1111111111111111", 1))
			handler.ServeHTTP(w, req.WithContext(ctx))
		}))
		t.Cleanup(server.Close)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Meta: meta, Name: "sign_in", Arguments: map[string]string{"password": "hush"}}); err != nil {
			t.Fatal(err)
		}

		inner, call := recorder.Ended()[0], recorder.Ended()[1]
		parent, links := request.SpanContext().SpanID().String(), 0
		if meta["traceparent"] == traceparent {
			parent, links = callersSpan, 1
		}
		if call.Parent().SpanID().String() != parent || len(call.Links()) != links || !inner.Parent().Equal(call.SpanContext()) {
			t.Errorf("with %v, the call's parent is %v, its links are %v, and the inner call's parent is %v", meta, call.Parent(), call.Links(), inner.Parent())
		}
	}
}
