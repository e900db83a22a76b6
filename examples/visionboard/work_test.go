package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
)

func newMember(t *testing.T) *person { return signIn(start(t, model.Client{}), "member") }

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func TestSearch(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	for _, title := range []string{"Call the landlord", "Test the Wi-Fi", "Visit Łódź", "来週東京に行く", "Restart the router", "회의는 내일", "Pack a box", "Copy v2.1"} {
		member.call("create_task", `{"milestoneId":1,"title":`+quoted(title)+`}`)
	}
	for range 120 {
		member.call("comment_on_task", `{"taskId":2,"text":"Ditto"}`)
	}
	for query, total := range map[string]int{
		"offline": 4, "OFFLINE syncing": 3, "landlord's": 1, "wifi": 1, "wi fi": 1, "wi-fi": 1, "lodz": 1, "東京": 1, "runb": 1, "art": 0,
		"signing certificate": 1, "invite the testers": 1, "ditto": 120,
		"회의": 1, "planning": 2, "boxes": 1, "copies": 1, "2.1": 1, "2.2": 0, "string": 0,
		`"offline`: 4, "(offline*) ^": 4, "title:offline": 0, `'; DROP TABLE tasks; --`: 0, `" * -`: 0, "offline\u0000": 4,
	} {
		t.Run(query, func(t *testing.T) {
			got := member.call("search_workspace", `{"query":`+quoted(query)+`}`)
			contains(t, strings.ReplaceAll(got, "}", ","), `"method":"full_text"`, fmt.Sprintf(`"total":%d,`, total))
		})
	}
	member.call("update_task", `{"taskId":11,"title":"Call the agent"}`)
	member.call("delete_task", `{"taskId":2}`)
	contains(t, member.call("search_workspace", `{"query":"landlord"}`)+member.call("search_workspace", `{"query":"ditto"}`), `!"id"`)
}

func TestReportsWithoutAModel(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	contains(t, member.call("get_standup_digest", ""), `"method":"computed"`, `"blocked":["Sample Owner: “Submit for store review” (task 4, in `)
	contains(t, member.call("get_executive_summary", ""), `"goalHealth":{"at_risk":1,"off_track":1,"on_track":1}`, "is 66% done", "is overdue since 20", `is off track","“Launch the mobile app” (goal 1) is at risk"]`)
}

func TestARoadmapByRulesNeverAltersATitleOrGuessesADate(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	generate := func(text string) string { return member.call("generate_roadmap", `{"description":`+quoted(text)+`}`) }
	due := func(title string, days int) string {
		return fmt.Sprintf(`"title":%q,"dueDate":%q`, title, time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly))
	}
	contains(t, generate("First aid training\r\n\r\nNext.js migration (10 days)\nGive a 3 month free trial (1 week)\nMeet Dr. Lee\nDemo day\nPrint in 3D"),
		due("First aid training", 14), due("Next.js migration", 24), due("Give a 3 month free trial", 31), due("Meet Dr. Lee", 45),
		due("Demo day", 59), due("Print in 3D", 73))
	for _, unclear := range []string{
		"Design for 1.5 weeks", "Design (1.5 weeks)", "design 2 weeks, build 6 weeks", "Give a 3 month free trial", "Test for three weeks", "10 days",
		"Design (3 wks)", "Design (3w)", "Design 3w", "Research (2 weeks), build (3 weeks)", "Design 3w, build (2 weeks)", "\u200b",
		"Ship on 2027-03-01", "Launch by March 3", "Launch on 3rd Mar",
		" ", strings.Repeat("Step\n", 13), strings.Repeat("long ", 20),
	} {
		contains(t, generate("Fine\n"+unclear)+generate(unclear), "INVALID_INPUT", "Build the prototype (3 weeks)")
	}
}

func TestDeletingLosesNothingUnasked(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	contains(t, member.call("generate_roadmap", `{"description":"One\nTwo","goalId":2}`), `"roadmapId":6`)
	member.call("create_task", `{"milestoneId":7,"title":"In the way"}`)
	contains(t, member.call("undo_roadmap", `{"roadmapId":6}`), "409", "“Two” still has tasks")
	contains(t, member.call("delete_milestone", `{"milestoneId":7}`), "409")
	contains(t, member.call("delete_goal", `{"goalId":2}`), "200")
	contains(t, member.call("list_milestones", ""), `"total":6`, `!"goalId":2`)
}

