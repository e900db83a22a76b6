package webmcptest_test

import (
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var t *testing.T // the test that an example stands in

func ExampleCall() {
	todo := webmcptest.Call[Todo](t, tools(), AddTodo{Title: "Buy milk"}, webmcptest.As(webmcp.Caller{User: "ada"}))
	if todo.Owner != "ada" {
		t.Errorf("the owner is %q", todo.Owner)
	}
}

func ExampleOpen() {
	page := webmcptest.Open(t, "http://127.0.0.1:8080/")
	page.WaitTools("add_todo")
	todo := webmcptest.Data[Todo](t, page.Call("add_todo", `{"title":"Buy milk"}`))
	page.Wait(`document.body.innerText.includes("Buy milk")`)
	page.Screenshot("testdata/list.png")
	if errors := page.ConsoleErrors(); len(errors) > 0 {
		t.Errorf("adding %v logged %q", todo, errors)
	}
}

func ExampleCheckBundle() {
	webmcptest.CheckBundle(t, tools(), "web/webmcp")
}
