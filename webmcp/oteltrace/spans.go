package oteltrace

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// WithSpans is an option for [webmcp.New]. Give it before other middleware, for the
// span to cover that too. A span says who called what and how it ended. It has no input,
// result or message, which OpenTelemetry's GenAI conventions leave out unless asked for.
//
// The span continues the trace that an MCP request's _meta names. Failing that, it is a child of the
// context's span, or else continues the request's traceparent header.
func WithSpans(provider trace.TracerProvider) webmcp.Option { return withSpans(provider, false) }

// WithSpansAndContent is [WithSpans], and also exports the input, its repairs, and the
// result of a success or the message of a failure. Input and result are cut at 4,096
// characters. Only fields that are tagged secret are masked.
func WithSpansAndContent(provider trace.TracerProvider) webmcp.Option {
	return withSpans(provider, true)
}

func withSpans(provider trace.TracerProvider, content bool) webmcp.Option {
	s := spans{provider.Tracer(instrumentation), content}
	return func(r *webmcp.Registry) {
		webmcp.WithMiddleware(s.start)(r)
		webmcp.WithTrace(s.end)(r)
	}
}

type spans struct {
	tracer  trace.Tracer
	content bool
}

const (
	instrumentation = "github.com/gowebmcp/sdk/webmcp/oteltrace"
	operation       = "execute_tool"
)

type openKey struct{}

type openSpan struct {
	trace.Span
	since time.Time
}

func (s spans) start(next webmcp.CallFunc) webmcp.CallFunc {
	return func(ctx context.Context, call webmcp.Call) webmcp.Result {
		inner, span := s.open(ctx, operation+" "+call.Tool, call)
		return next(context.WithValue(inner, openKey{}, openSpan{span, time.Now()}), call)
	}
}

// open starts a span with all that is known before the call runs, so that a sampler sees it.
func (s spans) open(ctx context.Context, name string, call webmcp.Call, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	if parent := remoteParent(ctx, call); parent.IsValid() {
		if transportSpan := trace.LinkFromContext(ctx); transportSpan.SpanContext.IsValid() {
			options = append(options, trace.WithLinks(transportSpan))
		}
		ctx = trace.ContextWithRemoteSpanContext(ctx, parent)
	}
	return s.tracer.Start(ctx, name, append(options, trace.WithAttributes(
		attribute.String("gen_ai.operation.name", operation),
		attribute.String("gen_ai.tool.name", call.Tool),
		attribute.String("webmcp.source", string(call.Source)),
		attribute.String("user.id", call.Caller.User),
		attribute.String("webmcp.tenant", call.Caller.Tenant),
	))...)
}

// remoteParent returns the caller's span, which is not valid if the context's own should be the parent.
func remoteParent(ctx context.Context, call webmcp.Call) trace.SpanContext {
	if ctx.Value(openKey{}) != nil { // a call that a handler makes
		return trace.SpanContext{}
	}
	read := func(carrier propagation.TextMapCarrier) trace.SpanContext {
		return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), carrier))
	}
	meta := transport.Meta(ctx)
	traceparent, _ := meta["traceparent"].(string)
	tracestate, _ := meta["tracestate"].(string)
	parent := read(propagation.MapCarrier{"traceparent": traceparent, "tracestate": tracestate})
	// Where HTTP middleware has made a span, it has decided already whether to trust the header.
	if !parent.IsValid() && call.Request != nil && !trace.SpanContextFromContext(ctx).IsValid() {
		return read(propagation.HeaderCarrier(call.Request.Header))
	}
	return parent
}

func (s spans) end(ctx context.Context, t webmcp.Trace) {
	span, ok := ctx.Value(openKey{}).(openSpan)
	if !ok || span.since.Before(t.Time) { // refused before the middleware; an older span is an outer call's
		name := operation
		if !t.UnknownTool {
			name += " " + t.Tool
		}
		call := webmcp.Call{Tool: t.Tool, Source: t.Source, Caller: t.Caller, Request: webmcp.CallFrom(ctx).Request}
		_, span.Span = s.open(ctx, name, call, trace.WithTimestamp(t.Time))
	}
	defer span.End()
	span.SetAttributes(
		attribute.String("user.id", t.Caller.User), // middleware may have named another caller
		attribute.String("webmcp.tenant", t.Caller.Tenant),
		attribute.Bool("webmcp.replayed", t.Result.Replayed),
	)
	if s.content {
		span.SetAttributes(contentOf(t)...)
	}
	failure := t.Result.Error
	if failure == nil {
		return
	}
	span.SetAttributes(attribute.String("error.type", string(failure.Code)))
	if failure.ID != "" {
		span.SetAttributes(attribute.String("webmcp.error.id", failure.ID))
	}
	if failure.Code != webmcp.CodeNeedsApproval { // asking the person is a step of a call that is going well
		span.SetStatus(codes.Error, string(failure.Code))
	}
}

func contentOf(t webmcp.Trace) []attribute.KeyValue {
	content := []attribute.KeyValue{
		attribute.String("gen_ai.tool.call.arguments", fmt.Sprintf("%.4096s", t.Input)),
		attribute.StringSlice("webmcp.repairs", t.Repairs),
	}
	if failure := t.Result.Error; failure != nil { // the conventions keep gen_ai.tool.call.result for a success
		return append(content, attribute.String("webmcp.error.message", failure.Message))
	}
	result, _ := t.Result.MarshalJSON() // never fails
	return append(content, attribute.String("gen_ai.tool.call.result", fmt.Sprintf("%.4096s", result)))
}
