package benchmarks

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/inspector"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

type invoice struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Lines []line `json:"lines"`
}

type line struct {
	Item string `json:"item"`
	Qty  int    `json:"qty"`
}

// BenchmarkInterfaces saves one invoice in each way that the SDK offers, beside a handler that only reads and writes its JSON.
func BenchmarkInterfaces(b *testing.B) {
	for _, rows := range []int{5, 2000} {
		saved, form := invoice{ID: 7, Title: "March"}, url.Values{"id": {"7"}, "title": {"March"}}
		for i := range rows {
			saved.Lines = append(saved.Lines, line{fmt.Sprint("Hours of work on part ", i), i})
			form.Set(fmt.Sprintf("lines[%d].item", i), saved.Lines[i].Item)
			form.Set(fmt.Sprintf("lines[%d].qty", i), fmt.Sprint(i))
		}
		encoded, _ := json.Marshal(saved)
		body := string(encoded)
		bare := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Method == http.MethodGet {
				_, _ = io.WriteString(w, body)
				return
			}
			var in invoice
			_ = json.NewDecoder(req.Body).Decode(&in)
			_ = json.NewEncoder(w).Encode(in)
		})
		named := webmcp.Named("create", "Save an invoice.")
		own, route, update := webmcp.New(), webmcp.New(), webmcp.New()
		inspected := webmcp.New(webmcp.WithTrace(inspector.New(inspector.Options{}).Record))
		webmcp.Handle(own, func(_ context.Context, in invoice) (invoice, error) { return in, nil }, named)
		webmcp.HandleRoute[invoice, invoice](route, "POST /invoices", bare, named)
		webmcp.HandleRoute[invoice, invoice](inspected, "POST /invoices", bare, named)
		webmcp.HandleRoute[invoice, invoice](update, "PUT /invoices/{id}", bare, named, webmcp.MergeFrom("GET /invoices/{id}"))
		formHandler := own.FormHandler("create", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) { result.ServeHTTP(w, req) })
		asForm := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			req.Form, req.PostForm = nil, nil
			formHandler.ServeHTTP(w, req)
		})
		overMCP := mcpserver.Handler(own, &mcp.Implementation{Name: "invoices", Version: "1"}, nil)
		for _, side := range []struct {
			name    string
			handler http.Handler
			body    string
		}{
			{"bare", bare, body}, {"handler", own, body}, {"form", asForm, form.Encode()}, {"route", route, body},
			{"update", update, `{"id":7,"title":"April"}`}, {"inspected route", inspected, body},
			{"MCP", overMCP, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create","arguments":` + body + `}}`},
		} {
			b.Run(fmt.Sprintf("rows=%d/side=%s", rows, side.name), func(b *testing.B) { measure(b, side.handler, side.body) })
		}
	}
}
