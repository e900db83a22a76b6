package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/examples/internal/tlsproxy"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// openBehind puts the game behind a gateway. While a fault is stored, it answers in the game's place.
func openBehind(t *testing.T) (*webmcptest.Page, *atomic.Pointer[http.HandlerFunc]) {
	game, fault := newServer(""), new(atomic.Pointer[http.HandlerFunc])
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if answer := fault.Load(); answer != nil {
			(*answer)(w, req)
		} else {
			game.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(gateway.Close)
	page := webmcptest.Open(t, gateway.URL, reducedMotion)
	shows(page, "Take the terminal")
	return page, fault
}

func answering(status int) *http.HandlerFunc {
	return new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "{}", status) }))
}

func TestTroubleIsSaidPlainlyAndClears(t *testing.T) {
	t.Parallel()
	page, fault := openBehind(t)
	page.Resize(390, 700)

	release := make(chan struct{})
	fault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-release
		w.WriteHeader(http.StatusBadGateway)
	})))
	page.Click("#begin")
	page.Wait(`waiting.checkVisibility({opacityProperty: true})`)
	close(release)
	shows(page, "did not answer that move")
	contains(t, page.Eval(`[waiting.hidden, trouble.getBoundingClientRect().bottom <= innerHeight, /read-only tool/.test(document.body.innerText)]`), "[true,true,false]")
	audit.View(t, page, "game-phone-trouble")

	fault.Store(answering(http.StatusTooManyRequests))
	page.Click("#restart")
	page.Click(`#again [value="same"]`)
	shows(page, "could not be restarted")
	page.Click("#inspector-open")
	page.Wait(`document.getElementById("tool-list").innerText.includes("cannot be reached")`)

	fault.Store(nil)
	page.Wait(`document.getElementById("tool-list").childElementCount === 10`)
	page.Call("inspect_system", `{"system":"power"}`)
	page.Wait(`trouble.innerText === ""`)
}

func TestALinkAsksBeforeItErasesAGame(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	page.Call("unlock_security", `{"code":"7319"}`)
	page.Navigate(url + "/?seed=77")
	shows(page, "Start facility 77")
	audit.View(t, page, "game-erase")
	page.Click(`#erase [value=""]`)
	shows(page, "Security override: 7319")
	page.Navigate(url + "/?seed=77")
	page.Click("#erase-agree")
	page.Wait(`facility.innerText === "Facility 77"`)

	// Once it has expired, even a new page knows which facility to restart.
	if _, err := chromedp.Call(page.Context(), network.SetCookie, network.SetCookieParams{Name: cookieName, Value: "gone", URL: url, HTTPOnly: new(true)}); err != nil {
		t.Fatal(err)
	}
	page.Navigate(url)
	shows(page, "This game has expired")
	page.Click(`#again [value="same"]`)
	page.Wait(`facility.innerText === "Facility 77" && !again.open`)
}

func TestPlaysWithNoStorageAndNoCookies(t *testing.T) {
	t.Parallel()
	game := newServer("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		req.Header.Del("Cookie")
		game.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	page := webmcptest.Open(t, "about:blank")
	if _, err := chromedp.Call(page.Context(), cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: `Object.defineProperty(window, "localStorage", {get() { throw new DOMException("Access is denied.", "SecurityError"); }})`,
	}); err != nil {
		t.Fatal(err)
	}
	page.Navigate(server.URL)
	page.Click("#begin")
	page.Click("#mute")
	page.Type("#security-code", "7319\r")
	shows(page, "Security override: 7319")
	contains(t, string(page.Call("get_game_state", "").Data)+page.Eval(`mute.ariaPressed`), `"security":"open"`, `"true"`)
	quiet(t, page)
}

func TestControlsKeepTheirPlace(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	page.Call("inspect_surveillance", `{"cameraId":"CAM-07"}`)
	page.Call("inspect_surveillance", `{"cameraId":"CAM-01"}`)
	page.Navigate(url)
	page.Click(`[data-system="decoder"]`)
	page.Wait(`cipher.checkVisibility() && cipher.value === "SURVEILLANCE_ANOMALY"`)

	page.Click(`[data-system="security"]`)
	page.Type("#security-code", "0000")
	page.Eval(`for (const click of [1, 2]) document.querySelector("#security-keypad .primary").click()`)
	page.Wait(`document.getElementById("security-keypad").ariaBusy === "false"`)
	if got := strings.Count(page.Eval(`fetch("/api/snapshot").then((r) => r.json())`), "WRONG_CODE"); got != 1 {
		t.Errorf("a double click made %d guesses", got)
	}

	page.Click("#inspector-open")
	page.Eval(`window.row = trace.querySelector("summary"); row.focus()`)
	page.Call("get_game_state", "")
	contains(t, page.Eval(`[trace.lastChild.innerText.includes("get_game_state"), document.activeElement === row]`), "[true,true]")
}

