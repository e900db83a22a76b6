package jsgen_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type Post struct {
	webmcp.Tool `name:"post" description:"Publish a post." form:"auto" hints:"consequential"`
	Title       string   `json:"title" description:"In café style." jsonschema:"minLength=1,pattern=^[a-z]+$"`
	Text        string   `json:"text,omitempty"`
	Price       float64  `json:"price,omitempty"`
	Copies      int64    `json:"copies,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Tone        string   `json:"tone,omitempty" description:"How it sounds."`
	Hours       string   `json:"hours,omitempty" jsonschema:"format=time"`
}

const postForm = `<form method="post" action="/post" {{webmcpForm "post"}}>
	<input name="title"><textarea name="text"></textarea><input type="number" name="price" step="any"><input type="number" name="copies">
	<input type="checkbox" name="tags" value="news"><input type="radio" name="tone" value="dry"><input type="radio" name="tone" value="warm">
	<input name="hours"><button>Post</button></form>`

// blog is a site whose form redirects to /posted. Its total counts the posts.
func blog(t *testing.T) *site {
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, counted[Post](s)) })
	s.mux.Handle("POST /post", s.registry.FormHandler("post", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error == nil {
			http.Redirect(w, req, "/posted", http.StatusSeeOther)
		}
	}))
	s.page("/{$}", polyfillMeta+postForm+`<textarea id="elsewhere"></textarea>`)
	return s
}

func TestFormsToolIsAsDeclared(t *testing.T) {
	t.Parallel()
	inEachHost(t, blog, func(t *testing.T, s *site, a visitor) {
		s.page("/posted", polyfillMeta+strings.Replace(postForm, `<input type="checkbox" name="tags" value="news">`, "", 1))
		a.waitTools("post")
		_, schema := a.listing("post")
		contains(t, schema, "In café style.", `"minLength":1`, `"pattern":"^[a-z]+$"`, "How it sounds.", `"enum":["dry","warm"]`, `"enum":["news"]`)
		if !a.polyfill {
			equal(t, a.Tools()[2].Hints.Consequential, true)
		}
		contains(t, a.call("post", `{"title":"a","copies":"25.000"}`), "INVALID_INPUT", "copies")
		contains(t, a.call("post", `{"title":"a","hours":"09:00-17:00"}`), "INVALID_INPUT", "hours")
		const input = `{"title":"a","price":12345.67,"copies":2147483648,"tags":["news"]}`
		equal(t, a.call("post", input), `{"success":true,"data":`+input+`}`)

		a.Wait(`location.pathname === "/posted"`)
		equal(t, a.call("post", `{"title":"b","tags":[]}`), `{"success":true,"data":{"title":"b"}}`)
	})
}

func TestFormNeitherSendsNorErasesADraft(t *testing.T) {
	t.Parallel()
	inEachHost(t, blog, func(t *testing.T, s *site, a visitor) {
		a.Type("[name=text]", "Half a thou")
		contains(t, a.call("post", `{"title":"a"}`), "CONFLICT")
		contains(t, a.call("post", `{"title":"a","text":"Mine"}`), "CONFLICT")
		equal(t, a.Eval(`document.forms[0].text.value`), `"Half a thou"`)
		equal(t, s.total.Load(), 0)

		a.Eval(`document.forms[0].reset()`)
		a.Type("#elsewhere", "A note")
		contains(t, a.Eval(`m.callTool("post", {title: "a"}, "agent")`), `"success":true`, "would erase what the person has typed")
		contains(t, a.call("add", `{"n":1}`), `"data":2`)
		equal(t, a.Eval(`elsewhere.value`), `"A note"`)
		equal(t, s.count("/posted"), 0)
	})
}

func TestCallWhileThePageIsLeavingDoesNotRun(t *testing.T) {
	t.Parallel()
	s := blog(t)
	arrived, release := context.WithCancel(t.Context())
	defer release()
	s.mux.HandleFunc("GET /posted", func(http.ResponseWriter, *http.Request) { <-arrived.Done() })
	// The protocol holds an outside agent's call back during a navigation, so this agent is in the page.
	s.mux.HandleFunc("POST /told", func(_ http.ResponseWriter, req *http.Request) {
		contains(t, req.FormValue("first"), `"success":true`, `"loading":true`)
		contains(t, req.FormValue("second"), "CONFLICT", "was not run")
		release()
	})
	p := s.open(postForm)
	waitTools(p, "post")
	p.Eval(`document.modelContext.getTools().then(async (tools) => {
		const call = (name, input) => document.modelContext.executeTool(tools.find((tool) => tool.name === name), input);
		const first = await call("post", {title: "a"});
		await new Promise((resume) => setTimeout(resume, 150));
		fetch("/told", {method: "POST", body: new URLSearchParams({first, second: await call("add", {n: 1})})});
	}); 0`)
	p.Wait(`location.pathname === "/posted"`)
	equal(t, s.total.Load(), 1)
}

// A control hides the property of its form that has the same name.
func TestControlMayHaveAnyName(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open("")
	names := strings.Split(strings.Trim(p.Eval(`{ const all = []; for (const key in document.createElement("form")) all.push(key); all.join() }`), `"`), ",")
	var controls strings.Builder
	for _, name := range names {
		if name != "name" {
			fmt.Fprintf(&controls, `<input type="hidden" name="%s">`, name)
		}
	}
	contains(t, controls.String(), `"matches"`, `"getAttribute"`, `"parentElement"`)
	p.Navigate(s.page("/names", `<form method="post" action="/order" data-webmcp-scope="a" {{webmcpForm "order"}}>`+controls.String()+orderControls+
		`<a href="/b" data-webmcp-opens="b">B</a></form>`))
	waitTools(p, "a", "ab", "order", "open_view")
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
	console(t, p)
}

func TestMarkupThatWouldMisleadIsWarnedOf(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(`<p>A visitor wrote: <meta name="webmcp-endpoint" content="/elsewhere/"></p>`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	console(t, p, "ignored outside <head>")

	p.Navigate(s.page("/zoneless", `<form {{webmcpForm "order"}}><input type="datetime-local" name="by"></form>`))
	waitTools(p, "order")
	console(t, p, "which has no zone")
}

func TestCallsRunAfterAnAddressThatIsNoPage(t *testing.T) {
	t.Parallel()
	s := blog(t)
	s.mux.HandleFunc("GET /posted", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	p := s.open(postForm)
	speedUp(t, p, 5)
	equal(t, p.Call("post", `{"title":"a"}`).Loading, true)
	p.Eval(`new Promise((resume) => setTimeout(resume, 2000))`)
	contains(t, text(p.Call("echo", "")), `"success":true`)
	contains(t, text(p.Call("add", `{"n":1}`)), `"data":2`)
}

func TestHeldWriteDoesNotRunIfASlowPageComes(t *testing.T) {
	t.Parallel()
	s := blog(t)
	arrived, release := context.WithCancel(t.Context())
	defer release()
	s.mux.HandleFunc("GET /posted", func(http.ResponseWriter, *http.Request) { <-arrived.Done() })
	s.mux.HandleFunc("GET /called", func(http.ResponseWriter, *http.Request) { release() })
	p := s.open(postForm)
	waitTools(p, "post")
	p.Eval(`document.modelContext.getTools().then(async (tools) => {
		const call = (name, input) => document.modelContext.executeTool(tools.find((tool) => tool.name === name), input);
		await call("post", {title: "a"});
		setTimeout(call, 1500, "add", {n: 1});
		setTimeout(fetch, 2500, "/called");
	}); 0`)
	p.Wait(`location.pathname === "/posted"`)
	equal(t, s.total.Load(), 1)
}
