package inspector_test

import (
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/inspector"
)

func isAdmin(*http.Request) bool { return false }

func Example() {
	mux := http.NewServeMux()

	panel := inspector.New(inspector.Options{})
	r := webmcp.New(webmcp.WithTrace(panel.Record))

	mux.Handle("/webmcp/", r)
	mux.Handle("/inspector/", panel.Handler(r))
}

// On a shared server, the application decides who may see the calls.
func ExampleOptions() {
	inspector.New(inspector.Options{Allow: isAdmin})
}
