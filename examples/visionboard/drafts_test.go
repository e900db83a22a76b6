package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// A badLine lets the app have each form at once, and can hold up its reply or lose it.
type badLine struct {
	slow  sync.RWMutex
	loses atomic.Bool
	posts atomic.Int64
}

// onABadLine opens a member's page, and signs in a colleague.
func onABadLine(t *testing.T, path string) (*webmcptest.Page, *person, *badLine) {
	app, line := newApp(sampleDB(t), advisor.Advisor{}, true, settings{}), new(badLine)
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodPost && strings.HasPrefix(req.URL.Path, "/w/") && !strings.Contains(req.URL.Path, "/webmcp/") {
			line.posts.Add(1)
			if line.loses.Load() {
				app.ServeHTTP(httptest.NewRecorder(), req)
				http.Error(w, "Bad gateway", http.StatusBadGateway)
				return
			}
			defer line.slow.RUnlock()
			defer line.slow.RLock() // a short reply is not sent until this returns
			req = req.WithContext(context.WithoutCancel(req.Context()))
		}
		app.ServeHTTP(w, req)
	}))
	return signedIn(t, url+"/w/launch/"+path, "member"), signIn(url, "owner"), line
}

func idle(page *webmcptest.Page) { page.Wait(`!document.querySelector("[aria-busy=true]")`) }

func reload(page *webmcptest.Page) {
	page.Eval(`window.isOld = true; setTimeout(() => location.reload())`)
	page.Wait(`!window.isOld && document.readyState === "complete"`)
}

func devtools[In, Out any](t *testing.T, page *webmcptest.Page, command cdp.Command[In, Out], in In) {
	t.Helper()
	if _, err := chromedp.Call(page.Context(), command, in); err != nil {
		t.Fatal(err)
	}
}

func TestTwoPeopleChangeTheSameField(t *testing.T) {
	t.Parallel()
	page, colleague, line := onABadLine(t, "tasks?task=2")
	page.Type("#update_task-title", kb.End+" today")
	page.Type("#update_task-status", "i")
	page.Type("#update_task-blockedBy", "Legal")
	colleague.call("update_task", `{"taskId":2,"title":"Invite everyone","blockedBy":"Budget","assigneeId":1}`)
	redraw(page)
	reload(page) // The draft still knows what it began from.
	page.Type("#update_task-title", "\r")
	shows(page, "Title, as it is saved now Invite everyone")
	page.Type("#update_task-title", "\r\r")
	redraw(page)
	look(t, page, "conflict")
	contains(t, colleague.call("get_task", `{"taskId":2}`), `"title":"Invite everyone","status":"todo","blockedBy":"Budget"`)

	page.Type("#update_task-title-conflict select", "R")
	page.Type("#update_task-blockedBy-conflict select", "K")
	redraw(page)
	contains(t, save(page, "update_task"), "!as it is saved now")
	contains(t, colleague.call("get_task", `{"taskId":2}`), `"title":"Invite fifty beta testers today","status":"in_progress","blockedBy":"Budget"`, `"assigneeId":1`)
	if line.posts.Load() != 2 || page.Eval(`localStorage.length`) != "0" {
		t.Errorf("the form was sent %d times, and left %s", line.posts.Load(), page.Eval(`({...localStorage})`))
	}
}

