package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestAttributesAsData(t *testing.T) {
	type Move struct {
		webmcp.Tool `name:"move" description:"Move." scope:"board"`
		Task        int `json:"task" from:"scope"`
		To          int `json:"to" choices:"scope"`
	}
	type Send struct {
		webmcp.Tool `name:"send" description:"Send <it>." form:"auto"`
		Files       []webmcp.File `json:"files" accept:"image/*, text/csv"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Move) (int, error) { return 0, nil })
	webmcp.Handle(r, func(context.Context, Send) (int, error) { return 0, nil })
	for _, each := range []struct {
		function string
		args     []any
		want     string
	}{
		{"webmcpScope", []any{"board", "task", 7, "to", []webmcp.Choice{{Value: 1, Label: "A"}}},
			`map[data-webmcp-choices:{"to":[{"value":1,"label":"A"}]} data-webmcp-scope:board data-webmcp-values:{"task":7}]`},
		{"webmcpScope", []any{"board", "to", []webmcp.Choice(nil)}, `{"to":[]}`},
		{"webmcpOpens", []any{"board"}, `map[data-webmcp-opens:board]`},
		{"webmcpForm", []any{"send"}, `map[enctype:multipart/form-data toolautosubmit: tooldescription:Send <it>. toolname:send]`},
		{"webmcpField", []any{"send", "files"}, `map[accept:image/*,text/csv multiple: name:files type:file]`},
		{"webmcpOnce", nil, `name:webmcp-once type:hidden`},
		{"webmcpOpens", []any{"bored"}, `no tool has the scope "bored"`},
		{"webmcpScope", []any{"board", "task", []webmcp.Choice{}}, `tag "task" with choices:"scope"`},
		{"webmcpScope", []any{"board", "to", []int{1}}, `as a []webmcp.Choice`},
		{"webmcpField", []any{"send"}, `no function with this name and these arguments`},
	} {
		t.Run(each.function, func(t *testing.T) {
			var got map[string]any
			panicked := panicOf(func() { got = r.Attributes(each.function, each.args...) })
			contains(t, fmt.Sprint(got, panicked), each.want)
		})
	}
	contains(t, fmt.Sprint(r.ScopeAttributes("board", "task", 7), r.OpensAttributes("board"), r.FormAttributes("send"), r.FieldAttributes("send", "files"), r.OnceAttributes()),
		`data-webmcp-values:{"task":7}`, "data-webmcp-opens:board", "toolname:send", "name:files", "name:webmcp-once")
}

func TestAuthorizedKeepsAToolWhoseCheckFails(t *testing.T) {
	r := webmcp.New(webmcp.WithAuthorizedOnly(), byHeader, quiet)
	webmcp.Handle(r, (&counter{}).add, webmcp.Authorize(func(ctx context.Context) error {
		switch webmcp.CallFrom(ctx).Caller.User {
		case "free":
			return webmcp.Errorf("UPGRADE", "Not in this plan.")
		case "unlucky":
			return errors.New("the database is down")
		}
		return nil
	}))
	for user, want := range map[string]string{"free": `{"tools":[]}`, "paid": `{"tools":["add"]}`, "unlucky": `{"tools":["add"]}`} {
		contains(t, serve(r, request("GET", "/authorized.json", "", "User", user)).Body.String(), want)
	}
	serve(webmcp.New(), request("GET", "/authorized.json", "")).want(t, 404, webmcp.CodeNotFound)
}
