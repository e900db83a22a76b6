package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/examples/internal/mcpclient"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

// The app does not serve MCP, but its tools would work there unchanged.
func TestEveryToolWithTheTypeScriptClient(t *testing.T) {
	t.Parallel()
	db := sampleDB(t)
	a := &app{db: db, tools: tools(db, advisor.Advisor{}), sample: true}
	token, err := a.db.SignIn(t.Context(), "member@example.com", samplePassword, true)
	if err != nil {
		t.Fatal(err)
	}
	handler := a.members(refuseCall, mcpserver.Handler(a.tools, &mcp.Implementation{Name: "visionboard", Version: "1"}, nil))
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		req.AddCookie(&http.Cookie{Name: sessionCookie, Value: token})
		req.SetPathValue("workspace", "launch")
		handler.ServeHTTP(w, req)
	}))

	calls := [][2]string{
		{"create_goal", `{"title":"Has no date","objective":"x"}`},
		{"create_task", `{"title":"x","milestoneId":1}`},
		{"update_task_status", `{"taskId":1,"status":"done"}`},
		{"comment_on_task", `{"taskId":1,"text":"x"}`},
		{"generate_roadmap", `{"description":"Design"}`},
		{"undo_roadmap", `{"roadmapId":6}`},
		{"attach_image", `{"taskId":1,"image":` + picture + `}`},
		{"add_comment", `{"taskId":1,"text":"x"}`},
		{"look_up", `{"kind":"task","id":1}`},
		{"delete_image", `{"imageId":1}`},
		{"get_task", `{"taskId":1}`},
		{"update_task", `{"taskId":1,"dueDate":null}`},
		{"delete_task", `{"taskId":4}`},
		{"update_milestone", `{"milestoneId":1,"goalId":null}`},
		{"delete_milestone", `{"milestoneId":6}`},
		{"update_goal", `{"goalId":1,"targetDate":null}`},
		{"delete_goal", `{"goalId":2}`},
		{"create_document", `{"title":"x","text":"x"}`},
		{"update_document", `{"documentId":1,"title":"x"}`},
		{"read_document", `{"documentId":1}`},
		{"list_documents", `{}`},
		{"list_milestones", `{}`},
		{"list_tasks", `{}`},
		{"list_activity", `{}`},
		{"get_team", `{}`},
		{"list_goals", `{}`},
		{"list_my_tasks", `{}`},
		{"search_workspace", `{"query":"date"}`},
		{"get_standup_digest", `{}`},
		{"get_executive_summary", `{}`},
	}
	session := mcpclient.Run(t, url, calls...)
	if len(session.Tools) != len(calls) {
		t.Errorf("%d tools are listed, and %d were called", len(session.Tools), len(calls))
	}
	for i, result := range session.Results {
		want := `"success":true,"data":`
		if name := calls[i][0]; strings.HasPrefix(name, "delete_") || name == "undo_roadmap" {
			want = "cannot ask them"
		}
		contains(t, result, want)
	}
}

func TestToolsSuitEveryModel(t *testing.T) {
	t.Parallel()
	manifest := tools(nil, advisor.Advisor{}).Manifest()
	for _, finding := range append(manifest.Lint(), manifest.Advice()...) {
		t.Error(finding)
	}
}
