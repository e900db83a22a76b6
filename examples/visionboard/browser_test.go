package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/audit"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var reads = []string{"search_workspace", "list_my_tasks", "get_standup_digest", "get_executive_summary"}

func offers(page *webmcptest.Page, more ...string) { page.WaitTools(slices.Concat(reads, more)...) }

func enter(page *webmcptest.Page, who string) {
	page.Type("[name=email]", who+"@example.com")
	page.Type("[name=password]", samplePassword+"\r")
	page.Wait(`document.querySelector("#overview") && document.readyState === "complete"`)
}

func visit(page *webmcptest.Page, link, path string) {
	page.Click(link)
	page.Wait(fmt.Sprintf(`location.href.endsWith(%q) && document.readyState === "complete"`, path))
}

// use calls a tool, and returns its result with what the page shows the moment after.
func use(t *testing.T, page *webmcptest.Page, tool, input string) string {
	t.Helper()
	result := page.Call(tool, input)
	if result.Error != nil || len(result.Data) > 1500 {
		t.Errorf("%s: %v, with %d bytes", tool, result.Error, len(result.Data))
	}
	return string(result.Data) + " on the page: " + page.Eval(`document.querySelector("main").innerText.replace(/\s+/g, " ")`)
}

func TestMemberUsesEveryTool(t *testing.T) {
	page := webmcptest.Open(t, start(t, model.Client{}))
	page.WaitTools()
	enter(page, "member")
	offers(page, "update_task_status")
	contains(t, use(t, page, "search_workspace", `{"query":"offline"}`), `"kind":"goal"`, `"kind":"task"`, `"kind":"document"`, `"kind":"comment"`)
	contains(t, use(t, page, "list_my_tasks", `{"status":"todo"}`), `"total":2`)
	contains(t, use(t, page, "get_standup_digest", ""), "inFlight")
	contains(t, use(t, page, "get_executive_summary", ""), "recommendations")
	contains(t, use(t, page, "update_task_status", `{"taskId":2,"status":"done"}`), "Sample Member moved “Invite fifty beta testers” to done via agent")

	visit(page, `nav [href$="goals"]`, "goals")
	offers(page, "update_task_status", "list_goals", "create_goal")
	page.Type("[name=title]", "Half written")
	contains(t, use(t, page, "create_goal", `{"title":"<i>Text</i>","objective":"Stay text","targetDate":"2031-01-02"}`), "<i>Text</i> on track Stay text")
	contains(t, use(t, page, "list_goals", `{"health":"off_track"}`), `"progress":66`, `"total":1`)
	page.Type("[name=objective]", "And finished")
	page.Click("main button")
	page.Wait(`document.querySelector("#goals").innerText.includes("Half written")`)

	visit(page, `nav [href$="roadmap"]`, "roadmap")
	offers(page, "update_task_status", "generate_roadmap")
	contains(t, use(t, page, "generate_roadmap", `{"description":"Sketch it, then ship it","goalId":1}`), "Ship it Launch the mobile app")

	visit(page, `nav [href$="tasks"]`, "tasks")
	offers(page, "update_task_status", "create_task")
	contains(t, use(t, page, "create_task", `{"title":"Sharpen pencils","milestoneId":6}`), "Sharpen pencils Sketch it")
	visit(page, `[href$="task=11"]`, "task=11")
	offers(page, "update_task_status", "create_task", "comment_on_task")
	contains(t, use(t, page, "comment_on_task", `{"text":"On it"}`), `"taskId":11`, "via agent On it")
	page.Click("dialog button")
	offers(page, "update_task_status", "create_task")

	visit(page, "nav a", "/launch/")
	contains(t, page.Eval(`document.body.innerText`), `created the goal “Half written”\n`, "commented on “Sharpen pencils” via agent")
	if problems := page.ConsoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}

func TestViewerIsOfferedOnlyReads(t *testing.T) {
	url := start(t, model.Client{})
	page := webmcptest.Open(t, url)
	enter(page, "viewer")
	for _, path := range []string{"tasks?task=1", "roadmap", "goals"} {
		page.Navigate(url + "/w/launch/" + path)
		contains(t, page.Eval(`__webmcp.status()`), "list_my_tasks", "!create_", "!update_", "!generate_", "!comment_")
	}
	offers(page, "list_goals")
	contains(t, page.Eval(`__webmcp.callTool("create_goal", {title: "x", objective: "x"}, "human")`), "FORBIDDEN")
}

func TestTwoWorkspacesInTwoTabsAndSigningOut(t *testing.T) {
	url := start(t, model.Client{})
	launch := webmcptest.Open(t, url)
	enter(launch, "member")
	office := launch.NewTab(url + "/w/office/documents")
	contains(t, string(launch.Call("list_my_tasks", "").Data), "offline sync", "!removal van")
	contains(t, string(office.Call("list_my_tasks", "").Data), "!offline sync", "removal van")

	launch.Click(".account button")
	launch.Wait(`location.pathname === "/signin"`)
	launch.WaitTools()
	office.WaitTools()
}

func TestEveryPageIsAccessible(t *testing.T) {
	url := start(t, model.Client{})
	page := webmcptest.Open(t, url)
	look := func(name string) {
		for _, size := range audit.Sizes {
			page.Resize(size.Width, size.Height)
			audit.View(t, page, "board-"+size.Name+"-"+name)
		}
	}
	look("signin")
	enter(page, "member")
	page.Call("update_task_status", `{"taskId":6,"status":"in_progress"}`)
	look("overview")
	for name, path := range map[string]string{
		"goals": "goals", "tasks": "tasks", "task": "tasks?task=1", "roadmap": "roadmap", "documents": "documents", "reports": "reports", "search": "search?query=offline",
	} {
		page.Navigate(url + "/w/launch/" + path)
		look(name)
	}
}
