package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func sampleDB(t *testing.T) *store.DB {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "a b?#%.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.EnsureSample(t.Context(), samplePassword); err != nil {
		t.Fatal(err)
	}
	return db
}

func listen(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func start(t *testing.T, m model.Client) string {
	return listen(t, newApp(sampleDB(t), advisor.Advisor{Model: m}, true, settings{}))
}

type person struct {
	http.Client
	url, source string
}

func signIn(url, who string) *person {
	p := &person{url: url}
	p.Jar, _ = cookiejar.New(nil)
	p.form("/signin", "email="+who+"@example.com&password="+samplePassword)
	return p
}

func (p *person) send(method, path, contentType, body string) string {
	req, _ := http.NewRequest(method, p.url+path, strings.NewReader(body))
	req.Header.Set("Content-Type", contentType)
	req.Header.Set("Webmcp-Source", p.source)
	response, err := p.Do(req)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, text)
}

func (p *person) get(path string) string { return p.send("GET", path, "", "") }

func (p *person) form(path, body string) string {
	return p.send("POST", path, "application/x-www-form-urlencoded", body)
}

// callIn makes the person's own call, which needs no approval.
func (p *person) callIn(workspace, tool, input string) string {
	own := person{p.Client, p.url, "human"}
	return own.send("POST", "/w/"+workspace+"/webmcp/call/"+tool, "application/json", input)
}

func (p *person) call(tool, input string) string { return p.callIn("launch", tool, input) }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("%.1500s\ndoes not fit %s", text, part)
		}
	}
}

// picture is a GIF of one pixel, as an agent sends it.
const picture = `{"name":"dot.gif","data":"R0lGODlhAQABAIAAAP8AAP///ywAAAAAAQABAAACAkQBADs="}`

func TestBundleIsFresh(t *testing.T) {
	t.Parallel()
	webmcptest.CheckBundle(t, tools(nil, advisor.Advisor{}), "web/webmcp")
}

func TestRoles(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	viewer, stranger := signIn(url, "viewer"), signIn(url, "nobody")
	for _, tool := range tools(nil, advisor.Advisor{}).Manifest().Tools {
		if !tool.Hints.ReadOnly {
			contains(t, viewer.call(tool.Name, `{}`), "403", "FORBIDDEN")
		}
		contains(t, stranger.call(tool.Name, `{}`), "401", "UNAUTHENTICATED")
	}
	contains(t, viewer.form("/w/launch/goals", "title=x&objective=y"), "403", "A viewer cannot")
	contains(t, viewer.call("list_goals", ""), `"total":3`)

	address, _ := http.NewRequest("GET", url, nil)
	stranger.Jar.SetCookies(address.URL, viewer.Jar.Cookies(address.URL))
	viewer.form("/signout", "")
	contains(t, stranger.call("list_goals", ""), "401")
}

func TestNothingCrossesWorkspaces(t *testing.T) {
	t.Parallel()
	url := start(t, model.Client{})
	member, viewer := signIn(url, "member"), signIn(url, "viewer")
	contains(t, viewer.callIn("office", "list_goals", ""), "404")
	contains(t, viewer.get("/w/office/goals"), "404", "!riverside", "!tools.js")
	contains(t, member.get("/w/launch/tasks?task=10"), "404", "!removal van")
	for tool, input := range map[string]string{
		"update_task_status": `{"taskId":10,"status":"done"}`, "comment_on_task": `{"taskId":10,"text":"x"}`,
		"create_task": `{"milestoneId":5,"title":"x"}`, "generate_roadmap": `{"goalId":4,"description":"x"}`,
		"get_task": `{"taskId":10}`, "update_task": `{"taskId":1,"milestoneId":5}`, "delete_task": `{"taskId":10}`,
		"update_goal": `{"goalId":4,"title":"x"}`, "delete_goal": `{"goalId":4}`, "undo_roadmap": `{"roadmapId":0}`,
		"update_milestone": `{"milestoneId":1,"goalId":4}`, "delete_milestone": `{"milestoneId":5}`,
		"read_document": `{"documentId":3}`, "update_document": `{"documentId":3,"title":"x"}`,
		"look_up": `{"kind":"document","id":3}`, "add_comment": `{"taskId":10,"text":"x"}`,
		"attach_image": `{"taskId":10,"image":` + picture + `}`,
	} {
		contains(t, member.call(tool, input), "404", "NOT_FOUND")
	}
	contains(t, member.callIn("office", "update_task", `{"taskId":10,"assigneeId":3}`), "404", "member 3")
	contains(t, member.callIn("office", "attach_image", `{"taskId":10,"image":`+picture+`}`), "200")
	contains(t, viewer.get("/w/launch/images/1"), "404")
	contains(t, member.call("delete_image", `{"imageId":1}`), "404")
	contains(t, member.call("search_workspace", `{"query":"riverside"}`), `"total":0`)
	contains(t, member.callIn("office", "list_my_tasks", ""), `"total":1`, `"status":"todo"`)
}

