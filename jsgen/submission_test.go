package jsgen_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type (
	Order struct {
		webmcp.Tool `name:"order" description:"Order a card." form:"auto"`
		Name        string     `json:"name" jsonschema:"minLength=2"`
		Gift        bool       `json:"gift,omitempty"`
		Copies      int        `json:"copies,omitempty" jsonschema:"minimum=1,maximum=9"`
		Paper       string     `json:"paper,omitempty"`
		Ink         string     `json:"ink,omitempty"`
		Rush        *bool      `json:"rush,omitempty"`
		By          *time.Time `json:"by,omitempty"`
	}
	Pay struct {
		webmcp.Tool `name:"pay" description:"Pay a bill." form:"review"`
		Name        string `json:"name"`
	}
	Find struct {
		webmcp.Tool `name:"find" description:"Find a card." form:"auto" hints:"readonly"`
		Name        string `json:"name"`
	}
)

const (
	orderControls = `<input id="who" name="name"><input type="checkbox" name="gift"><button>Order</button>`
	orderForm     = `<form method="post" action="/order" {{webmcpForm "order"}}>` + orderControls + `</form>`
	polyfillTag   = `<meta name="webmcp-polyfill" content="/polyfill.js">`
)

// shop is a site whose forms stay on their page. Its total counts the writes that ran.
func shop(t *testing.T, options ...webmcp.Option) *site {
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, counted[Order](s))
		webmcp.Handle(s.registry, counted[Pay](s))
		webmcp.Handle(s.registry, same[Find])
	}, options...)
	for _, tool := range []string{"order", "pay"} {
		s.mux.Handle("/"+tool, s.registry.FormHandler(tool, func(w http.ResponseWriter, _ *http.Request, _ webmcp.Result) {
			w.WriteHeader(http.StatusNoContent)
		}))
	}
	s.serveNPM("/polyfill.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
	s.serveNPM("/htmx.js", "htmx.org/dist/htmx.min.js")
	return s
}

func counted[In any](s *site) func(context.Context, In) (In, error) {
	return func(_ context.Context, in In) (In, error) {
		s.total.Add(1)
		return in, nil
	}
}

// An agent calls tools in one kind of host, and returns each result as JSON, or else the host's error.
type agent struct {
	*webmcptest.Page
	call func(tool, input string) string
}

// inEachFormHost runs a test with native WebMCP, and with the polyfill, which a page must name.
func inEachFormHost(t *testing.T, test func(*testing.T, *site, agent)) {
	t.Run("native", func(t *testing.T) {
		s := shop(t)
		p := s.open("")
		test(t, s, agent{p, func(tool, input string) string { return text(p.Call(tool, input)) }})
	})
	t.Run("polyfill", func(t *testing.T) {
		s := shop(t)
		p := s.open("", noAPI)
		test(t, s, agent{p, func(tool, input string) string {
			find := fmt.Sprintf(`document.modelContext?.getTools().then((tools) => tools.find((tool) => tool.name === %q))`, tool)
			p.Wait(find)
			return p.Eval(fmt.Sprintf(`%s.then((tool) => document.modelContext.executeTool(tool, %q)).then(JSON.parse, String)`, find, input))
		}})
	})
}

// bundleWithNPM serves a script of testdata with the npm packages that it imports.
func (s *site) bundleWithNPM(path, file string) {
	built := api.Build(api.BuildOptions{EntryPoints: []string{file}, Bundle: true, NodePaths: []string{npm(s.t, "")}})
	if len(built.Errors) > 0 {
		s.t.Fatal(built.Errors[0].Text)
	}
	s.script(path, string(built.OutputFiles[0].Contents))
}

