package inspector_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/inspector"
)

type Bookmark struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

type NewBookmark struct {
	URL  string   `json:"url" jsonschema:"format=uri"`
	Tags []string `json:"tags,omitempty" jsonschema:"maxItems=3"`
}

type ByID struct {
	ID int `json:"id" jsonschema:"minimum=1"`
}

type SignIn struct {
	Name string `json:"name"`
	PIN  string `json:"pin" secret:"true"`
	// Password lacks its tag, as Session's token does.
	Password string `json:"password,omitempty"`
}

type Session struct {
	AccessToken string `json:"accessToken"`
}

type Delete struct {
	webmcp.Tool `name:"delete_bookmark" description:"Delete a bookmark for good." scope:"bookmark"`
	ID          int `json:"id"`
}

// A site has a route with an envelope that its tool does not declare, and one whose field has another name than its tool expects.
type site struct {
	*httptest.Server
	registry *webmcp.Registry
	deleted  atomic.Int64
}

func newSite(t *testing.T, options inspector.Options) *site {
	mux := http.NewServeMux()
	answer := func(pattern, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, body)
		})
	}
	answer("POST /api/bookmarks", `{"ok":true,"message":{"id":7,"title":"Go","url":"https://go.dev"}}`)
	answer("GET /api/bookmarks/{id}", `{"id":7,"name":"<img src=x onerror=alert(1)>","url":"https://go.dev"}`)
	mux.HandleFunc("POST /api/sessions", func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "hunter-new-cookie", Path: "/"})
		w.Header().Set("X-Total-Count", "12")
		w.Header().Set("X-Refresh", "hunter-refresh")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"echo": fmt.Sprint(string(body), req.Header), "accessToken": "hunter-token", "next": "/home?api_key=hunter-key&tab=news", "sid": "hunter-new-cookie",
		})
	})

	panel := inspector.New(options)
	s := &site{registry: webmcp.New(webmcp.WithTrace(panel.Record), webmcp.WithLogger(slog.New(slog.DiscardHandler)))}
	webmcp.HandleRoute[NewBookmark, Bookmark](s.registry, "POST /api/bookmarks", mux, webmcp.Named("add_bookmark", "Save a page as a bookmark."))
	webmcp.HandleRoute[ByID, Bookmark](s.registry, "GET /api/bookmarks/{id}", mux, webmcp.Named("get_bookmark", "Get one bookmark by its ID."))
	webmcp.HandleRoute[SignIn, Session](s.registry, "POST /api/sessions", mux, webmcp.Named("session.start", "Sign in with a name and a PIN."))
	webmcp.Handle(s.registry, func(context.Context, Delete) (struct{}, error) {
		s.deleted.Add(1)
		return struct{}{}, nil
	}, webmcp.ConfirmWith(func(_ context.Context, in Delete) (*webmcp.Question, error) {
		return &webmcp.Question{Text: fmt.Sprintf("Delete bookmark %d?", in.ID), Allow: "Delete"}, nil
	}))
	mux.Handle("/webmcp/", s.registry)
	mux.Handle("/inspector/", panel.Handler(s.registry))
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

// serve answers a request from this machine, with headers given as names and values.
func (s *site) serve(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	req := httptest.NewRequest(method, "http://localhost:8080"+path, strings.NewReader(body))
	req.RemoteAddr = "127.0.0.1:5000"
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		switch name, value := headers[i], headers[i+1]; name {
		case "Host":
			req.Host = value
		case "Peer":
			req.RemoteAddr = value
		default:
			req.Header.Set(name, value)
		}
	}
	w := httptest.NewRecorder()
	s.Config.Handler.ServeHTTP(w, req)
	return w
}

func (s *site) call(tool, input string, headers ...string) {
	s.serve("POST", "/webmcp/call/"+tool, input, append(headers, "Webmcp-Source", "agent")...)
}

func (s *site) get(file string) string { return s.serve("GET", "/inspector/"+file, "").Body.String() }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.3000s\nlacks %s", text, part)
		}
	}
}
