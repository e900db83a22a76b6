package webmcp

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
)

// A client that accepts linesType can be answered in lines. Each line that ends in a line break
// is a report of progress, and what follows the last line break is the result.
const (
	linesType     = "application/x-ndjson"
	headerRunning = "Webmcp-Running"
)

func acceptsLines(req *http.Request) bool {
	return slices.ContainsFunc(req.Header["Accept"], func(types string) bool { return strings.Contains(types, linesType) })
}

// serveInLines answers as writeResult does, unless the call reports progress or is asked after
// while it still runs.
func serveInLines(ctx context.Context, w http.ResponseWriter, call Call, answer func(context.Context) Result) {
	started := false
	relay := &progress.Relay{Send: func(reports []progress.Report, cookies []*http.Cookie) {
		if !started {
			started = true
			startLines(w, http.StatusOK, cookies)
		}
		for _, report := range reports {
			_ = json.NewEncoder(w).Encode(report) // fails only if the client has gone
		}
		_ = http.NewResponseController(w).Flush() // a writer that cannot flush delivers the reports with the result
	}}
	result := answer(progress.With(ctx, relay))
	var last bytes.Buffer
	switch streamed := relay.Close(); {
	case streamed && relay.Misses(len(result.Cookies)) && idempotency.IsPageKey(call.IdempotencyKey):
		return // With no result the page asks for the outcome, and that reply has the cookies.
	case streamed:
	case result.running != nil:
		w.Header().Set(headerRunning, result.running.Sign)
		startLines(w, http.StatusAccepted, result.Cookies)
		if result.running.Progress != nil {
			last.Write(result.running.Progress)
			last.WriteByte('\n')
		}
	default:
		writeResult(w, result)
		return
	}
	_ = json.Compact(&last, result.httpBody()) // Middleware may have made data with line breaks.
	_, _ = w.Write(last.Bytes())               // fails only if the client has gone
}

func startLines(w http.ResponseWriter, status int, set []*http.Cookie) {
	h := w.Header()
	h.Set("Content-Type", linesType)
	// These keep proxies from holding lines back, in order to compress or to buffer them.
	h.Set("Cache-Control", "no-store, no-transform")
	h.Set("X-Accel-Buffering", "no")
	h["X-Content-Type-Options"] = noSniff
	cookies.Write(h, set)
	w.WriteHeader(status)
}
