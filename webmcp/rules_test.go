package webmcp_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// A member is an application's own type, which knows nothing of tools.
type member struct {
	Name     string         `json:"name" binding:"required,max=5"`
	Nickname sql.NullString `json:"nickname"`
	Password string         `json:"password"`
	Admin    bool           `json:"admin"`
}

type Enrol struct {
	webmcp.Tool `name:"enrol" description:"Enrol a member."`
	member
}

func TestRulesApplyToEveryKindOfTool(t *testing.T) {
	var sent string
	echo := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		sent = string(body)
		_, _ = io.WriteString(w, `{"name":"Ada","nickname":null,"password":"hunter2","admin":false}`)
	})
	options := []webmcp.ToolOption{
		webmcp.ForInput(schema.Omit("admin"), schema.Secret("password")),
		webmcp.ForResult(schema.Omit("password")),
	}
	const memberSchema = `{"type":"object","required":["name"],"properties":{"name":{"type":"string","maxLength":5},"password":{"type":"string"},"admin":{"type":"boolean"}}}`
	for name, add := range map[string]func(*webmcp.Registry){
		"Handle": func(r *webmcp.Registry) {
			webmcp.Handle(r, func(_ context.Context, in Enrol) (member, error) { return in.member, nil }, options...)
		},
		"HandleRoute": func(r *webmcp.Registry) { webmcp.HandleRoute[Enrol, member](r, "POST /members", echo, options...) },
		"HandleJSON": func(r *webmcp.Registry) {
			equal(t, webmcp.HandleJSON(r, webmcp.Definition{
				Name: "enrol", Description: "Enrol a member.", InputSchema: json.RawMessage(memberSchema), OutputSchema: json.RawMessage(memberSchema),
			}, func(_ context.Context, in json.RawMessage) (any, error) { return in, nil }, options...), nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var log logBuffer
			r := webmcp.New(webmcp.WithTags("binding"), webmcp.WithTypes(schema.PlainNulls()), webmcp.WithLogger(log.logger()),
				webmcp.WithTrace(webmcp.LogTrace(log.logger())))
			add(r)
			equal(t, log.String(), "")

			reply := post(r, "/call/enrol", `{"name":"Ada","password":"hunter2"}`)
			reply.want(t, 200, "", `"name":"Ada"`)
			post(r, "/call/enrol", `{"name":"Adelheid"}`).want(t, 400, "INVALID_INPUT", "the maximum is 5")
			post(r, "/call/enrol", `{"name":"Ada","admin":true}`).want(t, 400, "INVALID_INPUT", "admin")
			tool := r.Manifest().Tools[0]
			for _, text := range []string{reply.Body.String(), log.String(), string(tool.OutputSchema)} {
				equal(t, strings.Contains(text, "hunter2"), false)
			}
			equal(t, strings.Contains(string(tool.OutputSchema), "password"), false)
			equal(t, strings.Contains(string(tool.InputSchema)+sent, "admin"), false)
		})
	}
}

func TestMistakesInRulesPanicAtStartUp(t *testing.T) {
	contains(t, panicOf(func() { webmcp.WithTags("gin") }), `"gin" are not known`)
	contains(t, panicOf(func() {
		webmcp.Handle(webmcp.New(), new(counter).add, webmcp.ForResult(schema.Omit("totl")))
	}), "Add's result", `"totl"`)
}

func TestWarningsAboutAResultAreLogged(t *testing.T) {
	var log logBuffer
	webmcp.Handle(webmcp.New(webmcp.WithLogger(log.logger())), func(context.Context, Look) (out struct{ Name sql.NullString }, _ error) { return out, nil })
	contains(t, log.String(), "Name", "a Valid field", `"tool":"look"`)
}

func TestAToolWithNoDescriptionSaysWhatToRun(t *testing.T) {
	type Bare struct {
		webmcp.Tool `name:"bare"`
	}
	contains(t, panicOf(func() { webmcp.HandlePage[Bare, bool](webmcp.New()) }), "the description is empty", "webmcp-gen -comments")
}

type lookup struct {
	Board int    `json:"board"`
	Query string `json:"q"`
	Size  int    `json:"page[size],omitempty"`
	Key   string `json:"key"`
	Pin   string `json:"pin,omitempty" jsonschema:"writeOnly"`
}

