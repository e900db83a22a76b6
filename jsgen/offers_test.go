package jsgen_test

import (
	"cmp"
	"context"
	"html/template"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type Move struct {
	webmcp.Tool `name:"move" title:"Move a task" description:"Move a task." scope:"board" confirm:"true"`

	TaskID      int `json:"taskId" from:"scope" choices:"scope" jsonschema:"title=Task"`
	MilestoneID int `json:"milestoneId" choices:"scope" jsonschema:"title=Milestone"`
	Lines       []struct {
		Sizes []string `json:"sizes" choices:"scope"`
	} `json:"lines,omitempty"`
}

func TestLiveChoices(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Move]) })
		page := template.Must(template.New("").Funcs(s.registry.FuncMap()).Parse(head + polyfillMeta + expose + `
			<meta name="webmcp-confirm-words" content='{"heading":"Darf der Agent „{title}“?","allow":"Ja","decline":"Nein",
				"texts":{"Move a task":"Aufgabe verschieben","Move a task.":"Verschiebt sie.","Milestone":"Meilenstein","Task":"Aufgabe"}}'>
			<main {{webmcpScope "board" "taskId" .Task "milestoneId" .Milestones}}></main>`))
		s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
			equal(t, page.Execute(w, map[string][]webmcp.Choice{
				"Task":       {{Value: 7, Label: "Paint"}},
				"Milestones": {{Value: 1, Label: `<b>"Design"</b>`}, {Value: 2, Label: strings.Repeat("long ", 100)}},
			}), nil)
		})
		return s
	}
	inEachHost(t, build, func(t *testing.T, _ *site, a visitor) {
		a.waitTools("move")
		_, schema := a.listing("move")
		contains(t, schema, `"enum":[1,2]`, `"title":"<b>\"Design\"</b>"`, `long…"`)

		wait := a.start("move", `{"milestoneId":"1"}`)
		a.Wait(`document.querySelector("dialog:modal")`)
		equal(t, a.Eval(`[...document.querySelectorAll("dialog :is(h2,p,dt,dd,button)")].map((e) => e.textContent).join("|")`),
			`"Darf der Agent „Aufgabe verschieben“?|Verschiebt sie.|Meilenstein|<b>\"Design\"</b>|Aufgabe|Paint|Nein|Ja"`)
		a.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "choices.png"))
		a.Click(`button[value="allow"]`)
		contains(t, text(wait()), `"taskId":7,"milestoneId":1`)
		a.Eval(`document.querySelector("main").dataset.webmcpValues = '{"taskId":7}'`)

		a.Eval(`document.querySelector("main").dataset.webmcpChoices = '{"milestoneId":[3]}'`)
		a.waitSchema("move", `"enum":[3]`)
		// Chromium drops a schema whose widest character is one like this, unless the runtime adds a wider one.
		a.Eval(`document.querySelector("main").dataset.webmcpChoices = '{"milestoneId":[{"value":4,"label":"Zoë"}]}'`)
		a.waitSchema("move", `"title":"Zoë"`)
		a.Eval(`delete document.querySelector("main").dataset.webmcpChoices; window.end = m.activate("board", {choices: {milestoneId: [], "lines.sizes": ["S", {value: "M", label: "Medium"}]}})`)
		a.waitSchema("move", `"enum":["S","M"]`)
		a.waitSchema("move", "nothing to choose")
		a.Eval(`end(); m.activate("board", {choices: {milestoneId: Array.from({length: 500}, (_, i) => i)}})`)
		a.waitSchema("move", "One of 400 more")

		// The server is the authority, so the page refuses nothing.
		a.Eval(`m.configure({confirm: () => true})`)
		contains(t, a.call("move", `{"milestoneId":999}`), `"milestoneId":999`)
		console(t, a.Page)
		a.Eval(`document.querySelector("main").dataset.webmcpChoices = "{"`)
		console(t, a.Page, "data-webmcp-choices is not JSON")
	})
}

