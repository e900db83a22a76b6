package jsgen_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

// countRegistrations wraps the native registerTool, and counts its calls by name in window.made.
const countRegistrations = `<script>
	window.made = {};
	const native = document.modelContext.registerTool.bind(document.modelContext);
	document.modelContext.registerTool = (tool, options) => { made[tool.name] = (made[tool.name] ?? 0) + 1; return native(tool, options); };
</script>`

func TestAgentCallsATool(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	waitTools(p)
	equal(t, p.Tools()[1].Hints, webmcp.Hints{ReadOnly: true, Untrusted: true})
	equal(t, text(p.Call("add", `{"n":"2"}`)), `{"success":true,"data":2}`)
	equal(t, s.lastTrace().Source, "agent")
	equal(t, s.count("/webmcp/"), 3) // the bundle, the clock and the call
	contains(t, text(p.Call("add", `{"m":2}`)), `"success":false`, "INVALID_INPUT")
	equal(t, p.Eval(`m.tools.add({n: 1})`), `{"success":true,"data":3}`)
	equal(t, s.lastTrace().Source, "human")
	p.Eval(`__webmcp.callTool("add", {n: 1}, "simulator")`)
	equal(t, s.lastTrace().Source, "simulator")
	contains(t, p.Eval(`__webmcp.callTool("toString")`), "UNKNOWN_TOOL")
	console(t, p)
}

func TestScopesAreCountedAndShared(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(countRegistrations + `<p id="one" data-webmcp-scope="a"></p><dialog><p data-webmcp-scope="b"></p></dialog>`)
	waitTools(p, "a", "ab")
	p.Eval(`window.stop1 = m.activate("a"); window.life = new AbortController(); m.activate("a", {signal: life.signal}); one.remove()`)
	p.Eval(`stop1(); stop1(); document.querySelector("dialog").showModal()`)
	waitTools(p, "a", "b", "ab")
	p.Eval(`life.abort(); m.activate("a", {signal: life.signal}); 0`)
	waitTools(p, "b", "ab")
	equal(t, p.Eval(`made`), `{"echo":1,"add":1,"a":1,"ab":1,"b":1}`)
	p.Eval(`document.querySelector("dialog").close()`)
	waitTools(p)
	console(t, p)

	p.Eval(`document.body.dataset.webmcpScope = "a  tpyo"`)
	waitTools(p, "a", "ab")
	p.Eval(`document.body.dataset.webmcpScope = "tpyo"`)
	waitTools(p)
	console(t, p, `No tool has the scope "tpyo"`)
}

