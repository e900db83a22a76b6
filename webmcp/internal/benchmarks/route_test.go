package benchmarks

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func routeTool(route http.Handler) http.Handler {
	r := webmcp.New()
	webmcp.HandleRoute[Create, Made](r, "POST /call/create", route)
	return mounted(r)
}

func BenchmarkRoute(b *testing.B) {
	route := mounted(http.HandlerFunc(plain))
	b.Run("side=bare route", func(b *testing.B) { measure(b, route, input) })
	b.Run("side=its tool", func(b *testing.B) { measure(b, routeTool(route), input) })
}

// BenchmarkLargeReply has a route answer with 7.5 MB, of which the result keeps an ID and a title.
func BenchmarkLargeReply(b *testing.B) {
	rows := strings.Repeat(`{"n":12345,"name":"A row of the reply","tags":["a","b"]},`, 7_500_000/57)
	reply := json.RawMessage(fmt.Sprintf(`{"id":7,"title":"T","rows":[%s{}]}`, rows))
	b.SetBytes(int64(len(reply)))
	measure(b, routeTool(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(reply) })), input)
}
