//go:build !js

// The Last Terminal is an escape room that a person and an agent play together.
//
// Read tools.go first: it is the whole of the game's interface, to both of them.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/examples/internal/serve"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

var implementation = &mcp.Implementation{Name: "last-terminal", Title: "The Last Terminal", Version: "1.0.0"}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	token := flag.String("origin-trial", "", "a `token` that turns WebMCP on for visitors")
	stdio := flag.Bool("stdio", false, "serve one game to an MCP client on standard input and output, with no page")
	seed := flag.Uint64("seed", 0, "the facility for -stdio")
	flag.Parse()

	if err := run(*addr, *token, *stdio, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(addr, token string, stdio bool, seed uint64) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if stdio {
		return mcpserver.New(tools(), implementation).Run(withSession(ctx, newSession(seed)), &mcp.StdioTransport{})
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr", err)
	}
	return serve.Until(ctx, listener, newServer(token))
}
