package benchmarks

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// A site serves one page in three forms: with the bundle, with tools written by hand, and with neither.
type site struct {
	url      string
	requests atomic.Int64
}

func newSite(b *testing.B, r *webmcp.Registry, body string) *site {
	files, err := jsgen.Generate(r.Manifest())
	if err != nil {
		b.Fatal(err)
	}
	r.SetBundle(files)
	var definitions []any
	for _, t := range r.Manifest().Tools {
		definitions = append(definitions, map[string]any{"name": t.Name, "description": t.Description, "inputSchema": t.InputSchema})
	}
	list, _ := json.Marshal(definitions)
	byHand, _ := os.ReadFile("testdata/byhand.js")

	s, mux := &site{}, http.NewServeMux()
	mux.Handle("/webmcp/", r)
	mux.HandleFunc("/byhand.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, "globalThis.definitions = %s;\n%s", list, byHand)
	})
	for side, script := range map[string]string{"webmcp": `src="/webmcp/tools.js"`, "byhand": `src="/byhand.js"`, "without": ""} {
		mux.HandleFunc("/"+side, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,">%s<script type="module" %s></script>`, body, script)
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		s.requests.Add(1)
		req.Header.Del("If-None-Match") // each load is a first visit, for both sides
		mux.ServeHTTP(w, req)
	}))
	b.Cleanup(server.Close)
	s.url = server.URL + "/"
	return s
}

// compare takes samples of two sides by turns, since a browser's speed drifts, and reports their medians.
func compare(b *testing.B, baseline string, samples int, sample func(side string) time.Duration) {
	times, order := map[string][]time.Duration{}, []string{baseline, "webmcp"}
	for range samples {
		for _, side := range order {
			times[side] = append(times[side], sample(side))
		}
		slices.Reverse(order)
	}
	for _, side := range slices.Sorted(maps.Keys(times)) {
		slices.Sort(times[side])
		fmt.Printf("%s/side=%s %d %d ns/op\n", b.Name(), side, samples, times[side][samples/2])
	}
	b.SkipNow() // the lines above are the result
}

func milliseconds(b *testing.B, text string) time.Duration {
	ms, err := strconv.ParseFloat(text, 64)
	if err != nil {
		b.Fatal(err)
	}
	return time.Duration(ms * float64(time.Millisecond))
}

// BenchmarkAgentCall times a write from the DevTools command to its result.
func BenchmarkAgentCall(b *testing.B) {
	s := newSite(b, ours(), "")
	pages := map[string]*webmcptest.Page{"webmcp": webmcptest.Open(b, s.url+"webmcp"), "byhand": webmcptest.Open(b, s.url+"byhand")}
	pages["webmcp"].Call("create", input) // A page's first write also reads the server's clock.
	compare(b, "byhand", 500, func(side string) time.Duration {
		pages[side].WaitTools("create")
		before, began := s.requests.Load(), time.Now()
		result := pages[side].Call("create", input)
		took := time.Since(began)
		if requests := s.requests.Load() - before; result.Error != nil || requests != 1 {
			b.Fatalf("%v after %d requests", result.Error, requests)
		}
		return took
	})
}

// BenchmarkPageLoad times from the start of a navigation until the browser lists 100 tools.
func BenchmarkPageLoad(b *testing.B) {
	s := newSite(b, many(b, 100), `<script>window.listed = new Promise((resolve) => {
		let count = 0;
		document.modelContext.ontoolchange = async () => ++count >= 100 && (await document.modelContext.getTools()).length === 100 && resolve(performance.now());
	})</script>`)
	page := webmcptest.Open(b, s.url+"without")
	compare(b, "byhand", 21, func(side string) time.Duration {
		before := s.requests.Load()
		page.Navigate(s.url + side)
		took := milliseconds(b, page.Eval("listed"))
		if requests := s.requests.Load() - before; requests != 2 {
			b.Fatalf("%d requests, not the page and its script", requests)
		}
		return took
	})
}

type Scoped struct {
	webmcp.Tool `name:"scoped" description:"A tool with a scope." scope:"list"`
}

// BenchmarkDOMChanges times 1,000 changes, each with a layout, on a page of 10,000 elements.
func BenchmarkDOMChanges(b *testing.B) {
	r := ours()
	webmcp.Handle(r, func(context.Context, Scoped) (bool, error) { return true, nil })
	s := newSite(b, r, `<main id="list" data-webmcp-scope="list"></main><script>
		list.innerHTML = ("<section>" + "<p>Some text</p>".repeat(99) + "</section>").repeat(100);
	</script>`)
	page := webmcptest.Open(b, s.url+"without")
	compare(b, "without", 9, func(side string) time.Duration {
		page.Navigate(s.url + side)
		return milliseconds(b, page.Eval(`(async () => {
			document.body.offsetHeight;
			const began = performance.now();
			for (let i = 0; i < 1000; i++) {
				const row = document.createElement("p");
				row.textContent = "Row " + i;
				list.children[i % 100].children[i % 99].replaceWith(row);
				document.body.offsetHeight;
				await 0; // so that an observer runs after every change
			}
			return performance.now() - began;
		})()`))
	})
}
