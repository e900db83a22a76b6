package jsgen_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// tour is the runtime's main behaviour in short. Each step is a page, and the body of an async
// function that has the helpers of testdata/tour.js.
var tour = []struct{ name, html, script, want string }{
	{"a write", ``, `return call("add", {n: "2"})`, `{"success":true,"data":2}`},
	{"a refusal", ``, `return (await call("add", {n: "x"})).error.faults.map(({path}) => path)`, `["n"]`},
	{"a lost reply", `<meta name="webmcp-endpoint" content="/lossy/">`, `return call("add", {n: 1})`, `{"success":true,"data":3}`},
	{"a large integer", ``, `return (await call("echo", {id: "9007199254740993"})).data`, `{"id":"9007199254740993"}`},
	{
		"scopes", `<p id="one" data-webmcp-scope="a"></p>`,
		`const before = await listed(); one.remove(); m.activate("b"); return [before, await listed()]`,
		`[["a","ab","add","echo"],["ab","add","b","echo"]]`,
	},
	{
		"a call that ends its own scope", `<p id="one" data-webmcp-scope="a"></p>`,
		`addEventListener("webmcp:write", () => one.remove());
		const result = await call("a", {}); await until(async () => (await listed()).length === 2); return result`,
		`{"success":true,"data":{}}`,
	},
	{"scope values", `<p {{webmcpScope "task" "taskId" 7}}></p>`, `return (await call("comment", {text: "x"})).data`, `{"text":"x","taskId":7}`},
	{"a page tool", ``, `m.implement("highlight", ({row}) => "row " + row); return call("highlight", {row: 2})`, `{"success":true,"data":"row 2"}`},
	{
		"a declined call", `<p data-webmcp-scope="danger"></p>`,
		`const result = call("erase", {path: "/tmp"}); (await until(() => document.querySelector("dialog[open]"))).close(); return (await result).error.code`,
		`"DECLINED"`,
	},
	{
		"masked events", ``,
		`const seen = []; m.subscribe(({input}) => { seen.push(input.login.password); });
		await call("echo", {login: {user: "ada", password: "hush"}}); return seen`,
		`["[secret]","[secret]"]`,
	},
	{
		"an htmx form, twice", `<script src="/htmx.js"></script><form hx-post="/order" {{webmcpForm "order"}}>` + orderControls + `</form>`,
		`return [(await call("order", {name: "Ada", gift: true})).data, (await call("order", {name: "Bob"})).data]`,
		`[{"name":"Ada","gift":true},{"name":"Bob"}]`,
	},
	{
		"a form with no handler", `<form {{webmcpForm "order"}}><input type="hidden" name="webmcp-zone" value="Europe/Paris">
			<input type="datetime-local" name="by" value="2027-03-12T09:30">` + orderControls + `</form>`,
		`return (await call("order", {name: "Ada"})).data`, `{"name":"Ada","by":"2027-03-12T09:30:00+01:00"}`,
	},
}

// TestTour takes the tour in the usual browser, and in each that WEBMCP_OTHER_BROWSERS lists as PATH would.
func TestTour(t *testing.T) {
	// This is not parallel, because it names each browser in the environment.
	for _, browser := range append([]string{os.Getenv("WEBMCP_BROWSER")}, filepath.SplitList(os.Getenv("WEBMCP_OTHER_BROWSERS"))...) {
		t.Run(cmp.Or(browser, "usual"), func(t *testing.T) {
			s := shop(t)
			s.serveNPM("/polyfill.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
			outcomes := s.serveTour()
			if strings.Contains(filepath.Base(browser), "firefox") {
				openInFirefox(t, browser, s.URL+"/tour/0")
			} else {
				t.Setenv("WEBMCP_BROWSER", browser)
				webmcptest.Open(t, s.page("/page", "")).Eval(`setTimeout(() => location.replace("/tour/0"))`)
			}
			for _, step := range tour {
				select {
				case got := <-outcomes:
					if got != step.want {
						t.Errorf("%s: got %s; want %s", step.name, got, step.want)
					}
				case <-time.After(90 * time.Second):
					t.Fatalf("%s: the browser reported nothing", step.name)
				}
			}
			equal(t, s.total.Load(), 6) // The steps add 3, and order three times.
			t.Log(s.lastHeader("User-Agent"), "loaded the polyfill:", s.count("/polyfill.js") > 0)
		})
	}
}

// serveTour serves the steps at /tour/0 and onwards, and returns their outcomes in order.
func (s *site) serveTour() <-chan string {
	s.script("/tour.js", readFile(s.t, "testdata/tour.js"))
	for i, step := range tour {
		s.script(fmt.Sprint("/step/", i), `import { run } from "/tour.js"; run(async ({m, call, listed, until}) => {`+step.script+`});`)
		page := fmt.Sprintf(`%s%s<script type="module" src="/step/%d"></script>`, polyfillMeta, step.html, i)
		s.bare(fmt.Sprint("/tour/", i), page, "Origin-Agent-Cluster", "?1") // In Firefox the polyfill needs it.
	}
	s.mux.Handle("/lossy/outcome/", s.registry)
	s.mux.HandleFunc("/lossy/call/", func(w http.ResponseWriter, req *http.Request) {
		s.registry.ServeHTTP(httptest.NewRecorder(), req)
		cutOff(w)
	})
	outcomes := make(chan string, len(tour))
	var reported atomic.Int64
	s.mux.HandleFunc("POST /report", func(w http.ResponseWriter, req *http.Request) {
		outcome, _ := io.ReadAll(req.Body)
		outcomes <- string(outcome)
		next := int(reported.Add(1))
		if next < len(tour) {
			_, _ = fmt.Fprint(w, "/tour/", next)
		}
	})
	return outcomes
}

// openInFirefox loads a page in a headless Firefox, which ends with the test.
func openInFirefox(t *testing.T, path, page string) {
	t.Helper()
	// Firefox calls its maker's services as it starts. Those requests go to a proxy that refuses them.
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	address, _ := url.Parse(proxy.URL)
	preferences := fmt.Sprintf(`user_pref("network.proxy.type", 1);
		user_pref("network.proxy.http", %[1]q); user_pref("network.proxy.http_port", %[2]s);
		user_pref("network.proxy.ssl", %[1]q); user_pref("network.proxy.ssl_port", %[2]s);
		user_pref("network.proxy.failover_direct", false); user_pref("network.proxy.allow_bypass", false);
		user_pref("network.captive-portal-service.enabled", false); user_pref("network.connectivity-service.enabled", false);
		user_pref("browser.aboutwelcome.enabled", false); user_pref("termsofuse.bypassNotification", true);
		`, address.Hostname(), address.Port())
	profile, err := os.MkdirTemp("", "firefox")
	equal(t, err, nil)
	equal(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o644), nil)

	firefox := exec.CommandContext(t.Context(), path, "--headless", "--no-remote", "--profile", profile, page)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = firefox.Wait()        // The end of the test's context has killed it.
		_ = os.RemoveAll(profile) // Its child processes may still be writing there, which t.TempDir would fail on.
	})
}
