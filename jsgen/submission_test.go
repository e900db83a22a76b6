package jsgen_test

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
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
	s.serveNPM("/htmx4.js", "htmx4/dist/htmx.min.js")
	s.serveNPM("/htmx.js", "htmx.org/dist/htmx.min.js")
	return s
}

func counted[In any](s *site) func(context.Context, In) (In, error) {
	return func(_ context.Context, in In) (In, error) {
		s.total.Add(1)
		return in, nil
	}
}

// inEachFormHost runs a test in the shop, with native WebMCP and with the polyfill, which a page must name.
func inEachFormHost(t *testing.T, test func(*testing.T, *site, visitor)) {
	inEachHost(t, func(t *testing.T) *site {
		s := shop(t)
		s.page("/{$}", polyfillMeta)
		return s
	}, test)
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
	t.Parallel()
	const htmx, tool = `<script src="/htmx.js"></script>`, ` {{webmcpForm "order"}}>` + orderControls + `</form>`
	pages := []struct{ name, html string }{
		{"hx-post", htmx + `<form hx-post="/order"` + tool},
		{"hx-action", `<script src="/htmx4.js"></script><form hx-action="/order" hx-method="post"` + tool},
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
	inEachFormHost(t, func(t *testing.T, s *site, a visitor) {
		s.serveNPM("/turbo.js", "@hotwired/turbo/dist/turbo.es2017-umd.js")
		s.bundleWithNPM("/react.js", "testdata/react-form.js")
		for _, page := range pages {
			t.Run(page.name, func(t *testing.T) {
				s.total.Store(0)
				a.Navigate(s.page("/"+page.name, polyfillMeta+page.html))
				equal(t, a.call("order", `{"name":"Ada","gift":true}`), `{"success":true,"data":{"name":"Ada","gift":true}}`)
				equal(t, s.lastTrace().Source, "agent")
				equal(t, s.lastHeader("Webmcp-Form") == "/order", !slices.Contains([]string{"hx-put", "react", "no-action"}, page.name))
				equal(t, s.lastHeader("Idempotency-Key") != "", true)
				a.Eval(`fetch("/page")`) // A post of the page's own would have left before this.
				equal(t, s.total.Load(), 1)
			})
		}
	})
}

func TestPersonsSubmissionIsLeftToThePage(t *testing.T) {
	t.Parallel()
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

func TestShadowFormThatTheAgentLeavesAsItIs(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(`<div><template shadowrootmode="open">` + strings.Replace(orderForm, `name="name"`, `name="name" value="Ada"`, 1) + `</template></div>`)
	p.Eval(`m.status().then(() => new Promise((resume) => setTimeout(resume, 200)))`)
	equal(t, text(p.Call("order", "")), `{"success":true,"data":{"name":"Ada"}}`)
	equal(t, s.lastTrace().Source, "agent")
}

func TestCallInheritsNothingFromAnEarlierCall(t *testing.T) {
	t.Parallel()
	inEachFormHost(t, func(t *testing.T, s *site, a visitor) {
		a.Navigate(s.page("/form", polyfillMeta+`<form method="post" action="/order" {{webmcpForm "order"}}>
			<input type="number" name="copies" min="1"><select name="paper"><option>matt<option selected>gloss</select>
			<input type="radio" name="ink" value="black" checked><input type="radio" name="ink" value="red">`+orderControls+`</form>`))
		const plain = `{"success":true,"data":{"name":"Bob","paper":"gloss","ink":"black"}}`
		for _, earlier := range []struct{ name, input, want string }{
			{"a success", `{"ink":"red","name":"Ada","gift":true,"copies":2,"paper":"matt"}`, `"gift":true,"copies":2,"paper":"matt","ink":"red"`},
			{"the server's refusal", `{"name":"Ada","copies":50}`, "INVALID_INPUT"},
			{"a value that no control takes", `{"gift":true,"paper":"vellum"}`, "offers only"},
			{"the browser's refusal", `{"name":"Ada","copies":0}`, "copies: Value must be"},
		} {
			t.Run("after "+earlier.name, func(t *testing.T) {
				contains(t, a.call("order", earlier.input), earlier.want)
				equal(t, a.call("order", `{"name":"Bob"}`), plain)
			})
		}
		t.Run("a choice of the person's is neither sent nor lost", func(t *testing.T) {
			a.Click("[name=gift]")
			contains(t, a.call("order", `{"name":"Ada"}`), "CONFLICT")
			contains(t, a.call("order", `{"name":"Ada","gift":false}`), `{"name":"Ada","paper"`)
			equal(t, a.Eval(`document.forms[0].gift.checked`), "true")
		})
		t.Run("calls that are made together", func(t *testing.T) {
			a.Eval(`document.forms[0].reset()`)
			equal(t, a.Eval(`Promise.all([{name: "Ada", gift: true}, {name: "Bob"}].map((input) =>
				m.callTool("order", input, "agent").then(({data}) => [data.name, !!data.gift])))`), `[["Ada",true],["Bob",false]]`)
			equal(t, a.Eval(`who.value`), `""`)
		})
		t.Run("React's state follows", func(t *testing.T) {
			s.bundleWithNPM("/react.js", "testdata/react-form.js")
			a.Navigate(s.page("/react", polyfillMeta+`<div id="root"></div><script src="/react.js"></script>`))
			a.Eval(`addEventListener("webmcp:call", () => { window.during = document.querySelector("output").value; })`)
			contains(t, a.call("order", `{"name":"Ada"}`), `"name":"Ada"`)
			equal(t, a.Eval(`[during, who.value, document.querySelector("output").value]`), `["Ada","",""]`)
		})
	})
}

const payForm = `<script src="/htmx.js"></script><form hx-post="/pay" {{webmcpForm "pay"}}><input id="who" name="name" value="Nobody"><button>Pay</button></form>`

func TestCancelledReviewIsUndone(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(payForm)
	call := p.Start("pay", `{"name":"Ada"}`)
	p.Wait(`who.value === "Ada"`)
	// This click was meant for Ada, and comes just after the agent has cancelled.
	p.Eval(`who.addEventListener("input", () => setTimeout(() => { window.clickedOn = who.value; who.form.requestSubmit() }, 200), {once: true})`)
	call.Cancel()
	p.Wait(`who.value === "Nobody"`)
	next := p.Start("pay", `{"name":"Eve"}`)
	p.Wait(`who.value === "Eve" && window.clickedOn === "Nobody"`)
	equal(t, s.total.Load(), 0)
	equal(t, next.Approve().Note, "")
}

func TestAgentIsToldWhichFieldsThePersonChanged(t *testing.T) {
	t.Parallel()
	p := shop(t).open(payForm)
	call := p.Start("pay", `{"name":"Ada"}`)
	p.Wait(`who.value === "Ada" && document.querySelector("[data-webmcp-review]")`)
	p.Type("#who", "m")
	equal(t, call.Approve().Note, "Before submitting, the person changed: name.")
}

func TestFormThatThePersonReviews(t *testing.T) {
	t.Parallel()
	inEachFormHost(t, func(t *testing.T, s *site, a visitor) {
		a.Navigate(s.page("/review", polyfillMeta+payForm))
		a.waitTools("pay")
		description, _ := a.listing("pay")
		contains(t, description, "Pay a bill.", "waits until the person submits")
		fill := func(name string) func() webmcp.Result {
			wait := a.start("pay", `{"name":"`+name+`"}`)
			a.Wait(`who.value === "` + name + `" && document.querySelector("[data-webmcp-review]")`)
			return wait
		}
		first := fill("Bob")
		contains(t, a.call("pay", `{"name":"Eve"}`), "CONFLICT", "is reviewing")
		a.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "review.png"))
		equal(t, s.total.Load(), 0)
		a.Eval(`for (const click of [1, 2]) document.querySelector("button").click()`)
		equal(t, text(first()), `{"success":true,"data":{"name":"Bob"}}`)
		a.Eval(`fetch("/")`)
		equal(t, s.total.Load(), 1)
		equal(t, a.Eval(`who.value`), `"Nobody"`)

		for change, want := range map[string]string{`form.reset()`: "DECLINED", `form.replaceWith(form.cloneNode(true))`: "CONFLICT"} {
			wait := fill("Cy")
			a.Eval(`{ const form = document.forms[0]; ` + change + ` }`)
			contains(t, text(wait()), want)
			a.Navigate(s.URL + "/review")
		}
		equal(t, s.total.Load(), 1)
		console(t, a.Page)
	})
}

