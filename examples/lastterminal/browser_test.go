package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// reducedMotion turns the game's animations off. With no graphics card they take most of a test's time.
const reducedMotion = "--force-prefers-reduced-motion"

func open(t testing.TB, flags ...string) (*webmcptest.Page, string) {
	return openAnimated(t, append(flags, reducedMotion)...)
}

func openAnimated(t testing.TB, flags ...string) (*webmcptest.Page, string) {
	server := httptest.NewServer(newServer(""))
	t.Cleanup(server.Close)
	page := webmcptest.Open(t, server.URL, flags...)
	shows(page, "Take the terminal")
	return page, server.URL
}

func shows(page *webmcptest.Page, text string) {
	page.Wait(fmt.Sprintf(`document.body.innerText.toLowerCase().includes(%q.toLowerCase())`, text))
}

func quiet(t *testing.T, page *webmcptest.Page) {
	t.Helper()
	if problems := page.ConsoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}

func TestWinByWebMCP(t *testing.T) {
	t.Parallel()
	page, _ := openAnimated(t)
	winByWebMCP(t, page)
}

func winByWebMCP(t *testing.T, page *webmcptest.Page) {
	var names []string
	for _, move := range walkthrough {
		names = append(names, move[0])
	}
	page.WaitTools(names...)
	shows(page, "WebMCP is on")
	page.Eval(`window.neverReloaded = true`)
	views := []string{"intro", "security", "security", "surveillance", "decoder", "security", "power", "archive", "archive", "exit"}
	for i, move := range walkthrough {
		if result := page.Call(move[0], move[1]); result.Error != nil {
			t.Fatalf("%s: %v", move[0], result.Error)
		}
		contains(t, page.Eval(`document.querySelector("[data-view]:not([hidden])").dataset.view`), views[i])
		if move[0] == "restore_power" { // With the power on, a wrong order does not move the switches.
			page.Call(move[0], `{"sequence":["A","B","C","D"]}`)
			contains(t, page.Eval(`switches.querySelector('[value="C"] small').textContent`), "first")
		}
	}
	contains(t, page.Eval(`window.neverReloaded && document.body.innerText`), "Escaped in", "The agent opened the exit",
		`  AGENT  → inspect_surveillance(\"CAM-07\")`, "  SYSTEM ← clue discovered: 7319")
	quiet(t, page)
}

func TestWinByClicks(t *testing.T) {
	t.Parallel()
	for _, size := range audit.Sizes {
		t.Run(size.Name, func(t *testing.T) {
			t.Parallel()
			page, _ := open(t, "--enable-features=")
			page.Resize(size.Width, size.Height)
			winByClicks(t, page, func(name string) { audit.View(t, page, "game-"+size.Name+"-"+name) })
		})
	}
}

// winByClicks calls look at each new view.
func winByClicks(t *testing.T, page *webmcptest.Page, look func(name string)) {
	shows(page, "--enable-features=WebMCP")
	step := func(name, then string, selectors ...string) {
		for _, selector := range selectors {
			page.Click(selector)
		}
		shows(page, then)
		if name != "" {
			look(name)
		}
	}
	code := func(keypad string) (keys []string) {
		for _, key := range []string{`[value="7"]`, `[value="3"]`, `[value="1"]`, `[value="9"]`, ".primary"} {
			keys = append(keys, keypad+" "+key)
		}
		return keys
	}
	step("intro", "Take the terminal")
	step("security", "empty wall", "#begin", `#log-list [value="LOG-2049"]`)
	step("cameras", "Six monitors", `[data-system="surveillance"]`)
	step("decoy", "a cat is asleep", `#cameras [value="CAM-03"]`)
	step("anomaly", "clue discovered: 7319", `#cameras [value="CAM-07"]`)
	step("decoder", "override candidates", `[data-system="decoder"]`, "#decoder-form button")
	step("door", "Nine tonnes", `[data-system="exit"]`)
	step("", "security unlocked", append([]string{`[data-system="security"]`}, code("#security-keypad")...)...)
	step("sealed", "will not release", `[data-system="archive"]`, "#archive-open")
	step("power", "no eyebrows", `[data-system="power"]`, `#log-list [value="LOG-2044"]`, `#switches [value="C"]`, `#switches [value="A"]`)
	step("", "power restored", `#switches [value="D"]`, `#switches [value="B"]`)
	step("archive", "Stand clear", `[data-system="archive"]`, "#archive-open", "#topics :nth-child(2)")
	step("ending", "You opened the exit", append([]string{`[data-system="exit"]`}, code("#exit-keypad")...)...)
	step("inspector", "Call read_log", "#inspector-open", "#trace details:nth-child(2) summary", "#tool-read_log > summary")
	quiet(t, page)
}

