package oteltrace

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/gowebmcp/sdk/webmcp"
)

// WithSpans is an option for [webmcp.New]. Give it before other middleware, for the
// span to cover that too. A span says who called what and how it ended. It has no input,
// result or message, which OpenTelemetry's GenAI conventions leave out unless asked for.
func WithSpans(provider trace.TracerProvider) webmcp.Option { return withSpans(provider, false) }

// WithSpansAndContent is [WithSpans], and also exports the input, its repairs, and the
// result of a success or the message of a failure. Input and result are cut at 4,096
// characters. Only fields that are tagged secret are masked.
func WithSpansAndContent(provider trace.TracerProvider) webmcp.Option {
	return withSpans(provider, true)
}

func withSpans(provider trace.TracerProvider, content bool) webmcp.Option {
	s := spans{provider.Tracer("github.com/gowebmcp/sdk/webmcp/oteltrace"), content}
	return func(r *webmcp.Registry) {
		webmcp.WithMiddleware(s.start)(r)
		webmcp.WithTrace(s.end)(r)
	}
}

type spans struct {
	tracer  trace.Tracer
	content bool
}

const operation = "execute_tool"

type openKey struct{}

type openSpan struct {
	trace.Span
	since time.Time
}

func (s spans) start(next webmcp.CallFunc) webmcp.CallFunc {
	return func(ctx context.Context, call webmcp.Call) webmcp.Result {
		inner, span := s.tracer.Start(ctx, operation+" "+call.Tool)
		return next(context.WithValue(inner, openKey{}, openSpan{span, time.Now()}), call)
	}
}

func (s spans) end(ctx context.Context, t webmcp.Trace) {
	span, ok := ctx.Value(openKey{}).(openSpan)
	if !ok || span.since.Before(t.Time) { // refused before the middleware; an older span is an outer call's
		// The name may be any text that a client sent, so it stays out of the span's.
		_, span.Span = s.tracer.Start(ctx, operation, trace.WithTimestamp(t.Time))
	}
	defer span.End()
	span.SetAttributes(
		attribute.String("gen_ai.operation.name", operation),
		attribute.String("gen_ai.tool.name", t.Tool),
		attribute.String("user.id", t.Caller.User),
		attribute.String("webmcp.tenant", t.Caller.Tenant),
		attribute.String("webmcp.source", string(t.Source)),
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
	if t.Result.Status() >= 500 {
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