func TestPrefilledFormWhereTheHostHasNoFormTools(t *testing.T) {
	t.Parallel()
	s := shop(t)
	p := s.open(`<script>window.got = {}; document.modelContext = {registerTool(tool) { got[tool.name] = tool; }};</script>
		<form method="post" action="/order" {{webmcpForm "order"}}><input name="name" value="Ada"><input type="checkbox" name="gift" checked>
		<input type="number" name="copies" value="3"><input type="datetime-local" name="by" value="2027-03-12T09:30">
		<input type="hidden" name="webmcp-zone" value="UTC"></form>`, noAPI)
	equal(t, p.Eval(`got.order.execute({copies: 4})`), `{"success":true,"data":{"name":"Ada","gift":true,"copies":4,"by":"2027-03-12T09:30:00Z"}}`)
	equal(t, p.Eval(`document.forms[0].copies.value`), `"3"`)
	contains(t, p.Eval(`got.order.execute({gift: false, copies: 4})`), `{"name":"Ada","copies":4,`)
	contains(t, p.Eval(`got.order.execute({copise: 4})`), "INVALID_INPUT", "copise")
	equal(t, p.Eval(`m.tools.order({name: "Bob"})`), `{"success":true,"data":{"name":"Bob"}}`)
}

func TestAgentUnticksAnOptionalCheckbox(t *testing.T) {
	t.Parallel()
	p := shop(t).open(strings.Replace(orderForm, "<button>", `<input type="checkbox" name="rush" checked><button>`, 1))
	equal(t, text(p.Call("order", `{"name":"Ada","rush":false}`)), `{"success":true,"data":{"name":"Ada","rush":false}}`)
}