func TestADraftIsKeptUntilItIsSavedOrDiscarded(t *testing.T) {
	t.Parallel()
	page, colleague, line := onABadLine(t, "documents")
	page.Type("#create_document-title", "Minutes")
	page.Type("#create_document-text", "So far")
	visit(page, "document=2")
	page.Type("#update_document-title", kb.End+" II"+kb.Escape+kb.Escape)
	page.Wait(`!document.querySelector("dialog")`)
	visit(page, "document=1")
	contains(t, page.Eval(`update_document.title.value`), `"Launch plan"`)
	page.Navigate(colleague.url + "/w/launch/documents?document=2")
	contains(t, page.Eval(`[update_document.title.value, create_document.text.value]`), `["Pricing notes II","So far"]`)
	look(t, page, "draft")
	page.Click("#update_document [type=reset]")
	page.Wait(`localStorage.length === 1 && update_document.title.value === "Pricing notes"`)

	// What is typed during a slow save stays, and is no conflict with that save.
	line.slow.Lock()
	page.Type("#update_document-title", kb.End+" III\r")
	page.Type("#update_document-title", kb.End+" and IV")
	line.slow.Unlock()
	shows(page, "Pricing notes III Close Saved as it was")
	look(t, page, "typed-since")
	page.Type("#update_document-title", "\r")
	shows(page, "Pricing notes III and IV Edit")
	page.Wait(`!document.querySelector("dialog")`)

	page.Click("#create_document-text")
	devtools(t, page, input.InsertText, input.InsertTextParams{Text: strings.Repeat("long ", 4200)})
	contains(t, save(page, "create_document")+page.Eval(`create_document.text.value.length`), "shorten it to 20000 characters", "21006")

	page.Eval(`window.confirm = () => false`)
	page.Click(".account button")
	page.Eval(`window.confirm = () => true`)
	page.Click(".account button")
	page.Wait(`location.pathname === "/signin" && localStorage.length === 0`)
}

func TestDraftsOutliveTheSession(t *testing.T) {
	t.Parallel()
	page, colleague, _ := onABadLine(t, "tasks?task=2")
	page.Type("#comment_on_task-text", "Worth keeping")
	page.Type("#update_task-blockedBy", "Legal")
	colleague.call("update_task", `{"taskId":2,"blockedBy":"Budget"}`)
	devtools(t, page, network.ClearBrowserCookies, struct{}{})
	redraw(page)
	page.Type("#update_task-blockedBy", "\r")
	shows(page, "Your session has ended")
	look(t, page, "session-ended")
	enter(page, "member")
	shows(page, "Blocked by, as it is saved now Budget")
	redraw(page)
	contains(t, page.Eval(`[update_task.blockedBy.value, comment_on_task.text.value]`), `["Legal","Worth keeping"]`)
}

func TestWhatIsSentOnceIsDoneOnce(t *testing.T) {
	t.Parallel()
	page, colleague, line := onABadLine(t, "tasks?task=2")
	page.Type("#comment_on_task-text", "Lost")
	line.loses.Store(true)
	contains(t, save(page, "comment_on_task"), "safe to try again")
	line.loses.Store(false)
	page.Type("#comment_on_task-text", " and reworded")
	reload(page)
	save(page, "comment_on_task")
	shows(page, "Sample Member Lost")
	look(t, page, "reworded")
	contains(t, textOf(page)+page.Eval(`comment_on_task.text.value`)+colleague.call("get_task", `{"taskId":2}`), "earlier try did arrive", "Lost and reworded", `"total":1`)

	page.Navigate(colleague.url + "/w/launch/roadmap")
	page.Type("#generate_roadmap-description", "Sketch it")
	line.slow.Lock()
	page.Click("#generate_roadmap button")
	reload(page)
	page.Wait(`generate_roadmap.ariaBusy`)
	line.slow.Unlock()
	idle(page)
	contains(t, page.Eval(`generate_roadmap.description.value`)+colleague.call("look_up", `{"kind":"milestone"}`), `""200`, `"total":5`)

	// The list goes on showing the roadmap that it showed, and a second click deletes no other.
	page.Click("#undo summary")
	colleague.call("generate_roadmap", `{"description":"Theirs"}`)
	redraw(page)
	page.Click("#undo_roadmap button")
	idle(page)
	page.Eval(`undo_roadmap.querySelector("button").dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}))`)
	idle(page)
	contains(t, page.Eval(`undo.open`)+colleague.call("list_milestones", ""), "false200", "Theirs", "!Sketch it")

	// Nor does trying again after a lost reply, though the list has moved on.
	colleague.call("generate_roadmap", `{"description":"Mistake"}`)
	reload(page)
	line.loses.Store(true)
	save(page, "undo_roadmap")
	line.loses.Store(false)
	redraw(page)
	page.Click("#undo_roadmap button")
	shows(page, "earlier try did arrive")
	contains(t, colleague.call("list_milestones", ""), "Theirs", "!Mistake")

	asking := page.Start("delete_task", `{"taskId":1}`)
	contains(t, asking.Question(), "Delete Sample Member’s task “Fix offline sync conflicts”, with its 2 comments and 0 images?")
	look(t, page, "question")
	asking.Decline()
	contains(t, page.Call("delete_milestone", `{"milestoneId":1}`).Error.Message, "still has tasks")
}