func TestWinByKeyboardWithReducedMotion(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	press := func(keys string) {
		if err := chromedp.Do(page.Context(), chromedp.KeyEvent(keys)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range [][3]string{
		{`[data-system="security"]`, "\r", "entered security"}, {"#security-code", "7319\r", "security unlocked"},
		{`[data-system="power"]`, "\r", "entered power"}, {`#switches [value="C"]`, " ", "first"}, {`#switches [value="A"]`, " ", "second"},
		{`#switches [value="D"]`, " ", "third"}, {`#switches [value="B"]`, " ", "power restored"},
		{`[data-system="archive"]`, "\r", "entered archive"}, {"#archive-open", "\r", "archive opened"},
		{`[data-system="exit"]`, "\r", "entered exit"}, {"#exit-code", "7319\r", "Escaped in"},
	} {
		for tabs := 0; page.Eval(fmt.Sprintf(`document.activeElement.matches(%q)`, step[0])) != "true"; tabs++ {
			if press("\t"); tabs > 80 {
				t.Fatalf("Tab never reaches %s", step[0])
			}
		}
		press(step[1])
		shows(page, step[2])
	}
	contains(t, page.Eval(`document.getAnimations().length`), "0")
}

func TestTogether(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	page.Click("#begin")
	page.Click(`#log-list [value="LOG-2049"]`)
	shows(page, "empty wall")
	contains(t, string(page.Call("get_game_state", "").Data), `"activeView":"security"`, `"openItem":"LOG-2049"`, `"by":"human"`)

	page.Call("read_log", `{"logId":"<img src=x onerror=alert(1)>"}`)
	shows(page, `read_log("<img src=x onerror=alert(1)>")`)
	page.Click("#mute")
	page.Navigate(url)
	shows(page, `read_log("LOG-2049")`)
	contains(t, page.Eval(`[mute.ariaPressed, document.images.length, log.innerText.length > 99]`), `["true",0,true]`)

	second := page.NewTab(url)
	second.Call("inspect_surveillance", `{"cameraId":"CAM-07"}`)
	shows(page, "CAM-07 shows the digits 7319")
	second.Click("#restart")
	second.Click(`#again [value="same"]`)
	shows(page, "Take the terminal")
	quiet(t, page)
}

func TestSound(t *testing.T) {
	t.Parallel()
	page, _ := openAnimated(t)
	page.Eval(`window.heard = []; const start = OscillatorNode.prototype.start;
		OscillatorNode.prototype.start = function (at) { heard.push(this.type); start.call(this, at); }; 0`)
	page.Click("#begin")
	hears := func(move [2]string, want string) {
		t.Helper()
		page.Call(move[0], move[1])
		contains(t, page.Eval(`heard.splice(0).join() + "."`), want)
	}
	hears(walkthrough[3], "sine,sine,sine.")
	hears(walkthrough[7], `"sawtooth,sawtooth.`)
	hears(walkthrough[6], "triangle,sawtooth,sine.")
	hears(walkthrough[5], "square,square,square,square")
	page.Click("#mute")
	hears(walkthrough[7], `"."`)
}

func TestInspector(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	page.Call("open_archive", "")
	page.Click("#inspector-open")
	page.Click("#tool-get_game_state > summary")
	page.Click("#tool-get_game_state button")
	page.Wait(`trace.childElementCount === 2`)
	page.Type("#trace-text", "prerequisite")
	page.Wait(`trace.childElementCount === 1`)
	contains(t, page.Eval(`new Promise((resolve) => {
		URL.createObjectURL = (blob) => { resolve(blob.text().then(JSON.parse)); return "#"; };
		document.getElementById("trace-download").click();
	})`), `"tool":"open_archive","source":"agent","input":{}`, `"milliseconds"`)
}

// With SCREENSHOTS set to a directory, this also takes the README's picture.
func TestAnomalyIsDrawn(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	page.Resize(1280, 860)
	page.Click("#begin")
	page.Click(`#log-list [value="LOG-2049"]`)
	shows(page, "empty wall")
	page.Call("read_log", `{"logId":"LOG-2012"}`)
	page.Call("inspect_surveillance", `{"cameraId":"CAM-07"}`)
	contains(t, page.Eval(`document.getElementById("feed-picture").getContext("2d").getImageData(260, 95, 120, 35).data.some((red, i) => i % 4 === 0 && red > 240)`), "true")
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		page.Screenshot(filepath.Join(dir, "last-terminal.png"))
	}
}
