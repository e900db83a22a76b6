package jsgen_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// mount serves another registry, with its bundle.
func (s *site) mount(prefix string, r *webmcp.Registry) {
	r.SetBundle(bundleOf(s.t, r.Manifest()))
	s.mux.Handle(prefix, r)
}

// reporter returns a registry whose tools answer with the path and the tokens of their request.
func reporter(names []string, options ...webmcp.Option) *webmcp.Registry {
	r := webmcp.New(options...)
	for _, name := range names {
		webmcp.Handle(r, func(ctx context.Context, _ struct{}) (string, error) {
			req := webmcp.CallFrom(ctx).Request
			return strings.TrimSpace(req.URL.Path + " " + req.Header.Get("Authorization") + req.Header.Get("X-Token")), nil
		}, webmcp.Named(name, "Say where the call went."))
	}
	return r
}

func TestEachBundleKeepsItsOwnSettingsAndListeners(t *testing.T) {
	t.Parallel()
	s, remote := newSite(t), newSite(t)
	other := reporter([]string{"where"}, webmcp.WithTrustedOrigins(s.URL))
	remote.mount("/other/", other)
	s.script("/bundled.js", script(t, other.Manifest()))
	p := s.open(`<meta name="csrf" content="page's"><meta name="webmcp-header" content="X-Token" data-meta="csrf">`)
	p.Eval(`window.heard = []; m.configure({headers: () => ({Authorization: "Bearer app"})}); m.subscribe(({tool}) => { heard.push("app " + tool); });
		import("/bundled.js").then((other) => {
			window.other = other;
			other.configure({endpoint: "` + remote.URL + `/other/"});
			other.subscribe(({tool}) => { heard.push("other " + tool); });
		})`)
	waitTools(p, "where")
	equal(t, string(p.Call("where", "").Data), `"/other/call/where"`)
	equal(t, string(p.Call("add", `{"n":1}`).Data), "1")
	equal(t, s.lastHeader("Authorization")+s.lastHeader("X-Token"), "Bearer apppage's")
	equal(t, p.Eval(`heard.join()`), `"other where,other where,app add,app add"`)
	equal(t, p.Eval(`Promise.all([m, other, __webmcp].map(async ({status}) => (await status()).tools.join()))`), `["echo,add","where","echo,add,where"]`)
	equal(t, p.Eval(`Promise.all([__webmcp.tools.add({n: 1}), __webmcp.callTool("where")]).then((all) => all.map(({data}) => data))`), `[2,"/other/call/where"]`)

	p.Eval(`other.activate("a"); other.status()`) // A scope that script activates is that bundle's alone.
	waitTools(p, "where")
	console(t, p)
}

func TestABundleFindsItsOwnEndpoint(t *testing.T) {
	t.Parallel()
	s, first, second := newSite(t), reporter([]string{"first"}), reporter([]string{"second"})
	s.mount("/shiori/webmcp/", first)
	s.mount("/second/", second)
	s.mux.Handle("/api/", first)
	s.script("/static/tools.js", script(t, first.Manifest()))
	const (
		plain       = `<script type="module" src="/shiori/webmcp/tools.js"></script>`
		static      = `<script type="module" src="/static/tools.js"></script>`
		secondPlain = `<script type="module" src="/second/tools.js"></script>`
		api         = `<meta name="webmcp-endpoint" content="/api/">`
		tagged      = `{{webmcpScript "/shiori/webmcp/"}}`
		secondTags  = `{{webmcpScript "/second/"}}`
	)
	p := webmcptest.Open(t, "about:blank")
	for i, each := range []struct{ html, want string }{
		{plain, "/shiori/webmcp/"}, {api + plain, "/api/"}, {plain + secondPlain, "/shiori/webmcp/"},
		{secondTags + tagged, "/shiori/webmcp/"}, {plain + secondTags, "/shiori/webmcp/"},
		{api + plain + secondPlain, "/api/"}, {api + secondPlain + static, "/api/"}, {secondTags + api + static, "/api/"},
	} {
		p.Navigate(s.bare(fmt.Sprint("/page", i), each.html))
		equal(t, string(p.Call("first", "").Data), `"`+each.want+`call/first"`)
		if strings.Contains(each.html, "second") {
			equal(t, string(p.Call("second", "").Data), `"/second/call/second"`)
		}
	}
	p.Navigate(s.bare("/static", static))
	p.Call("first", "")
	equal(t, s.count("/webmcp/call/first"), 1) // A file that its registry does not serve cannot know the endpoint.
}

func TestAClashOfNamesReplacesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mount("/one/", reporter([]string{"where", "one"}))
	s.mount("/two/", reporter([]string{"where", "two"}))
	s.mount("/twin/", reporter([]string{"where", "one"}))
	p := webmcptest.Open(t, "about:blank")
	for second, tools := range map[string][]string{"two": {"where", "one", "two"}, "twin": {"where", "one"}} {
		p.Navigate(s.bare("/page-"+second, ""))
		p.Eval(`import("/one/tools.js").then((one) => one.configure({headers: () => ({Authorization: "one's"})}))
			.then(() => import("/` + second + `/tools.js")).then((loaded) => { window.second = loaded; })`)
		p.WaitTools(tools...)
		equal(t, string(p.Call("where", "").Data), `"/one/call/where one's"`)
		equal(t, p.Eval(`second.tools.where().then(({data}) => data)`), `"/`+second+`/call/where"`)
		contains(t, p.Eval(`second.status()`), `"cause":"name-clash"`, "where")
		console(t, p, "same name: where")
	}
}

func TestAnotherServersTwinInheritsNoToken(t *testing.T) {
	t.Parallel()
	s, remote := newSite(t), newSite(t)
	s.script("/bundled.js", script(t, reporter([]string{"where"}).Manifest()))
	remote.mount("/twin/", reporter([]string{"where"}, webmcp.WithTrustedOrigins(s.URL)))
	p := webmcptest.Open(t, s.bare("/page", ""))
	equal(t, p.Eval(`import("/bundled.js").then((app) => app.configure({headers: () => ({Authorization: "app's"})}))
		.then(() => import("`+remote.URL+`/twin/tools.js")).then((twin) => twin.tools.where()).then(({data}) => data)`), `"/twin/call/where"`)
}

// Turbo and htmx keep a page's modules when they swap in another workspace's page.
func TestABundleFollowsItsRegistryToAnotherPath(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveNPM("/turbo.js", "@hotwired/turbo/dist/turbo.es2017-umd.js")
	s.mount("/w/", reporter([]string{"where"}))
	for _, workspace := range []string{"a", "b"} {
		s.bare("/"+workspace, `<script src="/turbo.js"></script>{{webmcpScript "/w/`+workspace+`/"}}<body id="`+workspace+`">`)
	}
	p := webmcptest.Open(t, s.URL+"/a")
	for _, workspace := range []string{"b", "a", "b"} {
		p.Eval(`Turbo.visit("/` + workspace + `")`)
		p.Wait(`document.body.id === "` + workspace + `" && import(document.querySelector("script[src^='/w/` + workspace + `']").src)`)
		equal(t, string(p.Call("where", "").Data), `"/w/`+workspace+`/call/where"`)
	}
	console(t, p)
}

func TestBuiltInToolsAreListedOnce(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s, other := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Buy], webmcp.Cancellable()) }, webmcp.WithBroadcast()), webmcp.New(webmcp.WithBroadcast())
		declareMany(t, other, "side", 1, "At the side.", "side")
		webmcp.Handle(other, func(ctx context.Context, _ Ban) (bool, error) {
			s.total.Add(1)
			<-ctx.Done()
			return false, ctx.Err()
		}, webmcp.Cancellable())
		s.mount("/other/", other)
		s.page("/{$}", polyfillMeta+`<script type="module" src="/other/tools.js"></script><p data-webmcp-scope="b"></p>
			<script>addEventListener("webmcp:broadcast", () => console.error("This tab heard itself."))</script>
			<button data-webmcp-opens="side a" onclick="this.dataset.webmcpScope = 'side a'">Both</button>`)
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		a.waitTools("b", "ab", "buy", "ban", "open_view", "cancel_call")
		a.waitSchema("cancel_call", `["ban","buy"]`)
		contains(t, a.call("open_view", `{"view":"Both"}`), `"tools":["side0","a"]`) // and not ab, which is offered already
		for _, tool := range []string{"side0", "a"} {
			contains(t, a.call(tool, `{}`), `"success":true`)
		}
		banning := a.start("ban", `{}`)
		for s.total.Load() == 0 {
			a.Eval(`new Promise((resume) => setTimeout(resume, 10))`)
		}
		contains(t, a.call("cancel_call", `{"tool":"ban"}`), `"outcome":"stopped"`)
		contains(t, text(banning()), "CANCELLED")
		a.call("buy", `{"count":1}`)
		contains(t, a.call("cancel_call", `{"tool":"buy"}`), `"outcome":"finished"`)
		console(t, a.Page)
	})
}

