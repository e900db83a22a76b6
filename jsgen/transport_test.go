package jsgen_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func (s *site) answer(h http.HandlerFunc) { s.intercept.Store(&h) }

func html(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, "<html>A page")
	}
}

func TestRepliesThatAreNotResults(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	speedUp(t, p, 10)
	for _, each := range []struct {
		reply       http.HandlerFunc
		read, write webmcp.Code
		advice      string
	}{
		{http.RedirectHandler("/login", http.StatusFound).ServeHTTP, "UNAUTHENTICATED", "UNAUTHENTICATED", "sign in"},
		{html(200), "UNAUTHENTICATED", "UNAUTHENTICATED", "sign in"},
		{html(401), "UNAUTHENTICATED", "UNAUTHENTICATED", "sign in"},
		{html(403), "FORBIDDEN", "FORBIDDEN", "Reload"},
		{html(429), "RATE_LIMITED", "RATE_LIMITED", "Wait"},
		{html(502), "UNAVAILABLE", "OUTCOME_UNKNOWN", "Check"},
	} {
		s.answer(each.reply)
		equal(t, p.Call("echo", "").Error.Code, each.read)
		contains(t, text(p.Call("add", `{"n":1}`)), string(each.write), each.advice)
	}
}

// cutOff starts a reply and breaks the connection, which a browser does not answer by sending again.
func cutOff(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "99")
	_, _ = io.WriteString(w, "{")
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func TestLostReply(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	speedUp(t, p, 10)
	loseFirst := func(then http.Handler) {
		s.answer(func(w http.ResponseWriter, req *http.Request) {
			if strings.Contains(req.URL.Path, "/call/") {
				s.registry.ServeHTTP(httptest.NewRecorder(), req)
				cutOff(w)
			}
			then.ServeHTTP(w, req)
		})
	}
	loseFirst(s.registry)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, p.Call("add", `{"n":"x"}`).Error.Code, "INVALID_INPUT")

	stranger := newSite(t) // a replica that shares no store, or the same one after a restart
	loseFirst(stranger.registry)
	equal(t, p.Call("add", `{"n":1}`).Error.Code, "OUTCOME_UNKNOWN")

	loseFirst(html(401)) // the write is done, so this refusal must not be passed on
	equal(t, p.Call("add", `{"n":1}`).Error.Code, "OUTCOME_UNKNOWN")
	equal(t, s.total.Load(), 3)
	equal(t, stranger.total.Load(), 0)
}

// The browser repeats a request whose connection broke, and the copy may find the store away.
func TestRefusalOfACopyIsNotTheWritesResult(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	refusal := webmcp.Result{Error: &webmcp.Error{Code: webmcp.CodeUnavailable, Message: "Not run.", ID: "abc"}}
	for ranBefore, want := range map[bool]string{true: `"success":true`, false: "Not run."} {
		s.answer(func(w http.ResponseWriter, req *http.Request) {
			if !strings.Contains(req.URL.Path, "/call/") {
				s.registry.ServeHTTP(w, req)
				return
			}
			if ranBefore {
				s.registry.ServeHTTP(httptest.NewRecorder(), req)
			}
			refusal.ServeHTTP(w, req)
		})
		contains(t, text(p.Call("add", `{"n":1}`)), want)
	}
	equal(t, s.total.Load(), 1)
}

func TestTabOpenAcrossADeploy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	type NewAdd struct {
		webmcp.Tool `name:"add" description:"Add."`
		Amount      int `json:"amount"`
	}
	deployed := webmcp.New()
	webmcp.Handle(deployed, same[NewAdd])
	s.answer(deployed.ServeHTTP)
	contains(t, text(p.Call("add", `{"n":1}`)), "STALE_TOOL", "Reload the page")
	contains(t, text(p.Call("echo", "")), "STALE_TOOL")
}

