package main

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type (
	Attach struct {
		webmcp.Tool `name:"attach" description:"Attach a file to the open order." scope:"order" confirm:"true"`
		Order       int         `json:"order" from:"scope"`
		File        webmcp.File `json:"file" description:"What to attach."`
	}
	Refund struct {
		webmcp.Tool `name:"refund" description:"Refund the open order." scope:"order"`
		Order       int `json:"order" from:"scope"`
	}
	Export struct {
		webmcp.Tool `name:"export" description:"Export the orders, slowly." scope:"orders"`
	}
	Archive struct {
		webmcp.Tool `name:"archive" description:"Archive the orders, with no way to stop." scope:"orders"`
	}
	Verify struct {
		webmcp.Tool `name:"verify" description:"Check a code." scope:"orders"`
		Code        string `json:"code" from:"person" jsonschema:"minLength=4"`
	}
	Sign struct {
		webmcp.Tool `name:"sign" description:"Sign the guest book." form:"review"`
		Name        string `json:"name,omitempty" description:"Who signs."`
	}
)

func registryWithBundle(t *testing.T, declare func(*webmcp.Registry)) *webmcp.Registry {
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	declare(r)
	files, err := jsgen.Generate(r.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	r.SetBundle(files)
	return r
}

func declareShop(r *webmcp.Registry) {
	webmcp.Handle(r, func(_ context.Context, in Attach) (string, error) {
		return fmt.Sprintf("order %d has %s: %s", in.Order, in.File.Name, in.File.Data), nil
	})
	webmcp.Handle(r, func(ctx context.Context, _ Export) (bool, error) {
		webmcp.Progress(ctx, 1, 9, "exporting")
		<-ctx.Done()
		return false, ctx.Err()
	}, webmcp.Cancellable(), webmcp.Timeout(20*time.Second))
	webmcp.Handle(r, func(ctx context.Context, _ Archive) (bool, error) {
		<-webmcp.CallFrom(ctx).Request.Context().Done()
		return true, nil
	})
	webmcp.Handle(r, func(_ context.Context, in Refund) (string, error) {
		return fmt.Sprint("refunded order ", in.Order), nil
	})
	webmcp.Handle(r, func(_ context.Context, in Verify) (int, error) { return len(in.Code), nil })
	webmcp.Handle(r, func(_ context.Context, in Sign) (string, error) { return "signed by " + in.Name, nil })
}

// withRenamedResult returns a registry whose bundle was generated before a field of a result was renamed.
func withRenamedResult(t *testing.T) *webmcp.Registry {
	before, after := webmcp.New(), webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.Handle(before, func(context.Context, struct{}) (out struct{ Title string }, _ error) { return }, webmcp.Named("find", "Find it."))
	webmcp.Handle(after, func(context.Context, struct{}) (out struct{ Heading string }, _ error) { return }, webmcp.Named("find", "Find it."))
	files, err := jsgen.Generate(before.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	after.SetBundle(files)
	return after
}

func declareTooMany(r *webmcp.Registry) {
	for i := range 101 {
		_ = webmcp.HandleJSON(r, webmcp.Definition{Name: fmt.Sprint("tool", i), Description: fmt.Sprint("Do job ", i, ".")}, answerNothing)
	}
}

// serveShop serves a site that is made with this SDK, and some pages with mistakes.
func serveShop(t *testing.T) string {
	r, mux := registryWithBundle(t, declareShop), http.NewServeMux()
	stale := registryWithBundle(t, declareShop)
	_ = webmcp.HandleJSON(stale, webmcp.Definition{Name: "added", Description: "Added since."}, answerNothing)
	other := registryWithBundle(t, func(r *webmcp.Registry) {
		_ = webmcp.HandleJSON(r, webmcp.Definition{Name: "other.tool", Description: "Of another registry."}, answerNothing)
	})
	mux.Handle("/webmcp/", r)
	mux.Handle("/stale/", stale)
	mux.Handle("/other/", other)
	mux.Handle("/renamed/", withRenamedResult(t))
	mux.Handle("/large/", registryWithBundle(t, declareTooMany))
	mux.Handle("/broken/", registryWithBundle(t, func(r *webmcp.Registry) {
		wrapped := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Method != http.MethodGet {
				t.Error("a write was called")
			}
			_, _ = io.WriteString(w, `{"ok":true,"message":{"total":1}}`)
		})
		type total struct {
			Total int `json:"total"`
		}
		webmcp.HandleRoute[struct{}, total](r, "GET /total", wrapped, webmcp.Named("count", "Count the orders."))
		webmcp.HandleRoute[total, total](r, "GET /total", wrapped, webmcp.Named("compare", "Compare a count."))
		webmcp.HandleRoute[struct{}, total](r, "POST /total", wrapped, webmcp.Named("recount", "Count again."))
	}))
	mux.HandleFunc("/me", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	const script = `{{webmcpScript "/webmcp/"}}`
	for path, html := range map[string]string{
		"/{$}": script + `<a href="/orders" {{webmcpOpens "orders"}}>Orders</a>`,
		"/orders": script + `<main {{webmcpScope "orders"}}><button {{webmcpOpens "order"}} onclick="order.showModal()">Order 7</button></main>
			<dialog id="order" {{webmcpScope "order" "order" 7}}></dialog>`,
		"/form": script + `<form {{webmcpForm "sign"}}><input {{webmcpField "sign" "name"}}><button>Sign</button></form>`,
		"/manual": script + `<form data-webmcp-manual {{webmcpForm "sign"}}><input type="number" name="tip" step="0.01" max="99999">
			<input type="number" name="guests" max="9"><input type="number" name="card"><button>Sign</button></form>`,
		"/old":        `{{webmcpScript "/stale/"}}<main {{webmcpScope "orders"}}></main>`,
		"/wrong":      `<meta name="webmcp-endpoint" content="/webmcp/"><script type="module" src="/other/tools.js"></script>`,
		"/nowhere":    `<meta name="webmcp-endpoint" content="/api/tools/"><script type="module" src="/webmcp/tools.js"></script>`,
		"/broken":     `{{webmcpScript "/broken/"}}`,
		"/both":       script + `<script type="module" src="/other/tools.js"></script>`,
		"/clash":      script + `<script type="module" src="/stale/tools.js"></script>`,
		"/result":     `{{webmcpScript "/renamed/"}}`,
		"/crowded":    `{{webmcpScript "/large/"}}`,
		"/advised":    `{{webmcpScript "/other/"}}`,
		"/signed-out": script + `<script>fetch("/me")</script>`,
	} {
		page := template.Must(template.New("").Funcs(r.FuncMap()).Parse("<!doctype html>" + html))
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, nil) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestWholeJobs(t *testing.T) {
	t.Parallel()
	url, note := serveShop(t), filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(note, []byte("Fragile"), 0o600); err != nil {
		t.Fatal(err)
	}
	attach := []string{"call", url, "attach", "--view=Orders", "--view=Order 7", "--file=file=" + note}
	for _, each := range []struct {
		name string
		code int
		want string
		args []string
	}{
		{"approved", exitOK, "order 7 has note.txt: Fragile", append(attach[:6:6], "--approve")},
		{"not approved", exitFault, "was not run. Pass --approve", attach},
		{"the question is shown", exitFault, "note.txt (7 B)", attach},
		{"the person's field", exitOK, `"data":5`, []string{"call", url + "/orders", "verify", "--approve", "--person=code=12345", "--json"}},
		{"a wrong value for it", exitFault, "with a valid code", []string{"call", url + "/orders", "verify", "--approve", "--person=code=12"}},
		{"a misspelt field", exitFault, `was not run. In --person, the person is not asked for "nope"; their fields are ["code"]`,
			[]string{"call", url + "/orders", "verify", "--approve", "--person=code=12345", "--person=nope=1"}},
		{"a form in review", exitFault, "Pass --approve", []string{"call", url + "/form", "sign"}},
		{"no such view", exitFault, `The views are: ["Orders"]`, []string{"list", url, "--view=Users"}},
		{"cancelled", exitFault, "1/9 exporting\n" + `{"success":false,"error":{"code":"CANCELLED","message":"The call was stopped`,
			[]string{"call", url + "/orders", "export", "--cancel-after=1500ms", "--json"}},
		{"given up on", exitFault, "OUTCOME_UNKNOWN", []string{"call", url + "/orders", "archive", "--cancel-after=200ms"}},
		{"views draw no lint", exitOK, "No faults", []string{"doctor", url + "/orders"}},
		{"only optional fields", exitOK, "No faults", []string{"doctor", url + "/form"}},
		{"advice", exitOK, "advice: other.tool: OpenAI", []string{"doctor", url + "/advised"}},
		{"numbers that the browser rounds", exitOK, `may round ["card" "tip"]`, []string{"doctor", url + "/manual"}},
		{"a stale bundle", exitFault, "stale-bundle: The bundle differs from the server in these tools: added.", []string{"doctor", url + "/old"}},
		{"another registry", exitFault, "other-registry: The bundle posts to /webmcp/", []string{"doctor", url + "/wrong"}},
		{"no endpoint", exitFault, "endpoint: The bundle posts its calls to /api/tools/, which answers 404", []string{"doctor", url + "/nowhere"}},
		{"a read that fails", exitFault, "call: count failed with", []string{"doctor", url + "/broken", "--try"}},
		{"only reads with no input are tried", exitFault, `Tried: ["count"]`, []string{"doctor", url + "/broken", "--try"}},
		{"a value that nobody asks for", exitUsage, "asks the person nothing, so it was not run", []string{"call", url + "/broken", "recount", "--person=a=1"}},
		{"two bundles", exitOK, "No faults", []string{"doctor", url + "/both"}},
		{"a clash of names", exitFault, "name-clash: Two bundles have tools of the same name: attach", []string{"doctor", url + "/clash"}},
		{"a stale result", exitFault, "in these tools: find. Run go generate", []string{"doctor", url + "/result"}},
		{"too many tools", exitFault, "lint: the page: it has 101 tools", []string{"doctor", url + "/crowded"}},
		{"signed out", exitFault, "call activate. The page seems to be signed out", []string{"doctor", url + "/signed-out", "--wait=500ms"}},
	} {
		t.Run(each.name, func(t *testing.T) {
			t.Parallel()
			expect(t, each.code, each.want, each.args...)
		})
	}
}

func TestTheKitDoesTheSameJobs(t *testing.T) {
	t.Parallel()
	url := serveShop(t)
	log := &logged{TB: t}
	p := webmcptest.Open(log, url)
	p.SetTimeout(20 * time.Second)
	p.OpenView("Orders")
	export := p.Start("export", "")
	for deadline := time.Now().Add(10 * time.Second); fmt.Sprint(p.Progress()) != "[{export 1 9 exporting}]"; {
		if time.Now().After(deadline) {
			t.Fatal("no progress was reported")
		}
	}
	export.Cancel()
	p.OpenView("Order 7")
	const input = `{"file":{"name":"a.txt","text":"b"}}`
	check := func(result webmcp.Result, want string) {
		t.Helper()
		if got, _ := result.MarshalJSON(); !strings.Contains(string(got), want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	check(p.Start("attach", input).Decline(), "DECLINED")
	check(p.Start("attach", input).Approve(), "order 7 has a.txt")
	p.Eval(`import("/webmcp/tools.js").then((m) => m.configure({confirm: () => confirm("Sure?")}))`)
	check(p.Start("attach", input).Approve(), "order 7 has a.txt")
	p.Navigate(url + "/form")
	check(p.Start("sign", `{"name":"Ada"}`).Approve(), "signed by Ada")
	p.Navigate(url + "/manual")
	p.Start("sign", `{"tip":12345.67}`)
	p.Wait(`document.forms[0].tip.value`)
	if got := p.Eval(`document.forms[0].tip.value`); got != `"12345.7"` {
		t.Errorf("the browser filled in %s; if it no longer rounds, the warning can go", got)
	}
	if len(log.lines) != 1 || !strings.Contains(log.lines[0], `may round ["card" "tip"]`) {
		t.Errorf("the kit logged %q; want one warning, of the form that is left to the browser", log.lines)
	}
	p.Navigate(url + "/wrong")
	check(p.Call("other.tool", ""), "a registry that does not have this tool")
}

func TestTheKitWarnsOfTooManyTools(t *testing.T) {
	t.Parallel()
	log := &logged{TB: t}
	p := webmcptest.Open(log, serveShop(t)+"/crowded")
	for range 2 {
		p.Call("tool100", "")
	}
	r, dir := webmcp.New(), t.TempDir()
	declareTooMany(r)
	if files, err := jsgen.Generate(r.Manifest()); err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("the bundle could not be written:", err)
	}
	webmcptest.CheckBundle(log, r, dir)
	if len(log.lines) != 2 || strings.Count(strings.Join(log.lines, ""), "101 tools") != 2 {
		t.Errorf("the kit logged %q; want a warning from the page, and one from CheckBundle", log.lines)
	}
}

// logged is a test that keeps what it is told to log.
type logged struct {
	testing.TB
	lines []string
}

func (l *logged) Logf(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func answerNothing(context.Context, json.RawMessage) (any, error) { return nil, nil }
