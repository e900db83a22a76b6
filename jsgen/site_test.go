package jsgen_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type (
	Echo struct {
		webmcp.Tool `name:"echo" description:"Echo the input." hints:"readonly,untrusted"`
		Text        string  `json:"text,omitempty"`
		ID          int64   `json:"id,omitempty"`
		Real        float64 `json:"real,omitempty"`
		Login       *Login  `json:"login,omitempty"`
	}
	Login struct {
		User     string `json:"user"`
		Password string `json:"password" secret:"true"`
	}
	Add struct {
		webmcp.Tool `name:"add" description:"Add to the total."`
		N           int `json:"n"`
	}
	OnlyA struct {
		webmcp.Tool `name:"a" description:"In scope a." scope:"a"`
	}
	OnlyB struct {
		webmcp.Tool `name:"b" description:"In scope b." scope:"b"`
	}
	Either struct {
		webmcp.Tool `name:"ab" description:"In either scope." scope:"a,b"`
	}
	Comment struct {
		webmcp.Tool `name:"comment" description:"Comment on the open task." scope:"task"`
		Text        string `json:"text"`
		TaskID      int64  `json:"taskId" from:"scope" jsonschema:"minimum=1"`
	}
	Erase struct {
		webmcp.Tool `name:"erase" title:"Erase files" description:"Erase files for good." scope:"danger" confirm:"true" hints:"consequential"`
		Path        string `json:"path"`
	}
	Highlight struct {
		webmcp.Tool `name:"highlight" description:"Highlight a row."`
		Row         int `json:"row" jsonschema:"minimum=1"`
	}
	Book struct {
		webmcp.Tool `name:"book" description:"Book a table." form:"auto"`
		Name        string `json:"name" description:"Whose table." jsonschema:"minLength=2"`
		Seats       int    `json:"seats,omitempty"`
		Terrace     bool   `json:"terrace"`
		Venue       int    `json:"venue" from:"scope"`
	}
)

// A site serves the test tools, and pages that load their bundle as window.m.
type site struct {
	*httptest.Server
	t        *testing.T
	registry *webmcp.Registry
	mux      *http.ServeMux
	total    atomic.Int64
	// intercept, when set, gets the posts to the registry in its place.
	intercept atomic.Pointer[http.HandlerFunc]
	// during, when set, runs inside the handlers of echo and add.
	during atomic.Pointer[func(context.Context)]

	mu       sync.Mutex
	traces   []webmcp.Trace
	requests []string
	// postHeader is the header of the latest POST.
	postHeader http.Header
}

func same[In any](_ context.Context, in In) (In, error) { return in, nil }

func newSite(t *testing.T, options ...webmcp.Option) *site {
	t.Helper()
	return newSiteWith(t, func(*site) {}, options...)
}

// newSiteWith returns a site that also has the tools that declare adds to its registry.
func newSiteWith(t *testing.T, declare func(*site), options ...webmcp.Option) *site {
	t.Helper()
	s := &site{t: t, mux: http.NewServeMux()}
	r := webmcp.New(append(options, webmcp.WithLogger(slog.New(slog.DiscardHandler)), webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.traces = append(s.traces, trace)
	}))...)
	pause := func(ctx context.Context) {
		if during := s.during.Load(); during != nil {
			(*during)(ctx)
		}
	}
	webmcp.Handle(r, func(ctx context.Context, in Echo) (Echo, error) {
		pause(ctx)
		return in, ctx.Err()
	})
	webmcp.Handle(r, func(ctx context.Context, in Add) (int64, error) {
		pause(ctx)
		return s.total.Add(int64(in.N)), ctx.Err()
	})
	webmcp.Handle(r, same[OnlyA])
	webmcp.Handle(r, same[OnlyB])
	webmcp.Handle(r, same[Either])
	webmcp.Handle(r, same[Comment])
	webmcp.Handle(r, same[Erase])
	webmcp.Handle(r, same[Book])
	webmcp.HandlePage[Highlight, string](r)
	s.registry = r
	declare(s)
	r.SetBundle(bundleOf(t, r.Manifest()))

	s.mux.HandleFunc("/webmcp/", func(w http.ResponseWriter, req *http.Request) {
		if intercept := s.intercept.Load(); intercept != nil && req.Method == http.MethodPost {
			(*intercept)(w, req)
		} else {
			r.ServeHTTP(w, req)
		}
	})
	s.script("/expose.js", `import * as m from "/webmcp/tools.js"; window.m = m;`)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, req.URL.Path)
		if req.Method == http.MethodPost {
			s.postHeader = req.Header.Clone()
		}
		s.mu.Unlock()
		s.mux.ServeHTTP(w, req)
	}))
	t.Cleanup(s.Close)
	return s
}