func TestEndpointAndHeadersAreReadPerCall(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mux.Handle("/other/", s.registry)
	seen := make(chan string, 1)
	s.during.Store(new(func(ctx context.Context) {
		req := webmcp.CallFrom(ctx).Request
		seen <- strings.Join([]string{req.URL.Path, req.Header.Get("X-Meta"), req.Header.Get("X-Cookie"), req.Header.Get("Authorization")}, "|")
	}))
	p := s.open(`<meta id="at" name="webmcp-endpoint" content=""><meta id="token" name="csrf-token" content="one">
		<meta name="webmcp-header" content="X-Meta" data-meta="csrf-token"><meta name="webmcp-header" content="X-Cookie" data-cookie="csrf">`)
	p.Call("echo", "")
	equal(t, <-seen, "/webmcp/call/echo|one||")
	p.Eval(`at.content = "/other"; token.content = "two"; document.cookie = "xcsrf=no"; document.cookie = "csrf=a%3Db";
		m.configure({headers: async () => ({Authorization: "Bearer t"})})`)
	p.Call("echo", "")
	equal(t, <-seen, "/other/call/echo|two|a=b|Bearer t")
	p.Eval(`m.configure({endpoint: () => "/other/x/"})`)
	p.Call("echo", "")
	contains(t, <-seen, "/other/x/call/echo")
}

func TestOtherOrigins(t *testing.T) {
	t.Parallel()
	app, stranger := newSite(t), newSite(t)
	api := newSite(t, webmcp.WithTrustedOrigins(app.URL), webmcp.WithCaller(func(req *http.Request) webmcp.Caller {
		return webmcp.Caller{User: req.Header.Get("Cookie")}
	}))
	p := webmcptest.Open(t, api.page("/login", "", "Set-Cookie", "session=ada; HttpOnly"))
	endpoint := `<meta name="webmcp-endpoint" content="` + api.URL + `/webmcp/">`

	// The ports differ and the site does not, so the browser attaches the cookie to all of these.
	p.Navigate(stranger.page("/page", endpoint+`<iframe name="sink"></iframe>
		<form id="trap" method="post" target="sink" enctype="text/plain" action="`+api.URL+`/webmcp/call/a"></form>`))
	p.Eval(`Promise.allSettled([
		fetch(trap.action, {method: "POST", mode: "no-cors", credentials: "include"}),
		fetch(trap.action, {method: "POST", credentials: "include", headers: {"Content-Type": "application/json"}, body: "{}"}),
		new Promise((resolve) => { document.querySelector("iframe").onload = resolve; trap.submit(); }),
	]).then(() => 0)`)
	equal(t, api.count("/webmcp/call/a"), 3)
	contains(t, text(p.Call("add", `{"n":1}`)), "FORBIDDEN", stranger.URL, "WithTrustedOrigins")
	api.mu.Lock()
	equal(t, len(api.traces), 0)
	api.mu.Unlock()

	p.Navigate(app.bare("/page", endpoint+`<script type="module" src="`+api.URL+`/webmcp/tools.js"></script>`))
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, api.lastTrace().Caller.User, "session=ada")
}

type (
	SlowRead struct {
		webmcp.Tool `name:"slow_read" description:"Read in time." hints:"readonly"`
	}
	SlowWrite struct {
		webmcp.Tool `name:"slow_write" description:"Write in time."`
		Outcome     string `json:"outcome"`
	}
)

func TestProxyThatStallsForEver(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, same[SlowRead], webmcp.Timeout(300*time.Millisecond))
		webmcp.Handle(s.registry, counted[SlowWrite](s), webmcp.Timeout(300*time.Millisecond))
	})
	p := s.open("")
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		if strings.Contains(req.URL.Path, "/outcome/") && bytes.Contains(body, []byte("passed on")) {
			s.registry.ServeHTTP(w, req)
			return
		}
		s.registry.ServeHTTP(httptest.NewRecorder(), req)
		<-req.Context().Done()
	})
	read := p.Start("slow_read", "")
	found, lost := p.Start("slow_write", `{"outcome":"passed on"}`), p.Start("slow_write", `{"outcome":"stalled"}`)
	contains(t, text(read.Wait()), "UNAVAILABLE")
	equal(t, text(found.Wait()), `{"success":true,"data":{"outcome":"passed on"}}`)
	contains(t, text(lost.Wait()), "OUTCOME_UNKNOWN")
	equal(t, s.total.Load(), 2)
}