func TestEverythingFollowsTheRules(t *testing.T) {
	type hit struct {
		ID    int    `json:"id"`
		Title string `json:"title"`
		Body  string `json:"body"`
	}
	var log logBuffer
	var got string
	site := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if got = req.URL.Path + " " + req.URL.Query().Encode(); req.FormValue("q") == "fail" {
			answering(400, `{"message":"The key `+req.FormValue("key")+` has run out."}`)(w, req)
			return
		}
		answering(200, `[{"id":7,"title":"Roof","body":"Long."}]`)(w, req)
	})
	r := webmcp.New(webmcp.WithLogger(log.logger()), webmcp.WithTrace(webmcp.LogTrace(log.logger())))
	options := []webmcp.ToolOption{
		webmcp.InScopes("board"),
		webmcp.ForInput(schema.Rename("q", "text"), schema.Rename("page[size]", "limit"), schema.Rename("pin", "code"), schema.Rename("board", "boardId"),
			schema.Annotate("page[size]", `jsonschema:"default=10" choices:"scope"`), schema.Annotate("board", `from:"scope"`),
			schema.Fixed("key", "sk-hunter22"), schema.Secret("key")),
		webmcp.ForResult(schema.Only("id", "title"), schema.Rename("title", "name")),
	}
	webmcp.HandleRoute[lookup, []hit](r, "GET /boards/{board}/hits", site, append(options, webmcp.Named("find", "Find."))...)
	tool := r.Manifest().Tools[0]
	equal(t, fmt.Sprint(tool.ScopeFields, tool.ChoiceFields, tool.Secrets), "[boardId] [limit] [code key pin]")

	post(r, "/call/find", `{"boardId":3,"text":"roof","code":"hunter33"}`).want(t, 200, "", `"data":[{"id":7,"name":"Roof"}]}`)
	equal(t, got, "/boards/3/hits key=sk-hunter22&page%5Bsize%5D=10&pin=hunter33&q=roof")
	post(r, "/call/find", `{"boardId":3,"text":"fail"}`).want(t, 400, "INVALID_INPUT", "The key [secret] has")
	contains(t, log.String(), `"text":"roof"`)
	equal(t, strings.Contains(log.String(), "hunter"), false)

	webmcp.Handle(r, func(_ context.Context, in lookup) ([]hit, error) {
		if in.Query == "coded" {
			return nil, &webmcp.Error{Code: webmcp.CodeConflict, Faults: []schema.Fault{{Path: "q"}}}
		}
		return nil, schema.Fault{Path: "page[size]", Message: "is too many for " + in.Key}
	}, append(options, webmcp.Named("own", "Find."))...)
	post(r, "/call/own", `{"boardId":3,"text":"a"}`).want(t, 400, "INVALID_INPUT", "limit: is too many for [secret]")
	post(r, "/call/own", `{"boardId":3,"text":"coded"}`).want(t, 409, "CONFLICT", `"path":"text"`)
	contains(t, panicOf(func() { webmcp.HandlePage[lookup, []hit](r, append(options, webmcp.Named("page", "Find."))...) }), "Rename and Fixed cannot")

	_, err := webmcp.NewRoute[lookup, []hit]("GET /boards/{board}/hits", site, webmcp.ForInput(schema.Fixed("key", "sk-hunter22"))).Call(t.Context(), lookup{Board: 4, Query: "a", Pin: "1"})
	equal(t, fmt.Sprint(got, err), "/boards/4/hits key=sk-hunter22&pin=1&q=a<nil>")
}

func TestAnUpdateFollowsTheRules(t *testing.T) {
	route := &recordRoute{record: `{"name":"Al","phone":"555","theme":"light"}`}
	r := routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}"), webmcp.SafeToOmit("password"),
		webmcp.ForInput(schema.Only("id", "name", "phone"), schema.Rename("id", "who"), schema.Rename("name", "phone"), schema.Rename("phone", "name"), schema.Fixed("theme", "dark")))
	post(r, "/call/t", `{"who":1,"phone":"Bo"}`).want(t, 200, "")
	equal(t, route.got, `/p/1 {"name":"Bo","phone":"555","theme":"dark"}`)
	post(r, "/call/t", `{"who":1,"name":null}`).want(t, 200, "")
	equal(t, route.got, `/p/1 {"name":"Al","phone":"","theme":"dark"}`)
	post(r, "/call/t", `{"who":1,"phone":null}`).want(t, 400, "INVALID_INPUT", "phone: cannot be cleared")
	route.record = ""
	post(r, "/call/t", `{"who":1,"name":"1"}`).want(t, 404, "NOT_FOUND")
}

func TestARouteThatCouldMisreadAConvertedValueFails(t *testing.T) {
	type cents int
	inEuros := schema.Convert(nil, func(float64) (cents, error) { return 0, nil })
	contains(t, panicOf(func() {
		webmcp.HandleRoute[struct{ Price cents }, struct{}](webmcp.New(), "POST /p", nil, webmcp.Named("t", "Pay."), webmcp.ForInput(inEuros))
	}), "the route gets input.Price as the agent sends it")
}
