package oteltrace_test

import (
	"net/http"

	"go.opentelemetry.io/otel"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
)

func ExampleWithSpans() {
	r := webmcp.New(oteltrace.WithSpans(otel.GetTracerProvider()))
	http.Handle("/webmcp/", r)
}
