// Hello is the smallest site that an agent can use.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

//go:generate go tool webmcp-gen -comments -func tools -out web/webmcp

//go:embed web
var web embed.FS

// Greet a person by name.
type Greet struct {
	webmcp.Tool `name:"greet" hints:"readonly"`

	Name string `json:"name" jsonschema:"minLength=1"` // Who to greet.
}

type Greeting struct {
	Text string `json:"text"`
}

func greet(_ context.Context, in Greet) (Greeting, error) {
	return Greeting{Text: "Hello, " + in.Name + "!"}, nil
}

func tools() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, greet)
	r.SetBundle(web)
	return r
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()

	http.Handle("/webmcp/", tools())
	http.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, "web/index.html")
	})

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	server := &http.Server{ReadTimeout: 15 * time.Second}
	log.Fatal(server.Serve(listener))
}
