package jsgen_test

import (
	"net/http"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

const bookForm = `<form method="post" action="/book" {{webmcpForm "book"}}>
	<input type="hidden" name="csrf" value="token"><input type="hidden" name="venue" value="4">
	<input id="who" {{webmcpField "book" "name"}}>
	<input type="number" {{webmcpField "book" "seats"}}>
	<input type="checkbox" {{webmcpField "book" "terrace"}}>
	<button>Book</button>
</form>`

func bookingSite(t *testing.T) *site {
	s := newSite(t)
	s.page("/booked", `<p data-webmcp-scope="b"></p>`)
	s.mux.Handle("POST /book", s.registry.FormHandler("book", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		equal(t, req.PostFormValue("csrf"), "token")
		if result.Error != nil {
			http.Error(w, result.Error.Message, result.Status())
			return
		}
		http.Redirect(w, req, "/booked", http.StatusSeeOther)
	}))
	return s
}

func TestAgentSubmitsAForm(t *testing.T) {
	t.Parallel()
	s := bookingSite(t)
	p := s.open(bookForm)
	waitTools(p, "book")
	contains(t, string(p.Tools()[1].InputSchema), "Whose table.")
	contains(t, text(p.Call("book", `{"name":"A"}`)), "INVALID_INPUT", `"path":"name"`)
	p.ConsoleErrors() // the browser logs the 400
	equal(t, text(p.Call("book", `{"name":"Ada","terrace":true}`)), `{"success":true,"data":{"name":"Ada","terrace":true,"venue":4}}`)
	equal(t, s.lastTrace().Source, "agent")
	waitTools(p, "b", "ab")
	console(t, p)
}

func TestFormWithoutTheBundle(t *testing.T) {
	t.Parallel()
	s := bookingSite(t)
	url := s.bare("/plain", bookForm)
	p := webmcptest.Open(t, url)
	p.Type("#who", "Ada\r")
	p.Wait(`location.pathname === "/booked"`)
	equal(t, string(s.lastTrace().Input), `{"name":"Ada","terrace":false,"venue":4}`)
	equal(t, s.lastTrace().Source, "human")

	p.Navigate(url)
	p.Start("book", `{"name":"Bob","seats":3}`)
	p.Wait(`location.pathname === "/booked"`)
	equal(t, string(s.lastTrace().Input), `{"name":"Bob","seats":3,"terrace":false,"venue":4}`)
}

func TestFormWhereTheHostHasNoDeclarativeTools(t *testing.T) {
	t.Parallel()
	p := bookingSite(t).open(`<script>window.got = {};
		document.modelContext = {registerTool(tool, {signal}) { got[tool.name] = tool; signal.onabort = () => delete got[tool.name]; }};
	</script>`+bookForm, noAPI)
	contains(t, p.Eval(`got.book.execute({name: "Ada", terrace: true, venue: 4})`), `{"success":true,"data":{"name":"Ada","terrace":true,"venue":4},"loading":true`)
	p.Wait(`location.pathname === "/booked"`)
	p.Eval(`history.back()`)
	p.Wait(`window.got?.book`)
	p.Eval(`document.forms[0].remove()`)
	p.Wait(`!got.book`)
}

func TestFormWithThePolyfill(t *testing.T) {
	t.Parallel()
	s := bookingSite(t)
	s.serveNPM("/polyfill.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
	p := s.open(`<meta name="webmcp-polyfill" content="/polyfill.js">`+bookForm, noAPI)
	p.Wait(listed + `.then((names) => names === "add,book,echo")`)
	contains(t, p.Eval(`document.modelContext.getTools().then((tools) =>
		document.modelContext.executeTool(tools.find((tool) => tool.name === "book"), '{"name":"Ada"}')).then(JSON.parse)`), `"success":true`)
	p.Wait(`location.pathname === "/booked"`)
	console(t, p)
}