func TestAgentSubmitsAFormThatAScriptWouldSend(t *testing.T) {
	const htmx, tool = `<script src="/htmx.js"></script>`, ` {{webmcpForm "order"}}>` + orderControls + `</form>`
	pages := []struct{ name, html string }{
		{"hx-post", htmx + `<form hx-post="/order"` + tool},
		{"hx-boost", htmx + `<body hx-boost="true">` + orderForm},
		{"hx-put", htmx + `<form hx-put="/order"` + tool},
		{"turbo", `<script src="/turbo.js"></script>` + orderForm},
		{"react", `<div id="root"></div><script src="/react.js"></script>`},
		{"no-action", `<form method="post" onsubmit="fetch('/order', {method: 'POST', body: new FormData(this)}); return false"` + tool},
		{"form.submit", `<form method="post" action="/order" onsubmit="this.submit(); return false"` + tool},
		{"reset-on-write", orderForm + `<script>addEventListener("webmcp:write", () => document.forms[0].reset())</script>`},
		{"removed-on-write", orderForm + `<script>addEventListener("webmcp:write", () => document.forms[0].remove())</script>`},
		{"controls-that-hide-properties", `<form method="post" action="/order" {{webmcpForm "order"}}>
			<input type="hidden" name="action"><input type="hidden" name="elements">` + orderControls + `</form>`},
		{"shadow-root", `<div><template shadowrootmode="open">` + orderForm + `</template></div>`},
	}
	inEachFormHost(t, func(t *testing.T, s *site, a agent) {
		s.serveNPM("/turbo.js", "@hotwired/turbo/dist/turbo.es2017-umd.js")
		s.bundleWithNPM("/react.js", "testdata/react-form.js")
		for _, page := range pages {
			t.Run(page.name, func(t *testing.T) {
				s.total.Store(0)
				a.Navigate(s.page("/"+page.name, polyfillTag+page.html))
				equal(t, a.call("order", `{"name":"Ada","gift":true}`), `{"success":true,"data":{"name":"Ada","gift":true}}`)
				equal(t, s.lastTrace().Source, "agent")
				equal(t, s.lastHeader("Idempotency-Key") != "", true)
				a.Eval(`fetch("/page")`) // A post of the page's own would have left before this.
				equal(t, s.total.Load(), 1)
			})
		}
	})
}

func TestPersonsSubmissionIsLeftToThePage(t *testing.T) {
	s := shop(t)
	p := s.open(`<script src="/htmx.js"></script><form hx-post="/order" hx-on::after-request="window.sent = true" {{webmcpForm "order"}}>` + orderControls + `</form>`)
	p.Type("#who", "Ada\r")
	p.Wait(`window.sent`)
	equal(t, s.lastHeader("Hx-Request"), "true")
	equal(t, s.lastTrace().Source, "human")

	p.Navigate(s.page("/manual", `<form data-webmcp-manual {{webmcpForm "order"}}
		onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('mine'))">`+orderControls+`</form>`))
	contains(t, text(p.Call("order", `{"name":"Bob"}`)), `"data":"mine"`)
	equal(t, s.total.Load(), 1)
}

func TestFormsThatDrawAWarning(t *testing.T) {
	s := shop(t)
	const listen = `<script>console.warn = (text) => { window.warning = text; }</script>`
	p := s.open(listen + strings.Replace(orderForm, "<button>", "<button>Save</button><button>", 1))
	p.Wait(`window.warning?.includes("several submit buttons")`)

	p.Navigate(s.page("/closed", listen+`<div><template shadowrootmode="closed">`+orderForm+`</template></div>`))
	p.Start("order", `{"name":"Ada"}`)
	p.Wait(`window.warning?.includes("closed shadow root")`)
}

func TestShadowFormThatTheAgentLeavesAsItIs(t *testing.T) {
	s := shop(t)
	p := s.open(`<div><template shadowrootmode="open">` + strings.Replace(orderForm, `name="name"`, `name="name" value="Ada"`, 1) + `</template></div>`)
	p.Eval(`m.status().then(() => new Promise((resume) => setTimeout(resume, 200)))`)
	equal(t, text(p.Call("order", "")), `{"success":true,"data":{"name":"Ada"}}`)
	equal(t, s.lastTrace().Source, "agent")
}

func TestCallInheritsNothingFromAnEarlierCall(t *testing.T) {
	inEachFormHost(t, func(t *testing.T, s *site, a agent) {
		a.Navigate(s.page("/form", polyfillTag+`<form method="post" action="/order" {{webmcpForm "order"}}>
			<input type="number" name="copies" min="1"><select name="paper"><option>matt<option selected>gloss</select>
			<input type="radio" name="ink" value="black" checked><input type="radio" name="ink" value="red">`+orderControls+`</form>`))
		const plain = `{"success":true,"data":{"name":"Bob","paper":"gloss","ink":"black"}}`
		for _, earlier := range []struct{ name, input, want string }{
			{"a success", `{"ink":"red","name":"Ada","gift":true,"copies":2,"paper":"matt"}`, `"gift":true,"copies":2,"paper":"matt","ink":"red"`},
			{"the server's refusal", `{"name":"Ada","copies":50}`, "INVALID_INPUT"},
			{"a value that no control takes", `{"gift":true,"paper":"vellum"}`, "Invalid value"},
			{"the browser's refusal", `{"name":"Ada","copies":0}`, "validation failed"},
		} {
			t.Run("after "+earlier.name, func(t *testing.T) {
				contains(t, a.call("order", earlier.input), earlier.want)
				equal(t, a.call("order", `{"name":"Bob"}`), plain)
			})
		}
		t.Run("what the person put there stays", func(t *testing.T) {
			a.Type("#who", "Cy")
			a.Click("[name=gift]")
			a.Eval(`new Promise((resume) => setTimeout(resume))`)
			contains(t, a.call("order", `{"name":"Ada","gift":false}`), `{"name":"Ada","paper"`)
			contains(t, a.call("order", `{}`), `{"name":"Cy","gift":true`)
		})
		t.Run("a keystroke just before a fill stays", func(t *testing.T) {
			equal(t, a.Eval(`who.value = "Cyd"; who.dispatchEvent(new InputEvent("input", {inputType: "insertText"}));
				who.value = "Ada"; who.dispatchEvent(new Event("input"));
				dispatchEvent(Object.assign(new Event("toolactivated"), {toolName: "order"}));
				Promise.resolve().then(() => who.value)`), `"Cyd"`)
		})
		t.Run("React's state follows", func(t *testing.T) {
			s.bundleWithNPM("/react.js", "testdata/react-form.js")
			a.Navigate(s.page("/react", polyfillTag+`<div id="root"></div><script src="/react.js"></script>`))
			a.Type("#who", "Cy")
			contains(t, a.call("order", `{"name":"Ada"}`), `"name":"Ada"`)
			equal(t, a.Eval(`[who.value, document.querySelector("output").value]`), `["Cy","Cy"]`)
		})
	})
}

