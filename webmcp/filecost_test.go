package webmcp_test

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

var fileMiB = flag.Int("file-mib", 64, "the size of the file that BenchmarkLargeFile sends, up to 256")

type upload struct {
	webmcp.Tool `name:"upload" description:"Upload a file."`

	File webmcp.File `json:"file" maxBytes:"268435456"`
}

// digits is an endless text of base64.
type digits struct{}

func (digits) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'A'
	}
	return len(p), nil
}

// BenchmarkLargeFile reports all that a traced, keyed upload allocates as a multiple of its file,
// which is more than it can hold at any one time.
func BenchmarkLargeFile(b *testing.B) {
	r := webmcp.New(webmcp.WithTrace(func(context.Context, webmcp.Trace) {}))
	webmcp.Handle(r, func(_ context.Context, in upload) (int, error) { return len(in.File.Data), nil })
	const start, end = `{"file":{"name":"a.bin","data":"`, `"}}`
	size := *fileMiB << 20
	length := int64(base64.RawStdEncoding.EncodedLen(size))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		req := httptest.NewRequest(http.MethodPost, "/call/upload", io.MultiReader(strings.NewReader(start), io.LimitReader(digits{}, length), strings.NewReader(end)))
		req.ContentLength = length + int64(len(start+end))
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Idempotency-Key", rand.Text())
		if got := serve(r, req); got.Error != nil {
			b.Fatal(got.Error)
		}
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/float64(size), "×file")
}
