package openapi_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

func Tools(router http.Handler) (*webmcp.Registry, error) {
	api, err := openapi.Load([]byte(shop))
	if err != nil {
		return nil, err
	}
	r := webmcp.New()
	return r, errors.Join(
		api.Handle(r, "items/get", router),
		api.Handle(r, "editItem", router, webmcp.Named("edit_item", "Change an item.")),
	)
}

// The generator calls the function with a nil router, which is needed only for calls.
func Example_severalOperations() {
	r, err := Tools(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(r.Manifest().Tools))
	// Output: 2
}