type (
	Ban struct {
		webmcp.Tool `name:"ban" description:"Ban a user."`
	}
	Audit struct {
		webmcp.Tool `name:"audit" description:"Read the log." scope:"a"`
	}
	Invite struct {
		webmcp.Tool `name:"invite" description:"Invite a user." form:"auto"`
	}
	Become struct {
		webmcp.Tool `name:"become" description:"Change role."`
		Role        string `json:"role"`
	}
)

func TestOnlyAuthorizedToolsAreOffered(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		admin := webmcp.Authorize(func(ctx context.Context) error {
			if role, err := webmcp.CallFrom(ctx).Request.Cookie("role"); err != nil || role.Value != "admin" {
				return webmcp.Errorf(webmcp.CodeForbidden, "Admins only.")
			}
			return nil
		})
		s := newSiteWith(t, func(s *site) {
			webmcp.Handle(s.registry, same[Ban], admin)
			webmcp.Handle(s.registry, same[Audit], admin)
			webmcp.Handle(s.registry, same[Invite], admin)
			webmcp.Handle(s.registry, func(ctx context.Context, in Become) (bool, error) {
				webmcp.SetCookie(ctx, &http.Cookie{Name: "role", Value: in.Role, Path: "/"})
				return true, nil
			})
		}, webmcp.WithAuthorizedOnly())
		s.page("/{$}", polyfillMeta+`<a href="/a" data-webmcp-opens="a">A</a><form {{webmcpForm "invite"}}><button>Go</button></form>
			<form id="session" method="post" action="/session"></form>`)
		s.mux.HandleFunc("POST /session", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		s.serveNPM("/htmx.js", "htmx.org/dist/htmx.esm.js")
		s.serveNPM("/htmx4.js", "htmx4/dist/htmx.esm.js")
		s.serveNPM("/turbo.js", "@hotwired/turbo/dist/turbo.es2017-esm.js")
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		a.waitTools("become", "open_view")
		a.waitSchema("open_view", "Has the tools: a, ab.")
		equal(t, s.traceCount(), 0)

		a.call("become", `{"role":"admin"}`)
		contains(t, a.Eval(`m.status()`), `"ban"`)
		a.waitTools("become", "open_view", "ban", "invite")
		a.waitSchema("open_view", "Has the tools: a, ab, audit.")

		a.Eval(`document.cookie = "role=guest"`)
		contains(t, a.call("ban", `{}`), "FORBIDDEN")
		a.waitTools("become", "open_view")

		// The person signs in with no page load.
		for _, signIn := range []string{
			`history.pushState(0, "", "/account")`,
			`location.hash = "/inbox"`,
			`import("/htmx.js").then(({default: htmx}) => htmx.ajax("POST", "/session", {swap: "none"}))`,
			`import("/htmx4.js").then(({default: htmx}) => htmx.ajax("POST", "/session", {swap: "none"})).then(() => 0)`,
			`import("/turbo.js").then(() => document.querySelector("#session").requestSubmit())`,
		} {
			a.Eval(`document.cookie = "role=admin"; ` + signIn)
			a.waitTools("become", "open_view", "ban", "invite")
			a.call("become", `{"role":"guest"}`)
			a.waitTools("become", "open_view")
		}
		asked := s.count("/webmcp/authorized.json")
		for _, library := range []string{"/htmx.js", "/htmx4.js"} {
			a.Eval(`import("` + library + `").then(({default: htmx}) => htmx.ajax("GET", "/", {swap: "none"})).then(m.status)`)
		}
		equal(t, s.count("/webmcp/authorized.json"), asked)
		console(t, a.Page)
	})
}

