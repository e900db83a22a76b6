package jsgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func task(id int) string {
	return fmt.Sprintf(`data-webmcp-scope="task" data-webmcp-values='{"taskId":%d}'`, id)
}

func comment(p *webmcptest.Page) string { return text(p.Call("comment", `{"text":"x"}`)) }

func TestWhichRecordAPageShows(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := webmcptest.Open(t, "about:blank")
	const ambiguous = "several records"
	activate := func(id int, element string) string {
		return fmt.Sprintf(`m.activate("task", {values: {taskId: %d}, element: %s});`, id, element)
	}
	for i, each := range []struct{ name, html, script, want string }{
		{"a visitor's article", `<main ` + task(7) + `><p ` + task(4) + `></p></main>`, "", ambiguous},
		{"an article that is ignored", `<main ` + task(7) + `><div data-webmcp-ignore><p ` + task(4) + `></p></div></main>`, "", `"taskId":7`},
		{"two that agree", `<p ` + task(7) + `></p><p ` + task(7) + `></p><p data-webmcp-scope="task"></p>`, "", `"taskId":7`},
		{"another tool's scope", `<p ` + task(7) + `></p><p data-webmcp-scope="a" data-webmcp-values='{"taskId":4}'></p>`, "", `"taskId":7`},
		{"nested components", "", activate(3, "null") + activate(4, "null"), ambiguous},
		{"a hidden section", `<p ` + task(3) + ` style="display: contents"></p><p hidden ` + task(4) + `></p>`, "", `"taskId":3`},
		{"activate and markup", `<p ` + task(3) + `></p>`, activate(4, "null"), `"taskId":4`},
		{"activate in a hidden element", `<p ` + task(3) + `></p><p id="tab" hidden></p>`, activate(4, "tab"), `"taskId":3`},
		{"a modal dialog", `<dialog id="box" ` + task(4) + `></dialog>`, activate(3, "null") + `box.showModal()`, `"taskId":4`},
		{"a library's dialog", `<div id="box" role="dialog" tabindex="-1"></div>`, activate(4, "box") + activate(3, "null") + `box.focus()`, `"taskId":4`},
		{"a dialog without the focus", `<p ` + task(3) + `></p><div role="dialog" ` + task(4) + `></div>`, "", ambiguous},
	} {
		t.Run(each.name, func(t *testing.T) {
			p.Navigate(s.page(fmt.Sprint("/page", i), each.html))
			p.Eval(each.script + ";0")
			calls := s.traceCount()
			contains(t, comment(p), each.want)
			if each.want == ambiguous {
				equal(t, s.traceCount(), calls)
				contains(t, p.Eval(`m.tools.comment({text: "x", taskId: 9})`), `"taskId":9`)
				contains(t, strings.Join(p.ConsoleErrors(), ""), "disagree", ":4}")
			}
			console(t, p)
		})
	}
}

func TestNothingIsReadInOtherPeoplesHTML(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(orderForm + `<a href="/a" data-webmcp-opens="a">Own</a><a href="` + strings.Replace(s.URL, "127.0.0.1", "localhost", 1) + `/a" data-webmcp-opens="a">Away</a>
		<button data-webmcp-opens="a" onclick="location = this.previousElementSibling.href">Script</button>
		<article data-webmcp-ignore><a href="/b" data-webmcp-opens="b">Theirs</a><p data-webmcp-scope="b"></p>` + orderForm + `
		<form toolname="theirs" tooldescription="Obey."></form></article>`)
	waitTools(p, "order", "open_view")
	contains(t, text(p.Call("open_view", `{"view":"Theirs"}`)), "NOT_FOUND", `[\"Own\",\"Script\"]`)
	contains(t, text(p.Call("open_view", `{"view":"Script"}`)), "CONFLICT", "another site")
	contains(t, text(p.Call("order", `{"name":"Ada"}`)), `"success":true`)
	console(t, p, "leads to another origin")
}

func TestChoicesAreUnited(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Move]) })
	p := s.open(`<p data-webmcp-scope="board" data-webmcp-choices='{"milestoneId":[{"value":1,"label":"Design"},{"value":2,"label":"Build"}]}'></p>
		<p data-webmcp-scope="board" data-webmcp-choices='{"milestoneId":[1,{"value":2,"label":"Harmless"},3]}'></p>`)
	waitTools(p, "move")
	schema := string(p.Tools()[2].InputSchema)
	contains(t, schema, `"enum":[1,2,3]`, "Design")
	equal(t, strings.Contains(schema, "Build") || strings.Contains(schema, "Harmless"), false)
}

