package main

import (
	"fmt"
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/limitedhost"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
)

func TestALongVisitInAHostWithLimits(t *testing.T) {
	t.Parallel()
	page := limitedhost.Open(t, start(t, model.Client{}))
	enter(page.Page, "member")
	call := func(tool, input string) string {
		t.Helper()
		result := page.Call(tool, input)
		if result.Error != nil {
			t.Fatalf("%s %s: %v", tool, input, result.Error)
		}
		return string(result.Data)
	}
	// leave checks the page that the agent is about to leave, and opens a view.
	leave := func(view string) {
		t.Helper()
		page.Wait(`window.__webmcp?.status()`)
		t.Log(page.Eval(`({page: location.pathname + location.search, changes: host.changes, tools: host.names().length, bytes: host.bytes()})`))
		contains(t, page.Eval(`[host.off, host.changes <= 3]`), `["",true]`)
		page.Eval(`window.isLeft = true`)
		call("open_view", `{"view":`+quoted(view)+`}`)
		page.Wait(`!window.isLeft`)
	}

	leave("Tasks")
	for i := range 15 { // Each adds a choice and a view.
		call("create_task", fmt.Sprintf(`{"title":"Errand %d","milestoneId":1}`, i))
		call("update_task_status", fmt.Sprintf(`{"taskId":%d,"status":"in_progress"}`, 11+i))
	}
	leave("Errand 14") // The host's list was made before this view existed.
	for i := range 12 {
		contains(t, call("comment_on_task", fmt.Sprintf(`{"text":"Note %d"}`, i)), `"taskId":25`)
	}
	leave("Goals")
	for i := range 12 {
		call("update_goal", fmt.Sprintf(`{"goalId":1,"title":"Goal %d"}`, i))
	}
	leave("Roadmap")
	for i := range 12 {
		call("generate_roadmap", fmt.Sprintf(`{"description":"Step %d"}`, i))
	}
	leave("Documents")
	for i := range 12 {
		call("create_document", fmt.Sprintf(`{"title":"Minutes %d","text":"Text"}`, i))
	}
	leave("Overview")
	contains(t, call("search_workspace", `{"query":"Minutes 11"}`), `"kind":"document"`)
	quiet(t, page.Page)
}
