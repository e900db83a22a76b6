package jsgen_test

import (
	"context"
	"fmt"
	"html/template"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

const (
	nextView = `<a href="/next" data-webmcp-opens="a">Next</a>`
	// What open_view does.
	leaves, stays, asks = "leaves", "stays", "asks"
)

func leavingSite(t *testing.T) *site {
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in GoTo) (bool, error) { return true, webmcp.Navigate(ctx, in.Address) })
		webmcp.Handle(s.registry, same[Order])
	})
	s.page("/next", `<p data-webmcp-scope="a"></p>`)
	s.mux.HandleFunc("DELETE /deleted", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	s.serveNPM("/htmx.js", "htmx.org/dist/htmx.min.js")
	s.serveNPM("/htmx4.js", "htmx4/dist/htmx.min.js")
	s.serveNPM("/turbo.js", "@hotwired/turbo/dist/turbo.es2017-umd.js")
	return s
}

// checkLeaving checks what Navigate and open_view do with the page.
func checkLeaving(t *testing.T, p *webmcptest.Page, want string) {
	t.Helper()
	speedUp(t, p, 10)
	if want != leaves {
		contains(t, p.Call("go_to", `{"address":"/next"}`).Note, "would erase")
	}
	switch call := p.Start("open_view", `{"view":"Next"}`); want {
	case stays:
		contains(t, text(call.Wait()), "CONFLICT", "not yet saved")
		return
	case asks:
		contains(t, call.Question(), "may not have been saved")
		equal(t, call.Decline().Error.Code, "DECLINED")
		contains(t, text(p.Start("open_view", `{"view":"Next"}`).Approve()), `"loading":true`)
	default:
		if result := call.Wait(); result.Error != nil {
			t.Fatalf("open_view: %s; want it to leave", result.Error)
		}
	}
	p.Wait(`location.pathname === "/next"`)
}

