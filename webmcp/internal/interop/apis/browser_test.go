package apis

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// TestInChromium has one browser for both services, since starting it takes longer than the calls.
func TestInChromium(t *testing.T) {
	registry, router := newRegistry(), http.NewServeMux()
	offerHuma(t, registry, router)
	offerConnect(registry, router)

	bundle, err := jsgen.Generate(registry.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	router.Handle("/webmcp/", registry)
	router.Handle("/bundle/", http.StripPrefix("/bundle", http.FileServerFS(bundle)))
	router.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "ada", HttpOnly: true})
		_, _ = io.WriteString(w, `<!doctype html><meta name="webmcp-endpoint" content="/webmcp/"><script type="module" src="/bundle/tools.js"></script>`)
	})
	server := httptest.NewServer(webmcp.PageHeaders(router))
	t.Cleanup(server.Close)
	page := webmcptest.Open(t, server.URL)
	page.WaitTools("add-note", "add_book", "attach", "delete-note", "list-notes")

	for _, call := range append(humaCalls, connectCalls...) {
		result := page.Call(call.tool, call.input)
		text, _ := json.Marshal(result)
		if !strings.Contains(string(text), call.want) || result.Warning != "" {
			t.Errorf("%s: %s %s\ngot  %s\nwant %s", call.name, call.tool, call.input, text, call.want)
		}
	}
}

// A call is one that the agent makes, with a part of the result's JSON.
type call struct{ name, tool, input, want string }