func TestAGoalIsNotCompletedWhileAMilestoneHasNoTasks(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	member.call("create_goal", `{"title":"Three steps","objective":"x"}`)
	member.call("generate_roadmap", `{"description":"One\nTwo\nThree","goalId":5}`)
	member.call("create_task", `{"milestoneId":6,"title":"The only task"}`)
	member.call("update_task_status", `{"taskId":11,"status":"done"}`)
	contains(t, member.call("update_goal", `{"goalId":5}`), `"status":"active","progress":33`)
}

func TestTheLogSaysWhatHappened(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	member.call("update_task_status", `{"taskId":2,"status":"todo","blockedBy":"Legal"}`)
	member.call("update_task_status", `{"taskId":2,"status":"todo"}`)
	contains(t, member.call("list_activity", ""), `"items":[{"who":"Sample Member","what":"marked “Invite fifty beta testers” as blocked: Legal"`, `"total":3`)
}

func TestLongListsAreNewestFirstAndPaged(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	for i := range 20 {
		member.call("create_task", fmt.Sprintf(`{"milestoneId":1,"title":"Chore %d"}`, i))
		member.call("update_task_status", fmt.Sprintf(`{"taskId":%d,"status":"done"}`, 11+i))
		member.call("comment_on_task", fmt.Sprintf(`{"taskId":2,"text":"Remark %d. %s"}`, i, strings.Repeat("x", 500)))
	}
	contains(t, member.call("get_standup_digest", ""), `"completed":["Sample Member: “Chore 19” (task 30, in Private beta)`, "and 20 more")
	contains(t, member.call("list_tasks", `{"status":"done"}`), `"items":[{"id":30,`, `"nextPage":2`)
	contains(t, member.call("get_task", `{"taskId":2}`), "Remark 19", "!Remark 17")
	contains(t, member.call("get_task", `{"taskId":2,"page":10}`), "Remark 0", "!nextPage")
	contains(t, member.get("/w/launch/tasks?task=2"), "Remark 19", "!Remark 0.", "tasks?page=2&amp;task=2")
	contains(t, member.get("/w/launch/tasks?page=2&task=2"), "Remark 0.")
	contains(t, member.get("/w/launch/?page=5"), "created the workspace", `!rel="next"`)

	member.call("create_document", `{"title":"Long","text":"`+strings.Repeat("é", 1200)+`The end"}`)
	contains(t, member.call("read_document", `{"documentId":4}`), `"nextPage":2`, "!The end")
	contains(t, member.call("read_document", `{"documentId":4,"page":2}`), `"text":"The end"}`)
}

func TestFormsWithNoScript(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	t.Run("words for a person", func(t *testing.T) {
		contains(t, member.form("/w/launch/goals", "title=x&objective=x&targetDate=0027-03-01"), "Target date must be in a year from 2000")
		contains(t, member.form("/w/launch/task-edit?task=1", "taskId=1&title=+&dueDate=0027-03-01"), "Title must not be blank.", "Due date must be")
	})
	t.Run("only what was changed is written", func(t *testing.T) {
		member.call("update_task_status", `{"taskId":1,"status":"done"}`)
		member.form("/w/launch/task-edit?task=1", "taskId=1&status=in_progress&was=status=in_progress&title=New&was=title=Fix+offline+sync+conflicts")
		contains(t, member.call("get_task", `{"taskId":1}`), `"title":"New","status":"done"`)
	})
	t.Run("a double click writes once", func(t *testing.T) {
		for range 2 {
			contains(t, member.form("/w/launch/task-comments?task=6", "taskId=6&text=Once&webmcp-once=abc"), "200")
		}
		contains(t, member.form("/w/launch/task-comments?task=6", "taskId=6&text=Reworded&webmcp-once=abc"), "earlier try did arrive", "Reworded</textarea>")
		contains(t, member.call("get_task", `{"taskId":6}`), `"total":1`)
	})
	t.Run("a form outlives the session, and then shows a conflict", func(t *testing.T) {
		const typed = "goalId=1&title=Mine&was=title%3DOld"
		visitor := signIn(member.url, "nobody")
		contains(t, visitor.form("/w/launch/goal-edit?goal=1", typed), "401", `name="title" value="Mine"`, `name="was" value="title=Old"`)
		contains(t, visitor.form("/signin?next=/w/launch/goal-edit%3Fgoal%3D1", typed+"&email=member@example.com&password="+samplePassword),
			"409", `value="Mine"`, `value="title=Launch the mobile app">Replace theirs`)
	})
	t.Run("signing in leads back to the page, and to no other site", func(t *testing.T) {
		visitor := signIn(member.url, "nobody")
		contains(t, visitor.get("/w/launch/tasks?task=2"), `action="/signin?next=%2fw%2flaunch%2ftasks%3ftask%3d2"`)
		const credentials = "email=member@example.com&password=" + samplePassword
		contains(t, visitor.form("/signin?next=/w/launch/tasks%3Ftask%3D2", credentials), `id="open-2"`)
		for _, elsewhere := range []string{"//other.test", "/w/../%5Cother.test", "/w/..//other.test"} {
			contains(t, visitor.form("/signin?next="+elsewhere, credentials), `id="overview"`)
		}
	})
}