func TestADraftIsToldThatItsTaskIsDeleted(t *testing.T) {
	t.Parallel()
	page, _, _ := onABadLine(t, "tasks?task=2")
	page.Type("#comment_on_task-text", "Half a thought")
	page.Start("delete_task", `{"taskId":2}`).Approve()
	page.Wait(`comment_on_task.querySelector("[role=alert]").innerText.includes("has been deleted")`)
	contains(t, page.Eval(`comment_on_task.text.value`), "Half a thought")
	look(t, page, "deleted")
	page.Click("dialog[open] button")
	page.Wait(`!document.querySelector("dialog, #task-2")`)
	shows(page, "has since been deleted: Half a thought")
	reload(page)
	shows(page, "has since been deleted: Half a thought")
	look(t, page, "orphan")
	page.Click("#notices button")
	page.Wait(`localStorage.length === 0 && !notices.innerText`)
}

func TestARefusalIsShownAfterItsDialogIsClosed(t *testing.T) {
	t.Parallel()
	page, _, line := onABadLine(t, "tasks?task=3")
	line.slow.Lock()
	page.Type("#update_task-blockedBy", "Legal\r"+kb.Escape)
	page.Wait(`!document.querySelector("dialog")`)
	line.slow.Unlock()
	shows(page, "Your change to “Set up crash reporting” failed. Nothing was changed: a task that is done")
	look(t, page, "refused-later")
	page.Click("#notices button")
	page.Wait(`window.update_task?.blockedBy.value === "Legal"`)
}

func TestEachTabKeepsItsOwnDraft(t *testing.T) {
	t.Parallel()
	first, colleague, _ := onABadLine(t, "documents")
	address := colleague.url + "/w/launch/documents"
	second := first.NewTab(address)
	first.Type("#create_document-title", "Minutes")
	first.Type("#create_document-text", "First")
	second.Type("#create_document-title", "Agenda")
	save(first, "create_document")
	reload(first)
	reload(second)
	const title = `create_document.title.value`
	contains(t, first.Eval(title)+second.Eval(title), `"""Agenda"`)

	third := first.NewTab(address) // which takes up the draft that is left
	third.Type("#create_document-title", kb.End+" II")
	second.Wait(`localStorage.length === 2`)
	reload(second)
	contains(t, second.Eval(title)+third.Eval(title), `"Agenda""Agenda II"`)
}

func TestADraftOfTheFirstFormatIsRestored(t *testing.T) {
	t.Parallel()
	page, _, _ := onABadLine(t, "tasks?task=2")
	page.Eval(`localStorage["draft 2 /w/launch/tasks comment_on_task open-2"] = '{"values":{"comment_on_task-text":"Kept"}}'`)
	reload(page)
	contains(t, page.Eval(`comment_on_task.text.value`), `"Kept"`)
}

func TestATabWithTypingSaysThatItIsSignedOut(t *testing.T) {
	t.Parallel()
	page, colleague, _ := onABadLine(t, "documents")
	page.Type("#create_document-title", "Minutes")
	other := page.NewTab(colleague.url + "/w/launch/")
	other.Eval(`window.confirm = () => true`)
	other.Click(".account button")
	shows(page, "You are signed out")
	contains(t, textOf(page)+page.Eval(`create_document.title.value`), "!Launch plan", "!Sample Member", `"Minutes"`)
	look(t, page, "signed-out")
}
