package oteltrace_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
)

// sums returns the sum of each series of one histogram, by its attributes.
func sums[N int64 | float64](t *testing.T, reader metric.Reader, name string) map[string]N {
	var collected metricdata.ResourceMetrics
	if err := reader.Collect(t.Context(), &collected); err != nil {
		t.Fatal(err)
	}
	series := map[string]N{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		if histogram, ok := m.Data.(metricdata.Histogram[N]); ok && m.Name == name {
			for _, point := range histogram.DataPoints {
				series[point.Attributes.Encoded(attribute.DefaultEncoder())] = point.Sum
			}
		}
	}
	return series
}

func TestMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader := metric.NewManualReader()
		r := webmcp.New(oteltrace.WithMetrics(metric.NewMeterProvider(metric.WithReader(reader))))
		webmcp.Handle(r, func(context.Context, SignIn) (webmcp.File, error) {
			time.Sleep(2 * time.Second)
			return webmcp.File{Name: "key.txt", Data: []byte(strings.Repeat("x", 3000))}, nil
		})
		size := func(source webmcp.Source, input string) int64 {
			text, _ := r.Call(t.Context(), webmcp.Call{Tool: "sign_in", Source: source, Input: []byte(input)}).MarshalJSON()
			return int64(len(text))
		}
		const done, refused = "gen_ai.tool.name=sign_in,webmcp.source=agent", "error.type=INVALID_INPUT,gen_ai.tool.name=sign_in,webmcp.source=human"
		want := map[string]int64{done: size(webmcp.SourceAgent, `{"password":"hush"}`), refused: size(webmcp.SourceHuman, `{}`)}
		if got := sums[int64](t, reader, "webmcp.result.size"); !maps.Equal(got, want) {
			t.Errorf("sizes: got %v, want %v", got, want)
		}
		if got := sums[float64](t, reader, "gen_ai.execute_tool.duration"); !maps.Equal(got, map[string]float64{done: 2, refused: 0}) {
			t.Errorf("durations: %v", got)
		}
	})
}

func TestNoCallerCanAddSeriesWithoutEnd(t *testing.T) {
	reader := metric.NewManualReader()
	r := webmcp.New(oteltrace.WithMetrics(metric.NewMeterProvider(metric.WithReader(reader))), webmcp.WithRateLimit(1, time.Hour))
	webmcp.Handle(r, func(_ context.Context, in SignIn) (bool, error) {
		return false, webmcp.Errorf(webmcp.Code(in.Name), "No.")
	})
	for i := range 300 {
		madeUp := fmt.Sprint("MADE_UP_", i)
		r.Call(t.Context(), webmcp.Call{Tool: madeUp, Source: webmcp.Source(madeUp), Caller: webmcp.Caller{User: "over the limit"}})
		r.Call(t.Context(), webmcp.Call{Tool: "sign_in", Caller: webmcp.Caller{User: madeUp}, Input: []byte(`{"password":"hush","name":"` + madeUp + `"}`)})
	}
	series := sums[int64](t, reader, "webmcp.result.size")
	if len(series) != 101 || series["error.type=RATE_LIMITED,gen_ai.tool.name=_OTHER,webmcp.source=_OTHER"] == 0 {
		t.Errorf("%d series: %v", len(series), series)
	}
}
