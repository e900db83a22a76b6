package jsgen_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestConfirmationUnderStrictPolicy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := webmcptest.Open(t, s.bare("/strict", `{{webmcpScript "/webmcp/" "r4nd0m"}}<main data-webmcp-scope="danger"><h1>Files</h1></main>`,
		"Content-Security-Policy", "default-src 'none'; script-src 'nonce-r4nd0m'; connect-src 'self'; img-src data:; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"))
	const dialog = `document.querySelector("dialog.webmcp-confirm:modal")`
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
