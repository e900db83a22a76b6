package webmcp_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func TestAnApprovalHoldsForOneCall(t *testing.T) {
	store, state, asked, c := webmcp.WithStore(new(mapStore)), "v1", 0, &counter{}
	replica := func() *webmcp.Registry {
		r := webmcp.New(store, byHeader)
		ask := webmcp.ConfirmWith(func(context.Context, struct {
			N int `json:"n"`
		},
		) (*webmcp.Question, error) {
			asked++
			return &webmcp.Question{Text: "Add?", State: state}, nil
		})
		webmcp.Handle(r, c.add, ask)
		webmcp.Handle(r, c.add, ask, webmcp.Named("other", ""))
		return r
	}
	first := post(replica(), "/call/add", `{"n":1,"note":""}`, key, "k", "User", "ada")
	first.want(t, 428, "NEEDS_APPROVAL", `"question":{"text":"Add?"},`)
	approved := func(path, input string, headers ...string) reply {
		return post(replica(), path, input, append([]string{key, "k", "User", "ada", "Webmcp-Approval", first.Error.Approval}, headers...)...)
	}
	const input = `{"note":"","n":1}`
	for _, other := range []reply{
		approved("/call/other", input), approved("/call/add", `{"n":2,"note":""}`), approved("/elsewhere/call/add", input),
		approved("/call/add", input, "User", "eve"), approved("/call/add", input, key, "other"),
	} {
		other.want(t, 428, "NEEDS_APPROVAL")
	}
	state = "v2"
	approved("/call/add", input).want(t, 428, "NEEDS_APPROVAL")
	equal(t, c.runs.Load(), 0)

	state = "v1"
	approved("/call/add", input).want(t, 200, "", `"total":1`)
	state, asked = "v2", 0
	approved("/call/add", input).want(t, 200, "", `"total":1`)
	post(replica(), "/call/add", input, "Webmcp-Source", "human").want(t, 200, "", `"total":2`)
	equal(t, asked, 0)
}

func TestASecretCannotTakeWordsOutOfAQuestion(t *testing.T) {
	type change struct {
		Password string `json:"password" secret:"true"`
	}
	var traced string
	r := webmcp.New(webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { traced = trace.Result.Error.Question.Text }))
	webmcp.Handle(r, func(context.Context, change) (bool, error) { return true, nil }, webmcp.Named("change", "Change."),
		webmcp.ConfirmWith(func(context.Context, change) (*webmcp.Question, error) {
			return &webmcp.Question{Text: "Change it, and end all sessions?"}, nil
		}))
	post(r, "/call/change", `{"password":", and end all sessions"}`).want(t, 428, "NEEDS_APPROVAL", "Change it, and end all sessions?")
	equal(t, traced, "Change it[secret]?")
}

func TestAskingDoesNotUseUpTheRateLimit(t *testing.T) {
	r := webmcp.New(webmcp.WithRateLimit(1, time.Hour))
	webmcp.Handle(r, new(counter).add, webmcp.Confirm())
	post(r, "/check/add", `{"n":1}`).want(t, 428, "NEEDS_APPROVAL")
	post(r, "/call/add", `{"n":1}`).want(t, 200, "")
	post(r, "/check/add", `{"n":1}`).want(t, 429, "RATE_LIMITED")
}

func TestAQuestionAboutARoute(t *testing.T) {
	ask := webmcp.ConfirmWith(func(_ context.Context, in order) (*webmcp.Question, error) {
		return &webmcp.Question{Text: in.Item}, nil
	})
	r := routeTool[order, placed]("DELETE /orders/{item}", http.NotFoundHandler(), ask, webmcp.ForInput(schema.Rename("item", "what"), schema.Required("item")))
	post(r, "/call/t", `{"what":"tea"}`).want(t, 428, "NEEDS_APPROVAL", `"text":"tea"`)
	post(r, "/call/t", `{"what":"a/b"}`).want(t, 400, "INVALID_INPUT", "what: must not contain a slash")
	post(r, "/call/t", `{"what":" "}`).want(t, 500, "INTERNAL")

	contains(t, panicOf(func() { routeTool[placed, placed]("POST /orders", nil, ask) }), "ConfirmWith", "no input.item")
	type numbered struct {
		Item int `json:"item"`
	}
	contains(t, panicOf(func() { routeTool[numbered, placed]("POST /orders", nil, ask) }), "the type string for input.item")
}

func TestNavigateFromGo(t *testing.T) {
	r := webmcp.New(quiet)
	webmcp.Handle(r, func(ctx context.Context, in order) (bool, error) { return webmcp.Navigate(ctx, in.Item) == nil, nil }, webmcp.Named("t", "Go."))
	for _, address := range []string{"/pay?id=1", "https://pay.example/1", "?page=2"} {
		equal(t, post(r, "/call/t", `{"item":"`+address+`"}`, key, address).Location, address)
		equal(t, post(r, "/outcome/t", `{"item":"`+address+`"}`, key, address).Location, address)
	}
	for _, address := range []string{"", "javascript:x", " javascript:x", `java\tscript:x`, "data:text/html,x", "//example.com", `\\\\example.com`, "https:x"} {
		got := post(r, "/call/t", `{"item":"`+address+`"}`)
		got.want(t, 200, "", `"data":false,"warning"`)
		equal(t, got.Location, "")
	}
	form := r.FormHandler("t", func(w http.ResponseWriter, _ *http.Request, _ webmcp.Result) { w.WriteHeader(http.StatusTeapot) })
	posted := post(form, "/", "item=/pay", "Content-Type", "application/x-www-form-urlencoded")
	equal(t, posted.Code, http.StatusSeeOther)
	equal(t, posted.Header().Get("Location"), "/pay")
}

func TestAQuestionWithinACallNeverHasItRunAgain(t *testing.T) {
	r, c := webmcp.New(quiet), &counter{}
	webmcp.Handle(r, c.add)
	webmcp.Handle(r, c.add, webmcp.Named("asks", ""), webmcp.ConfirmWith(func(context.Context, struct{}) (*webmcp.Question, error) {
		return &webmcp.Question{Text: "Add?"}, nil
	}))
	webmcp.Handle(r, func(ctx context.Context, _ struct{}) (int, error) {
		r.Call(ctx, webmcp.Call{Tool: "add", Input: []byte(`{"n":1}`)})
		return 0, r.Call(ctx, webmcp.Call{Tool: "asks", Input: []byte(`{"n":1}`)}).Error
	}, webmcp.Named("both", "Both."))
	got := post(r, "/call/both", `{}`)
	got.want(t, 403, "FORBIDDEN", "needs the person's approval", "Part of the work was done")
	equal(t, got.Error.Question == nil && got.Error.Approval == "", true)
	equal(t, c.runs.Load(), 1)
}
