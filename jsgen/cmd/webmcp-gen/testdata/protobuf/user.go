package main

import (
	"context"

	"google.golang.org/protobuf/types/known/apipb"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

func tools() *webmcp.Registry {
	r := webmcp.New(protobuf.WithMessages())
	webmcp.Handle(r, func(context.Context, *apipb.Method) (bool, error) { return true, nil },
		webmcp.Define(func(d *webmcp.Definition) { d.Name = "add_method" }))
	return r
}

func main() {}