// Each field of each record follows the same rule.
func TestNoEditReplacesAnotherUnseen(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	texts, dates, ids := [3]any{"First", "Theirs", "Mine"}, [3]any{"2031-01-01", "2031-01-02", "2031-01-03"}, [3]any{1, 2, 3}
	for kind, fields := range map[string]map[string][3]any{
		"goal":      {"title": texts, "objective": texts, "targetDate": dates},
		"milestone": {"title": texts, "dueDate": dates, "goalId": ids},
		"task":      {"title": texts, "blockedBy": texts, "dueDate": dates, "milestoneId": ids, "assigneeId": ids, "status": {"done", "todo", "in_progress"}},
		"document":  {"title": texts, "text": texts},
	} {
		for name, values := range fields {
			read := func() string { return member.call("look_up", fmt.Sprintf(`{"kind":%q,"id":1}`, kind)) }
			holds := func(value any) string { return fmt.Sprintf(`%q:%#v`, name, value) }
			edit := func(was, value any) string {
				return member.call("update_"+kind, fmt.Sprintf(`{"%sId":1,%s,"was":["%s=%v"]}`, kind, holds(value), name, was))
			}
			first, theirs, mine := values[0], values[1], values[2]
			if name == "text" {
				member.call("update_document", `{"documentId":1,"text":"Theirs","version":1}`)
			} else {
				member.call("update_"+kind, fmt.Sprintf(`{"%sId":1,%s}`, kind, holds(theirs)))
			}
			contains(t, edit(first, mine), "409", fmt.Sprintf(`"path":%q,"message":"now begins \"%v\""`, name, theirs))
			contains(t, edit(first, first)+edit(first, theirs)+read(), "!CONFLICT", holds(theirs))
			contains(t, edit(theirs, mine)+read(), "!CONFLICT", holds(mine))
		}
	}
	contains(t, member.call("update_document", `{"documentId":1,"title":"x","was":["titel=x"]}`), "INVALID_INPUT")
	contains(t, member.call("update_task", `{"taskId":1,"title":"x","was":["Old title"]}`), "INVALID_INPUT")
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	contains(t, member.call("update_task", `{"taskId":3,"blockedBy":"Legal"}`), "409", "done cannot be blocked")
	contains(t, member.form("/w/launch/task-edit?task=4", "taskId=4&status=done&blockedBy=Waiting+for+the+signing+certificate"), "200", "!blocked: ")
	for _, title := range []string{"Two\nlines", "Two\u2028lines", "\u200b", "\u3164", "\u2800", "\ufe0f"} {
		contains(t, member.call("update_task", `{"taskId":1,"title":`+quoted(title)+`}`), "400", `"path":"title"`)
	}
	contains(t, member.call("update_document", `{"documentId":1,"append":"`+strings.Repeat("x", 19_900)+`"}`), "PLAN_LIMIT")
}

func TestTodayIsThePersons(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	address, _ := url.Parse(member.url)
	// These are 26 hours apart, so at any time at least one has another date than UTC.
	for _, name := range []string{"Etc/GMT+12", "Pacific/Kiritimati"} {
		member.Jar.SetCookies(address, []*http.Cookie{{Name: "zone", Value: name}})
		zone, _ := time.LoadLocation(name)
		day := func(offset int) string {
			return quoted(time.Now().In(zone).AddDate(0, 0, offset).Format(time.DateOnly))
		}
		contains(t, member.call("generate_roadmap", `{"description":"Rest (1 day)"}`), day(1))
		contains(t, member.call("update_task", `{"taskId":2,"dueDate":`+day(0)+`}`), "200", "!overdue")
		contains(t, member.call("update_goal", `{"goalId":2,"targetDate":`+day(0)+`}`), "on_track")
		contains(t, member.call("update_goal", `{"goalId":2,"targetDate":`+day(-1)+`}`), "off_track")
		member.call("update_milestone", `{"milestoneId":1,"dueDate":`+day(-1)+`}`)
		contains(t, member.call("update_task", `{"taskId":2,"dueDate":null}`), `"due":`+day(-1)+`,"overdue":true`)
	}
}

