package routers_test

import (
	"context"
	"io"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/a-h/templ"
	"github.com/a-h/templ/runtime"
	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/html"

	"github.com/gowebmcp/sdk/webmcp"
)

type Rename struct {
	webmcp.Tool `name:"rename" description:"Rename the open item." scope:"item"`

	Old string `json:"old" from:"scope"`
	New string `json:"new" description:"Its new name." jsonschema:"maxLength=80"`
}

func renaming() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Rename) (bool, error) { return true, nil })
	return r
}

func spread(attributes map[string]any) (group g.Group) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		group = append(group, g.Attr(name, attributes[name].(string)))
	}
	return group
}

func Example_gomponents() {
	r := renaming()
	page := html.Main(spread(r.ScopeAttributes("item", "old", `"><b>`)), html.Input(spread(r.FieldAttributes("rename", "new"))))
	if err := page.Render(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: <main data-webmcp-scope="item" data-webmcp-values="{&#34;old&#34;:&#34;\&#34;\u003e\u003cb\u003e&#34;}"><input maxlength="80" name="new" required="" toolparamdescription="Its new name."></main>
}

// RenderAttributes is what templ's generated code calls for { attributes... }.
func Example_templ() {
	attributes := templ.Attributes(renaming().ScopeAttributes("item", "old", `"><b>`))
	if err := runtime.RenderAttributes(context.Background(), os.Stdout, io.Discard, "main", attributes); err != nil {
		log.Fatal(err)
	}
	// Output: data-webmcp-scope="item" data-webmcp-values="{&#34;old&#34;:&#34;\&#34;\u003e\u003cb\u003e&#34;}"
}