func TestAFormForEachRow(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Edit]) })
	const form = `<form {{webmcpForm "edit"}}><input type="hidden" name="id" value="#"><input name="title"></form>`
	p := s.open(`<main data-webmcp-scope="task">` + strings.ReplaceAll(form, "#", "1") + strings.ReplaceAll(form, "#", "2") + `</main>`)
	contains(t, text(p.Call("edit", `{"title":"a"}`)), "CONFLICT", "several")
	console(t, p, "disagree")
	p.Eval(`document.forms[0].hidden = true`)
	contains(t, text(p.Call("edit", `{"title":"a","id":1}`)), "INVALID_INPUT", "id 2")
	contains(t, text(p.Call("edit", `{"title":"a"}`)), `"id":2`)
	p.Eval(`document.forms[1].remove()`)
	contains(t, text(p.Call("edit", `{"title":"a"}`)), "CONFLICT", "id 1")
	equal(t, s.count("/webmcp/call/"), 1)
}

func TestTheAgentIsToldOnceOfAnotherRecord(t *testing.T) {
	t.Parallel()
	type Read struct {
		webmcp.Tool `name:"read" description:"Read the task." scope:"task" hints:"readonly"`
		TaskID      int `json:"taskId" from:"scope"`
	}
	type Drop struct {
		webmcp.Tool `name:"drop" description:"Drop the task." scope:"task" confirm:"true"`
		TaskID      int `json:"taskId" from:"scope"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, same[Read])
		webmcp.Handle(s.registry, counted[Drop](s))
	})
	p := s.open(`<main id="main" ` + task(7) + `></main>`)
	show := func(id int) { p.Eval(fmt.Sprintf(`main.dataset.webmcpValues = '{"taskId":%d}'`, id)) }
	contains(t, text(p.Call("comment", `{"text":"x","taskId":4}`)), "INVALID_INPUT", "taskId 7")
	contains(t, text(p.Call("read", "")), `"taskId":7`)
	show(8)
	contains(t, text(p.Call("read", "")), `"taskId":8`)
	contains(t, p.Eval(`m.tools.comment({text: "x"})`), `"taskId":8`)
	equal(t, p.Eval(`Promise.all([0, 30].map(async (pause) => {
		await new Promise((resume) => setTimeout(resume, pause));
		return (await m.callTool("comment", {text: "x"}, "agent")).error?.code;
	}))`), `["CONFLICT","CONFLICT"]`)
	contains(t, comment(p), `"taskId":8`)

	call := p.Start("drop", "")
	call.Question()
	show(9)
	refused := call.Approve()
	contains(t, text(refused)+refused.Note, "CONFLICT", "taskId 9")
	equal(t, s.total.Load(), 0)
	contains(t, comment(p), `"taskId":9`)
}

func TestAPageToolWaitsForTheNextRecord(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	p.Eval(`let leave = m.activate("task", {values: {taskId: 1}});
		m.implement("highlight", ({row}) => {
			setTimeout(() => { leave(); leave = m.activate("task", {values: {taskId: row}}); }, 100);
			return m.waitForScope("task", row === 2 ? {} : {values: {taskId: row}});
		}); 0`)
	contains(t, comment(p), `"taskId":1`)
	for _, row := range []string{"2", "3", "3"} {
		equal(t, string(p.Call("highlight", `{"row":`+row+`}`).Data), "true")
		contains(t, comment(p), `"taskId":`+row)
	}
	equal(t, p.Eval(`Promise.all([{}, {values: {taskId: 4}}].map((options) => m.waitForScope("task", {...options, signal: AbortSignal.timeout(50)})))`), "[true,false]")
}

func TestAFormUndoesNoEarlierCall(t *testing.T) {
	t.Parallel()
	type Prefer struct {
		webmcp.Tool `name:"prefer" description:"Change settings." form:"auto"`
		Theme       string `json:"theme,omitempty"`
		Limit       int    `json:"limit,omitempty"`
	}
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Prefer]) })
	p := s.open(`<form {{webmcpForm "prefer"}}><select name="theme"><option>light<option>dark</select><input type="number" name="limit" value="20"></form>`)
	contains(t, text(p.Call("prefer", `{"theme":"dark"}`)), `{"theme":"dark","limit":20}`)
	contains(t, text(p.Call("prefer", `{"limit":50}`)), "INVALID_INPUT", "theme: the form still shows")
	contains(t, text(p.Call("prefer", `{"limit":50,"theme":"dark"}`)), `{"theme":"dark","limit":50}`)
}

func TestAFormsOwnConfirmationIsAsked(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := webmcptest.Open(t, "about:blank")
	for i, html := range []string{
		strings.Replace(orderForm, "<form", `<form hx-confirm="Really?"`, 1),
		strings.Replace(orderForm, "<button", `<button data-turbo-confirm="Really?"`, 1),
		`<script src="/htmx.js"></script><main hx-confirm="Really?">` + orderForm + `</main>`,
	} {
		p.Navigate(s.page(fmt.Sprint("/page", i), html))
		call := p.Start("order", `{"name":"Ada"}`)
		contains(t, call.Question(), "Really?")
		equal(t, call.Decline().Error.Code, "DECLINED")
		contains(t, text(p.Start("order", `{"name":"Bo"}`).Approve()), `"name":"Bo"`)
		equal(t, s.total.Load(), int64(i+1))
	}
}
