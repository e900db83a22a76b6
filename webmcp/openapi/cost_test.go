package openapi_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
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

// BenchmarkGrowth should take about ten times as long for each size that is ten times another.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []int{100, 1000} {
		var paths, parameters, values []string
		for i := range size {
			paths = append(paths, fmt.Sprintf(`"/things%d/{id}":{"get":{}}`, i))
			parameters = append(parameters, fmt.Sprintf(`{"name":"p%d","in":"query"}`, i))
			values = append(values, fmt.Sprintf(`"p%d":"x"`, i))
		}
		offerAll := func(paths ...string) *webmcp.Registry {
			r := webmcp.New()
			api, err := openapi.Load([]byte(`{"openapi":"3.1.0","paths":{` + strings.Join(paths, ",") + `}}`))
			if err != nil {
				b.Fatal(err)
			}
			for _, id := range api.Operations() {
				if err := api.Handle(r, id, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})); err != nil {
					b.Fatal(err)
				}
			}
			return r
		}
		b.Run(fmt.Sprint(size, " operations"), func(b *testing.B) {
			for b.Loop() {
				offerAll(paths...)
			}
		})
		b.Run(fmt.Sprint("a call with ", size, " parameters"), func(b *testing.B) {
			r := offerAll(`"/a":{"get":{"parameters":[` + strings.Join(parameters, ",") + `]}}`)
			call := webmcp.Call{Tool: "get_a", Input: []byte("{" + strings.Join(values, ",") + "}")}
			for b.Loop() {
				if result := r.Call(b.Context(), call); result.Error != nil {
					b.Fatal(result.Error)
				}
			}
		})
	}
}
