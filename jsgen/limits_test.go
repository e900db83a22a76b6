package jsgen_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// openWithLimits opens a page whose host is testdata/limited-host.js.
func (s *site) openWithLimits(html string) *webmcptest.Page {
	s.t.Helper()
	s.script("/limited-host.js", readFile(s.t, "testdata/limited-host.js"))
	p := s.open(`<script src="/limited-host.js"></script>`+html, noAPI)
	p.Eval(`m.status()`)
	return p
}

// useUpChanges turns a scope on and off until a host with limits has had its last change.
const useUpChanges = `(async () => { for (let i = 0; i < 6; i++) { const end = m.activate("b"); await m.status(); end(); await m.status(); } })()`

// declareMany adds tools that are named by a prefix and a number.
func declareMany(t *testing.T, r *webmcp.Registry, prefix string, count int, description string, scopes ...string) {
	for i := range count {
		def := webmcp.Definition{Name: fmt.Sprint(prefix, i), Description: description, Scopes: scopes}
		equal(t, webmcp.HandleJSON(r, def, func(context.Context, json.RawMessage) (any, error) { return i, nil }), nil)
	}
}

func TestTheStandInEnforcesItsLimits(t *testing.T) {
	t.Parallel()
	p := newSite(t).openWithLimits("")
	const add = `document.modelContext.registerTool({name: "t" + i, description}, new AbortController()).catch(() => {})`
	for limit, script := range map[string]string{
		"tools":   `for (let i = 0, description = ""; i < 99; i++) ` + add,
		"bytes":   `for (let i = 0, description = "é".repeat(33_000); i < 1; i++) ` + add,
		"changes": `for (let i = 0, description = ""; i < 10; i++) await ` + add,
	} {
		p.Navigate(strings.Trim(p.Eval("location.href"), `"`))
		equal(t, p.Eval(`m.status().then(async () => {`+script+`; await 0; return host.off; })`), `"`+limit+`"`)
	}
}

func TestAToolRunsExactlyWhileThePageOffersIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.openWithLimits("")
	for seed := 1; seed <= 4; seed++ {
		p.Navigate(s.URL + "/page")
		equal(t, p.Eval(fmt.Sprintf("%s; walk(%d, 40)", readFile(t, "testdata/limits-walk.js"), seed)), "8")
	}
	console(t, p)
}

func TestTheLastChangeListsEveryTool(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Buy], webmcp.Cancellable()) })
	p := s.openWithLimits("")
	equal(t, p.Eval(`host.names().join()`), `"add,buy,cancel_call,echo"`)
	p.Eval(useUpChanges)
	equal(t, p.Eval(`[host.changes, host.names().join()]`), `[8,"a,ab,add,b,book,buy,cancel_call,comment,echo,erase,highlight,open_view"]`)
	equal(t, p.Eval(`m.status().then(({tools, cause}) => [tools.sort().join(), cause ?? ""])`), `["add,buy,cancel_call,echo",""]`)

	p.Eval(`document.body.innerHTML = '<button data-webmcp-opens="task" onclick="m.activate(\'task\', {values: {taskId: 7}})">Paint</button>'`)
	contains(t, p.Eval(`host.call("comment", {text: "x"})`), `"isError":true`, "CONFLICT", "was not run", "task", `[\"Paint\"]`)
	equal(t, s.traceCount(), 0)
	contains(t, p.Eval(`host.call("open_view", {view: ""})`), "Paint")
	contains(t, p.Eval(`host.call("open_view", {view: "Paint"})`), `"tools":["comment"]`)
	contains(t, p.Eval(`host.call("comment", {text: "x"})`), `"taskId":7`)
	equal(t, p.Eval(`host.changes`), "8")
	console(t, p)
}

