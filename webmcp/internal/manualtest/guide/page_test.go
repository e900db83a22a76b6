package guide

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func newSite(t *testing.T) http.Handler {
	r, router, list := webmcp.New(webmcp.WithRefresh()), newRouter(), &List{}
	webmcp.Handle(r, list.Add)
	addDelete(r, router)
	bundle, err := jsgen.Generate(r.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	r.SetBundle(bundle)
	mux := http.NewServeMux()
	mux.Handle("/webmcp/", r)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><script type="module" src="/webmcp/tools.js"></script><main id="todos" data-webmcp-refresh>%v</main>`, list.items)
	})
	return mux
}

func TestInABrowser(t *testing.T) {
	server := httptest.NewServer(newSite(t))
	t.Cleanup(server.Close)
	page := webmcptest.Open(t, server.URL)
	page.WaitTools("add_todo", "delete_task")

	page.Call("add_todo", `{"title":"Buy milk"}`)
	page.Wait(`document.body.innerText.includes("Buy milk")`)

	deleting := page.Start("delete_task", `{"id":7}`)
	if question := deleting.Question(); !strings.Contains(question, "its 12 comments") {
		t.Errorf("the person reads %q", question)
	}
	if result := deleting.Approve(); result.Error != nil {
		t.Error(result.Error)
	}
}
