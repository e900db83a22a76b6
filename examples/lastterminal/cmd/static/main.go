// Command static writes The Last Terminal as a folder that any file server can serve, under any path.
//
//	go run ./examples/lastterminal/cmd/static -out DIR
package main

import (
	"flag"
	"log"

	"github.com/gowebmcp/sdk/examples/lastterminal/internal/site"
)

func main() {
	out := flag.String("out", "", "the `folder` to write")
	token := flag.String("origin-trial", "", "a `token` that turns WebMCP on for visitors")
	flag.Parse()
	log.SetFlags(0)
	if *out == "" || flag.NArg() > 0 {
		log.Fatal("Name the folder to write, as in: static -out site")
	}
	if err := site.Write(*out, *token); err != nil {
		log.Fatal(err)
	}
	log.Printf("Wrote %s. Serve it with any file server.", *out)
}