func TestFormsAndToolsShareThePlansLimit(t *testing.T) {
	t.Parallel()
	member := signIn(start(t, model.Client{}), "member")
	contains(t, member.form("/w/launch/goals", "title=+&objective=Kept+%3Cb%3E"), "400", "Title must not be blank.", "Kept &lt;b&gt;</textarea>")
	contains(t, member.form("/w/launch/goals", "title=By+hand&objective=x&targetDate="), "200", "<h2>By hand</h2>")
	var agents sync.WaitGroup
	for range 10 {
		agents.Go(func() { member.call("create_goal", `{"title":"In parallel","objective":"x"}`) })
	}
	agents.Wait()
	contains(t, member.call("list_goals", ""), `"total":8`, `"nextPage":2`)
	contains(t, member.call("list_goals", `{"page":2}`), `"id":9`, "!nextPage")
	contains(t, member.call("create_goal", `{"title":"x","objective":"x"}`), "422", "PLAN_LIMIT")
	contains(t, member.form("/w/launch/goals", "title=x&objective=x"), "422", "allows 8 unfinished")
	member.call("update_task_status", `{"taskId":8,"status":"done"}`)
	contains(t, member.call("list_goals", `{"status":"completed"}`), `"health":"on_track","status":"completed","progress":100`)
	contains(t, member.call("create_goal", `{"title":"x","objective":"x"}`), "200")
}

func TestBlockedByIsKeptOrCleared(t *testing.T) {
	t.Parallel()
	member := signIn(start(t, model.Client{}), "member")
	contains(t, member.call("update_task_status", `{"taskId":4,"status":"in_progress"}`), "signing certificate")
	contains(t, member.call("update_task_status", `{"taskId":4,"status":"todo","blockedBy":null}`), `"status":"todo","milestoneId"`)
	contains(t, member.form("/w/launch/task-status?task=4", "taskId=4&status=todo&blockedBy=Legal"), "blocked: Legal")
	contains(t, member.form("/w/launch/task-status?task=4", "taskId=4&status=todo&blockedBy="), "200", "!blocked: ")
}

func TestSampleAccountsWorkOnlyOnLoopback(t *testing.T) {
	t.Parallel()
	db := sampleDB(t)
	public := listen(t, newApp(db, advisor.Advisor{}, false, settings{}))
	contains(t, signIn(public, "owner").get("/"), "Sign in", "!example.com")

	contains(t, fmt.Sprint(addMember(t.Context(), db, "acme:real@example.com:boss", samplePassword)), "the role owner")
	contains(t, fmt.Sprint(addMember(t.Context(), db, "acme:real@example.com:owner", samplePassword)), "<nil>")
	owner := signIn(public, "real")
	for _, page := range []string{"", "goals", "tasks", "roadmap", "documents", "reports", "search?query=x"} {
		contains(t, owner.get("/w/acme/"+page), "200 <!doctype")
	}
}

func TestTheFirstTaskIsToldToAddAMilestone(t *testing.T) {
	t.Parallel()
	db := sampleDB(t)
	contains(t, fmt.Sprint(addMember(t.Context(), db, "acme:real@example.com:owner", samplePassword)), "<nil>")
	owner := signIn(listen(t, newApp(db, advisor.Advisor{}, false, settings{})), "real")
	contains(t, owner.callIn("acme", "create_task", `{"title":"First"}`), "CONFLICT", "Roadmap page", "!deleted")
	contains(t, owner.callIn("acme", "generate_roadmap", `{"description":"Begin"}`), "200")
	contains(t, owner.callIn("acme", "create_task", `{"title":"First"}`), `"milestone":"Begin"`)
}

func TestTheInspectorIsBehindItsFlag(t *testing.T) {
	for workspace, want := range map[string]int{"": http.StatusNotFound, "launch": http.StatusOK} {
		req, w := httptest.NewRequest("GET", "http://localhost/inspector/", nil), httptest.NewRecorder()
		req.RemoteAddr = "127.0.0.1:1"
		if newApp(sampleDB(t), advisor.Advisor{}, true, settings{inspect: workspace}).ServeHTTP(w, req); w.Code != want {
			t.Errorf("with -inspector=%q, the status is %d; want %d", workspace, w.Code, want)
		}
	}
}
