package guide

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type TaskID struct {
	ID int `json:"id" description:"From list_tasks."`
}

func Tools(router http.Handler) *webmcp.Registry {
	r := webmcp.New()
	brief := webmcp.ForResult(schema.Only("id", "title", "notes"))
	webmcp.HandleRoute[TaskID, Task](r, "GET /api/tasks/{id}", router, brief,
		webmcp.Named("get_task", "Read one task."))
	webmcp.HandleRoute[Task, Task](r, "PUT /api/tasks/{id}", router, brief,
		webmcp.Named("update_task", "Change a task. What is left out stays."),
		webmcp.MergeFrom("GET /api/tasks/{id}"), webmcp.ForInput(schema.Only("id", "title", "notes")))
	return r
}

func Example_routes() {
	r := Tools(newRouter())

	call(r, "get_task", `{"id":8}`)
	call(r, "update_task", `{"id":7,"title":"Fix the gutter"}`)
	// Output:
	// {"success":false,"error":{"code":"NOT_FOUND","message":"There is no such task."}}
	// {"success":true,"data":{"id":7,"title":"Fix the gutter","notes":"Before it rains."}}
}

func Example_rules() {
	r, router := webmcp.New(), newRouter()
	webmcp.HandleRoute[ListTasks, []Task](r, "GET /api/tasks", router,
		webmcp.Named("list_tasks", "Find open tasks by their words."),
		webmcp.ForInput(
			schema.Only("q", "per_page"),
			schema.Rename("per_page", "limit"),
			schema.Annotate("per_page", `jsonschema:"default=10,maximum=50"`),
			schema.Description("q", "Words of the title."),
			schema.Fixed("state", "open"),
		),
		webmcp.ForResult(schema.Only("id", "title")))

	call(r, "list_tasks", `{"q":"roof"}`)
	// Output:
	// the route got per_page=10&q=roof&state=open
	// {"success":true,"data":[{"id":7,"title":"Fix the roof"}]}
}

func Example_handlerCallsRoute() {
	r, router := webmcp.New(), newRouter()
	type Recent struct {
		After time.Time `json:"after" description:"Only tasks made since then."`
	}
	list := webmcp.NewRoute[ListTasks, []Task]("GET /api/tasks", router)
	webmcp.Handle(r, func(ctx context.Context, in Recent) ([]Task, error) {
		return list.Call(ctx, ListTasks{Since: in.After.Unix()})
	}, webmcp.Named("recent_tasks", "List new tasks."), webmcp.ReadOnly(), webmcp.ForResult(schema.Only("id", "title")))

	call(r, "recent_tasks", `{"after":"2027-01-01T00:00:00Z"}`)
	// Output:
	// the route got since=1798761600
	// {"success":true,"data":[{"id":7,"title":"Fix the roof"}]}
}

func addDelete(r *webmcp.Registry, router http.Handler) {
	get := webmcp.NewRoute[TaskID, Task]("GET /api/tasks/{id}", router)
	ask := webmcp.ConfirmWith(func(ctx context.Context, in TaskID) (*webmcp.Question, error) {
		task, err := get.Call(ctx, in)
		text := fmt.Sprintf("Delete “%s”, and its %d comments?", task.Title, task.Comments)
		return &webmcp.Question{Text: text, Allow: "Delete"}, err
	})
	webmcp.HandleRoute[TaskID, struct{}](r, "DELETE /api/tasks/{id}", router, ask,
		webmcp.Named("delete_task", "Delete a task for good."))
}

type Pay struct {
	webmcp.Tool `name:"pay_invoice" description:"Pay an invoice. The person is asked for their code."`

	Invoice int    `json:"invoice" description:"Its number."`
	Code    string `json:"code" from:"person" secret:"true" jsonschema:"title=One-time code"`
}

func TestTools(t *testing.T) {
	router := newRouter()
	r := Tools(router)
	addDelete(r, router)

	task := webmcptest.Data[Task](t, webmcptest.CallJSON(t, r, "get_task", `{"id":7}`))
	if task.Title != "Fix the roof" || task.SyncToken != "" {
		t.Errorf("got %+v", task)
	}

	asked := webmcptest.CallJSON(t, r, "delete_task", `{"id":7}`).Error
	if asked.Question.Text != "Delete “Fix the roof”, and its 12 comments?" {
		t.Errorf("the person is asked %q", asked.Question.Text)
	}
	if done := webmcptest.CallJSON(t, r, "delete_task", `{"id":7}`, webmcptest.Approving(asked)); done.Error != nil {
		t.Error(done.Error)
	}
}

func TestThePersonsFieldIsHidden(t *testing.T) {
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Pay) (bool, error) { return true, nil })
	if fields := r.Manifest().Tools[0].PersonFields; len(fields) != 1 {
		t.Errorf("the person's fields are %q", fields)
	}
}
