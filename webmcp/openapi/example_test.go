package openapi_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

func Example() {
	document, registry, router := []byte(shop), webmcp.New(), http.NewServeMux()

	api, err := openapi.Load(document)
	if err != nil {
		log.Fatal(err)
	}
	err = api.Handle(registry, "editItem", router,
		webmcp.Named("edit_item", "Change an item."), webmcp.Confirm(),
		webmcp.ForInput(schema.Omit("public"), schema.Description("price", "In euros.")))
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(registry.Manifest().Tools[0].Name)
	// Output: edit_item
}
