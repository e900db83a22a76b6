package manualtest

import (
	"context"
	"database/sql"
	"embed"

	"github.com/gowebmcp/sdk/webmcp"
)

// These are the declarations that the manual quotes. Its other Go code is in the packages' examples.

var web embed.FS

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the signed-in user's list." scope:"list"`

	Title string `json:"title" description:"What to do, in a few words." jsonschema:"minLength=1,maxLength=200"`
	Due   string `json:"due,omitempty" description:"The day it is due." jsonschema:"format=date"`
}

type Rename struct {
	webmcp.Tool `name:"rename" description:"Rename the open item." scope:"item"`

	TodoID int    `json:"todoId" from:"scope"`
	Title  string `json:"title"`
}

type Subscribe struct {
	webmcp.Tool `name:"subscribe" description:"Subscribe to the newsletter." form:"auto"`

	Email  string `json:"email" description:"Where to send it." jsonschema:"format=email"`
	Weekly bool   `json:"weekly" description:"One mail a week."`
}

type Highlight struct {
	webmcp.Tool `name:"highlight" description:"Highlight a row."`

	Row int `json:"row"`
}

type Todo struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

type Store struct{}

func (*Store) AddTodo(_ context.Context, in AddTodo) (Todo, error) { return Todo{7, in.Title}, nil }

func rename(context.Context, Rename) (Todo, error) { return Todo{}, sql.ErrNoRows }

func Tools(s *Store) *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, s.AddTodo)
	r.SetBundle(web)
	return r
}

// everything has all the tools that the manual's TypeScript and HTML use.
func everything() *webmcp.Registry {
	r := Tools(nil)
	webmcp.Handle(r, rename)
	webmcp.Handle(r, func(_ context.Context, in Subscribe) (bool, error) { return in.Weekly, nil })
	webmcp.HandlePage[Highlight, bool](r)
	addJobs(r)
	return r
}
