package jsgen_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

type (
	Export struct {
		webmcp.Tool `name:"export" description:"Export, in steps."`
		Steps       int `json:"steps"`
	}
	Import struct {
		webmcp.Tool `name:"import" description:"Import, until told to go on."`
		Stubborn    bool `json:"stubborn,omitempty"`
	}
	Purge struct {
		webmcp.Tool `name:"purge" description:"Purge, once approved." confirm:"true"`
	}
	Publish struct {
		webmcp.Tool `name:"publish" description:"Publish, slowly." form:"auto"`
		Title       string `json:"title"`
	}
)

const hearProgress = `<script>window.heard = [];
	for (const type of ["call", "progress", "result"]) addEventListener("webmcp:" + type, ({detail}) => heard.push({type, ...detail}))</script>`

// behindGateway answers 504 when next has taken a second, as a gateway does. It holds the reply
// back until it is whole.
func behindGateway(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		ctx, cancel := context.WithTimeout(req.Context(), time.Second)
		defer cancel()
		reply, done := httptest.NewRecorder(), make(chan struct{})
		go func() {
			defer close(done)
			next.ServeHTTP(reply, req.WithContext(ctx))
		}()
		select {
		case <-done:
			for name, values := range reply.Header() {
				w.Header()[name] = values
			}
			w.WriteHeader(reply.Code)
			_, _ = reply.Body.WriteTo(w)
		case <-ctx.Done():
			w.WriteHeader(http.StatusGatewayTimeout)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSiteWith(t, func(s *site) {
			webmcp.Handle(s.registry, func(ctx context.Context, in Export) (int, error) {
				webmcp.SetCookie(ctx, &http.Cookie{Name: "began", Value: "yes", Path: "/"})
				for step := range in.Steps {
					webmcp.Progress(ctx, step+1, in.Steps, "line\nbreak é")
				}
				return 0, webmcp.Errorf("DISK_FULL", "No room.")
			})
			webmcp.Handle(s.registry, func(ctx context.Context, in Import) (string, error) {
				webmcp.Progress(ctx, 0, 0, "begun")
				select {
				case <-ctx.Done():
				case <-t.Context().Done():
				}
				if in.Stubborn {
					return "imported", nil
				}
				return "", ctx.Err()
			}, webmcp.Cancellable())
			webmcp.Handle(s.registry, same[Purge], webmcp.Cancellable())
		})
		s.page("/{$}", polyfillMeta+hearProgress)
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		a.waitTools("export", "import", "purge", "cancel_call")
		a.Eval(`window.phases = []; m.subscribe(({phase}) => { phases.push(phase); }); 0`)
		contains(t, a.call("export", `{"steps":2}`), "DISK_FULL")
		equal(t, a.Eval(`heard.map(({type}) => type).join() + " " + phases + " " + document.cookie`), `"call,progress,progress,result call,result began=yes"`)
		equal(t, a.Eval(`JSON.stringify(heard[2]) === JSON.stringify({type: "progress", done: 2, total: 2, message: "line\nbreak é", id: heard[0].id, tool: "export"})`), "true")

		// The report arrives while the handler still runs.
		const begun = `heard.at(-1).message === "begun"`
		contains(t, a.call("cancel_call", `{"tool":"import"}`), "NOT_FOUND")
		wait := a.start("import", `{}`)
		a.Wait(begun)
		contains(t, a.call("cancel_call", `{"tool":"import"}`), `"outcome":"stopped"`)
		contains(t, text(wait()), "CANCELLED", "stopped before it finished")

		a.start("import", `{"stubborn":true}`)
		a.Wait(begun)
		contains(t, a.call("cancel_call", `{"tool":"import"}`), `"outcome":"finished"`, "imported")

		a.Eval(`window.stop = new AbortController(); window.mine = m.tools.import({}, {signal: stop.signal}); 0`)
		a.Wait(begun)
		// The request to stop goes where the call went, though the page has moved on.
		contains(t, a.Eval(`m.configure({endpoint: "/elsewhere/"}); stop.abort(); mine`), "CANCELLED")
		a.Eval(`m.configure({endpoint: "/webmcp/"})`)

		// A call that awaits approval is stopped too, and is not mistaken for the one before it.
		wait = a.start("purge", `{}`)
		a.Click(`button[value="allow"]`)
		contains(t, text(wait()), `"success":true`)
		wait = a.start("purge", `{}`)
		a.Wait(`document.querySelector("dialog:modal")`)
		contains(t, a.call("cancel_call", `{"tool":"purge"}`), `"outcome":"stopped"`)
		contains(t, text(wait()), "CANCELLED")
		equal(t, a.Eval(`document.querySelector("dialog")`), "null")
		equal(t, s.count("/webmcp/call/purge"), 1)

		if !a.polyfill {
			call := a.Start("import", `{}`)
			a.Wait(begun)
			call.Cancel()
			a.Wait(`heard.at(-1).result?.error.code === "CANCELLED"`)
			contains(t, a.call("cancel_call", `{"tool":"import"}`), `"outcome":"stopped"`)
		}
		console(t, a.Page)
	})
}