func TestWhatCountsAsUnsavedWork(t *testing.T) {
	t.Parallel()
	s := leavingSite(t)
	p := webmcptest.Open(t, "about:blank")
	inForm := func(controls string) string { return `<form>` + controls + `<button>Save</button></form>` }
	const box, list = `<input id="x" type="checkbox">`, `<select id="x"><option>a<option>b</select>`
	for i, each := range []struct{ name, html, keys, script, want string }{
		{"a ticked box", inForm(box), " ", "", stays},
		{"a box that is ticked and unticked", inForm(box), "  ", "", leaves},
		{"a box with no value", inForm(`<input id="x" type="checkbox" value="">`), " ", "", stays},
		{"radio buttons with no values", inForm(`<input id="x" type="radio" name="r" checked><input type="radio" name="r">`), kb.ArrowDown, "", stays},
		{"a choice", inForm(list), kb.ArrowDown, "", stays},
		{"a choice that is taken back", inForm(list), kb.ArrowDown + kb.ArrowUp, "", leaves},
		{"a radio button that is taken back", inForm(`<input id="x" type="radio" name="r" value="a" checked><input type="radio" name="r" value="b">`), kb.ArrowDown + kb.ArrowUp, "", leaves},
		{"a library's checkbox", inForm(`<button id="x" type="button" role="checkbox" aria-checked="false" onclick="this.ariaChecked = true">x</button>`), " ", "", stays},
		{"a theme switch", box, " ", "", leaves},
		{"a sort order", `<form>` + list + `</form>`, kb.ArrowDown, "", leaves},
		{"an emptied field", `<input id="x" value="a">`, kb.End + kb.Backspace, "", stays},
		{"text that the page formats", `<input id="x" oninput="value = value.toUpperCase()">`, "ab", "", stays},
		{"a search that is being typed", `<input id="x" type="search">`, "ab", "", stays},
		{"a search that was left", `<input id="x" type="search">`, "ab\t", "", leaves},
		{"a message that the page has cleared", `<input id="x">`, "ab", `x.value = ""`, leaves},
		{"text that the page has replaced", `<input id="x">`, "ab", `x.value = "another's"`, asks},
		{"a reset", inForm(`<input id="x">`), "ab", `x.form.reset()`, leaves},
		{"a reset that is prevented", inForm(`<input id="x">`), "ab", `x.form.onreset = () => false; x.form.reset()`, stays},
		{"a submit that the browser blocks", inForm(`<input id="x" type="email">`), "ab\r", "", stays},
		{"a submit that the page blocks", `<form onsubmit="return false"><input id="x"></form>`, "ab\r", "", asks},
		{"typing after a submit", `<form onsubmit="return false"><input id="x"></form>`, "ab\rc", "", stays},
		{"a value that the page changes after a submit", `<form onsubmit="x.value = 'Saved'; return false"><input id="x"></form>`, "ab\r", "", leaves},
		{"a button that is in no form", `<input id="x"><button>Save</button>`, "ab\t ", "", asks},
		{"Enter in no form", `<input id="x">`, "ab\r", "", asks},
		{"typing after a button", `<input id="x"><button onclick="x.focus()">Bold</button>`, "ab\t c", "", stays},
		{"a submit button whose click the page takes", `<form><input id="x"><button onclick="return false">Save</button></form>`, "ab\t ", "", asks},
		{"another button of a form", inForm(`<input id="x"><button type="button">Add a row</button>`), "ab\t ", "", stays},
		{"a dialog that a library has hidden", `<div role="dialog">` + inForm(`<input id="x">`) + `</div>`, "ab", `x.form.parentElement.hidden = true`, asks},
		{"a dialog that is used for the next record", `<dialog id="box" open><input id="x"></dialog>`, "ab",
			`new Promise((resume) => { box.onclose = resume; box.close(); }).then(() => { x.value = "next"; box.show(); })`, leaves},
		{"a row that htmx deletes", `<script src="/htmx.js"></script>` + inForm(`<input id="x" name="text"><button hx-delete="/deleted">Remove</button>`), "ab",
			`new Promise((resume) => { addEventListener("htmx:afterRequest", () => setTimeout(resume, 100)); x.nextSibling.click(); })`, stays},
		{"a call with an editor's text", `<div id="x" contenteditable></div>`, "ab\rcd", `m.tools.order({name: x.innerText})`, leaves},
		{"a call with an editor's HTML", `<div id="x" contenteditable></div>`, "ab\rcd", `m.tools.order({name: x.innerHTML})`, leaves},
		{"a call with a number", `<input id="x" name="n">`, "12.00", `m.tools.add({n: +x.value})`, leaves},
		{"the page's own no", `<input id="x">`, "ab", `m.configure({hasUnsavedWork: () => false})`, leaves},
		{"the page's own yes", `<input id="x">`, "\t", `m.configure({hasUnsavedWork: () => true})`, stays},
		{"the page's call of a tool", `<input id="x">`, "Ada", `m.tools.order({name: x.value})`, leaves},
		{"a call that is refused", `<form onsubmit="window.call = m.tools.order({name: x.value}); return false"><input id="x"></form>`, "A\r", `call`, stays},
		{"a call with a box", inForm(`<input id="x" name="name"><input type="checkbox" name="gift">`), "Ada\t ", `m.tools.order({name: x.value, gift: true})`, leaves},
		{"a call about something else", `<input id="x">`, "1", `m.tools.add({n: 1})`, stays},
		{"a read", `<textarea id="x"></textarea>`, "ab", `m.tools.echo({text: x.value})`, stays},
	} {
		t.Run(each.name, func(t *testing.T) {
			p.Navigate(s.page(fmt.Sprint("/page", i), each.html+nextView))
			p.Eval(`x.focus()`)
			press(t, p, each.keys)
			p.Eval(each.script)
			checkLeaving(t, p, each.want)
		})
	}
}

