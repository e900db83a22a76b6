package webmcp_test

import (
	"context"
	"database/sql"
	"encoding/json"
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
	webmcp.Handle(webmcp.New(webmcp.WithLogger(log.logger())), func(context.Context, Look) (out struct{ Err error }, _ error) { return out, nil })
	contains(t, log.String(), "Err", "{}", `"tool":"look"`)
}

func TestAToolWithNoDescriptionSaysWhatToRun(t *testing.T) {
	type Bare struct {
		webmcp.Tool `name:"bare"`
	}
	contains(t, panicOf(func() { webmcp.HandlePage[Bare, bool](webmcp.New()) }), "the description is empty", "webmcp-gen -comments")
}
