package jsgen_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestConfirmationUnderStrictPolicy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := webmcptest.Open(t, s.bare("/strict", `{{webmcpScript "/webmcp/" "r4nd0m"}}<main data-webmcp-scope="danger"><h1>Files</h1></main>`,
		"Content-Security-Policy", "default-src 'none'; script-src 'nonce-r4nd0m'; connect-src 'self'; img-src data:; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"))
	ask := func() *webmcptest.Pending {
		call := p.Start("erase", `{"path":"<img src=x>/\u202etxt.exe"}`)
		p.Wait(dialog)
		return call
	}

	call := ask()
	equal(t, p.Eval(dialog+`.querySelector("dd").textContent`), `"<img src=x>/\\u202etxt.exe"`)
	equal(t, p.Eval(`document.activeElement.textContent`), `"Decline"`)
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "confirm.png"))
	p.Click("dialog button")
	equal(t, call.Wait().Error.Code, "DECLINED")

	call = ask()
	p.Type("dialog button", "\x1b")
	equal(t, call.Wait().Error.Code, "DECLINED")

	call = ask()
	p.Eval(dialog + `.remove()`)
	equal(t, call.Wait().Error.Code, "CONFLICT")

	call = ask()
	p.Eval(`window.endpoint = document.querySelector("[name=webmcp-endpoint]"); endpoint.content = "/other/webmcp/"`)
	p.Click(`dialog button[value="allow"]`)
	equal(t, call.Wait().Error.Code, "CONFLICT")
	p.Eval(`endpoint.content = "/webmcp/"`)

	ask().Cancel()
	p.Wait(`!document.querySelector("dialog")`)
	equal(t, s.count("/webmcp/call"), 0)

	call = ask()
	p.Click(`dialog button[value="allow"]`)
	contains(t, text(call.Wait()), `"success":true`)
	equal(t, s.lastHeader("Webmcp-Confirm"), "true")
	contains(t, p.Eval(`__webmcp.tools.erase({path: "mine"})`), `"success":true`)
	console(t, p)
}

func TestConfirmationIsAccessibleAndReplaceable(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveNPM("/axe.js", "axe-core/axe.min.js")
	p := s.open(`<script src="/axe.js"></script><main data-webmcp-scope="danger"></main>`)
	call := p.Start("erase", `{"path":"x"}`)
	p.Wait(`document.querySelector("dialog")`)
	equal(t, p.Eval(`axe.run("dialog").then(({violations}) => violations.map(({id}) => id))`), "[]")
	call.Cancel()

	p.Eval(`m.configure({confirm: async ({title, input}) => title === "Erase files" && (input.path === "ok" || "yes")})`)
	contains(t, text(p.Call("erase", `{"path":"ok"}`)), `"success":true`)
	equal(t, p.Call("erase", `{"path":"other"}`).Error.Code, "DECLINED")
}

// press sends keys to whatever has the focus.
func press(t *testing.T, p *webmcptest.Page, keys string) {
	t.Helper()
	equal(t, chromedp.Do(p.Context(), chromedp.KeyEvent(keys)), nil)
}

func TestDialogTakesNoKeyThatWasMeantForThePage(t *testing.T) {
	t.Parallel()
	build := func(t *testing.T) *site {
		s := newSite(t)
		s.page("/{$}", polyfillMeta+`<main data-webmcp-scope="danger"><input id="plan"><textarea id="goal"></textarea><p id="rich" contenteditable></p></main>`)
		return s
	}
	inEachHost(t, build, func(t *testing.T, s *site, a visitor) {
		a.Type("#plan", "New")
		wait := a.start("erase", `{"path":"x"}`)
		press(t, a.Page, " plan")
		a.Wait(dialog)
		press(t, a.Page, "\tWe will ship")
		equal(t, a.Eval(`[plan.value, goal.value]`), `["New plan","We will ship"]`)
		equal(t, s.count("/webmcp/call"), 0)

		press(t, a.Page, kb.F2+"\t\r")
		contains(t, text(wait()), `"success":true`)
		press(t, a.Page, "!\tab")
		equal(t, a.Eval(`goal.value`), `"We will ship!"`)

		first, second := a.start("erase", `{"path":"1"}`), a.start("erase", `{"path":"2"}`)
		a.Wait(dialog)
		equal(t, a.Eval(`document.querySelectorAll("dialog").length`), "1")
		press(t, a.Page, "c")
		for range 2 {
			a.Wait(dialog)
			a.Eval(dialog + `.remove()`)
		}
		contains(t, text(first()), "CONFLICT")
		contains(t, text(second()), "CONFLICT")
		press(t, a.Page, "d")
		equal(t, a.Eval(`rich.textContent`), `"abcd"`)
		console(t, a.Page)
	})
}

