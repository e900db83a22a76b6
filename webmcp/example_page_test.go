package webmcp_test

import (
	"context"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleRegistry_FormHandler() {
	type Subscribe struct {
		webmcp.Tool `name:"subscribe" description:"Subscribe to the newsletter." form:"auto"`

		Email string `json:"email" description:"Where to send it." jsonschema:"format=email"`
	}
	r, mux := webmcp.New(), http.NewServeMux()
	webmcp.Handle(r, func(context.Context, Subscribe) (bool, error) { return true, nil })

	mux.Handle("POST /subscribe", r.FormHandler("subscribe", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error != nil {
			http.Error(w, result.Error.Message, result.Status())
			return
		}
		http.Redirect(w, req, "/thanks", http.StatusSeeOther)
	}))

	req, reply := httptest.NewRequest("POST", "/subscribe", strings.NewReader("email=a@example.com")), httptest.NewRecorder()
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	mux.ServeHTTP(reply, req)
	fmt.Println(reply.Code, reply.Header().Get("Location"))
	// Output: 303 /thanks
}

func ExampleRegistry_FuncMap() {
	type Archive struct {
		webmcp.Tool `name:"archive" description:"Archive the open order." scope:"order"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Archive) (bool, error) { return true, nil })

	page := template.Must(template.New("").Funcs(r.FuncMap()).Parse(
		`<a href="/orders/7" {{webmcpOpens "order"}}>Order 7</a> <main {{webmcpScope "order"}}></main>`))
	if err := page.Execute(os.Stdout, nil); err != nil {
		log.Fatal(err)
	}
	// Output: <a href="/orders/7" data-webmcp-opens="order">Order 7</a> <main data-webmcp-scope="order"></main>
}

func ExampleHandlePage() {
	type Highlight struct {
		webmcp.Tool `name:"highlight" description:"Highlight a row."`

		Row int `json:"row" description:"Counted from 1." jsonschema:"minimum=1"`
	}
	r := webmcp.New()
	webmcp.HandlePage[Highlight, bool](r) // The page then calls implement("highlight", …).

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "highlight", Input: []byte(`{"row":0}`)}).Error)
	// Output: INVALID_INPUT: row: 0 is below the minimum, 1
}