func TestToolOfACancelledWriteGoesWithItsScope(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(`<p id="one" data-webmcp-scope="a"></p>`)
	arrived, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		close(arrived)
		<-release
		s.registry.ServeHTTP(w, req)
	})
	call := p.Start("a", "")
	<-arrived
	p.Eval(`one.remove()`)
	waitTools(p, "a") // The agent is still waiting for this one.
	call.Cancel()
	waitTools(p)
}

func TestTimeoutDoesNotCountTheUpload(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, counted[SlowWrite](s), webmcp.Timeout(300*time.Millisecond)) })
	p := s.open("")
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		select {
		case <-time.After(3 * time.Second): // as long as the input takes at 250 kbit/s
		case <-req.Context().Done():
			return
		}
		s.registry.ServeHTTP(w, req)
	})
	equal(t, p.Eval(`m.tools.slow_write({outcome: "x".repeat(90_000)}).then(({success}) => success)`), "true")
	equal(t, s.count("/webmcp/outcome"), 0)
}

func TestManualsRecipeRenewsAToken(t *testing.T) {
	t.Parallel()
	var recipe string
	for block := range strings.SplitSeq(readFile(t, "../docs/mounting.md"), "```") {
		if strings.Contains(block, "async fetch(") {
			recipe = strings.TrimPrefix(block, "ts")
		}
	}
	var current atomic.Int64
	s := shop(t, webmcp.WithCaller(func(*http.Request) webmcp.Caller { return webmcp.Caller{User: "ada"} }))
	s.script("/recipe.js", string(api.Transform(recipe, api.TransformOptions{Loader: api.LoaderTS}).Code))
	s.mux.HandleFunc("POST /token", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, current.Load()) })
	var losesReply atomic.Bool
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Header.Get("Authorization") != fmt.Sprint("Bearer ", current.Load()):
			w.WriteHeader(http.StatusUnauthorized)
		case losesReply.Swap(false):
			s.registry.ServeHTTP(httptest.NewRecorder(), req)
			current.Add(1)
			cutOff(w)
		default:
			s.registry.ServeHTTP(w, req)
		}
	})
	other := shop(t, webmcp.WithTrustedOrigins(s.URL))
	p := s.open(`<script type="module" src="/recipe.js"></script>` + strings.Replace(orderForm, "/order", other.URL+"/order", 1))
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	equal(t, s.count("/token"), 1)

	losesReply.Store(true) // The token expires between the write and the question of its outcome.
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":2}`)
	equal(t, s.total.Load(), 2)

	contains(t, text(p.Call("order", `{"name":"Ada"}`)), `"success":true`)
	equal(t, other.lastHeader("Authorization"), "")
}

func TestAWriteAcrossARestart(t *testing.T) {
	t.Parallel()
	var current atomic.Pointer[site]
	var dies atomic.Bool
	first := newSite(t)
	current.Store(first)
	first.mux.HandleFunc("/restarts/", func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodPost && dies.CompareAndSwap(true, false) {
			current.Load().registry.ServeHTTP(httptest.NewRecorder(), req)
			time.Sleep(5 * time.Millisecond)
			current.Store(newSite(t))
			panic(http.ErrAbortHandler) // Chromium sends the request again, on a new connection
		}
		current.Load().registry.ServeHTTP(w, req)
	})
	p := first.open(`<meta name="webmcp-endpoint" content="/restarts/"><script>Date.now = () => 0</script>`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)

	dies.Store(true)
	equal(t, webmcp.CodeOf(p.Call("add", `{"n":1}`).Error), "OUTCOME_UNKNOWN")
	equal(t, first.total.Load()+current.Load().total.Load(), 2)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)

	// The page's clock stops, as while a laptop sleeps, and the server restarts meanwhile.
	p.Eval(`{ const stopped = performance.now(); performance.now = () => stopped }`)
	time.Sleep(200 * time.Millisecond)
	current.Store(newSite(t))
	time.Sleep(200 * time.Millisecond)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
}

func TestACookieSetAfterProgressReachesThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	during := func(ctx context.Context) {
		webmcp.Progress(ctx, 1, 2, "")
		webmcp.SetCookie(ctx, &http.Cookie{Name: "late", Value: "1"})
	}
	s.during.Store(&during)
	p := s.open("")
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	contains(t, p.Eval("document.cookie"), "late=1")
}
