package jsgen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestNoAPI(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("", noAPI, "--host-resolver-rules=MAP insecure.test 127.0.0.1")
	contains(t, p.Eval(`m.status()`), `"cause":"unsupported"`, "--enable-features=WebMCP")
	equal(t, p.Eval(`m.tools.add({n: 1})`), `{"success":true,"data":1}`)

	p.Navigate(strings.Replace(s.URL, "127.0.0.1", "insecure.test", 1) + "/page")
	contains(t, p.Eval(`m.status()`), `"cause":"insecure-origin"`)
	equal(t, p.Eval(`m.tools.add({n: 1})`), `{"success":true,"data":2}`)
	console(t, p)
}

func TestHeadersThatRefuseTools(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for path, header := range map[string][]string{"/cluster": {"Origin-Agent-Cluster", "?0"}, "/policy": {"Permissions-Policy", "tools=()"}} {
		p := webmcptest.Open(t, s.page(path, "", header...))
		contains(t, p.Eval(`m.status()`), `"tools":[]`, `"cause":"rejected"`, header[0])
		console(t, p, header[0])
	}
}

// These hosts cannot be installed here, so each is written from its description.
func TestOtherHosts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("", noAPI)
	const store = `window.got = new Map(); const add = (tool) => { if (got.has(tool.name)) throw Error("duplicate"); got.set(tool.name, tool); };`
	for name, host := range map[string]string{
		"older":   `navigator.modelContext = {registerTool(tool) { add(tool); }, unregisterTool(name) { if (!got.delete(name)) throw Error("absent"); }};`,
		"chatgpt": `document.modelContext = {async registerTool(tool, {signal}) { add(tool); signal.onabort = () => got.delete(tool.name); }};`,
		"late":    `setTimeout(() => { document.modelContext = {registerTool(tool, {signal}) { add(tool); signal.onabort = () => got.delete(tool.name); }}; }, 300);`,
	} {
		p.Navigate(s.page("/"+name, `<script>`+store+host+`</script><p id="one" data-webmcp-scope="a"></p>`))
		p.Wait(`got.size === 4`)
		equal(t, p.Eval(`got.get("echo").execute({text: "hi"})`), `{"success":true,"data":{"text":"hi"}}`)
		contains(t, p.Eval(`got.get("add").execute([1])`), "INVALID_INPUT")
		p.Eval(`one.remove()`)
		p.Wait(`got.size === 2`)
		console(t, p)
	}

	for name, register := range map[string]string{"gave no reason": `() => Promise.reject({})`, "TypeError: broken": `() => { throw TypeError("broken"); }`} {
		p.Navigate(s.page("/"+name[:4], `<script>document.modelContext = {registerTool: `+register+`};</script>`))
		contains(t, p.Eval(`m.status()`), `"cause":"rejected"`, name)
		contains(t, p.Eval(`m.tools.echo()`), `"success":true`)
		console(t, p, name)
	}
}

func TestLateRejectionLeavesTheReplacement(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<script>
		const native = document.modelContext.registerTool.bind(document.modelContext);
		document.modelContext.registerTool = (tool, options) => tool.name === "a" && !window.reject
			? new Promise((_, reject) => { window.reject = reject; })
			: native(tool, options);
	</script>`)
	p.Eval(`window.end = m.activate("a"); 0`)
	p.Eval(`end()`)
	p.Eval(`m.activate("a"); 0`)
	waitTools(p, "a", "ab")
	p.Eval(`reject(Error("late"))`)
	equal(t, p.Eval(`m.status().then((status) => status.tools.sort())`), `["a","ab","add","echo"]`)
	equal(t, text(p.Call("a", "")), `{"success":true,"data":{}}`)
	console(t, p)
}

func TestPolyfill(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveNPM("/polyfill/iife.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
	url := s.page("/lazy", `<meta name="webmcp-polyfill" content="/polyfill/iife.js"><p id="one" data-webmcp-scope="a"></p>`)
	waitTools(webmcptest.Open(t, url), "a", "ab")
	equal(t, s.count("/polyfill"), 0)

	p := webmcptest.Open(t, url, noAPI)
	equal(t, p.Eval(`m.status().then((status) => status.tools.sort())`), `["a","ab","add","echo"]`)
	// The call ends its own scope, which with this polyfill would lose the result.
	equal(t, p.Eval(`m.subscribe(() => window.one?.remove()); document.modelContext.getTools().then((tools) =>
		document.modelContext.executeTool(tools.find((tool) => tool.name === "a"), "{}")).then(JSON.parse)`), `{"success":true,"data":{}}`)
	p.Wait(`document.modelContext.getTools().then((tools) => tools.length === 2)`)
	console(t, p)

	p.Navigate(s.page("/broken", `<meta name="webmcp-polyfill" content="/missing.js">`))
	contains(t, p.Eval(`m.status()`), `"cause":"polyfill-failed"`)
	console(t, p, "404", "polyfill did not load")
}

func TestExposedTo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	other := strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	s.bare("/frame", `<script>onmessage = async (event) => event.source.postMessage(
		(await document.modelContext.getTools({fromOrigins: [event.origin]})).length, "*")</script>`)
	p := s.open(`<iframe allow="tools" src="` + other + `/frame"></iframe>`)
	waitTools(p)
	const seen = `m.status().then(() => new Promise((resolve) => { onmessage = (event) => resolve(event.data); frames[0].postMessage(0, "*"); }))`
	equal(t, p.Eval(seen), "0")
	p.Eval(`m.configure({exposedTo: ["` + other + `"]})`)
	equal(t, p.Eval(seen), "2")
	console(t, p)
}

func TestRuntimeFitsTheStandardsTypes(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, newSite(t).registry.Manifest())
	equal(t, os.CopyFS(filepath.Join(dir, "runtime"), os.DirFS("runtime")), nil)
	equal(t, os.WriteFile(filepath.Join(dir, "standard.ts"), []byte(readFile(t, "testdata/standard.ts")), 0o644), nil)
	equal(t, run(t, dir, npm(t, ".bin/tsc"), "--strict", "--noEmit", "--allowImportingTsExtensions", "--target", "es2022", "--module", "nodenext", "--types", "", "standard.ts"), "")
}

func TestStandardsPolyfill(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.bundleWithNPM("/app.js", "testdata/standard-polyfill.js")
	p := s.open(`<script src="/app.js"></script>`+orderForm, noAPI)
	p.Eval(`m.configure({polyfill: loadPolyfill})`)
	equal(t, p.Eval(`m.status().then((status) => status.tools.sort())`), `["add","echo","order"]`)
	equal(t, p.Eval(`document.modelContext.getTools().then((tools) =>
		document.modelContext.executeTool(tools.find((tool) => tool.name === "order"), {name: "Ada"})).then(JSON.parse)`), `{"success":true,"data":{"name":"Ada"}}`)
	console(t, p)
}
