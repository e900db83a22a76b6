package jsgen_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleGenerate() {
	type Ping struct {
		webmcp.Tool `name:"ping" description:"Check that the site is up." hints:"readonly"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Ping) (string, error) { return "pong", nil })

	files, err := jsgen.Generate(r.Manifest())
	if err != nil {
		log.Fatal(err)
	}
	r.SetBundle(files)
	fmt.Println(fs.Glob(files, "*"))
	// Output: [tools.d.ts tools.js tools.json] <nil>
}