func TestFileThatThePersonChoseReachesTheHandler(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.mux.Handle("POST /upload", s.registry.FormHandler("order", func(w http.ResponseWriter, req *http.Request, _ webmcp.Result) {
		_, file, err := req.FormFile("photo")
		if err == nil {
			http.Redirect(w, req, "/page?got="+file.Filename, http.StatusSeeOther)
		}
	}))
	p := s.open(`<form method="post" action="/upload" enctype="multipart/form-data" {{webmcpForm "order"}}><input type="file" id="photo" name="photo">` + orderControls + `</form>`)
	p.Eval(`const chosen = new DataTransfer(); chosen.items.add(new File(["x"], "cat.txt")); photo.files = chosen.files; 0`)
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
	p.Wait(`location.search === "?got=cat.txt"`)
}

func TestFormWithTheMethodGET(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	app := shop(t)
	api := shop(t, webmcp.WithTrustedOrigins(app.URL))
	p := app.open(strings.Replace(orderForm, "/order", api.URL+"/order", 1))
	equal(t, text(p.Call("order", `{"name":"Ada"}`)), `{"success":true,"data":{"name":"Ada"}}`)
	equal(t, api.lastTrace().Source, "agent")
}

func TestDoubleClickWithNoScript(t *testing.T) {
	t.Parallel()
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

func TestFormThatChangesWhileItIsSentGivesItsResult(t *testing.T) {
	t.Parallel()
	inEachFormHost(t, func(t *testing.T, s *site, a visitor) {
		url := s.page("/form", polyfillMeta+orderForm)
		for _, change := range []string{
			`form.reset()`, `form.replaceWith(form.cloneNode(true))`, `form.gift.disabled = true`, `form.remove()`,
			`form.setAttribute("toolname", "order"); form.removeAttribute("data-webmcp-form")`, // as a morph does
			`form.requestSubmit()`,
		} {
			a.Navigate(url)
			s.total.Store(0)
			a.Eval(`const form = document.forms[0], send = fetch;
				window.fetch = async (...request) => {
					window.fetch = send;
					const reply = await send(...request);
					` + change + `;
					return new Promise((resume) => setTimeout(resume, 50, reply));
				}; 0`)
			equal(t, a.call("order", `{"name":"Ada"}`), `{"success":true,"data":{"name":"Ada"}}`)
			equal(t, s.total.Load(), 1)
			if change != `form.remove()` {
				contains(t, a.call("order", `{"name":"Bob"}`), `"name":"Bob"`)
			}
			if a.polyfill && strings.Contains(change, "toolname") {
				a.ConsoleErrors() // The polyfill may see the attribute first, and say that the name is taken.
			}
			console(t, a.Page)
		}
	})
}

// A browser drops the reply to the first of two clicks, and with it the cookies that the handler set.
func TestDoubleClickOnASignInForm(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in Pay) (int64, error) {
			webmcp.SetCookie(ctx, &http.Cookie{Name: "session", Value: in.Name, Path: "/"})
			return s.total.Add(1), nil
		})
	})
	signIn := s.registry.FormHandler("pay", func(w http.ResponseWriter, req *http.Request, _ webmcp.Result) {
		http.Redirect(w, req, "/home", http.StatusSeeOther)
	})
	s.mux.HandleFunc("POST /sign-in", func(w http.ResponseWriter, req *http.Request) {
		if s.total.Load() > 0 {
			signIn.ServeHTTP(w, req)
			return
		}
		signIn.ServeHTTP(httptest.NewRecorder(), req)
		w.WriteHeader(http.StatusNoContent)
	})
	s.bare("/home", "Home")
	p := webmcptest.Open(t, s.bare("/once", `<form method="post" action="/sign-in">{{webmcpOnce}}<input name="name" value="Ada"><button>Sign in</button></form>`))
	p.Eval(`fetch("/sign-in", {method: "POST", body: new URLSearchParams(new FormData(document.forms[0]))}).then(() => 0)`)
	p.Click("button")
	p.Wait(`location.pathname === "/home"`)
	equal(t, p.Eval(`document.cookie`), `"session=Ada"`)
	equal(t, s.total.Load(), 1)
}
