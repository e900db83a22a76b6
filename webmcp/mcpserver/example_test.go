package mcpserver_test

import (
	"context"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

func ExampleHandler() {
	r := webmcp.New()
	http.Handle("/mcp", mcpserver.Handler(r, &mcp.Implementation{Name: "todos", Version: "1.0.0"}, nil))
}

func ExampleNew() {
	r := webmcp.New()
	server := mcpserver.New(r, &mcp.Implementation{Name: "todos", Version: "1.0.0"})
	log.Fatal(server.Run(context.Background(), &mcp.StdioTransport{}))
}