const payForm = `<script src="/htmx.js"></script><form hx-post="/pay" {{webmcpForm "pay"}}><input id="who" name="name" value="Nobody"><button>Pay</button></form>`

func TestCancelledReviewIsUndone(t *testing.T) {
	p := shop(t).open(payForm)
	call := p.Start("pay", `{"name":"Ada"}`)
	p.Wait(`who.value === "Ada"`)
	call.Cancel()
	p.Wait(`who.value === "Nobody"`)
}

func TestFormThatThePersonReviews(t *testing.T) {
	s := shop(t)
	p := s.open(payForm)
	waitTools(p, "pay")
	contains(t, p.Tools()[2].Description, "Pay a bill.", "waits until the person submits")
	call := p.Start("pay", `{"name":"Bob"}`)
	p.Wait(`who.value === "Bob"`)
	p.Eval(`for (const click of [1, 2]) document.querySelector("button").click()`)
	equal(t, text(call.Wait()), `{"success":true,"data":{"name":"Bob"}}`)
	p.Eval(`fetch("/page")`)
	equal(t, s.total.Load(), 1)
	equal(t, p.Eval(`who.value`), `"Nobody"`)
	console(t, p)
}

func TestPrefilledFormWhereTheHostHasNoFormTools(t *testing.T) {
	s := shop(t)
	p := s.open(`<script>window.got = {}; document.modelContext = {registerTool(tool) { got[tool.name] = tool; }};</script>
		<form method="post" action="/order" {{webmcpForm "order"}}><input name="name" value="Ada"><input type="checkbox" name="gift" checked>
		<input type="number" name="copies" value="3"><input type="datetime-local" name="by" value="2027-03-12T09:30"></form>`, noAPI)
	equal(t, p.Eval(`got.order.execute({copies: 4})`), `{"success":true,"data":{"name":"Ada","gift":true,"copies":4,"by":"2027-03-12T09:30:00Z"}}`)
	contains(t, p.Eval(`got.order.execute({gift: false})`), `{"name":"Ada","copies":3,`)
	contains(t, p.Eval(`got.order.execute({copise: 4})`), "INVALID_INPUT", "copise")
	equal(t, p.Eval(`m.tools.order({name: "Bob"})`), `{"success":true,"data":{"name":"Bob"}}`)
}

func TestAgentUnticksAnOptionalCheckbox(t *testing.T) {
	p := shop(t).open(strings.Replace(orderForm, "<button>", `<input type="checkbox" name="rush" checked><button>`, 1))
	equal(t, text(p.Call("order", `{"name":"Ada","rush":false}`)), `{"success":true,"data":{"name":"Ada","rush":false}}`)
}

func TestFileThatThePersonChoseReachesTheHandler(t *testing.T) {
	s := shop(t)
	s.mux.Handle("POST /upload", s.registry.FormHandler("order", func(w http.ResponseWriter, req *http.Request, _ webmcp.Result) {
		_, file, err := req.FormFile("photo")
		if err == nil {
			http.Redirect(w, req, "/page?got="+file.Filename, http.StatusSeeOther)
		}
	}))
	p := s.open(`<form method="post" action="/upload" enctype="multipart/form-data" {{webmcpForm "order"}}><input type="file" id="photo" name="photo">` + orderControls + `</form>`)
	p.Eval(`const chosen = new DataTransfer(); chosen.items.add(new File(["x"], "cat.png")); photo.files = chosen.files; 0`)
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
	p.Wait(`location.search === "?got=cat.png"`)
}

