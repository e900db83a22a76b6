package webmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gowebmcp/sdk/webmcp"
)

// mixedLoad has 200 clients make good and bad calls on loopback while more reports true.
func mixedLoad(tb testing.TB, more func(calls int64) bool) int64 {
	defer goleak.VerifyNone(tb, goleak.IgnoreCurrent())
	r, _ := newCounter(quiet, byHeader, webmcp.WithRateLimit(100, time.Millisecond),
		webmcp.WithTrace(webmcp.LogTrace(slog.New(slog.NewJSONHandler(io.Discard, nil)))))
	webmcp.Handle(r, func(ctx context.Context, _ Look) (string, error) { return sleep(ctx, time.Hour) }, webmcp.Timeout(time.Millisecond))
	webmcp.Handle(r, func(context.Context, Pay) (int, error) { panic("broken") })
	server := httptest.NewServer(r)
	defer server.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200}}
	defer client.CloseIdleConnections()

	good := `{"n":1,"note":"` + strings.Repeat("x", 8000) + `"}` // large enough to fill the store early
	kinds := []struct {
		tool, input string
		code        webmcp.Code
	}{
		{"add", good, ""}, {"add", good, ""}, {"add", `{"n":"1"}`, ""}, {"add", `{"n":1e999999}`, "INVALID_INPUT"},
		{"add", `{"n":`, "INVALID_INPUT"}, {"nope", `{}`, "UNKNOWN_TOOL"}, {"look", `{}`, "TIMEOUT"},
		{"pay", `{"cards":[{"number":"123456"}]}`, "INTERNAL"},
	}
	var calls atomic.Int64
	var clients sync.WaitGroup
	for range 200 {
		clients.Go(func() {
			for n := calls.Add(1); more(n); n = calls.Add(1) {
				kind := kinds[n%8]
				req, _ := http.NewRequest("POST", server.URL+"/call/"+kind.tool, strings.NewReader(kind.input))
				// The first two kinds share a key, so one is a concurrent repeat of the other.
				callKey := fmt.Sprint(n/8, "-", max(n%8, 1))
				req.Header = http.Header{"Content-Type": {"application/json"}, "User": {fmt.Sprint(n / 8 % 200)}, key: {callKey}}
				var result webmcp.Result
				response, err := client.Do(req)
				if err == nil {
					err = json.NewDecoder(response.Body).Decode(&result)
					_ = response.Body.Close()
				}
				if got := (reply{Result: result}).code(); err != nil || got != kind.code {
					tb.Errorf("%s: got %q, %v; want %q", kind.tool, got, err, kind.code)
					return
				}
			}
		})
	}
	clients.Wait()
	return calls.Load()
}

func TestMixedLoad(t *testing.T) {
	mixedLoad(t, func(calls int64) bool { return calls <= 3000 })
}

// BenchmarkSoak runs for a minute, and reports the live heap every 15 seconds.
func BenchmarkSoak(b *testing.B) {
	var done atomic.Bool
	go func() {
		defer done.Store(true)
		for seconds := 15; seconds <= 60; seconds += 15 {
			time.Sleep(15 * time.Second)
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), fmt.Sprintf("MiB@%ds", seconds))
		}
	}()
	b.ReportMetric(float64(mixedLoad(b, func(int64) bool { return !done.Load() })), "calls")
}
