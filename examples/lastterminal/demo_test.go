package main

import (
	"flag"
	"fmt"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var seeds = flag.Int("seeds", 12, "how many facilities the demo agent must solve")

// startPaused starts the demo and pauses it before its first move. From then on an hour
// passes each time that it looks at the clock, so only a pause can hold it back. The clock never
// goes back, since the bundle dates its writes by it.
func startPaused(page *webmcptest.Page) {
	page.Eval(`document.getElementById("demo-start").click(); document.getElementById("demo-pause").click();
		window.looks ??= 0; performance.now = () => ++looks * 3600e3; 0`)
}

// demoMoves lists the tools that the demo has called.
const demoMoves = `[...feed.innerText.matchAll(/DEMO +→ (\w+)/g)].map(([, tool]) => tool).join(" ")`

func TestWinByDemo(t *testing.T) {
	t.Parallel()
	page, _ := open(t, "--enable-features=")
	startPaused(page)
	page.Wait(`looks > 10`)
	contains(t, page.Eval(`fetch("/api/snapshot").then((r) => r.json())`), `"calls":[]`)
	page.Click("#demo-pause")
	shows(page, "We are out")
	shows(page, "The demo opened the exit")
	contains(t, page.Eval(`[feed.innerText.match(/PREREQUISITE_NOT_MET/g).length, feed.querySelectorAll(".bad").length]`), "[1,1]")

	page.Click("#demo-start")
	shows(page, "Erase this game?")
	page.Click(`#erase [value=""]`)
	contains(t, page.Eval(`fetch("/api/snapshot").then((r) => r.json()).then(({state}) => [state.escaped, erase.open])`), "[true,false]")
	quiet(t, page)
}

func TestDemoGoesOnFromTheRealState(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	play := func(moves ...[2]string) {
		for _, move := range moves {
			page.Call(move[0], move[1])
		}
	}
	startPaused(page)
	play(walkthrough[5:9]...)
	for range 6 { // the last of these makes the lock wait
		page.Call("unlock_exit", `{"code":"0000"}`)
	}
	page.Eval(`document.getElementById("demo-pause").click()`)
	shows(page, "We are out")
	if got := page.Eval(demoMoves); got != `"get_game_state unlock_exit unlock_exit"` && got != `"get_game_state unlock_exit"` {
		t.Errorf("the demo made the moves %s", got)
	}

	page.Eval(`fetch("/api/restart", {method: "POST"})`)
	shows(page, "Take the terminal")
	startPaused(page)
	play(walkthrough[5:]...)
	shows(page, "We are out, and I had help") // though it is paused
	if got := page.Eval(demoMoves); got != `""` {
		t.Errorf("after the game was won, the demo made the moves %s", got)
	}
}

func TestDemoRepeatsNoLook(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	for _, move := range walkthrough[1:3] {
		page.Call(move[0], move[1])
	}
	startPaused(page)
	page.Click("#demo-pause")
	shows(page, "We are out")
	contains(t, page.Eval(`[/inspect_system\("security"\)/g, /read_log\("LOG-2049"\)/g].map((look) => feed.innerText.match(look).length)`), "[1,1]")
}

func TestDemoBarLeavesTheClueInView(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	page.Resize(390, 700)
	startPaused(page)
	page.Call("read_log", `{"logId":"LOG-2049"}`)
	page.Eval(`scrollTo(0, document.body.scrollHeight)`)
	page.Call("inspect_surveillance", `{"cameraId":"CAM-07"}`)
	contains(t, page.Eval(`["notice", "feed-picture"].map((id) => document.getElementById(id).getBoundingClientRect())
		.map(({top, bottom}) => top >= demo.getBoundingClientRect().bottom && bottom <= innerHeight)`), "[true,true]")
	audit.View(t, page, "game-phone-demo")
}

func TestDemoSolvesAnyFacility(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	mind := api.Build(api.BuildOptions{EntryPoints: []string{"web/src/reasoning.ts"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "mind"})
	page.Eval(string(mind.OutputFiles[0].Contents))
	for seed := 1; seed <= *seeds; seed++ {
		contains(t, page.Eval(fmt.Sprintf(`(async () => {
			await fetch("/api/restart?seed=%d", {method: "POST"});
			const call = (tool, input) => fetch("/webmcp/call/" + tool, {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(input)}).then((r) => r.json());
			await mind.solve((_, tool, input) => call(tool, input));
			return call("get_game_state", {});
		})()`, seed)), `"escaped":true`, fmt.Sprintf(`"facility":%d,`, seed))
	}
}

func TestTheDemoEndsWithItsGame(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	second := page.NewTab(url)
	newFacility := func() {
		shows(second, "Restart")
		second.Eval(`restart.click(); again.close("new")`)
		page.Wait(`demo.hidden && feed.childElementCount === 0`)
	}
	startPaused(page)
	newFacility()

	second.Eval(`fetch("/api/restart", {method: "POST"}).then(() => true)`) // the walkthrough's room
	for _, move := range walkthrough[5:9] {
		page.Call(move[0], move[1])
	}
	startPaused(page)
	page.Eval(`document.getElementById("demo-pause").click()`)
	shows(page, "We are out")
	newFacility()
}