func TestTwoModulesCompileTogether(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, newSite(t, webmcp.WithRefresh()).registry.Manifest())
	equal(t, os.CopyFS(filepath.Join(dir, "other"), bundleOf(t, reporter([]string{"where"}, webmcp.WithRefresh()).Manifest())), nil)
	equal(t, os.WriteFile(filepath.Join(dir, "two.ts"), []byte(readFile(t, "testdata/two-modules.ts")), 0o644), nil)
	equal(t, run(t, dir, npm(t, ".bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "--types", "", "two.ts"), "")
}

func TestAToolInAFrameOfAnotherOrigin(t *testing.T) {
	t.Parallel()
	s, widget := newSite(t), newSite(t)
	frame := strings.Replace(widget.page("/frame", `<script>onmessage = async ({source}) => source.postMessage(await m.status(), "*")</script>`), "127.0.0.1", "localhost", 1)
	p := webmcptest.Open(t, s.bare("/allowed", `<iframe allow="tools" src="`+frame+`"></iframe>`))
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, widget.total.Load(), 1)

	p.Navigate(s.bare("/refused", `<iframe src="`+frame+`"></iframe>`))
	contains(t, p.Eval(`new Promise((resolve) => { onmessage = ({data}) => resolve(data); frames[0].postMessage(0, "*"); })`), `allow=\"tools\"`)
}

func TestNobodyIsAskedInAHiddenFrame(t *testing.T) {
	t.Parallel()
	type Review struct {
		webmcp.Tool `name:"review" description:"Review." form:"review"`
	}
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Review]) })
	own := s.page("/frame", `<p data-webmcp-scope="danger"></p><form {{webmcpForm "review"}}><button>Go</button></form>`)
	other := strings.Replace(own, "127.0.0.1", "localhost", 1)
	p := webmcptest.Open(t, "about:blank")
	for i, frame := range [][2]string{{own, "display: none"}, {own, "visibility: hidden"}, {other, "display: none"}, {other, "width: 1px; height: 1px"}} {
		p.Navigate(s.bare(fmt.Sprint("/page", i), `<iframe allow="tools" src="`+frame[0]+`" style="`+frame[1]+`"></iframe>`))
		contains(t, text(p.Call("erase", `{"path":"x"}`)), "CONFLICT", "frame that is hidden")
		contains(t, text(p.Call("review", "")), "frame that is hidden")

		p.Eval(`document.querySelector("iframe").style = "width: 600px; height: 400px"`)
		p.Eval(`new Promise((resume) => requestAnimationFrame(() => requestAnimationFrame(resume)))`)
		call := p.Start("erase", `{"path":"x"}`)
		call.Question()
		p.Eval(`document.querySelector("iframe").style = "` + frame[1] + `"`)
		contains(t, text(call.Wait()), "frame that is hidden")
	}
	equal(t, s.count("/webmcp/call/"), 0)
}

func TestAnEndpointThatHasMoved(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mux.HandleFunc("/old/", func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, strings.Replace(req.URL.Path, "/old/", "/webmcp/", 1), http.StatusPermanentRedirect)
	})
	s.mux.HandleFunc("/private/", func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, "/page?next="+req.URL.Path, http.StatusFound)
	})
	p := s.open(`<meta name="webmcp-endpoint" content="/old/"><p data-webmcp-scope="danger"></p>`)
	for _, tool := range []string{"echo", "add", "erase"} {
		result := text(p.Call(tool, ""))
		contains(t, result, "UNAVAILABLE", "redirects to "+s.URL+"/webmcp/")
		equal(t, strings.Contains(result, "sign in"), false)
	}
	p.Eval(`m.configure({endpoint: "/private/"})`)
	contains(t, text(p.Call("add", `{"n":1}`)), "UNAUTHENTICATED", "sign in")
	equal(t, s.traceCount(), 0)
}

