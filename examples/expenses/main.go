// Expenses is a React app whose only API is its tools, so the page and an agent make the same calls.
//
// Read tools.go, then web/src/App.tsx. In web, "npm run dev" serves it and follows every edit.
package main

import (
	"context"
	"embed"
	"flag"
	"io/fs"
	"log"
	"net"
	"net/http"
	"path"

	"github.com/gowebmcp/sdk/examples/internal/serve"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/inspector"
)

//go:generate go tool webmcp-gen -comments -react -func tools -out web/src/webmcp

// Until Vite has built the page, the folder has only a .gitkeep.
//
//go:embed all:web/dist
var web embed.FS

func main() {
	addr := flag.String("addr", "127.0.0.1:8082", "the address to listen on")
	inspect := flag.Bool("inspector", false, "serve the inspector at /inspector/")
	flag.Parse()
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	dist, _ := fs.Sub(web, "web/dist") // the path is valid
	log.Fatal(serve.Until(context.Background(), listener, newHandler(dist, *inspect)))
}

func newHandler(dist fs.FS, inspect bool) http.Handler {
	panel := inspector.New(inspector.Options{})
	var options []webmcp.Option
	if inspect {
		options = append(options, webmcp.WithTrace(panel.Record))
	}
	r := tools(new(sessions), sampleLedger(), options...)

	mux := http.NewServeMux()
	mux.Handle("/webmcp/", r)
	if inspect {
		mux.Handle("/inspector/", panel.Handler(r))
	}
	mux.Handle("/", singlePage(dist))
	return mux
}

// singlePage serves the built files, and the page itself at each of its router's paths.
func singlePage(dist fs.FS) http.Handler {
	files := http.FileServerFS(dist)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch _, unbuilt := fs.Stat(dist, "index.html"); {
		case unbuilt != nil:
			http.Error(w, "The page is not built. In examples/expenses/web, run npm ci and npm run build, then start this again.", http.StatusServiceUnavailable)
		case path.Ext(req.URL.Path) != "":
			files.ServeHTTP(w, req)
		default:
			w.Header().Set("Cache-Control", "no-cache")
			http.ServeFileFS(w, req, dist, "index.html")
		}
	})
}
