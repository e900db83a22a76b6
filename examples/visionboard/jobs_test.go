package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// Each test here does a team's ordinary work from the overview page, while a colleague edits the same things.

// use calls a tool, and returns its result with what the page shows the moment after.
func use(t *testing.T, page *webmcptest.Page, tool, input string) string {
	t.Helper()
	result := page.Call(tool, input)
	if result.Error != nil || len(result.Data) > 1500 {
		t.Errorf("%s: %v, with %d bytes", tool, result.Error, len(result.Data))
	}
	return string(result.Data) + " on the page: " + textOf(page)
}

// openView goes to a view by a tool call, and wants it to offer these tools beside those of every page.
func openView(t *testing.T, page *webmcptest.Page, view string, tools ...string) {
	t.Helper()
	if result := page.Call("open_view", `{"view":`+quoted(view)+`}`); result.Error != nil {
		t.Fatalf("%s: %v", view, result.Error)
	}
	offers(page, append(tools, writingAnywhere...)...)
	if count := len(page.Tools()); count > 23 {
		t.Errorf("%s offers %d tools", view, count)
	}
}

// approve calls a tool that asks the person first, by the name of the thing and not its ID.
func approve(t *testing.T, page *webmcptest.Page, tool, input, label string) string {
	t.Helper()
	call := page.Start(tool, input)
	contains(t, call.Question(), label)
	contains(t, string(call.Approve().Data), `"deleted":true`)
	return textOf(page)
}

func TestAnAgentDoesEveryJob(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	page, colleague := signedIn(t, url, "member"), signIn(url, "owner")
	contains(t, use(t, page, "get_team", ""), `"signedIn":{"id":2,"name":"Sample Member","role":"member"}`, `{"id":3,"name":"Sample Viewer","role":"viewer"}`)
	contains(t, use(t, page, "search_workspace", `{"query":"offline"}`), `"kind":"goal"`, `"kind":"task"`, `"kind":"document"`, `"kind":"comment"`)
	contains(t, use(t, page, "update_task_status", `{"taskId":2,"status":"done"}`), "Sample Member moved “Invite fifty beta testers” to done via agent")
	contains(t, use(t, page, "list_activity", ""), `"viaAgent":true`)

	openView(t, page, "Goals", "list_goals", "delete_goal")
	contains(t, use(t, page, "create_goal", `{"title":"<i>Text</i>","objective":"Stay text","targetDate":"2031-01-02"}`), "<i>Text</i> on track Stay text")
	colleague.call("update_goal", `{"goalId":5,"objective":"Theirs"}`)
	contains(t, use(t, page, "update_goal", `{"goalId":5,"title":"Mine","targetDate":null}`), "Mine on track Theirs", "!due 2031")
	contains(t, approve(t, page, "delete_goal", `{"goalId":5}`, "Mine"), "!Theirs")

	openView(t, page, "Roadmap", "list_milestones", "generate_roadmap", "undo_roadmap", "update_milestone", "delete_milestone")
	contains(t, use(t, page, "generate_roadmap", `{"description":"Sketch it\nShip it (3 weeks)\nRest","goalId":1}`), `"roadmapId":6`, "Ship it Edit Launch the mobile app")
	colleague.call("update_milestone", `{"milestoneId":7,"title":"Ship it well"}`)
	contains(t, use(t, page, "update_milestone", `{"milestoneId":7,"dueDate":"2031-05-06"}`), "2031-05-06 Ship it well")
	contains(t, use(t, page, "list_milestones", `{"page":2}`), `"dueDate":"2031-05-06"`)
	contains(t, approve(t, page, "delete_milestone", `{"milestoneId":8}`, "Rest"), "!Rest")
	contains(t, approve(t, page, "undo_roadmap", `{"roadmapId":6}`, "Delete 2 milestones?\n• Sketch it\n• Ship it well"), "!Sketch it", "!Ship it", "Private beta")

	onTasks := []string{"list_tasks", "list_milestones", "get_task", "ask_for_image", "delete_image"}
	openView(t, page, "Tasks", onTasks...)
	tools, _ := json.Marshal(page.Tools())
	contains(t, string(tools), "Guided setup", "Sample Owner")
	contains(t, use(t, page, "create_task", `{"title":"Sharpen pencils","milestoneId":3}`), "Sharpen pencils Guided setup · Sample Member")
	colleague.call("update_task_status", `{"taskId":11,"status":"in_progress"}`)
	colleague.call("comment_on_task", `{"taskId":11,"text":"Which ones?"}`)
	contains(t, use(t, page, "update_task", `{"taskId":11,"assigneeId":1,"dueDate":"2031-03-04"}`), `"status":"in_progress"`, "Sample Owner · due 2031-03-04")
	contains(t, use(t, page, "list_tasks", `{"assigneeId":1,"milestoneId":3}`), `"assignee":"Sample Owner","dueDate":"2031-03-04"`, `"total":1`)

	openView(t, page, "Sharpen pencils", append(onTasks, "comment_on_task", "attach_image")...)
	contains(t, use(t, page, "comment_on_task", `{"text":"The red ones"}`), "via agent The red ones Sample Owner Which ones?")
	use(t, page, "attach_image", `{"image":`+picture+`}`)
	page.Wait(`document.querySelector("#images img")?.naturalWidth === 1`)
	picking := page.Start("ask_for_image", `{"taskId":11}`)
	contains(t, picking.Question(), "Sharpen pencils")
	look(t, page, "pick-image")
	var chosen webmcp.File
	_ = json.Unmarshal([]byte(picture), &chosen)
	contains(t, string(picking.Fill("image", chosen).Approve().Data), `"id":2`)
	approve(t, page, "delete_image", `{"imageId":2}`, "“dot.gif” from the task “Sharpen pencils”")
	contains(t, use(t, page, "get_task", `{"taskId":11}`), `"name":"dot.gif"`, `"author":"Sample Owner","text":"Which ones?"`)
	contains(t, approve(t, page, "delete_task", `{"taskId":11}`, "“Sharpen pencils”, with its 2 comments and 1 image?"), "!Sharpen pencils")
	offers(page, append(onTasks, writingAnywhere...)...)

	openView(t, page, "Documents", "list_documents", "read_document")
	contains(t, use(t, page, "create_document", `{"title":"Minutes","text":"First"}`), `"id":4`, "Minutes Edit First")
	contains(t, use(t, page, "list_documents", ""), `"total":3`)
	colleague.call("update_document", `{"documentId":4,"text":"Second","version":1}`)
	contains(t, fmt.Sprint(page.Call("update_document", `{"documentId":4,"text":"Blind","version":1}`).Error), "CONFLICT")
	contains(t, use(t, page, "read_document", `{"documentId":4}`), `"version":2,"text":"Second"`)
	contains(t, use(t, page, "update_document", `{"documentId":4,"text":"Third","version":2}`), "Minutes Edit Third")
}

