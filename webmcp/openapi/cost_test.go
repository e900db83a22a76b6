package openapi_test

import (
	"flag"
	"net/http"
	"os"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

var documentPath = flag.String("document", "testdata/shop.yaml", "the OpenAPI document that the benchmarks read")

func readDocument(b *testing.B) []byte {
	document, err := os.ReadFile(*documentPath)
	if err != nil {
		b.Fatal(err)
	}
	return document
}

func BenchmarkLoad(b *testing.B) {
	document := readDocument(b)
	for b.Loop() {
		if _, err := openapi.Load(document); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkHandleAll also counts the operations that can be offered, and logs why the rest cannot.
func BenchmarkHandleAll(b *testing.B) {
	api, err := openapi.Load(readDocument(b))
	if err != nil {
		b.Fatal(err)
	}
	var refusals []error
	for b.Loop() {
		r := webmcp.New()
		refusals = nil
		for _, id := range api.Operations() {
			if err := api.Handle(r, id, http.NotFoundHandler()); err != nil {
				refusals = append(refusals, err)
			}
		}
	}
	for _, err := range refusals {
		b.Log(err)
	}
	b.ReportMetric(float64(len(api.Operations())), "operations")
	b.ReportMetric(float64(len(api.Operations())-len(refusals)), "offered")
}