type Sign struct {
	webmcp.Tool `name:"sign" description:"Sign the letter."`
	Name        string `json:"name" from:"person"`
	Agrees      bool   `json:"agrees" from:"person" jsonschema:"title=I have read the letter"`
}

func TestTabAndSpaceReachThePageHoweverLateTheyCome(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(`<main data-webmcp-scope="danger"><input id="plan"><input><input id="done" type="checkbox"></main>`)
	speedUp(t, p, 3)
	p.Type("#plan", "New")
	call := p.Start("erase", `{"path":"x"}`)
	for _, key := range []string{"\t", "\t", " "} {
		p.Wait(dialog)
		p.Eval(`new Promise((resume) => setTimeout(resume, 1100))`)
		press(t, p, key)
	}
	equal(t, p.Eval("done.checked"), "true")
	equal(t, s.count("/webmcp/call"), 0)
	p.Wait(dialog)
	contains(t, p.Eval(dialog+".ariaDescription"), "press F2")
	press(t, p, kb.F2+"\t ")
	contains(t, text(call.Wait()), `"success":true`)
}

func TestDialogWithControlsGivesTheCaretBack(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Sign]) })
	p := s.open(`<input id="line"><p id="rich" contenteditable></p>`)
	speedUp(t, p, 2)
	for _, id := range []string{"line", "rich"} {
		p.Type("#"+id, "Hi!"+kb.ArrowLeft)
		call := p.Start("sign", "")
		p.Wait(dialog)
		press(t, p, "-there")
		p.Wait(dialog)
		p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "confirm-over-typing.png"))
		equal(t, p.Eval(`((box) => box.width < 30 && box.height < 30 && box.x < `+dialog+`.offsetLeft + 30)(document.querySelector("[name=agrees]").getBoundingClientRect())`), "true")
		press(t, p, kb.F2+"Ada\r")
		contains(t, text(call.Wait()), `"success":true`)
		press(t, p, "-you")
		equal(t, p.Eval(id+".value ?? "+id+".textContent"), `"Hi-there-you!"`)
	}
}

func TestAClickOnItsWayToThePageApprovesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(`<main data-webmcp-scope="danger"></main><button id="own" style="position: fixed; inset: 0; width: 100%; height: 100%">Send</button>`)
	p.Eval(`window.now = 0; performance.now = () => now`)
	p.Click("#own")
	call := p.Start("erase", `{"path":"x"}`)
	p.Eval(`new Promise((resume) => setTimeout(resume, 200))`)
	equal(t, p.Eval("!"+dialog), "true")
	p.Eval(`now = 600`)
	p.Wait(dialog)
	p.Click(`dialog button[value="allow"]`)
	equal(t, p.Eval("!!"+dialog), "true")
	p.Eval(`delete performance.now; { const real = performance.now.bind(performance); performance.now = () => real() + 1200 }`)
	p.Click(`dialog button[value="allow"]`)
	contains(t, text(call.Wait()), `"success":true`)
}

func TestTextGoesWhereItWasMeant(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Sign]) })
	p := s.open(`<input id="chat">`)
	p.Type("#chat", "Hi ")
	call := p.Start("sign", "")
	p.Wait(dialog)
	_, err := chromedp.Call(p.Context(), input.InsertText, input.InsertTextParams{Text: "dictated"})
	equal(t, err, nil)
	equal(t, p.Eval(`chat.value`), `"Hi dictated"`)

	p.Wait(dialog)
	p.Eval(`{ const now = performance.now(); performance.now = () => now }`)
	press(t, p, kb.F2+"47")
	call.Cancel()
	p.Wait("!" + dialog)
	press(t, p, "11")
	p.Eval(`{ const now = performance.now() + 1100; performance.now = () => now }`)
	press(t, p, "!")
	equal(t, p.Eval(`chat.value`), `"Hi dictated!"`)
}