func TestEverydayErrandsNeedNoView(t *testing.T) {
	t.Parallel()
	page := signedIn(t, start(t, model.Client{}), "member")
	offers(page, append(writingAnywhere, "list_activity")...)
	for _, step := range [][3]string{
		{"look_up", `{"kind":"goal"}`, "Halve onboarding time"},
		{"search_workspace", `{"query":"beta testers"}`, `"kind":"task","id":2`},
		{"update_task", `{"taskId":2,"assigneeId":1}`, `"assignee":"Sample Owner"`},
		{"add_comment", `{"taskId":2,"text":"Yours now"}`, `"taskId":2`},
		{"update_document", `{"documentId":1,"append":"Testers come first."}`, `"version":2`},
		{"look_up", `{"kind":"milestone"}`, "Private beta"},
		{"create_task", `{"title":"Print badges","milestoneId":1,"assigneeId":1,"dueDate":"2031-01-02"}`, `"Sample Owner","dueDate":"2031-01-02"`},
		{"look_up", `{"kind":"document","id":1}`, `sessions.\n\nTesters come first."`},
		{"look_up", `{"kind":"task","id":1}`, "Reproduced."},
		{"add_comment", `{"taskId":1,"text":"Any news?"}`, `"taskId":1`},
		{"create_goal", `{"title":"Grow","objective":"More teams"}`, `"id":5`},
		{"look_up", `{"kind":"activity"}`, "created the goal"},
	} {
		contains(t, use(t, page, step[0], step[1]), step[2])
	}
	for _, tool := range page.Tools() {
		if tool.Name == "open_view" {
			contains(t, string(tool.InputSchema), "list_tasks", "!create_task", "!update_goal")
		}
	}
}

// fill sets the controls of a tool's form, from pairs of names and values.
func fill(page *webmcptest.Page, tool string, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		page.Eval(fmt.Sprintf(`document.getElementById("%s-%s").value = %q`, tool, pairs[i], pairs[i+1]))
	}
}

