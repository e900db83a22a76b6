package docs

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

const releasedPage = `<!doctype html>{{webmcpScript "/webmcp/"}}
<main {{webmcpScope "list"}}><p {{webmcpScope "item" "todoId" 7}}></p></main>
<form method="post" action="/subscribe" {{webmcpForm "subscribe"}}>
	<input type="email" {{webmcpField "subscribe" "email"}}><input type="checkbox" {{webmcpField "subscribe" "weekly"}}>
</form>`

func TestTheReleasedBundleWorksWithTodaysServer(t *testing.T) {
	r, mux := everything(), http.NewServeMux()
	r.SetBundle(os.DirFS("testdata"))
	layout := template.Must(template.New("").Funcs(r.FuncMap()).Parse(releasedPage))
	mux.Handle("/webmcp/", r)
	mux.Handle("POST /subscribe", r.FormHandler("subscribe", func(http.ResponseWriter, *http.Request, webmcp.Result) {}))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _ = layout.Execute(w, nil) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	page := webmcptest.Open(t, server.URL)
	page.Eval(`import(document.querySelector("script").src).then((m) => { m.implement("highlight", ({row}) => row === 2); })`)
	page.WaitTools("add_todo", "rename", "subscribe", "highlight")
	for _, call := range []struct{ name, tool, input, want string }{
		{"a write", "add_todo", `{"title":"Milk"}`, `{"success":true,"data":{"id":7,"title":"Milk"}}`},
		{"a typo, which is no stale tool", "add_todo", `{"titel":"Milk"}`, `"code":"INVALID_INPUT"`},
		{"a scope's value, which reaches the handler", "rename", `{"title":"Tea"}`, `"code":"INTERNAL"`},
		{"a page tool", "highlight", `{"row":"2"}`, `{"success":true,"data":true}`},
		{"a form", "subscribe", `{"email":"a@example.com","weekly":true}`, `{"success":true,"data":true}`},
	} {
		got, _ := page.Call(call.tool, call.input).MarshalJSON()
		if !strings.Contains(string(got), call.want) {
			t.Errorf("%s: got %s; want %s", call.name, got, call.want)
		}
	}
	if problems := fmt.Sprint(page.ConsoleErrors()); problems != "[]" {
		t.Errorf("the console has %s", problems)
	}
}
