package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/register"
)

// An API is a document whose operations can be made into tools. It is safe for concurrent use.
// Tools keep no reference to it, so its memory is freed once they have been added.
type API struct {
	document *document
	ids      []string
	// byID has each operation under its ID, and also under its method and path.
	byID map[string]location
	// basePath is nil unless it replaces the document's own.
	basePath *string
}

// A location is where in a document an operation is.
type location struct{ method, path string }

func (l location) String() string { return l.method + " " + l.path }

var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"}

// Load reads a document in JSON or YAML. It loads nothing else: an operation that needs a $ref
// to another file or a URL cannot be offered. Operations are only listed here, and each is
// read when [API.Handle] names it, so a mistake in one does not affect the others.
func Load(document []byte) (*API, error) {
	doc, err := readDocument(document)
	if err != nil {
		return nil, fmt.Errorf("openapi: %w", err)
	}
	api := &API{document: doc, byID: map[string]location{}}
	var locations []location
	doc.sharedIDs = map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(doc.root.object("paths"))) {
		for _, method := range methods {
			if at := (location{method, path}); strings.HasPrefix(path, "/") && doc.operationAt(at) != nil {
				locations = append(locations, at)
				doc.paths.add(at)
				id := doc.operationAt(at).text("operationId")
				_, wasSeen := doc.sharedIDs[id]
				doc.sharedIDs[id] = wasSeen
			}
		}
	}
	for _, at := range locations {
		id := doc.operationAt(at).text("operationId")
		if id == "" || doc.sharedIDs[id] {
			id = at.String()
		}
		api.ids = append(api.ids, id)
		api.byID[id], api.byID[at.String()] = at, at
	}
	return api, nil
}

// Operations returns the operationId of each operation, in the order of their paths. One with
// no ID of its own is listed by its method and path, as in "GET /pets/{id}".
func (api *API) Operations() []string { return slices.Clone(api.ids) }

// Under returns a copy of the API whose requests go under basePath, in place of the document's
// basePath or the path of its first server. The path "/" means no prefix.
func (api *API) Under(basePath string) *API {
	moved := *api
	moved.basePath = &basePath
	return &moved
}

// Handle adds one operation to a registry as a tool. Each call becomes a request to handler,
// which should have its middleware around it. The operation is named as [API.Operations]
// lists it, or by its method and path.
//
// A PUT reads its record first, as with [webmcp.MergeFrom], if the GET of its path returns
// properties that it takes. For one that creates or acts, add [webmcp.SafeToOmit].
//
// Use [webmcp.Named] for a better name and description, and
// [webmcp.ForInput] and [webmcp.ForResult] for single fields. The error names the operation and
// why it cannot be offered; the registry is then unchanged.
func (api *API) Handle(r *webmcp.Registry, operation string, handler http.Handler, options ...webmcp.ToolOption) error {
	if err := api.handle(r, operation, handler, options); err != nil {
		return fmt.Errorf("openapi: operation %q: %w", operation, err)
	}
	return nil
}

func (api *API) handle(r *webmcp.Registry, id string, handler http.Handler, options []webmcp.ToolOption) error {
	at, exists := api.byID[id]
	if !exists {
		return errors.New("the document has no operation with this ID alone; " + api.advice(id))
	}
	op, err := api.document.parse(at)
	if err != nil {
		return err
	}
	if api.basePath != nil {
		op.basePath = *api.basePath
	}
	def, target, err := op.tool()
	if err != nil {
		return err
	}
	return register.Operation(r, def, target, handler, options...)
}

// advice says what to write in place of an ID that names no single operation.
func (api *API) advice(id string) string {
	var near []string
	for _, listed := range api.ids {
		own := cmp.Or(api.document.operationAt(api.byID[listed]).text("operationId"), listed)
		if strings.EqualFold(own, id) {
			near = append(near, listed)
		}
	}
	if len(near) > 0 {
		return fmt.Sprintf("use one of %q", near)
	}
	if meant := schemaimpl.Closest(id, api.ids); meant != "" {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "Operations lists those that it has"
}
