package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/examples/lastterminal/internal/site"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

const sitePath = "/games/last terminal/"

func buildSite(t testing.TB) fs.FS {
	dir := t.TempDir()
	if err := site.Write(dir, ""); err != nil {
		t.Fatal(err)
	}
	return os.DirFS(dir)
}

// host serves files under sitePath, knows only the commonest types, and fails the test at a request for
// anything else. If sendEngine is not nil, it sends the WebAssembly.
func host(t testing.TB, files fs.FS, sendEngine func(http.ResponseWriter, []byte)) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		name, isInside := strings.CutPrefix(req.URL.Path, sitePath)
		if name == "" {
			name = "index.html"
		}
		content, err := fs.ReadFile(files, name)
		switch {
		case errors.Is(err, errBusy):
			w.WriteHeader(http.StatusServiceUnavailable)
		case !isInside || err != nil || req.Method != http.MethodGet:
			t.Errorf("the page asked for %s %s", req.Method, req.URL)
			http.NotFound(w, req)
		case name == "static/game.bin" && sendEngine != nil:
			sendEngine(w, content)
		default:
			http.ServeContent(w, req, name, time.Time{}, bytes.NewReader(content))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + strings.ReplaceAll(sitePath, " ", "%20")
}

// store replaces the game that the browser has kept.
func store(page *webmcptest.Page, saved string) {
	page.Eval(fmt.Sprintf(`new Promise((done) => {
		indexedDB.open("last-terminal").onsuccess = ({target}) => {
			const change = target.result.transaction("games", "readwrite");
			change.objectStore("games").put(%q, location.pathname.slice(1));
			change.oncomplete = () => done(true);
		};
	})`, saved))
}

// The site is built once, for all of these.
func TestStaticSite(t *testing.T) {
	t.Parallel()
	files := buildSite(t)
	for name, test := range map[string]func(*testing.T, fs.FS){
		"Size": staticSize, "WinByTools": staticWinByTools, "WinByClicks": staticWinByClicks, "Loading": staticLoading,
		"TabsAndLinks": staticTabsAndLinks, "Damage": staticDamage, "NoStorage": staticNoStorage, "BadStart": staticBadStart,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, files)
		})
	}
}

func staticSize(t *testing.T, files fs.FS) {
	var packed bytes.Buffer
	_ = fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(files, path)
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(content)
		return w.Close()
	})
	if t.Logf("%d bytes gzipped", packed.Len()); packed.Len() > 3_500_000 {
		t.Error("the site is over 3.5 MB")
	}
}

func staticWinByTools(t *testing.T, files fs.FS) {
	url := host(t, files, nil)
	page := webmcptest.Open(t, url, reducedMotion)
	winByWebMCP(t, page)
	page.Navigate(url)
	shows(page, "The agent opened the exit")
	contains(t, page.Call("unlock_exit", `{"code":"x"}`).Error.Error(), "INVALID_INPUT")
}

func staticWinByClicks(t *testing.T, files fs.FS) {
	page := webmcptest.Open(t, host(t, files, nil), "--enable-features=")
	winByClicks(t, page, func(string) {})
	contains(t, page.Eval(`/MCP address|\/mcp\//.test(document.body.textContent)`), "false")
}

