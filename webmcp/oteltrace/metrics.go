package oteltrace

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/gowebmcp/sdk/webmcp"
)

// WithMetrics is an option for [webmcp.New]. It records each call in two histograms:
// gen_ai.execute_tool.duration, in seconds, and webmcp.result.size, in bytes of JSON.
//
// Their attributes are gen_ai.tool.name, webmcp.source and, for a failure, its code as error.type.
// No caller can make these grow without end: a tool that does not exist, a source that is not
// stated or not known, and each code after the first hundred are all recorded as _OTHER.
func WithMetrics(provider metric.MeterProvider) webmcp.Option {
	meter := provider.Meter(instrumentation)
	duration, durationErr := meter.Float64Histogram("gen_ai.execute_tool.duration",
		metric.WithUnit("s"), metric.WithDescription("How long a call to a tool took."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	size, sizeErr := meter.Int64Histogram("webmcp.result.size",
		metric.WithUnit("By"), metric.WithDescription("The size of the result that the caller got."),
		metric.WithExplicitBucketBoundaries(128, 256, 512, 1024, 2048, 4096, 8192, 16384, 65536, 262144, 1048576))
	if err := errors.Join(durationErr, sizeErr); err != nil {
		otel.Handle(err) // the instruments can be used all the same
	}
	labels := &labeller{codes: map[webmcp.Code]bool{}}
	return webmcp.WithTrace(func(ctx context.Context, t webmcp.Trace) {
		attributes := metric.WithAttributes(labels.of(t)...)
		duration.Record(ctx, t.Duration.Seconds(), attributes)
		size.Record(ctx, int64(t.ResultBytes), attributes)
	})
}

const (
	other    = "_OTHER"
	maxCodes = 100
)

// A labeller gives calls attributes from a bounded set.
type labeller struct {
	mu sync.Mutex
	// codes are those seen so far. A handler may pass on another service's, of which there can be any number.
	codes map[webmcp.Code]bool
}

func (l *labeller) of(t webmcp.Trace) []attribute.KeyValue {
	tool, source := t.Tool, t.Source
	if t.UnknownTool {
		tool = other
	}
	if source != webmcp.SourceHuman && source != webmcp.SourceAgent && source != webmcp.SourceSimulator {
		source = other
	}
	labels := []attribute.KeyValue{attribute.String("gen_ai.tool.name", tool), attribute.String("webmcp.source", string(source))}
	if failure := t.Result.Error; failure != nil {
		labels = append(labels, attribute.String("error.type", l.errorType(cmp.Or(failure.Code, other))))
	}
	return labels
}

func (l *labeller) errorType(code webmcp.Code) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.codes[code] && len(l.codes) == maxCodes {
		return other
	}
	l.codes[code] = true
	return string(code)
}
