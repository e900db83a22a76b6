// Package oteltrace makes an OpenTelemetry span of every call, refused ones included.
// Spans that a handler starts are its children.
package oteltrace
