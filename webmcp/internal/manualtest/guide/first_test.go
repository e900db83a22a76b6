package guide

import (
	"context"
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
)

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the person's list."`

	Title    string `json:"title" description:"What to do, in a few words." jsonschema:"minLength=1"`
	Priority int    `json:"priority" description:"5 is the most urgent." jsonschema:"minimum=1,maximum=5,default=3"`
}

type Todo struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Priority int    `json:"priority"`
}

type List struct{ items []Todo }

func (l *List) Add(_ context.Context, in AddTodo) (Todo, error) {
	for _, item := range l.items {
		if item.Title == in.Title {
			return Todo{}, webmcp.Errorf(webmcp.CodeConflict, "That is item %d already.", item.ID)
		}
	}
	todo := Todo{len(l.items) + 1, in.Title, in.Priority}
	l.items = append(l.items, todo)
	return todo, nil
}

func Example_firstTool() {
	r, list := webmcp.New(), &List{}
	webmcp.Handle(r, list.Add)

	call(r, "add_todo", `{"title":"Buy milk"}`)
	call(r, "add_todo", `{"title":"Buy milk"}`)
	call(r, "add_todo", `{"title":"Call Ada","priority":"5"}`)
	call(r, "add_todo", `{"title":"Sleep","priority":9}`)
	// Output:
	// {"success":true,"data":{"id":1,"title":"Buy milk","priority":3}}
	// {"success":false,"error":{"code":"CONFLICT","message":"That is item 1 already."}}
	// {"success":true,"data":{"id":2,"title":"Call Ada","priority":5}}
	// {"success":false,"error":{"code":"INVALID_INPUT","message":"priority: 9 is above the maximum, 5","faults":[{"path":"priority","message":"9 is above the maximum, 5"}]}}
}

func userOf(*http.Request) string { return "" }

func Example_signedIn() {
	list := &List{}
	r := webmcp.New(webmcp.WithCaller(func(req *http.Request) webmcp.Caller {
		return webmcp.Caller{User: userOf(req)}
	}))
	signedIn := webmcp.Authorize(func(ctx context.Context) error {
		if webmcp.CallFrom(ctx).Caller.User == "" {
			return webmcp.Errorf(webmcp.CodeUnauthenticated, "Ask the person to sign in.")
		}
		return nil
	})
	webmcp.Handle(r, list.Add, signedIn)

	call(r, "add_todo", `{"title":"Buy milk"}`)
	// Output: {"success":false,"error":{"code":"UNAUTHENTICATED","message":"Ask the person to sign in."}}
}