// brokenWords lists the words of buttons and labels that are split across lines or spill out of their box.
const brokenWords = `[...document.querySelectorAll("button, label, #bolts li, #candidates li")].filter((each) => each.checkVisibility()).flatMap((each) => {
	const texts = document.createTreeWalker(each, NodeFilter.SHOW_TEXT), broken = [];
	while (texts.nextNode()) for (const {0: word, index} of texts.currentNode.data.matchAll(/\w+/g)) {
		const range = new Range();
		range.setStart(texts.currentNode, index);
		range.setEnd(texts.currentNode, index + word.length);
		if (range.getClientRects().length > 1 || range.getBoundingClientRect().right > each.getBoundingClientRect().right) broken.push(word);
	}
	return broken;
})`

func TestLabelsStayWhole(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	for _, screen := range []struct {
		name, fontSize string
		width          int
	}{{"narrow", "16px", 930}, {"large-text", "24px", 1280}, {"phone-large-text", "24px", 390}} {
		page.Resize(screen.width, 900)
		page.Eval(`document.documentElement.style.fontSize = "` + screen.fontSize + `"`)
		for _, system := range []string{"power", "surveillance", "exit"} {
			page.Call("inspect_system", `{"system":"`+system+`"}`)
			if broken := page.Eval(brokenWords + `.concat(document.documentElement.scrollWidth > innerWidth ? ["(the page)"] : [])`); broken != "[]" {
				t.Errorf("%s, %s: these do not fit: %s", screen.name, system, broken)
			}
		}
		audit.View(t, page, "game-"+screen.name)
	}
}

func TestBehindATLSProxy(t *testing.T) {
	t.Parallel()
	page := tlsproxy.Open(t, newServer(""), "/")
	shows(page, "WebMCP is on")
	page.Call("unlock_security", `{"code":"7319"}`)
	shows(page, "Security override: 7319")
	page.Click("#restart")
	page.Click(`#again [value="new"]`)
	shows(page, "Take the terminal")
	tlsproxy.WantSecureCookie(t, page, cookieName)
	quiet(t, page)
}

func TestComingBackGivesTheGameOrANotice(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	page.Call("unlock_security", `{"code":"7319"}`)
	jar, err := chromedp.Call(page.Context(), network.GetCookies, network.GetCookiesParams{})
	if err != nil || len(jar.Cookies) != 1 || jar.Cookies[0].Session {
		t.Fatalf("the cookie would not outlast the browser: %+v, %v", jar, err)
	}
	page.Navigate("about:blank")
	if _, err := chromedp.Call(page.Context(), network.DeleteCookies, network.DeleteCookiesParams{Name: cookieName, URL: url}); err != nil {
		t.Fatal(err)
	}
	page.Navigate(url)
	shows(page, "Your last game could not be found")
	page.Navigate(url)
	shows(page, "Take the terminal")
	contains(t, page.Eval(`news.innerText`), `""`)
}

func TestTheDemoWaitsOutTrouble(t *testing.T) {
	t.Parallel()
	page, fault := openBehind(t)
	for _, move := range walkthrough[5:9] {
		page.Call(move[0], move[1])
	}
	startPaused(page)
	fault.Store(answering(http.StatusBadGateway))
	page.Click("#demo-pause")
	shows(page, "I will go on when it is back")
	fault.Store(nil)
	shows(page, "We are out")
	page.Wait(`trouble.innerText === ""`)
}

func TestARestartedServerIsExplainedToThePerson(t *testing.T) {
	t.Parallel()
	page, fault := openBehind(t)
	page.Call("inspect_system", `{"system":"power"}`)
	startPaused(page)
	fault.Store(new(http.HandlerFunc(newServer("").ServeHTTP)))
	page.Call("get_game_state", "")
	shows(page, "This game has expired")
	contains(t, page.Eval(`[demo.hidden, /the person|tool/.test(notice.innerText + trouble.innerText)]`), "[true,false]")
}
