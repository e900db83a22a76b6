// Package oteltrace reports every call to OpenTelemetry, refused ones included: as a span
// with [WithSpans], and in histograms with [WithMetrics]. Names follow its GenAI conventions.
// Spans that a handler starts are children of the call's.
package oteltrace