// bundles has a function that gives the generated files for each manifest, which many sites share.
var bundles sync.Map

func bundleOf(t *testing.T, m webmcp.Manifest) fs.FS {
	t.Helper()
	key, _ := json.Marshal(m)
	generate, _ := bundles.LoadOrStore(string(key), sync.OnceValues(func() (fs.FS, error) { return jsgen.Generate(m) }))
	files, err := generate.(func() (fs.FS, error))()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const (
	head   = `<!doctype html><html lang="en"><title>Test</title><link rel="icon" href="data:,">`
	expose = `<script type="module" src="/expose.js"></script>`
	noAPI  = "--enable-features="
)

// page serves a template at path, with the bundle loaded after it, and returns its URL.
func (s *site) page(path, html string, headers ...string) string {
	return s.bare(path, html+expose, headers...)
}

func (s *site) bare(path, html string, headers ...string) string {
	parsed := template.Must(template.New("").Funcs(s.registry.FuncMap()).Parse(head + html))
	s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		if err := parsed.Execute(w, nil); err != nil {
			s.t.Error(err)
		}
	})
	return s.URL + path
}

func (s *site) script(path, source string) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, source)
	})
}

func (s *site) open(html string, flags ...string) *webmcptest.Page {
	s.t.Helper()
	return webmcptest.Open(s.t, s.page("/page", html), flags...)
}

// speedUp makes the runtime's pauses shorter by a factor, until the page is left. Each pause also has a test
// that takes its real time.
func speedUp(t *testing.T, p *webmcptest.Page, factor int) {
	t.Helper()
	p.Eval(fmt.Sprintf("%s; speedUp(%d)", readFile(t, "testdata/fast-clock.js"), factor))
}

func (s *site) count(prefix string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range s.requests {
		if strings.HasPrefix(path, prefix) {
			n++
		}
	}
	return n
}

func (s *site) lastTrace() webmcp.Trace {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.traces[len(s.traces)-1]
}

func (s *site) traceCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.traces)
}

func (s *site) lastHeader(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.postHeader.Get(name)
}

// waitTools waits for the tools that have no scope, and these.
func waitTools(p *webmcptest.Page, scoped ...string) {
	p.WaitTools(append(scoped, "add", "echo")...)
}

// npm returns the path of a file of an npm package.
func npm(t *testing.T, name string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("..", ".ci", "node_modules", name))
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs Node and npm packages: run npm ci in .ci")
	}
	return path
}

func (s *site) serveNPM(path, name string) {
	file := npm(s.t, name)
	s.mux.HandleFunc(path, func(w http.ResponseWriter, req *http.Request) { http.ServeFile(w, req, file) })
}

func text(result webmcp.Result) string {
	data, _ := result.MarshalJSON()
	return string(data)
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v; want %v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}

// console checks that the console has one problem for each of these texts, and no other.
func console(t *testing.T, p *webmcptest.Page, want ...string) {
	t.Helper()
	got := p.ConsoleErrors()
	if len(got) != len(want) {
		t.Errorf("the console has %q; want %q", got, want)
	}
	contains(t, strings.Join(got, "\n"), want...)
}
