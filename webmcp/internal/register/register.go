// Package register is how packages openapi and protobuf add their tools to a registry.
package register

import (
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// An adder is a registry's [inspect.Internals], with a method whose types that package cannot name.
type adder interface {
	AddOperation(webmcp.Definition, route.Operation, http.Handler, []webmcp.ToolOption) error
}

// Operation is [webmcp.HandleRoute] for an operation that a document describes.
func Operation(r *webmcp.Registry, def webmcp.Definition, op route.Operation, handler http.Handler, options ...webmcp.ToolOption) error {
	return inspect.Registry(r).(adder).AddOperation(def, op, handler, options)
}
