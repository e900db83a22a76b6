package jsgen_test

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

const inReview = `document.querySelector("[data-webmcp-review]")`

func TestAFormsOtherButtonsAreNotItsTool(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(`<form method="post" action="/order" {{webmcpForm "order"}}><button formaction="/delete">Delete</button>` + orderControls + `</form>
		<dialog open><form method="post" action="/pay" {{webmcpForm "pay"}}><input name="name"><button id="no" formmethod="dialog">Cancel</button><button>Pay</button></form></dialog>`)
	contains(t, text(p.Call("order", `{"name":"Ada"}`)), `"success":true`)
	equal(t, s.count("/delete"), 0)

	call := p.Start("pay", `{"name":"Bo"}`)
	p.Wait(inReview)
	p.Click("#no")
	equal(t, call.Wait().Error.Code, "DECLINED")
	equal(t, p.Eval(`document.querySelector("dialog").open`), "false")
	equal(t, s.total.Load(), 1)

	p.Eval(`document.querySelector("dialog").show()`)
	contains(t, text(p.Start("pay", `{"name":"Ada"}`).Approve()), `"success":true`)
	equal(t, s.total.Load(), 2)
}

type Edit struct {
	webmcp.Tool `name:"edit" description:"Edit the open task." form:"auto" scope:"task"`
	ID          int    `json:"id" from:"scope"`
	Title       string `json:"title,omitempty"`
	Notes       string `json:"notes,omitempty"`
}

func TestAFormsToolKeepsToItsRecord(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Edit]) })
	form := func(id string) string {
		return `<form {{webmcpForm "edit"}}><input type="hidden" name="id" value="` + id + `"><input name="title" value="Old"><input name="notes"></form>`
	}
	p := s.open(`<div hidden>` + form("1") + `</div><div>` + form("2") + `</div><div data-webmcp-scope="task">` + form("3") + `</div>`)
	contains(t, text(p.Call("edit", `{"title":"New"}`)), `{"id":3,"title":"New"}`)
	contains(t, text(p.Call("edit", `{"notes":"n"}`)), "INVALID_INPUT", "title: the form still shows")
	contains(t, text(p.Call("edit", `{"title":"New","notes":"n"}`)), `{"id":3,"title":"New","notes":"n"}`)
	console(t, p)
}

func TestAReviewWaitsForAPauseAndOutlivesARefusal(t *testing.T) {
	t.Parallel()
	type Note struct {
		webmcp.Tool `name:"note" description:"Write a note." form:"review"`
		Title       string `json:"title,omitempty"`
		Text        string `json:"text,omitempty"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(context.Context, Note) (int, error) { return 0, schema.Fault{Path: "title", Message: "is taken"} })
	})
	s.mux.Handle("POST /note", s.registry.FormHandler("note", func(http.ResponseWriter, *http.Request, webmcp.Result) {}))
	p := s.open(`<form method="post" action="/note" {{webmcpForm "note"}}><input name="title"><textarea name="text"></textarea><button>Save</button></form>`)
	p.Eval(`window.form = document.forms[0]; onkeydown = () => window.keyAt = performance.now(); form.title.oninput = () => window.waited ??= performance.now() - keyAt`)
	p.Type("textarea", "Mine")
	call := p.Start("note", `{"title":"Taken"}`)
	p.Wait(inReview)
	equal(t, p.Eval(`waited > 990`), "true")

	p.Click("button")
	equal(t, call.Wait().Error.Code, "INVALID_INPUT")
	equal(t, p.Eval(`[document.activeElement.name, form.title.validationMessage]`), `["title","is taken"]`)
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "review-refused.png"))
	equal(t, p.Call("note", `{"text":"The agent's"}`).Error.Code, "CONFLICT")
	press(t, p, "x")
	equal(t, p.Eval(`[form.text.value, form.checkValidity()]`), `["Mine",true]`)
}