func TestOtherTabsHearOfAWrite(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSite(t, webmcp.WithBroadcast())
		s.page("/{$}", polyfillMeta+`<script>window.heard = []; addEventListener("webmcp:broadcast", (event) => heard.push(event.detail))</script>
			<script type="module" src="/webmcp/tools.js?copy"></script>`)
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		other := a.NewTab(s.URL)
		other.Wait(`window.m`)
		a.Navigate(s.URL) // This brings the tab to the front.
		a.call("echo", `{}`)
		a.call("add", `{"n":"x"}`)
		a.call("add", `{"n":1}`)
		other.Wait(`heard.length`)
		equal(t, other.Eval(`heard`), `[{"tool":"add","source":"agent"}]`)
		equal(t, a.Eval(`heard`), `[]`)
	})
}

func TestServiceWorkerCannotKeepTheListOfAuthorizedTools(t *testing.T) {
	t.Parallel()
	var isAdmin atomic.Bool
	isAdmin.Store(true)
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, same[Ban], webmcp.Authorize(func(context.Context) error {
			if !isAdmin.Load() {
				return webmcp.Errorf(webmcp.CodeForbidden, "Admins only.")
			}
			return nil
		}))
	}, webmcp.WithAuthorizedOnly())
	s.script("/worker.js", `onfetch = (event) => { if (event.request.method === "GET") event.respondWith(caches.open("all").then(async (cache) =>
		await cache.match(event.request) ?? cache.add(event.request).then(() => cache.match(event.request)))); };`)
	p := s.open("")
	p.Eval(`navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => 0)`)
	p.Navigate(s.URL + "/page")
	equal(t, p.Eval(`!!navigator.serviceWorker.controller`), "true")
	waitTools(p, "ban")
	isAdmin.Store(false)
	p.Navigate(s.URL + "/page")
	equal(t, p.Eval(`m.status().then((status) => status.tools.sort())`), `["add","echo"]`)
}

func TestChoicesReachQuotedNumbersUnionsAndMaps(t *testing.T) {
	t.Parallel()
	type (
		target any
		lane   struct {
			Lane string `json:"lane" choices:"scope"`
		}
		bin  struct{}
		send struct {
			webmcp.Tool `name:"send" description:"Send a card." scope:"board"`

			ID     int64            `json:"id,string" choices:"scope"`
			To     target           `json:"to"`
			Counts map[string][]int `json:"counts" choices:"scope"`
		}
	)
	build := func(t *testing.T) *site {
		targets := schema.Union("kind", map[string]target{"bin": bin{}, "lane": lane{}})
		s := newSiteWith(t, func(s *site) {
			webmcp.Handle(s.registry, same[send], webmcp.ForInput(targets), webmcp.ForResult(targets))
		})
		s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(head + polyfillMeta + expose + `<main data-webmcp-scope="board" data-webmcp-choices='{"id":[7],"to.lane":["Done"],"counts":[3]}'></main>`))
		})
		return s
	}
	inEachHost(t, build, func(t *testing.T, _ *site, a visitor) {
		a.waitTools("send")
		_, listed := a.listing("send")
		contains(t, listed, `"enum":["7"]`, `"enum":["Done"]`, `"enum":[3]`)
		contains(t, a.call("send", `{"id":"7","to":{"kind":"lane","lane":"Done"},"counts":{"a":[3]}}`), `"success":true`)
	})
}

func TestChoicesChangeWhileTheirToolRuns(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Move]) })
	a := visitor{Page: s.open(`<main {{webmcpScope "board" "taskId" 7}}></main>`), t: t}
	a.Eval(`m.configure({confirm: () => new Promise((answer) => { window.answer = answer; })})`)
	wait := a.start("move", `{"milestoneId":1}`)
	a.Wait(`window.answer`)
	a.Eval(`document.querySelector("main").dataset.webmcpChoices = '{"milestoneId":[3]}'`)
	a.waitSchema("move", `"enum":[3]`)
	a.Eval(`answer(true)`)
	contains(t, text(wait()), `"milestoneId":1`)
}