func TestATokenStaysFromAWidgetsServer(t *testing.T) {
	t.Parallel()
	s, remote := newSite(t), newSite(t)
	remote.mount("/widget/", reporter([]string{"where"}, webmcp.WithTrustedOrigins(s.URL)))
	s.script("/bundled.js", script(t, s.registry.Manifest()))
	const token = `<meta name="csrf" content="page's"><meta name="webmcp-header" content="X-Token" data-meta="csrf">`
	named, widget := `<meta name="webmcp-endpoint" content="`+remote.URL+`/widget/">`, `import("`+remote.URL+`/widget/tools.js")`

	// The widget is loaded before the site's own bundle.
	p := webmcptest.Open(t, s.bare("/first", token))
	equal(t, p.Eval(widget+`.then(({tools}) => tools.where()).then(({data}) => data)`), `"/widget/call/where"`)

	// A tag names the widget's endpoint, and no script element loads it.
	p.Navigate(s.bare("/named", token+named))
	p.Eval(widget + `.then(() => import("/bundled.js")).then(() => 0)`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, s.lastHeader("X-Token"), "page's")
	equal(t, string(p.Call("where", "").Data), `"/widget/call/where"`)

	// With no other bundle, the endpoint that the page names is its own.
	p.Navigate(s.URL + "/named")
	p.Eval(widget + `.then(() => 0)`)
	equal(t, string(p.Call("where", "").Data), `"/widget/call/where page's"`)
}

// webpack puts the source file's address in the place of import.meta.url.
func TestAHotReloadThatChangesEveryTool(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	built := func(file, tool string) string {
		return strings.ReplaceAll(script(t, reporter([]string{tool}).Manifest()), "import.meta.url", `"file:///src/`+file+`"`)
	}
	s.script("/before.js", built("app/tools.js", "before"))
	s.script("/after.js", built("app/tools.js", "after"))
	s.script("/twin.js", built("twin/tools.js", "after"))
	p := webmcptest.Open(t, s.bare("/page", `<script type="module" src="/before.js"></script>`))
	p.WaitTools("before")
	equal(t, p.Eval(`import("/after.js").then(() => __webmcp.status())`), `{"tools":["after"]}`)
	contains(t, p.Eval(`import("/twin.js").then(({status}) => status())`), "name-clash")
}

func TestHotReloadsInAHostWithLimits(t *testing.T) {
	t.Parallel()
	p := newSite(t).openWithLimits(`<p data-webmcp-scope="a"></p>`)
	p.Eval(`(async () => { for (let i = 0; i < 12; i++) await (await import("/webmcp/tools.js?t=" + i)).status(); })()`)
	equal(t, p.Eval(`[host.off, host.changes]`), `["",1]`)
	contains(t, p.Eval(`host.call("a")`), `"success":true`)
}

func TestAPageAndItsFrameUnderAPrefix(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mount("/site/webmcp/", reporter([]string{"outer"}))
	s.mount("/site/help/webmcp/", reporter([]string{"inner"}))
	s.bare("/site/help/{$}", `<script type="module" src="webmcp/tools.js"></script>`)
	p := webmcptest.Open(t, s.bare("/site/items/7", `<base href="/site/"><script type="module" src="webmcp/tools.js"></script><iframe src="help/"></iframe>`))
	p.WaitTools("outer", "inner")
	p.Eval(`history.pushState(0, "", "/site/a/b/c")`)
	equal(t, string(p.Call("outer", "").Data), `"/site/webmcp/call/outer"`)
	equal(t, string(p.Call("inner", "").Data), `"/site/help/webmcp/call/inner"`)
	p.Eval(`document.querySelector("iframe").remove()`)
	p.WaitTools("outer")
	console(t, p)
}
