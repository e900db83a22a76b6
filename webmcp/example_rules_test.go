package webmcp_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleForInput() {
	r := webmcp.New()
	search := webmcp.Definition{Name: "search", Description: "Search the open issues.", InputSchema: []byte(`{"type":"object","properties":{
		"q":{"type":"string"},"page[size]":{"type":"integer"},"state":{"enum":["open","closed"]},"sort":{"type":"string"}}}`)}
	err := webmcp.HandleJSON(r, search, func(_ context.Context, in json.RawMessage) (any, error) {
		fmt.Printf("%s\n", in)
		return json.RawMessage(`{"hits":[{"id":7,"title":"Mend the roof","body":"A long text."}],"took":3}`), nil
	},
		webmcp.ForInput(
			schema.Only("q", "page[size]"),
			schema.Rename("page[size]", "limit"),
			schema.Annotate("page[size]", `jsonschema:"default=10,maximum=50"`),
			schema.Fixed("state", "open"),
		),
		webmcp.ForResult(schema.Only("hits.id", "hits.title")),
	)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "search", Input: []byte(`{"q":"roof"}`)}).Data)
	// Output:
	// {"page[size]":10,"q":"roof","state":"open"}
	// {"hits":[{"id":7,"title":"Mend the roof"}]}
}

type Author struct {
	Name string  `json:"name"`
	Bio  *string `json:"bio"`
}

type UpdateAuthor struct {
	webmcp.Tool `name:"update_author" description:"Change an author. What is left out stays as it is."`

	ID   int64                   `json:"id"`
	Name *string                 `json:"name"`
	Bio  schema.Nullable[string] `json:"bio" description:"Null removes it."`
}

func (in UpdateAuthor) applyTo(row *Author) {
	if in.Name != nil {
		row.Name = *in.Name
	}
	if in.Bio.Present {
		row.Bio = in.Bio.Value
	}
}

// An update changes only what the agent names.
func Example_update() {
	r, row := webmcp.New(), Author{"Ada", new("Wrote the first program.")}
	webmcp.Handle(r, func(_ context.Context, in UpdateAuthor) (Author, error) {
		in.applyTo(&row)
		return row, nil
	})
	for _, input := range []string{`{"id":1,"name":"Ada Lovelace"}`, `{"id":1,"bio":null}`} {
		fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "update_author", Input: []byte(input)}).Data)
	}
	// Output:
	// {"name":"Ada Lovelace","bio":"Wrote the first program."}
	// {"name":"Ada Lovelace","bio":null}
}
