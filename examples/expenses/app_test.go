package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestEachPersonHasTheirOwnExpenses(t *testing.T) {
	r := tools(new(sessions), sampleLedger())
	webmcptest.CheckBundle(t, r, "web/src/webmcp")
	ada, bea := webmcptest.As(webmcp.Caller{User: "ada"}), webmcptest.As(webmcp.Caller{User: "bea"})
	wantCode(t, webmcptest.CallError(t, r, ListExpenses{}), webmcp.CodeUnauthenticated)
	wantCode(t, webmcptest.CallError(t, r, DeleteExpense{ID: 1}, bea), webmcp.CodeNotFound)
	wantCode(t, webmcptest.CallError(t, r, SetCategory{ID: 1, Category: Meals}, ada), codeOverLimit)
	webmcptest.Call[Expense](t, r, AddExpense{Title: "Taxi", Cents: 200, Category: Travel}, bea)
	if got := webmcptest.Call[Report](t, r, ListExpenses{}, ada).Totals[Travel]; got != 12800 {
		t.Errorf("Ada's travel comes to %d cents; want 12800", got)
	}
}

func wantCode(t *testing.T, err *webmcp.Error, want webmcp.Code) {
	t.Helper()
	if webmcp.CodeOf(err) != want {
		t.Fatalf("the call gave %v; want the code %q", err, want)
	}
}

// npm runs one of the front end's scripts.
func npm(t *testing.T, args ...string) {
	t.Helper()
	if _, err := os.Stat("web/node_modules"); err != nil {
		t.Skip("needs Node and npm packages: run npm ci in examples/expenses/web")
	}
	if output, err := exec.Command("npm", append([]string{"--prefix", "web", "run"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("npm run %s: %v\n%s", args[0], err, output)
	}
}

func TestComponents(t *testing.T) {
	t.Parallel()
	npm(t, "test")
}

func TestAPersonAndAnAgentShareThePage(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	npm(t, "build", "--", "--outDir", dist)
	server := httptest.NewServer(newHandler(os.DirFS(dist), false))
	t.Cleanup(server.Close)
	page := webmcptest.Open(t, server.URL)
	waitFor := func(text string) { t.Helper(); page.Wait("document.body.innerText.includes(`" + text + "`)") }
	// An agent's result comes after the page has redrawn, so this does not wait.
	shows := func(text string) {
		t.Helper()
		if shown := page.Eval(`document.body.innerText`); !strings.Contains(shown, text) {
			t.Fatalf("the page shows %s; want %q in it", shown, text)
		}
	}
	look := func(name string) {
		t.Helper()
		for _, size := range audit.Sizes {
			page.Resize(size.Width, size.Height)
			audit.View(t, page, "expenses-"+name+"-"+size.Name)
		}
	}
	everywhere := []string{"who_am_i", "sign_in", "sign_out", "list_expenses", "get_expense", "add_expense", "open_expense"}

	page.WaitTools("who_am_i", "sign_in")
	page.Type("[name=name]", "ada")
	page.Click("form button")
	waitFor("is not right")
	look("sign-in")
	page.Type("[name=password]", samplePassword)
	page.Click("form button")
	page.WaitTools(everywhere...)

	wantCode(t, page.Call("add_expense", `{"title":"Hotel","cents":21000,"category":"travel"}`).Error, "")
	shows("$338.00")
	page.Type("[name=cents]", "8.20")
	page.Click("form button")
	page.Wait(`document.querySelector("[name=title]").ariaInvalid === "true"`)
	look("list")
	page.Type("[name=title]", "Bus")
	page.Click("form button")
	waitFor("$346.20")

	page.Type("[name=title]", "A draft")
	wantCode(t, page.Call("open_expense", `{"id":99}`).Error, webmcp.CodeNotFound)
	wantCode(t, page.Call("open_expense", `{"id":2}`).Error, "")
	wantCode(t, page.Call("open_expense", `{"id":4}`).Error, "")
	page.WaitTools(append(everywhere, "set_category", "delete_expense")...)
	wantCode(t, page.Call("set_category", `{"category":"meals"}`).Error, codeOverLimit)
	wantCode(t, page.Call("set_category", `{"category":"supplies"}`).Error, "")
	if got := page.Eval(`document.querySelector("section select").value`); got != `"supplies"` {
		t.Errorf("the category shown is %s; want supplies", got)
	}
	look("detail")
	deleting := page.Start("delete_expense", "")
	if question := deleting.Question(); !strings.Contains(question, "“Hotel”, of $210.00") {
		t.Errorf("the person is asked %q; want the hotel and its amount", question)
	}
	wantCode(t, deleting.Approve().Error, "")
	shows("There is no expense 4.")
	page.WaitTools(everywhere...)
	page.Click("header a")
	waitFor("Your expenses")
	page.Wait(`document.querySelector("[name=title]").value === "A draft"`)

	wantCode(t, page.Call("sign_out", "").Error, "")
	page.WaitTools("who_am_i", "sign_in")
	page.Navigate(server.URL + "/expenses/1")
	wantCode(t, page.Start("sign_in", `{"name":"bea"}`).Fill("password", samplePassword).Approve().Error, "")
	waitFor("There is no expense 1.")
}

func TestTheInspectorIsBehindItsFlag(t *testing.T) {
	for _, inspect := range []bool{false, true} {
		handler := newHandler(os.DirFS(t.TempDir()), inspect)
		send := func(method, path, body string) string {
			req, w := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)), httptest.NewRecorder()
			req.RemoteAddr = "127.0.0.1:1"
			req.Header.Set("Content-Type", "application/json")
			handler.ServeHTTP(w, req)
			return w.Body.String()
		}
		send("POST", "/webmcp/call/list_expenses", "{}")
		if calls := send("GET", "/inspector/calls.json", ""); strings.Contains(calls, "list_expenses") != inspect {
			t.Errorf("with -inspector=%t, the list of calls is %s", inspect, calls)
		}
	}
}