func TestChoicesAndViewsCauseNoChange(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Move]) })
	p := s.openWithLimits(`<main data-webmcp-scope="board" data-webmcp-choices='{"milestoneId":[{"value":1,"label":"Design"}]}'></main>
		<a href="/a" data-webmcp-opens="a">First</a>
		<form {{webmcpForm "book"}}><select name="name"><option>Ada</select><button>Go</button></form>`)
	const schemas = `["move", "open_view", "book"].map((name) => host.definition(name).inputSchema)`
	contains(t, p.Eval(schemas), `"examples":[1]`, `"title":"Design"`, `"examples":["First"]`, `"examples":["Ada"]`)
	equal(t, strings.Contains(p.Eval(schemas), "enum"), false)
	p.Eval(`(async () => { for (let i = 2; i < 20; i++) {
		document.querySelector("main").dataset.webmcpChoices = JSON.stringify({milestoneId: [i]});
		document.querySelector("a").textContent = document.querySelector("option").textContent = "Name " + i;
		await m.status();
	} })()`)
	equal(t, p.Eval(`host.changes`), "1")

	p.Eval(`m.activate("b"); m.status()`) // A change that has another cause brings the examples up to date.
	contains(t, p.Eval(schemas), `"examples":[19]`, `"examples":["Name 19"]`)
	equal(t, p.Eval(`host.changes`), "2")
}

func TestALongListIsCutToTheHostsSize(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		count       int
		description string
	}{"tools": {120, "Short."}, "bytes": {60, strings.Repeat("é", 900)}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSiteWith(t, func(s *site) {
				declareMany(t, s.registry, "far", each.count, each.description, "far")
				declareMany(t, s.registry, "near", 3, "Near.", "near")
			})
			p := s.openWithLimits(`<p data-webmcp-scope="near"></p>`)
			p.Eval(useUpChanges)
			equal(t, p.Eval(`[host.off, host.names().length === 100 || host.bytes() > 60_000]`), `["",true]`)
			contains(t, p.Eval(`host.call("near2")`), `"success":true`)
			p.Eval(`m.activate("far"); 0`)
			contains(t, p.Eval(`m.status()`), `"cause":"host-limit"`, fmt.Sprint("far", each.count-1))
			console(t, p, "some tools are left out")
		})
	}
}

func TestAListThatNeverChangesIsCutToo(t *testing.T) {
	t.Parallel()
	s, large := newSite(t), webmcp.New()
	declareMany(t, large, "tool", 120, "Short.")
	s.mount("/large/", large)
	s.script("/limited-host.js", readFile(t, "testdata/limited-host.js"))
	p := webmcptest.Open(t, s.bare("/page", `<script src="/limited-host.js"></script><script type="module" src="/large/tools.js"></script>`), noAPI)
	equal(t, p.Eval(`__webmcp.status().then(({cause}) => [cause, host.off, host.names().length])`), `["host-limit","",100]`)
}

func TestBundlesShareTheHostsChanges(t *testing.T) {
	t.Parallel()
	s, other := newSite(t), webmcp.New()
	declareMany(t, other, "other", 1, "Another's.", "side")
	s.mount("/other/", other)
	p := s.openWithLimits("")
	p.Eval(`import("/other/tools.js").then(async (other) => {
		for (let i = 0; i < 4; i++) { const end = other.activate("side"); await other.status(); end(); await other.status(); }
	})`)
	p.Eval(useUpChanges)
	equal(t, p.Eval(`[host.changes, host.names().includes("other0"), host.names().includes("comment")]`), "[8,true,true]")
}

func TestOtherHostsKeepEveryChange(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	p.Eval(useUpChanges)
	waitTools(p)
}

func TestLintFindsAPageThatIsTooLarge(t *testing.T) {
	t.Parallel()
	for want, declare := range map[string]func(*webmcp.Registry){
		"the page: it has 101 tools": func(r *webmcp.Registry) { declareMany(t, r, "t", 101, "Short.") },
		"bytes of tool definitions":  func(r *webmcp.Registry) { declareMany(t, r, "t", 70, strings.Repeat("é", 480)) },
		"scope b: a page with it has 110 tools": func(r *webmcp.Registry) {
			declareMany(t, r, "t", 50, "Short.")
			declareMany(t, r, "b", 60, "Short.", "b")
		},
	} {
		r := webmcp.New()
		declare(r)
		contains(t, strings.Join(r.Manifest().Lint(), "\n"), want)
	}
	r := webmcp.New()
	declareMany(t, r, "a", 60, "Short.", "a")
	declareMany(t, r, "b", 60, "Short.", "b")
	equal(t, len(r.Manifest().Lint()), 0)
	contains(t, strings.Join(r.Manifest().Advice(), "\n"), "the registry: it has 120 tools")
}