// save presses a form's button, unfolding it first if need be, and returns what the page then shows.
func save(page *webmcptest.Page, tool string) string {
	if strings.HasPrefix(tool, "delete_") || tool == "undo_roadmap" {
		page.Click("details:has(#" + tool + ") summary")
	}
	page.Click("#" + tool + " button")
	page.Wait(`!document.querySelector("[aria-busy=true]")`)
	return textOf(page)
}

func visit(page *webmcptest.Page, end string) {
	page.Click(fmt.Sprintf(`a[href$=%q]`, end))
	page.Wait(fmt.Sprintf(`location.href.endsWith(%q) && document.readyState === "complete"`, end))
}

func TestAPersonDoesEveryJob(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	page, colleague := webmcptest.Open(t, url, "--enable-features="), signIn(url, "owner")
	enter(page, "member")
	contains(t, textOf(page), "Sample Member (you) member Sample Owner owner Sample Viewer viewer")

	visit(page, "/goals")
	fill(page, "create_goal", "title", " ", "objective", "Be brief", "targetDate", "2031-01-02")
	contains(t, save(page, "create_goal"), "Title must not be blank.")
	fill(page, "create_goal", "title", "Brevity")
	contains(t, save(page, "create_goal"), "Brevity on track Be brief", "due 2031-01-02", "!must not be blank")
	visit(page, "goal=5")
	colleague.call("update_goal", `{"goalId":5,"objective":"Theirs"}`)
	fill(page, "update_goal", "title", "Mine", "targetDate", "")
	contains(t, save(page, "update_goal"), "Mine on track Theirs", "!2031", "!Close Title")
	visit(page, "goal=5")
	contains(t, save(page, "delete_goal"), "!Theirs")

	visit(page, "/roadmap")
	fill(page, "generate_roadmap", "description", "Sketch it\nShip it (3 weeks)\nRest", "goalId", "1")
	contains(t, save(page, "generate_roadmap"), "Ship it Edit Launch the mobile app")
	visit(page, "milestone=7")
	colleague.call("update_milestone", `{"milestoneId":7,"title":"Ship it well"}`)
	fill(page, "update_milestone", "dueDate", "2031-05-06", "goalId", "")
	contains(t, save(page, "update_milestone"), "2031-05-06 Ship it well Edit 0 of 0")
	visit(page, "milestone=8")
	contains(t, save(page, "delete_milestone"), "!Rest")
	contains(t, save(page, "undo_roadmap"), "!Sketch it", "!Ship it", "Private beta")

	visit(page, "/tasks")
	fill(page, "create_task", "title", "Sharpen pencils", "milestoneId", "3")
	contains(t, save(page, "create_task"), "Sharpen pencils Guided setup · Sample Member · due")
	visit(page, "task=11")
	colleague.call("update_task_status", `{"taskId":11,"status":"done"}`)
	colleague.call("comment_on_task", `{"taskId":11,"text":"Which ones?"}`)
	fill(page, "update_task", "assigneeId", "1", "dueDate", "2031-03-04")
	contains(t, save(page, "update_task"), "Close done Guided setup · Sample Owner · due 2031-03-04", "Which ones?")
	fill(page, "comment_on_task", "text", "The red ones")
	contains(t, save(page, "comment_on_task"), "Sample Member The red ones Sample Owner Which ones?")
	page.Eval(`{ const chosen = new DataTransfer();
		chosen.items.add(new File([Uint8Array.fromBase64(` + picture + `.data)], "dot.gif", {type: "image/gif"}));
		attach_image.image.files = chosen.files; }`)
	save(page, "attach_image")
	page.Wait(`document.querySelector("#images img")?.naturalWidth === 1`)
	contains(t, save(page, "delete_image"), "!Delete an image")
	page.Type("#comment_on_task-text", "Never mind")
	contains(t, save(page, "delete_task"), "!Sharpen pencils")
	page.Wait(`localStorage.length === 0`)

	visit(page, "/documents")
	fill(page, "create_document", "title", "Minutes", "text", "First")
	contains(t, save(page, "create_document"), "Minutes Edit First")
	visit(page, "document=4")
	fill(page, "update_document", "text", "Mine")
	colleague.call("update_document", `{"documentId":4,"text":"Theirs","version":1}`)
	shows(page, "Minutes Edit Theirs") // with no help: the page looks every few seconds
	contains(t, save(page, "update_document"), "someone else has changed this too")
	page.Type(".conflict select", "R")
	contains(t, save(page, "update_document"), "Minutes Edit Mine")
}
