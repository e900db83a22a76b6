package apis

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

type Note struct {
	ID      int      `json:"id" readOnly:"true"`
	Owner   string   `json:"owner" readOnly:"true"`
	Text    string   `json:"text" maxLength:"20" doc:"What to remember."`
	Colour  string   `json:"colour,omitempty" enum:"red,blue" default:"blue"`
	Tags    []string `json:"tags,omitempty"`
	Replies []Note   `json:"replies,omitempty"`
}

type body[T any] struct{ Body T }

func notesAPI(router *http.ServeMux) huma.API {
	config := huma.DefaultConfig("Notes", "1")
	config.Servers = []*huma.Server{{URL: "https://example.com/api"}}
	api := humago.NewWithPrefix(router, "/api", config)
	var notes []Note

	huma.Register(api, huma.Operation{OperationID: "add-note", Method: "POST", Path: "/notes", DefaultStatus: 201}, func(_ context.Context, in *struct {
		Session string `cookie:"session"`
		Body    Note
	}) (*body[Note], error) {
		if in.Body.Text == "" {
			return nil, huma.Error422UnprocessableEntity("validation failed", &huma.ErrorDetail{Location: "body.text", Message: "say something"})
		}
		in.Body.ID, in.Body.Owner = len(notes)+1, in.Session
		notes = append(notes, in.Body)
		return &body[Note]{in.Body}, nil
	})
	huma.Register(api, huma.Operation{OperationID: "list-notes", Method: "GET", Path: "/notes"}, func(_ context.Context, in *struct {
		Tags     []string `query:"tags"`
		Language string   `header:"Accept-Language"`
	}) (*body[string], error) {
		return &body[string]{fmt.Sprint(len(notes), " ", len(in.Tags), " ", in.Language)}, nil
	})
	huma.Register(api, huma.Operation{OperationID: "delete-note", Method: "DELETE", Path: "/notes/{id}"}, func(_ context.Context, in *struct {
		ID int `path:"id"`
	}) (*struct{}, error) {
		if in.ID < 1 || in.ID > len(notes) {
			return nil, huma.Error404NotFound("There is no such note.")
		}
		notes = slices.Delete(notes, in.ID-1, in.ID)
		return nil, nil
	})
	huma.Register(api, huma.Operation{OperationID: "attach", Method: "POST", Path: "/files"}, func(_ context.Context, in *struct {
		RawBody huma.MultipartFormFiles[struct {
			Photo huma.FormFile `form:"photo" contentType:"image/png" required:"true"`
		}]
	}) (*body[string], error) {
		photo := in.RawBody.Data().Photo
		content, err := io.ReadAll(photo)
		return &body[string]{fmt.Sprintf("%s %x", photo.Filename, content)}, err
	})
	return api
}

func offerHuma(t *testing.T, registry *webmcp.Registry, router *http.ServeMux) {
	humaAPI := notesAPI(router)

	document, err := json.Marshal(humaAPI.OpenAPI())
	if err != nil {
		t.Fatal(err)
	}
	api, err := openapi.Load(document)
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range api.Operations() {
		if err := api.Handle(registry, id, router); err != nil {
			t.Fatal(err)
		}
	}
}

var humaCalls = []call{
	{"a write, with the person's cookie", "add-note", `{"text":"Milk","replies":[{"text":"Oat"}]}`, `"id":1,"owner":"ada","text":"Milk","colour":"blue","replies":[{`},
	{"a rule of the schema", "add-note", `{"text":"Far too long for one note"}`, `"path":"text"`},
	{"a read-only field", "add-note", `{"text":"Milk","owner":"bob"}`, `INVALID_INPUT`},
	{"the API's own fault", "add-note", `{"text":""}`, `"message":"validation failed: body.text: say something"`},
	{"a list in the query, and a header", "list-notes", `{"tags":["a b","c"],"Accept-Language":"nb"}`, `"data":"1 2 nb"`},
	{"no content, after a repair", "delete-note", `{"id":"1"}`, `{"success":true,"data":null}`},
	{"an error", "delete-note", `{"id":1}`, `"code":"NOT_FOUND","message":"There is no such note."`},
	{"a file", "attach", `{"photo":{"name":"a.png","data":"/9j/"}}`, `"data":"a.png ffd8ff"`},
}