func TestFormWithTheMethodGET(t *testing.T) {
	s := shop(t)
	s.mux.Handle("GET /found", s.registry.FormHandler("find", func(w http.ResponseWriter, _ *http.Request, result webmcp.Result) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(result.Data)
	}))
	p := s.open(`<form method="get" action="/found" {{webmcpForm "find"}}><input name="name"></form>`)
	equal(t, text(p.Call("find", `{"name":"a b"}`)), `{"success":true,"data":{"name":"a b"}}`)
	p.Wait(`location.pathname + location.search === "/found?name=a+b" && document.body.innerText === '{"name":"a b"}'`)
}

func TestFormPostWhoseReplyIsNoResult(t *testing.T) {
	s := shop(t)
	p := s.open("")
	order := s.registry.FormHandler("order", func(http.ResponseWriter, *http.Request, webmcp.Result) {})
	for _, each := range []struct {
		name    string
		handler http.HandlerFunc
		want    string
	}{
		{"lost", func(w http.ResponseWriter, req *http.Request) {
			order.ServeHTTP(httptest.NewRecorder(), req)
			cutOff(w)
		}, `{"success":true,"data":{"name":"Ada"}}`},
		// These two handlers are the application's own, and would run the write again if they were asked after it.
		{"redirect", func(w http.ResponseWriter, req *http.Request) {
			s.total.Add(1)
			http.Redirect(w, req, "/page", http.StatusSeeOther)
		}, "OUTCOME_UNKNOWN"},
		{"gateway", func(w http.ResponseWriter, _ *http.Request) {
			s.total.Add(1)
			w.WriteHeader(http.StatusBadGateway)
		}, "OUTCOME_UNKNOWN"},
	} {
		t.Run(each.name, func(t *testing.T) {
			s.total.Store(0)
			s.mux.Handle("POST /"+each.name, each.handler)
			p.Navigate(s.page("/"+each.name, strings.Replace(orderForm, "/order", "/"+each.name+"?shop=1", 1)))
			contains(t, text(p.Call("order", `{"name":"Ada"}`)), each.want)
			equal(t, s.total.Load(), 1)
		})
	}
}

func TestFormFromATrustedOrigin(t *testing.T) {
	app := shop(t)
	api := shop(t, webmcp.WithTrustedOrigins(app.URL))
	p := app.open(strings.Replace(orderForm, "/order", api.URL+"/order", 1))
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
	equal(t, api.lastTrace().Source, "agent")
}

func TestFirstReleaseSubmitsAForm(t *testing.T) {
	s := shop(t)
	s.serveFirstRelease()
	p := webmcptest.Open(t, s.bare("/old", orderForm+`<script type="module" src="/first.js"></script>`))
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
}

func TestDoubleClickWithNoScript(t *testing.T) {
	s := shop(t)
	p := webmcptest.Open(t, s.bare("/once", strings.Replace(orderForm, "<button>", "{{webmcpOnce}}<button>", 1)))
	submitted := func(posts int) {
		for deadline := time.Now().Add(30 * time.Second); s.traceCount() < posts; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("got %d posts; want %d", s.traceCount(), posts)
			}
		}
	}
	p.Type("#who", "Ada\r")
	submitted(1)
	p.Click("button")
	submitted(2)
	equal(t, s.total.Load(), 1)
	p.Type("#who", "m\r")
	submitted(3)
	equal(t, s.total.Load(), 2)
}

// A host says that such a call was cancelled, so the agent makes it again.
func TestFormThatChangesWhileItIsSentRunsOnce(t *testing.T) {
	inEachFormHost(t, func(t *testing.T, s *site, a agent) {
		changes := []string{`form.reset()`, `form.replaceWith(form.cloneNode(true))`}
		if strings.HasSuffix(t.Name(), "native") {
			changes = append(changes, `form.gift.disabled = true`)
		}
		url := s.page("/form", polyfillTag+orderForm)
		for _, change := range changes {
			a.Navigate(url)
			s.total.Store(0)
			// The form changes once the request has left, and the reply is held until the host has seen that.
			a.Eval(`const form = document.forms[0], send = fetch;
				window.fetch = async (...request) => {
					window.fetch = send;
					const reply = await send(...request);
					` + change + `;
					await new Promise((resume) => { window.release = resume; });
					return reply;
				};
				addEventListener("webmcp:write", () => { window.written = true; })`)
			equal(t, strings.Contains(a.call("order", `{"name":"Ada"}`), `"success":true`), false)
			a.Eval(`release()`)
			a.Wait(`window.written`)
			console(t, a.Page, "changed while it was being sent")
			contains(t, a.call("order", `{"name":"Bob"}`), `"name":"Bob"`)
			contains(t, a.call("order", `{"name":"Ada"}`), `"name":"Ada"`)
			equal(t, s.total.Load(), 2)
			// That call was answered, so the next is a new one.
			a.call("order", `{"name":"Ada"}`)
			equal(t, s.total.Load(), 3)
		}
	})
}
