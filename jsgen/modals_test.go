package jsgen_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestAQuestionOverThePagesOwnModal(t *testing.T) {
	t.Parallel()
	const draft = `<h2>Edit the task</h2><textarea id="draft"></textarea>`
	for name, html := range map[string]string{
		"none": `<div role="dialog" ` + task(4) + ` style="margin-top: 25rem">` + draft + `</div>`,
		"native": `<dialog id="own" closedby="any" style="transform: scale(1); overflow: hidden; margin-bottom: 10%" ` + task(4) + `>` + draft + `</dialog>
			<script>own.showModal(); own.onclose = () => own.remove()</script>`,
		"shadow": `<div id="host"><template shadowrootmode="open"><dialog style="margin-bottom: 10%"><slot></slot></dialog></template>
			<div ` + task(4) + `>` + draft + `</div></div><script>host.shadowRoot.firstChild.showModal()</script>`,
		"radix": `<div id="root"></div><script src="/radix.js"></script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Sign]) })
			s.bundleWithNPM("/radix.js", "testdata/radix-dialog.js")
			p := s.open(`<meta name="viewport" content="width=device-width"><main data-webmcp-scope="danger"><h1 ` + task(3) + `>Tasks</h1></main>` + html)
			speedUp(t, p, 3)
			p.Type("#draft", "()"+kb.ArrowLeft)
			p.Eval(`window.heard = []; for (const type of ["pointerdown", "click", "keydown", "keyup", "submit"]) document.addEventListener(type, (event) => heard.push(event.key ?? type), true)`)
			click := func(selector string) func() { return func() { p.Click(".webmcp-confirm " + selector) } }
			keys := func(keys string) func() { return func() { press(t, p, keys) } }
			want := ""
			for i, each := range []struct {
				tool, input, want string
				answer            []func()
			}{
				{"erase", `{"path":"notes.txt"}`, "DECLINED", []func(){click("h2"), click("[type=button]")}},
				{"erase", `{"path":"notes.txt"}`, `"success":true`, []func(){click("[value=allow]")}},
				{"erase", `{"path":"notes.txt"}`, "DECLINED", []func(){keys(kb.Escape)}},
				{"erase", `{"path":"notes.txt"}`, `"success":true`, []func(){keys(kb.F2 + "\t\r")}},
				{"sign", "", `"success":true`, []func(){click("[name=name]"), keys("Ada"), click("[name=agrees]"), click("[value=allow]")}},
			} {
				call := p.Start(each.tool, each.input)
				p.Wait(dialog)
				press(t, p, "a")
				contains(t, comment(p), `"taskId":4`)
				if dir := os.Getenv("SCREENSHOTS"); i == 0 {
					p.Resize(375, 667)
					p.Screenshot(filepath.Join(cmp.Or(dir, t.TempDir()), "over-"+name+"-phone.png"))
					p.Resize(1100, 700)
					p.Screenshot(filepath.Join(cmp.Or(dir, t.TempDir()), "over-"+name+".png"))
				}
				p.Eval(`heard.length = 0; new Promise((resume) => setTimeout(resume, 600))`)
				for _, act := range each.answer {
					act()
				}
				contains(t, text(call.Wait()), each.want)
				equal(t, p.Eval(`heard.join()`), `""`)
				press(t, p, "b")
				want += "ab"
				equal(t, p.Eval(`document.getElementById("draft")?.value`), `"(`+want+`)"`)
			}
			console(t, p)
		})
	}
}

func TestAQuestionStaysAboveAModalThatOpensLater(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<main data-webmcp-scope="danger"><input id="line"></main><dialog id="own" closedby="any"><input></dialog>`)
	p.Type("#line", "a")
	call := p.Start("erase", `{"path":"x"}`)
	p.Wait(dialog)
	p.Eval(`own.showModal()`)
	p.Wait(`own.contains(` + dialog + `)`)

	// The second click of a double click lands on the page's backdrop.
	var at struct{ X, Y float64 }
	equal(t, json.Unmarshal([]byte(p.Eval(`(({x, y}) => ({x: x + 9, y: y + 9}))(own.querySelector("[value=allow]").getBoundingClientRect())`)), &at), nil)
	p.Eval(`{ const now = performance.now() + 1000; performance.now = () => now }; document.onpointerdown = () => window.heard = true; 0`)
	for count := range int64(2) {
		for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			_, err := chromedp.Call(p.Context(), input.DispatchMouseEvent,
				input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: count + 1})
			equal(t, err, nil)
		}
	}
	contains(t, text(call.Wait()), `"success":true`)
	equal(t, p.Eval(`[own.open, !!window.heard]`), "[true,false]")
}