func TestTypingInAFrame(t *testing.T) {
	t.Parallel()
	for name, attributes := range map[string]string{"of the page's origin": "", "of another origin": `sandbox="allow-scripts"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSiteWith(t, func(s *site) {
				webmcp.Handle(s.registry, func(ctx context.Context, _ struct{}) (bool, error) {
					return true, webmcp.Navigate(ctx, "/next")
				}, webmcp.Named("go", "Go on."))
			})
			s.bare("/frame", `<input id="plan" style="width: 250px; height: 90px"><input id="goal">
				<script>oninput = () => parent.postMessage(plan.value + "|" + goal.value, "*"); parent.postMessage("", "*")</script>`)
			p := s.open(`<main data-webmcp-scope="danger"></main><a href="/next" data-webmcp-opens="a">Next</a>
				<script>onmessage = ({data}) => window.typed = data</script>`)
			waitTools(p, "erase", "go", "open_view")
			p.Eval(`document.body.insertAdjacentHTML("beforeend", '<iframe src="/frame" ` + attributes + `></iframe>')`)
			p.Wait(`window.typed === ""`)
			for p.Eval(`document.activeElement.localName`) != `"iframe"` { // A new frame takes clicks once it has been drawn.
				p.Click("iframe")
			}
			press(t, p, "New ")
			call := p.Start("erase", `{"path":"x"}`)
			press(t, p, "plan")
			call.Question()
			p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "confirm-beside.png"))
			press(t, p, "ning\tWe will ship")
			p.Wait(`typed === "New planning|We will ship"`)
			equal(t, p.Call("open_view", `{"view":"Next"}`).Error.Code, "CONFLICT")
			p.Call("go", "")
			contains(t, text(p.Call("echo", "")), `"success":true`)
			equal(t, p.Eval("location.pathname"), `"/page"`)
			equal(t, s.count("/webmcp/call/erase"), 0)
			p.Click(`dialog button[value="allow"]`)
			contains(t, text(call.Wait()), `"success":true`)

			// Tab leaves the frame for the dialog, which is the next thing in the page, and presses nothing there.
			p.Click("iframe")
			call = p.Start("erase", `{"path":"y"}`)
			call.Question()
			press(t, p, "\t\t ")
			p.Wait(dialog)
			equal(t, s.count("/webmcp/call/erase"), 1)
			equal(t, call.Decline().Error.Code, "DECLINED")
		})
	}
}

type Tidy struct {
	webmcp.Tool `name:"tidy" title:"Tidy up" description:"Delete these entries for good." confirm:"true"`
	Reason      string `json:"reason" jsonschema:"title=Reason"`
	IDs         []int  `json:"ids" choices:"scope" jsonschema:"title=Entries"`
}

func TestDialogWithLongValuesOnADarkPhone(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Tidy]) })
	s.serveNPM("/axe.js", "axe-core/axe.min.js")
	p := s.open(`<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><script src="/axe.js"></script>
		<style>h2, p { color: #222 }</style><h1>Entries</h1>`)
	p.Resize(360, 640)
	_, err := chromedp.Call(p.Context(), emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	equal(t, err, nil)
	p.Eval(`const ids = [...Array(2000).keys()];
		m.activate("a", {choices: {ids: ids.map((value) => ({value, label: "Entry " + value}))}});
		m.callTool("tidy", {reason: "` + strings.Repeat("unbroken", 20) + `", ids}, "agent"); 0`)
	p.Wait(`document.querySelector("dialog:modal")?.textContent.includes("Entry 1999")`)
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "confirm-phone.png"))
	equal(t, p.Eval(`[...document.querySelectorAll("dialog :is(h2,dt,button)")].map((each) => {
		const {left, right, top, bottom} = each.getBoundingClientRect();
		return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
	})`), `[true,true,true,true,true]`)
	equal(t, p.Eval(`axe.run("dialog").then(({violations}) => violations.map(({id}) => id))`), "[]")
}

func TestDialogShowsAllThatWillRun(t *testing.T) {
	t.Parallel()
	type Attachment struct {
		Content string `json:"content,omitempty" secret:"true"`
		Copies  int    `json:"copies" jsonschema:"default=2"`
	}
	type Send struct {
		webmcp.Tool `name:"send" description:"Send money." confirm:"true"`
		Content     string       `json:"content"`
		Attachments []Attachment `json:"attachments,omitempty"`
		To          string       `json:"to"`
		Amount      int          `json:"amount" jsonschema:"default=500"`
		All         bool         `json:"all" jsonschema:"default=true"`
	}
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Send]) })
	p := s.open("")
	call := p.Start("send", `{"content":"`+strings.Repeat("word ", 900)+`END","to":"Bob","attachments":[{}]}`)
	contains(t, call.Question(), "word END", "to\nBob", "amount\n500", "all\ntrue", `"copies": 2`)
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "confirm-long.png"))
	const inSight = `[...document.querySelectorAll("dialog :is(dt,[value=allow])")].map((each) => each.getBoundingClientRect().bottom < innerHeight)`
	equal(t, p.Eval(inSight), "[true,true,true,true,true,true]")
	p.Resize(360, 300)
	equal(t, p.Eval(inSight+".slice(-2)"), "[false,false]")
	contains(t, text(call.Approve()), `"amount":500`, `"all":true`, `"copies":2`)
}