func TestRandomScopeChanges(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<dialog id="box"></dialog>`)
	equal(t, p.Eval(readFile(t, "testdata/random-scopes.js")), "true")
	console(t, p)
}

func TestScopeChangeInAStormOfOthers(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	const storm = `for (let i = 0; i < 100; i++) { document.body.append("x"); await 0; }`
	p.Eval(`(async () => {` + storm + `document.body.dataset.webmcpScope = "a"; })()`)
	waitTools(p, "a", "ab")
	equal(t, p.Eval(`(async () => {`+storm+`document.body.dataset.webmcpScope = "b"; return (await m.status()).tools.sort().join(); })()`), `"ab,add,b,echo"`)
}

func TestBundleLoadedTwice(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(countRegistrations + `<script type="module" src="/webmcp/tools.js?again"></script>`)
	waitTools(p)
	p.Eval(`m.activate("a"); import("/webmcp/tools.js?hot").then((hot) => { hot.activate("a"); hot.activate("b"); })`)
	waitTools(p, "a", "b", "ab")
	equal(t, p.Eval(`Object.values(made).every((n) => n === 1)`), "true")
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)

	// A hot reload after the declarations changed.
	p.Eval(`fetch("/webmcp/tools.js").then((r) => r.text()).then((source) => import(URL.createObjectURL(new Blob(
		[source.replace("Add to the total.", "New words.").replace(/.*"name":"b".*\n/, "")], {type: "text/javascript"})))).then(() => m.status())`)
	p.Wait(`made.add === 2`)
	waitTools(p, "a", "ab")
	equal(t, p.Tools()[2].Description, "New words.")
	console(t, p)
}

func TestScopeValues(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<dialog id="box" open {{webmcpScope "task" "taskId" 9007199254740993}}></dialog>`)
	waitTools(p, "comment")
	contains(t, string(p.Tools()[1].InputSchema), `"properties":{"text":{"type":"string"}}`, `"required":["text"]`)
	contains(t, text(p.Call("comment", `{"text":"x","taskId":"9007199254740993"}`)), `"taskId":"9007199254740993"`)
	contains(t, p.Eval(`m.tools.comment({text: "x", taskId: 5})`), `"taskId":5`)
	p.Eval(`box.dataset.webmcpValues = '{"taskId":0}'`)
	contains(t, text(p.Call("comment", `{"text":"x"}`)), "CONFLICT", "taskId 0")
	contains(t, text(p.Call("comment", `{"text":"x"}`)), "INVALID_INPUT", "taskId")
	p.Eval(`window.end = m.activate("task", {values: {taskId: 3}}); 0`)
	contains(t, text(p.Call("comment", `{"text":"x"}`)), "CONFLICT", "taskId 3")
	contains(t, text(p.Call("comment", `{"text":"x"}`)), `"taskId":3`)
	p.Eval(`end(); delete box.dataset.webmcpValues`)
	contains(t, text(p.Call("comment", `{"text":"x","taskId":5}`)), "INVALID_INPUT")
	console(t, p)
}

func TestNavigationBackAndForward(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	second := s.page("/second", `<p data-webmcp-scope="b"></p>`)
	p := s.open(`<p data-webmcp-scope="a"></p><script>addEventListener("pageshow", (event) => { window.restored = event.persisted; })</script>`)
	waitTools(p, "a", "ab")
	p.Navigate(second)
	waitTools(p, "b", "ab")
	p.Eval(`setTimeout(() => history.back())`)
	p.Wait(`window.restored`)
	waitTools(p, "a", "ab")
	equal(t, text(p.Call("a", "")), `{"success":true,"data":{}}`)
	p.Eval(`setTimeout(() => history.forward())`)
	waitTools(p, "b", "ab")
	console(t, p)
}

func TestLongIntegersAreExact(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(context.Context, Ban) (map[string]any, error) {
			return map[string]any{"id": int64(1234567890123456789), "even": int64(9007199254740994), "float": 1e20}, nil
		})
	})
	p := s.open(`<p {{webmcpScope "task" "taskId" 9007199254740994}}></p>`)
	contains(t, text(p.Call("comment", `{"text":"x"}`)), `"taskId":"9007199254740994"`)
	contains(t, string(s.lastTrace().Input), `"taskId":9007199254740994`)
	contains(t, text(p.Call("ban", "")), `"id":"1234567890123456789"`, `"even":"9007199254740994"`, `"float":1e+20`)
}

func TestPageToolWaitsForTheNextRoutesTools(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	p.Eval(`m.implement("highlight", () => { setTimeout(m.activate, 200, "b"); return m.waitForScope("b"); }); 0`)
	equal(t, p.Eval(callThenList("highlight", "{row: 1}")), `"ab,add,b,echo,highlight"`)
	equal(t, p.Eval(`m.waitForScope("a", {signal: AbortSignal.timeout(20)})`), "false")
}

func TestScriptImportsThePagesOwnCopy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(`{{webmcpScript "/webmcp/"}}`)
	equal(t, p.Eval(`import(document.querySelector("script").src).then(({tools}) => tools === m.tools)`), "true")
	waitTools(p)

	s.mux.Handle("/team/webmcp/", s.registry)
	script := s.registry.ScriptAttributes("/team/webmcp", "")
	p.Navigate(s.bare("/spread", fmt.Sprintf(`<script type="module" src=%q data-webmcp-endpoint=%q></script>`, script["src"], script["data-webmcp-endpoint"])))
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, s.count("/team/webmcp/call/add"), 1)
}
