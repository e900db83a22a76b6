package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/examples/internal/tlsproxy"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var everywhere = []string{"open_view", "get_team", "look_up", "search_workspace", "list_my_tasks", "get_standup_digest", "get_executive_summary"}

// writingAnywhere is offered on every page too, but not to a viewer.
var writingAnywhere = []string{"update_task_status", "update_task", "delete_task", "add_comment", "update_document", "create_task", "create_goal", "update_goal", "create_document"}

func offers(page *webmcptest.Page, more ...string) {
	page.WaitTools(slices.Concat(everywhere, more)...)
}

func enter(page *webmcptest.Page, who string) {
	page.Type("[name=email]", who+"@example.com")
	page.Type("[name=password]", samplePassword+"\r")
	page.Wait(`document.body.dataset.account && document.readyState === "complete"`)
}

func signedIn(t *testing.T, url, who string) *webmcptest.Page {
	page := webmcptest.Open(t, url)
	enter(page, who)
	return page
}

const pageText = `document.body.innerText.replace(/\s+/g, " ")`

func textOf(page *webmcptest.Page) string { return page.Eval(pageText) }

func shows(page *webmcptest.Page, text string) {
	page.Wait(fmt.Sprintf(`%s.includes(%q)`, pageText, text))
}

// redraw has the page fetch itself now, as it does every few seconds, and waits until it has drawn.
func redraw(page *webmcptest.Page) {
	page.Eval(`__webmcp.refresh()`)
}

func quiet(t *testing.T, page *webmcptest.Page) {
	t.Helper()
	if problems := page.ConsoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}

func TestTypingOutlivesEveryRedraw(t *testing.T) {
	t.Parallel()
	app := newApp(sampleDB(t), advisor.Advisor{}, true, settings{})
	var gatewayIsDown atomic.Bool
	hold := make(chan struct{})
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "task-comments") {
			<-hold
		}
		if gatewayIsDown.Load() {
			http.Error(w, "Bad gateway", http.StatusBadGateway)
			return
		}
		app.ServeHTTP(w, req)
	}))
	page, colleague := signedIn(t, url, "member"), signIn(url, "owner")
	page.Navigate(url + "/w/launch/tasks?task=2")
	const typing = `[document.activeElement.name, update_task.blockedBy.value, update_task.status.value, comment_on_task.text.value]`

	page.Type("#comment_on_task-text", "Half a thought")
	page.Type("#update_task-blockedBy", "Legal")
	page.Call("update_task_status", `{"taskId":2,"status":"in_progress"}`)
	contains(t, page.Eval(typing), `["blockedBy","Legal","in_progress","Half a thought"]`)

	contains(t, fmt.Sprint(page.Call("open_view", `{"view":"Goals"}`).Error), "has typed text")

	gatewayIsDown.Store(true)
	redraw(page)
	page.Type("#update_task-blockedBy", "\r")
	shows(page, "The server did not answer")
	gatewayIsDown.Store(false)
	contains(t, page.Eval(typing), `["blockedBy","Legal","in_progress","Half a thought"]`)

	colleague.call("update_task", `{"taskId":2,"assigneeId":1}`)
	save(page, "update_task")
	contains(t, textOf(page)+page.Eval(typing), "Sample Owner · due", "blocked: Legal", `"Half a thought"`, "!did not answer")

	fill(page, "update_task", "status", "done")
	page.Eval(`for (const click of [1, 2]) comment_on_task.querySelector("button").click()`)
	contains(t, page.Eval(`getComputedStyle(comment_on_task.querySelector("button")).cursor`), "progress")
	close(hold)
	page.Wait(`comments.innerText.includes("Half a thought")`)
	contains(t, page.Eval(typing)+colleague.call("get_task", `{"taskId":2}`), `"Legal","done",""]`, `"status":"in_progress"`, `"total":1`)

	// A task that is deleted under its open dialog is said to be gone, and then forgotten.
	page.Navigate(url + "/w/launch/tasks?task=2")
	colleague.call("delete_task", `{"taskId":2}`)
	redraw(page)
	page.Wait(`location.search === ""`)
	redraw(page)
	page.Wait(`!document.querySelector("dialog, #notice")`)
}

func TestViewerIsOfferedOnlyReads(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	page := signedIn(t, url, "viewer")
	for path, tools := range map[string][]string{
		"tasks?task=1": {"list_tasks", "get_task", "list_milestones"}, "roadmap": {"list_milestones"},
		"goals?goal=1": {"list_goals"}, "documents": {"list_documents", "read_document"},
	} {
		page.Navigate(url + "/w/launch/" + path)
		offers(page, tools...)
		contains(t, page.Eval(`document.querySelector("[data-saves]")`), "null")
	}
	contains(t, page.Eval(`__webmcp.callTool("create_goal", {title: "x", objective: "x"}, "human")`), "FORBIDDEN")
}

func TestTwoWorkspacesInTwoTabsAndSigningOut(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	launch := signedIn(t, url, "member")
	office := launch.NewTab(url + "/w/office/documents")
	contains(t, string(launch.Call("list_my_tasks", "").Data), "offline sync", "!removal van")
	contains(t, string(office.Call("list_my_tasks", "").Data), "!offline sync", "removal van")

	launch.Click(".account button")
	launch.Wait(`location.pathname === "/signin"`)
	launch.WaitTools()
	office.WaitTools()
}

func TestBehindATLSProxy(t *testing.T) {
	t.Parallel()
	page := tlsproxy.Open(t, newApp(sampleDB(t), advisor.Advisor{}, true, settings{}), "/w/launch/tasks?task=2")
	enter(page, "member")
	tlsproxy.WantSecureCookie(t, page, sessionCookie)
	fill(page, "comment_on_task", "text", "By hand")
	save(page, "comment_on_task")
	contains(t, use(t, page, "comment_on_task", `{"text":"By tool"}`), "via agent By tool Sample Member By hand")
	quiet(t, page)
}

// look audits what the page shows on each size of screen, and leaves it at the first.
func look(t *testing.T, page *webmcptest.Page, name string) {
	t.Helper()
	for _, size := range slices.Backward(audit.Sizes) {
		page.Resize(size.Width, size.Height)
		audit.View(t, page, "board-"+size.Name+"-"+name)
	}
}

func TestEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	page := webmcptest.Open(t, url)
	look(t, page, "signin")
	enter(page, "member")
	member := signIn(url, "member")
	member.call("generate_roadmap", `{"description":"Tablet layout (3 weeks)"}`)
	member.call("attach_image", `{"taskId":1,"image":`+picture+`}`)
	page.Call("update_task_status", `{"taskId":6,"status":"in_progress"}`)
	look(t, page, "overview")
	for name, path := range map[string]string{
		"goals": "goals", "goal": "goals?goal=1", "tasks": "tasks", "task": "tasks?task=1", "roadmap": "roadmap", "milestone": "roadmap?milestone=1",
		"documents": "documents", "document": "documents?document=1", "reports": "reports", "search": "search?query=offline",
	} {
		page.Navigate(url + "/w/launch/" + path)
		look(t, page, name)
	}
}