func TestTheUsualWaysOfSaving(t *testing.T) {
	t.Parallel()
	s := leavingSite(t)
	p := webmcptest.Open(t, "about:blank")
	const htmx, htmx4, turbo = `<script src="/htmx.js"></script>`, `<script src="/htmx4.js"></script>`, `<script src="/turbo.js"></script>`
	const post, hxPost = `method="post"`, `hx-post="" hx-swap="none"`
	for i, each := range []struct {
		name, library, attributes string
		status                    int
		want                      string
	}{
		{"a plain post", "", post, 303, leaves},
		{"a plain post that is refused", "", post, 422, stays},
		{"a plain post that is answered with the form", "", post, 200, asks},
		{"htmx", htmx, hxPost, 204, leaves},
		{"htmx, refused", htmx, hxPost, 422, stays},
		{"htmx 4", htmx4, hxPost, 204, leaves},
		{"htmx 4, refused and drawn again", htmx4, `hx-post="" hx-swap="outerHTML" hx-select="form"`, 422, stays},
		{"Turbo", turbo, post, 204, leaves},
		{"Turbo, refused and drawn again", turbo, post, 422, stays},
		{"a script", "", `onsubmit="fetch('', {method: 'POST'}).then(() => document.body.id = 'answered'); return false"`, 204, asks},
	} {
		t.Run(each.name, func(t *testing.T) {
			path := fmt.Sprint("/page", i)
			s.mux.HandleFunc(path, func(w http.ResponseWriter, req *http.Request) {
				id := req.URL.RawQuery
				if req.Method == http.MethodPost {
					w.Header().Set("Location", path+"?answered")
					w.Header().Set("Content-Type", "text/html")
					w.WriteHeader(each.status)
					id = "answered"
				}
				_, _ = fmt.Fprintf(w, head+each.library+expose+`<script>for (const type of ["htmx:afterRequest", "htmx:finally:request", "turbo:submit-end"])
					addEventListener(type, ({detail}) => detail.success === false || setTimeout(() => document.body.id = "answered", 100)) // Turbo draws a refusal itself
					</script>
					<body id="%s"><form %s><input id="x" name="text" value="%s"><button>Save</button></form>`+nextView,
					id, each.attributes, template.HTMLEscapeString(req.PostFormValue("text")))
			})
			p.Navigate(s.URL + path)
			p.Type("#x", "Draft\r")
			p.Wait(`window.m && document.body.id === "answered"`)
			checkLeaving(t, p, each.want)
			if each.want == stays { // Clearing the field gives the draft up.
				p.Type("#x", kb.End+"\b\b\b\b\b")
				checkLeaving(t, p, leaves)
			}
		})
	}
}

func TestARefusedChoiceIsNotTakenForTheNextRecords(t *testing.T) {
	t.Parallel()
	const form = `<form hx-post="/missing"><input id="x" type="checkbox" name="done" %s><button>Save</button></form>`
	s := leavingSite(t)
	s.bare("/other", fmt.Sprintf(form, "checked"))
	p := s.open(`<script src="/htmx.js"></script><main>` + fmt.Sprintf(form, "") + `</main><a id="other" hx-get="/other" hx-target="main">Other</a>
		<script>addEventListener("htmx:afterRequest", () => setTimeout(() => window.answered = true))</script>` + nextView)
	p.Click("#x")
	p.Click("button")
	p.Wait(`window.answered`)
	p.Click("#other")
	p.Wait(`x.defaultChecked`)
	checkLeaving(t, p, leaves)
}

func TestAPopupDoesNotReplaceOneWithADraft(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<input id="outside"><div id="box" role="dialog"><input id="x"></div>
		<button aria-haspopup="dialog" data-webmcp-opens="a" onclick="box.innerHTML = '<p data-webmcp-scope=a>'">Next</button>`)
	p.Type("#outside", "a")
	p.Type("#x", "b")
	contains(t, text(p.Call("open_view", `{"view":"Next"}`)), "CONFLICT", "not yet saved")
	press(t, p, "\b")
	contains(t, text(p.Call("open_view", `{"view":"Next"}`)), `"success":true`)
}

func TestAFormsToolWaitsForThePersonsWork(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(`<form onsubmit="return false" {{webmcpForm "order"}}><input id="who" name="name" value="A"><input name="paper" value="matt"><button>Order</button></form>`)
	speedUp(t, p, 10)
	p.Type("[name=paper]", kb.End+"\b\b\b\b")
	equal(t, p.Call("order", `{"name":"Ada"}`).Error.Code, "CONFLICT")
	press(t, p, "gloss\r")
	equal(t, p.Start("order", `{"name":"Ada"}`).Decline().Error.Code, "DECLINED")
	contains(t, text(p.Start("order", `{"name":"Ada"}`).Approve()), `{"name":"Ada","paper":"gloss"}`)
	equal(t, s.total.Load(), 1)
}
