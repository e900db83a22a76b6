package twin

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/labstack/echo/v4"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

var (
	//go:embed testdata/things.yaml
	document []byte
	//go:embed testdata/person.js
	person string
)

type (
	Address struct {
		ID   string   `json:"id"`
		Q    *string  `json:"q,omitempty"`
		Tags []string `json:"tags,omitempty"`
	}
	Thing struct {
		Address
		Title  string                  `json:"title"`
		Labels []string                `json:"labels"`
		Count  int64                   `json:"count"`
		Due    schema.Nullable[string] `json:"due,omitzero"`
		Extra  any                     `json:"extra,omitempty"`
	}
	Form struct {
		Address
		Title  string   `json:"title"`
		Labels []string `json:"labels"`
		Urgent bool     `json:"urgent"`
	}
	Upload struct {
		Form
		File *webmcp.File `json:"file,omitempty"`
	}
)

// A seen is what a route read of one request.
type seen struct {
	Method, ID, MediaType, Authorization, Tenant string
	Query, Form                                  url.Values
	JSON                                         any
	Files, Cookies                               []string
	// Ended is how the request's context ended once the route had returned.
	Ended error

	ctx       context.Context
	isEscaped bool
}

// A site has the same route under each router, with the registry mounted in that router too.
type site struct {
	*httptest.Server
	requests chan seen
	// cookies are the Set-Cookie lines of the route's next answer.
	cookies chan []string
}

func (s *site) serve(w http.ResponseWriter, req *http.Request, id string) {
	mediaType, _, _ := strings.Cut(req.Header.Get("Content-Type"), ";")
	got := seen{
		Method: req.Method, ID: id, MediaType: mediaType, Query: req.URL.Query(), ctx: req.Context(), isEscaped: req.URL.RawPath != "",
		Authorization: req.Header.Get("Authorization"), Tenant: req.Header.Get("X-Tenant"),
		Cookies: strings.Split(req.Header.Get("Cookie"), "; "),
	}
	_ = req.ParseMultipartForm(1 << 20)
	got.Form = req.PostForm
	if file, header, err := req.FormFile("file"); err == nil {
		content, _ := io.ReadAll(file)
		got.Files = []string{header.Filename, header.Header.Get("Content-Type"), string(content)}
	}
	body, _ := io.ReadAll(req.Body)
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	_ = decoder.Decode(&got.JSON)
	w.Header()["Set-Cookie"] = <-s.cookies
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, "{}")
	s.requests <- got
}

// routers make a handler that has the route and the registry under a prefix.
var routers = map[string]func(prefix string, s *site, registry http.Handler) http.Handler{
	"std": func(prefix string, s *site, registry http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.HandleFunc(prefix+"/things/{id}", func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, req.PathValue("id")) })
		mux.Handle(prefix+"/webmcp/", registry)
		return mux
	},
	"chi": func(prefix string, s *site, registry http.Handler) http.Handler {
		router := chi.NewRouter()
		router.HandleFunc(prefix+"/things/{id}", func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, chi.URLParam(req, "id")) })
		router.Mount(prefix+"/webmcp", registry)
		return router
	},
	"gin": func(prefix string, s *site, registry http.Handler) http.Handler {
		router := gin.New()
		router.Any(prefix+"/things/:id", func(c *gin.Context) { s.serve(c.Writer, c.Request, c.Param("id")) })
		router.Any(prefix+"/webmcp/*rest", gin.WrapH(registry))
		return router
	},
	"echo": func(prefix string, s *site, registry http.Handler) http.Handler {
		router := echo.New()
		router.Any(prefix+"/things/:id", func(c echo.Context) error { s.serve(c.Response(), c.Request(), c.Param("id")); return nil })
		router.Any(prefix+"/webmcp/*", echo.WrapHandler(registry))
		return router
	},
}

// An action is one that a person can take, and that a tool has the name of.
type action struct{ tool, method, kind string }

func declare(t *testing.T, r *webmcp.Registry, prefix string, router http.Handler) (actions []action) {
	named := func(source, method, kind string) webmcp.ToolOption {
		actions = append(actions, action{source + "_" + method + "_" + kind, method, kind})
		return webmcp.Named(actions[len(actions)-1].tool, "Act on a thing.")
	}
	path := " " + prefix + "/things/{id}?q={q}&tags={tags}"
	webmcp.HandleRoute[Address, any](r, "GET"+path, router, named("struct", "GET", "query"))
	webmcp.HandleRoute[Address, any](r, "DELETE"+path, router, named("struct", "DELETE", "query"))
	webmcp.HandleRoute[Thing, any](r, "PUT"+path, router, named("struct", "PUT", "json"), webmcp.SafeToOmit())
	webmcp.HandleRoute[Thing, any](r, "PATCH"+path, router, named("struct", "PATCH", "json"))
	webmcp.HandleRoute[Form, any](r, "POST"+path, router, named("struct", "POST", "form"), webmcp.SendForm())
	webmcp.HandleRoute[Upload, any](r, "POST"+path, router, named("struct", "POST", "multipart"))
	api, err := openapi.Load(document)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range [][2]string{{"GET", "query"}, {"DELETE", "query"}, {"PUT", "json"}, {"PATCH", "json"}, {"POST", "multipart"}} {
		options := []webmcp.ToolOption{named("openapi", each[0], each[1])}
		if each[0] == "PUT" {
			options = append(options, webmcp.SafeToOmit())
		}
		if err := api.Under(prefix).Handle(r, each[0]+" /things/{id}", router, options...); err != nil {
			t.Fatal(err)
		}
	}
	return actions
}

func newSite(t *testing.T, router string) (*site, []action) {
	s := &site{requests: make(chan seen, 1), cookies: make(chan []string, 1)}
	registry := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	handler := routers[router]("/app", s, registry)
	actions := declare(t, registry, "/app", handler)
	bundle, err := jsgen.Generate(registry.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	registry.SetBundle(bundle)
	s.Server = httptest.NewServer(webmcp.PageHeaders(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		req.Header.Set("X-Tenant", "set by a proxy")
		switch {
		case req.URL.RawQuery == "cookies":
			_, _ = io.WriteString(w, req.Header.Get("Cookie"))
		case req.URL.Path == "/":
			_, _ = fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><iframe name="answer"></iframe><script type="module">
				import { configure } from "/app/webmcp/tools.js";
				configure({ endpoint: "/app/webmcp/", headers: () => ({ Authorization: "Bearer ada" }) }); %s</script>`, person)
		default:
			handler.ServeHTTP(w, req)
		}
	})))
	t.Cleanup(s.Close)
	return s, actions
}
