package compatibility

import (
	"context"

	"github.com/gowebmcp/sdk/webmcp"
)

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

type Schedule struct {
	webmcp.Tool `name:"schedule" description:"Put a task under a milestone." scope:"board"`

	Task        string `json:"task"`
	MilestoneID int    `json:"milestoneId" choices:"scope"`
}

type AttachImage struct {
	webmcp.Tool `name:"attach_image" description:"Attach an image to the list." scope:"list"`

	Image webmcp.File `json:"image" maxBytes:"5000000" accept:"image/png,image/jpeg"`
}

type ImportRows struct {
	webmcp.Tool `name:"import_rows" description:"Import some rows."`

	Rows []string `json:"rows"`
}

func zero[In, Out any](context.Context, In) (out Out, err error) { return out, nil }

// recordedTools has one tool of each kind. Their declarations are recorded in api/tools.d.ts.
func recordedTools() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, zero[AddTodo, Todo])
	webmcp.Handle(r, zero[Rename, Todo])
	webmcp.Handle(r, zero[Subscribe, bool])
	webmcp.HandlePage[Highlight, bool](r)
	webmcp.Handle(r, zero[Schedule, bool])
	webmcp.Handle(r, zero[AttachImage, webmcp.File])
	webmcp.Handle(r, zero[ImportRows, int], webmcp.Cancellable())
	return r
}