func staticLoading(t *testing.T, files fs.FS) {
	mended, rest := make(chan struct{}), make(chan struct{})
	page := webmcptest.Open(t, host(t, files, func(w http.ResponseWriter, engine []byte) {
		select {
		case <-mended:
		default:
			http.Error(w, "Down.", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write(engine[:len(engine)/2])
		select {
		case <-rest:
			_, _ = w.Write(engine[len(engine)/2:])
		case <-t.Context().Done():
		}
	}))
	shows(page, "The game cannot be loaded")
	audit.View(t, page, "static-not-loaded")
	contains(t, page.Call("open_archive", "").Error.Error(), "nothing was done")

	close(mended)
	page.Wait(`loaded.checkVisibility() && loaded.position > 0.4 && loaded.position < 0.6`)
	early := page.Start("unlock_security", `{"code":"7319"}`)
	page.Wait(`!waiting.hidden`)
	audit.View(t, page, "static-loading")
	close(rest)
	contains(t, string(early.Wait().Data), "security unlocked")
	contains(t, page.Eval(`[loading.hidden, trouble.innerText]`), `[true,""]`)
}

// flaky fails the first time that Go's own script is opened.
type flaky struct {
	fs.FS
	hasFailed atomic.Bool
}

func (f *flaky) Open(name string) (fs.File, error) {
	if name == "static/wasm_exec.js" && !f.hasFailed.Swap(true) {
		return nil, errBusy
	}
	return f.FS.Open(name)
}

var errBusy = errors.New("busy")

func staticBadStart(t *testing.T, files fs.FS) {
	var downloads atomic.Int64
	url := host(t, &flaky{FS: files}, func(w http.ResponseWriter, engine []byte) {
		if downloads.Add(1) == 1 { // it stalls, until the page is reloaded
			_, _ = w.Write(engine[:len(engine)/2])
			<-t.Context().Done()
			return
		}
		_, _ = w.Write(engine)
	})
	page := webmcptest.Open(t, url+"?seed=42", reducedMotion)
	page.Wait(`loaded.position > 0.4`)
	page.Eval(`location.reload()`)
	shows(page, "Facility 42")
	if downloads.Load() != 2 {
		t.Errorf("the game was downloaded %d times; want once for each page load", downloads.Load())
	}
}

func staticTabsAndLinks(t *testing.T, files fs.FS) {
	url := host(t, files, nil)
	page := webmcptest.Open(t, url+"?seed=5", reducedMotion)
	shows(page, "Facility 5")
	second := page.NewTab(url)
	var calls []*webmcptest.Pending
	for range 5 {
		calls = append(calls, page.Start("inspect_system", `{"system":"power"}`), second.Start("inspect_system", `{"system":"exit"}`))
	}
	for _, call := range calls {
		contains(t, string(call.Wait().Data), "entered")
	}
	for _, tab := range []*webmcptest.Page{page, second} {
		tab.Wait(`feed.childElementCount === 20`)
	}
	if first, other := page.Eval(`feed.textContent`), second.Eval(`feed.textContent`); first != other {
		t.Errorf("the tabs disagree:\n%s\n%s", first, other)
	}

	second.Navigate(url + "?seed=77")
	second.Click("#erase-agree")
	page.Wait(`facility.textContent === "Facility 77"`)
	contains(t, second.Eval(`[location.href, news.innerText]`), `["`+url+`",""]`)
}

func staticDamage(t *testing.T, files fs.FS) {
	url := host(t, files, nil)
	page := webmcptest.Open(t, url, reducedMotion)
	page.Call("unlock_security", `{"code":"7319"}`)

	// An exit that is open with no ending makes its handler panic.
	_, impossible, _ := strings.Cut(strings.Replace(newSession(0).save(), `"opened":{}`, `"opened":{"exit":true}`, 1), " ")
	store(page, withChecksum(impossible))
	contains(t, page.Call("unlock_exit", `{"code":"7319"}`).Error.Error(), "INTERNAL")
	contains(t, string(page.Call("unlock_security", `{"code":"7319"}`).Data), "security unlocked")

	store(page, "damaged")
	shows(page, "Your saved game was damaged")
	shows(page, "Take the terminal")
	audit.View(t, page, "static-damaged")
}

func staticNoStorage(t *testing.T, files fs.FS) {
	page := webmcptest.Open(t, "about:blank", reducedMotion)
	if _, err := chromedp.Call(page.Context(), cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: `for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, {get() { throw new DOMException("Denied.", "SecurityError"); }})`,
	}); err != nil {
		t.Fatal(err)
	}
	page.Resize(390, 700)
	page.Navigate(host(t, files, nil))
	shows(page, "will not save the game")
	page.Call("unlock_security", `{"code":"7319"}`)
	contains(t, string(page.Call("get_game_state", "").Data), `"security":"open"`)
	audit.View(t, page, "static-phone-no-storage")
	quiet(t, page)
}

// BenchmarkFirstAnswer times the static site from the start of a navigation, with nothing cached, to an agent's first result.
func BenchmarkFirstAnswer(b *testing.B) {
	files := buildSite(b)
	page := webmcptest.Open(b, "about:blank")
	for b.Loop() {
		page.Navigate(host(b, files, nil))
		contains(b, string(page.Call("get_game_state", "").Data), "still locked")
	}
}