func TestOnlyAPictureCanBeAttached(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	contains(t, member.call("attach_image", `{"taskId":1,"image":{"name":"a.png","mediaType":"image/png","text":"<script>"}}`), "400", "does not begin as an image")
	contains(t, member.call("attach_image", `{"taskId":1,"image":{"name":"a.png","text":"....ftypavif"}}`), "400", "is not a whole PNG")
	contains(t, member.call("attach_image", `{"taskId":1,"image":`+picture+`}`)+member.get("/w/launch/images/1"), `"name":"dot.gif","taskId":1,"task":"Fix offline`, "200 GIF89a")
	var whole bytes.Buffer
	_ = png.Encode(&whole, image.NewGray(image.Rect(0, 0, 50, 50)))
	for _, file := range []string{whole.String()[:40], "RIFF\xff\x00\x00\x00WEBPVP8 ", "Only text"} {
		upload := "--x\r\nContent-Disposition: form-data; name=taskId\r\n\r\n1\r\n--x\r\nContent-Disposition: form-data; name=image; filename=a.png\r\nContent-Type: image/png\r\n\r\n"
		contains(t, member.send("POST", "/w/launch/task-images?task=1", "multipart/form-data; boundary=x", upload+file+"\r\n--x--"), "400", "Image is not a whole PNG, JPEG, GIF or WebP picture.")
	}
	huge := "--x\r\nContent-Disposition: form-data; name=image; filename=a.png\r\n\r\n" + strings.Repeat("x", 7_800_000) + "\r\n--x--"
	contains(t, member.send("POST", "/w/launch/task-images?task=1", "multipart/form-data; boundary=x", huge), "413", "up to 5 MB")
}

func TestNobodyReplacesWhatAColleagueHasJustChanged(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	colleague := signIn(member.url, "owner")
	colleague.call("update_task", `{"taskId":2,"blockedBy":"Legal","title":"Theirs"}`)
	contains(t, member.form("/w/launch/task-edit?task=2", "taskId=2&status=done&was=status=todo&blockedBy=&was=blockedBy="), "409", "Blocked by, as it is saved now")
	contains(t, member.call("update_task_status", `{"taskId":2,"status":"done"}`), "CONFLICT", "Legal")
	contains(t, member.call("update_task", `{"taskId":2,"title":"Mine"}`), "CONFLICT", "Theirs")
	contains(t, member.call("update_task", `{"taskId":2,"assigneeId":1}`), `"title":"Theirs","status":"todo","blockedBy":"Legal"`)
	contains(t, member.call("update_task", `{"taskId":2,"title":"Mine","status":"done","was":["title=Theirs","blockedBy=Legal"]}`), `"title":"Mine","status":"done","milestoneId"`)
}

func TestAnUpdateCanBeUndoneByItsResult(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	member.call("create_goal", `{"title":"No objective"}`)
	for _, edit := range []struct{ kind, id, change string }{
		{"task", "4", `"title":"New","status":"done","dueDate":"2031-01-01","assigneeId":2`},
		{"goal", "5", `"objective":"Some","targetDate":"2031-01-01"`},
		{"milestone", "1", `"goalId":null,"dueDate":"2031-01-01"`},
	} {
		read := func() string { return member.call("look_up", fmt.Sprintf(`{"kind":%q,"id":%s}`, edit.kind, edit.id)) }
		update := func(change string) string {
			return member.call("update_"+edit.kind, fmt.Sprintf(`{"%sId":%s,%s}`, edit.kind, edit.id, change))
		}
		before := read()
		_, previous, _ := strings.Cut(update(edit.change), `"previous":{`)
		contains(t, read(), "!"+before)
		update(strings.TrimRight(previous, "}\n"))
		contains(t, read(), before)
	}
}

func TestResultsHaveWhatTheNextCallNeeds(t *testing.T) {
	t.Parallel()
	member := newMember(t)
	member.call("update_milestone", `{"milestoneId":1,"dueDate":"2001-01-01"}`)
	member.call("update_milestone", `{"milestoneId":4,"dueDate":"`+time.Now().UTC().Format(time.DateOnly)+`"}`)
	contains(t, member.call("create_task", `{"title":"Only a title"}`), `"milestoneId":4`, "!started")
	member.call("update_task_status", `{"taskId":11,"status":"in_progress"}`)
	contains(t, member.call("update_task_status", `{"taskId":11,"status":"done"}`), `"started":"20`)
	member.call("create_document", `{"title":"Minutes","text":"First line\nSecond line"}`)
	contains(t, member.call("list_documents", ""), `"firstLine":"First line"`)
	contains(t, member.call("update_document", `{"documentId":4,"append":"More"}`), `"version":2,"previous":{"text":"First line\nSecond line"}`)
}
