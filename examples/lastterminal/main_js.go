package main

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"syscall/js"
)

// In the static site the game runs inside the page. This gives the page one function, which answers
// a request as the server would. web/src/standalone.ts is the other half.
func main() {
	game, registry := newSession(0), tools()
	routes := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/api/snapshot":
			serveSnapshot(w, req, game)
		case "/api/restart":
			if seed, ok := seedOf(w, req); ok {
				game.restart(seed)
			}
		case "/api/link":
			if seed, ok := seedOf(w, req); ok {
				begun, erases := game.meetsLink(seed)
				if !begun {
					game.restart(seed)
				}
				writeJSON(w, map[string]bool{"erases": erases})
			}
		default:
			registry.ServeHTTP(w, req.WithContext(withSession(req.Context(), game)))
		}
	})

	var saved string
	js.Global().Set("serveGame", js.FuncOf(func(_ js.Value, args []js.Value) any {
		request, stored := args[0], args[1].String()
		// The stored game is another if the page has just loaded, or if a second tab has moved.
		damaged := stored != "" && stored != saved && !game.restore(stored)
		if damaged {
			game.restart(0)
		}
		response := serve(routes, request)
		if request.Get("method").String() != http.MethodGet || stored != saved || saved == "" {
			saved = game.save()
		}
		return map[string]any{"response": response, "saved": saved, "damaged": damaged}
	}))
	select {}
}

// serve runs a handler on a script's {method, url, headers, body}, and returns a Response. The page
// waits for it, so the handler must not wait for a timer or the network.
func serve(handler http.Handler, request js.Value) js.Value {
	body := strings.NewReader(request.Get("body").String())
	req, err := http.NewRequestWithContext(context.Background(), request.Get("method").String(), request.Get("url").String(), body)
	if err != nil {
		return js.Global().Get("Response").Call("error")
	}
	for i, pairs := 0, request.Get("headers"); i < pairs.Length(); i++ {
		req.Header.Add(pairs.Index(i).Index(0).String(), pairs.Index(i).Index(1).String())
	}
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	handler.ServeHTTP(w, req)
	headers := map[string]any{}
	for name, values := range w.header {
		headers[name] = strings.Join(values, ", ")
	}
	return js.Global().Get("Response").New(w.String(), map[string]any{"status": w.status, "headers": headers})
}

// A recorder stands in for httptest's, whose package would make the download much larger.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
