// This is the program of docs/production.md, whose metrics Prometheus scrapes.
package main

import (
	"context"
	"log"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/sdk/metric"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
)

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the list."`

	Title string `json:"title" jsonschema:"minLength=1"`
}

func routes() http.Handler {
	exporter, err := prometheus.New()
	if err != nil {
		log.Fatal(err)
	}
	r := webmcp.New(
		oteltrace.WithMetrics(metric.NewMeterProvider(metric.WithReader(exporter))),
		webmcp.WithTrace(webmcp.LogCalls(nil)),
	)
	webmcp.Handle(r, func(_ context.Context, in AddTodo) (string, error) { return "Added " + in.Title, nil })

	mux := http.NewServeMux()
	mux.Handle("/webmcp/", r)
	mux.Handle("/metrics", promhttp.Handler()) // keep this from the public
	return mux
}

func main() { log.Fatal(http.ListenAndServe("127.0.0.1:8080", routes())) }
