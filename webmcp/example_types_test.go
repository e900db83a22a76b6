package webmcp_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleWithTags() {
	type SignUpRequest struct { // as the application has it, for gin
		Name    string `json:"name" binding:"required,max=40"`
		Age     int    `json:"age" binding:"lte=130"`
		IsAdmin bool   `json:"isAdmin"`
	}

	type SignUp struct {
		webmcp.Tool `name:"sign_up" description:"Make an account."`
		SignUpRequest
	}
	r := webmcp.New(webmcp.WithTags("binding"))
	webmcp.Handle(r, func(_ context.Context, in SignUp) (string, error) { return in.Name, nil }, webmcp.ForInput(schema.Omit("isAdmin")))

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "sign_up", Input: []byte(`{"age":200}`)}).Error)
	// Output: INVALID_INPUT: age: 200 is above the maximum, 130; name: is required
}

func ExampleWithTypes() {
	type Author struct { // as sqlc writes it
		Name  string         `json:"name"`
		Bio   sql.NullString `json:"bio"`
		Token string         `json:"token"`
	}
	type GetAuthorParams struct {
		ID int64 `json:"id"`
	}
	getAuthor := func(context.Context, GetAuthorParams) (Author, error) {
		return Author{Name: "Ada", Token: "t0ken"}, nil
	}

	r := webmcp.New(webmcp.WithTypes(schema.PlainNulls()))
	webmcp.Handle(r, getAuthor, webmcp.ForResult(schema.Omit("token")), webmcp.ReadOnly(),
		webmcp.Named("get_author", "Look an author up by ID."))

	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "get_author", Input: []byte(`{"id":1}`)}).Data)
	// Output: {"name":"Ada","bio":null}
}

func ExampleHandleJSON() {
	r := webmcp.New()
	err := webmcp.HandleJSON(r, webmcp.Definition{
		Name:        "survey",
		Description: "Answer the survey.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"stars":{"type":"integer","maximum":5}}}`),
	}, func(_ context.Context, input json.RawMessage) (any, error) { return input, nil })
	if err != nil {
		log.Fatal(err)
	}
	files, err := jsgen.Generate(r.Manifest())
	if err != nil {
		log.Fatal(err)
	}
	r.SetBundle(files)

	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "survey", Input: []byte(`{"stars":"4"}`)}).Data)
	// Output: {"stars":4}
}