func TestAWriteOutlastsItsGateway(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSiteWith(t, func(s *site) {
			webmcp.Handle(s.registry, func(ctx context.Context, in Publish) (string, error) {
				s.total.Add(1)
				webmcp.Progress(ctx, 1, 2, "halfway")
				// More requests for the outcome than the three that a silent server gets.
				for s.count("/webmcp/outcome/") < 4 && t.Context().Err() == nil {
					time.Sleep(10 * time.Millisecond)
				}
				return in.Title, nil
			})
		}, webmcp.WithRateLimit(2, time.Hour))
		s.intercept.Store(new(behindGateway(s.registry)))
		s.mux.Handle("POST /publish", behindGateway(s.registry.FormHandler("publish", func(http.ResponseWriter, *http.Request, webmcp.Result) {})))
		s.page("/{$}", polyfillMeta+hearProgress+`<form method="post" action="/publish" {{webmcpForm "publish"}}><input name="title"><button>Go</button></form>`)
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		if a.polyfill { // One host sends the form, and the other JSON.
			a.Eval(`document.forms[0].setAttribute("action", ""); document.forms[0].method = "dialog"`)
		}
		// The outcome is asked where the call went, though the page has moved on.
		wait := a.start("publish", `{"title":"News"}`)
		for s.total.Load() == 0 {
			a.Eval(`0`)
		}
		a.Eval(`m.configure({endpoint: "/elsewhere/"})`)
		equal(t, text(wait()), `{"success":true,"data":"News"}`)
		a.Eval(`m.configure({endpoint: "/webmcp/"})`)
		equal(t, s.total.Load(), 1)
		contains(t, a.Eval(`heard`), "halfway")
		contains(t, a.call("add", `{"n":1}`), `"success":true`) // Waiting has not used up the allowance.
	})
}

type Upload struct {
	webmcp.Tool `name:"upload" description:"Upload a picture." confirm:"true"`
	Picture     webmcp.File   `json:"picture" accept:"image/*" maxBytes:"2000000"`
	More        []webmcp.File `json:"more,omitempty"`
}

type Apply struct {
	webmcp.Tool `name:"apply" description:"Apply for the job." form:"auto"`
	Name        string       `json:"name"`
	CV          *webmcp.File `json:"cv,omitempty" accept:"text/plain"`
}

func TestFiles(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSiteWith(t, func(s *site) {
			webmcp.Handle(s.registry, func(_ context.Context, in Upload) ([]any, error) {
				return []any{in.Picture.Name, in.Picture.MediaType, len(in.Picture.Data), in.More}, nil
			})
			webmcp.Handle(s.registry, same[Apply])
		})
		s.mux.Handle("POST /apply", s.registry.FormHandler("apply", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
			result.ServeHTTP(w, req)
		}))
		s.page("/{$}", polyfillMeta+`<form method="post" action="/apply" {{webmcpForm "apply"}}>
			<input name="name"><input {{webmcpField "apply" "cv"}}><button>Apply</button></form>`)
		return s
	}
	inEachHost(t, build, func(t *testing.T, _ *site, a visitor) {
		a.waitTools("upload", "apply")
		wait := a.start("upload", `{"picture":{"name":"dot.png","data":"/9j/"}}`)
		a.Wait(`document.querySelector("dd")?.textContent === "dot.png (3 B)"`)
		a.Click(`button[value="allow"]`)
		contains(t, text(wait()), `["dot.png","image/png",3,`)

		equal(t, a.Eval(`m.tools.upload({picture: new File([Uint8Array.of(255, 216, 255), new Uint8Array(2e6 - 3)], "big.jpg", {type: "image/jpeg"}),
			more: [new Blob(["é"], {type: "text/plain"}), new File([], "empty.txt")]}).then(JSON.stringify)`),
			`"`+strings.ReplaceAll(`{"success":true,"data":["big.jpg","image/jpeg",2000000,[{"name":"blob","mediaType":"text/plain","text":"é"},{"name":"empty.txt","mediaType":"text/plain","text":""}]]}`, `"`, `\"`)+`"`)

		// The person chooses a file, and then the agent submits the form, by each route, and then the person does.
		equal(t, a.call("apply", `{"name":"Ada"}`), `{"success":true,"data":{"name":"Ada"}}`)
		const cv = `"text":"Ten years."`
		a.Eval(`const chosen = new DataTransfer(); chosen.items.add(new File(["Ten years."], "cv.txt", {type: "text/plain"}));
			document.querySelector("[type=file]").files = chosen.files; 0`)
		contains(t, a.call("apply", `{"name":"Ada"}`), cv)
		a.Eval(`document.forms[0].method = "dialog"`)
		contains(t, a.call("apply", `{"name":"Ada"}`), cv)
		_, schema := a.listing("apply")
		contains(t, schema, "The content in base64")
		console(t, a.Page)
		a.Eval(`document.forms[0].method = "post"`)
		a.Click("form button")
		a.Wait(`document.body.innerText.includes('` + cv + `')`)
	})
}
