package webmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func declare[In any](r *webmcp.Registry) {
	webmcp.Handle(r, func(_ context.Context, in In) (In, error) { return in, nil })
}

func TestBadDeclarations(t *testing.T) {
	type tool = webmcp.Tool
	type Inner struct {
		ID int `from:"scope"`
	}
	for remedy, add := range map[string]func(*webmcp.Registry){
		"embeds webmcp.Tool": declare[struct{ A int }],
		"is not a struct":    declare[int],
		"has no name": declare[struct {
			tool `description:"d"`
		}],
		"use 1 to 128": declare[struct {
			tool `name:"a b" description:"d"`
		}],
		`".." is not allowed`: declare[struct {
			tool `name:".." description:"d"`
		}],
		"description is empty": declare[struct {
			tool `name:"a" description:" "`
		}],
		`unknown tag "hint"; use name`: declare[struct {
			tool `name:"a" description:"d" hint:"readonly"`
		}],
		`unknown hint "read-only"; use readonly`: declare[struct {
			tool `name:"a" description:"d" hints:"read-only"`
		}],
		"both readonly and consequential": declare[struct {
			tool `name:"a" description:"d" hints:"readonly,consequential"`
		}],
		"commas between scopes": declare[struct {
			tool `name:"a" description:"d" scope:"x y"`
		}],
		`write confirm:"true"`: declare[struct {
			tool `name:"a" description:"d" confirm:"yes"`
		}],
		`use form:"review"`: declare[struct {
			tool `name:"a" description:"d" confirm:"true" form:"auto"`
		}],
		"add a scope tag": declare[struct {
			tool `name:"a" description:"d"`
			Inner
		}],
		"move the field": declare[struct {
			tool  `name:"a" description:"d" scope:"s"`
			Items []Inner
		}],
		"Stream": declare[struct {
			tool   `name:"a" description:"d"`
			Stream chan int
		}],
		`duplicate name "add", already taken by webmcp_test.Add`: declare[*Add],
		"handler is nil": func(r *webmcp.Registry) { webmcp.Handle[Look, int](r, nil) },
		"Look's result":  func(r *webmcp.Registry) { webmcp.HandlePage[Look, func()](r) },
	} {
		r, _ := newCounter()
		contains(t, panicOf(func() { add(r) }), "webmcp: ", remedy)
	}
}

type Comment struct {
	webmcp.Tool `name:"task.comment" title:"Comment" description:"Comment, kindly." hints:"untrusted, consequential" scope:"task,inbox" confirm:"true"`

	Text   string `json:"text"`
	TaskID int    `json:"taskId" from:"scope" jsonschema:"minimum=1"`
	Also   bool   `json:"also,omitempty" doc:"Also."`
}

func TestManifestHidesScopeFieldsAndServerChecksThem(t *testing.T) {
	var log logBuffer
	r := webmcp.New(webmcp.WithLogger(log.logger()))
	declare[Comment](r)
	serve(r, request("GET", "/webmcp/tools.json", "")).want(t, 200, "",
		`{"tools":[{"name":"task.comment","title":"Comment","description":"Comment, kindly."`,
		`"annotations":{"untrustedContentHint":true,"consequentialHint":true},"scopes":["task","inbox"],"confirm":true`,
		`"scopeFields":["taskId"]`, `"outputSchema":{`)
	input := string(r.Manifest().Tools[0].InputSchema)
	contains(t, input, `"properties":{"text":{"type":"string"},"also":{"type":"boolean"}}`, `"required":["text"]`)
	equal(t, strings.Contains(input, "taskId"), false)
	post(r, "/call/task.comment", `{"text":"x","taskId":0}`).want(t, 400, "INVALID_INPUT", `"path":"taskId"`)
	contains(t, log.String(), "doc tag is not shown")
}

func TestInputFieldNamedTool(t *testing.T) {
	type header = webmcp.Tool
	type Pick struct {
		header `name:"pick" description:"d"`
		Tool   string `json:"tool"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in *Pick) (Pick, error) { return Pick{in.header, in.Tool}, nil })
	post(r, "/call/pick", `{"tool":"saw"}`).want(t, 200, "", `"data":{"tool":"saw"}`)
}

func TestToolDefinedAtRunTime(t *testing.T) {
	r := webmcp.New()
	echo := func(_ context.Context, in json.RawMessage) (any, error) { return in, nil }
	def := webmcp.Definition{Name: "echo", Description: "Echo.", InputSchema: json.RawMessage(
		`{"type":"object","properties":{"n":{"type":"integer","maximum":5},"m":{"type":"integer","default":2}},"required":["n"]}`)}
	equal(t, webmcp.HandleJSON(r, def, echo), nil)
	post(r, "/call/echo", `{"n":"4"}`).want(t, 200, "", `"data":{"m":2,"n":4}`)
	post(r, "/call/echo", `{"n":9}`).want(t, 400, "INVALID_INPUT", "maximum")

	contains(t, fmt.Sprint(webmcp.HandleJSON(r, def, echo)), "duplicate name")
	for schema, remedy := range map[string]string{`{"type":"string"}`: `type "object"`, `{"$ref":"file:///x"}`: "nothing is ever loaded", `{`: "cannot be read"} {
		def.Name, def.InputSchema = "other", json.RawMessage(schema)
		contains(t, fmt.Sprint(webmcp.HandleJSON(r, def, echo)), remedy)
	}
	equal(t, len(r.Manifest().Tools), 1)
}

func TestPageToolIsOnlyChecked(t *testing.T) {
	r := webmcp.New()
	webmcp.HandlePage[Add, Total](r)
	post(r, "/call/add", `{"n":"3"}`).want(t, 200, "", `"data":{"n":3}`, "runs in the page")
	post(r, "/call/add", `{"n":300}`).want(t, 400, "INVALID_INPUT")
}

func TestLint(t *testing.T) {
	object := func(properties string) string { return `{"type":"object","properties":{` + properties + `}}` }
	for schema, want := range map[string]string{
		object(`"a":{"type":"string"}`):                                  "",
		object(`"a":{"anyOf":[{"type":"string"},{"type":"null"}]}`):      "",
		object(`"a":{"type":["null","string"]}`):                         "t.a: some models reject a list of types",
		object(`"a":{"type":"array"}`):                                   "without items",
		object(`"a":{"type":"array","items":true}`):                      "t.a[]: clients reject the schema true",
		object(`"a":{"$ref":"#"}`):                                       "$ref",
		object(`"a":{"description":"` + strings.Repeat("é", 151) + `"}`): "151 characters; shorten it to 150",
		`{"type":"object","required":[]}`:                                "empty required",
		`{"type":"object","properties":{},"required":["x"]}`:             `"x" is required but`,
		`{"type":"object","oneOf":[{}]}`:                                 "oneOf at the top",
		`{"type":"string"}`:                                              `not of type "object"`,
	} {
		findings := webmcp.Manifest{Tools: []webmcp.ManifestTool{{Definition: webmcp.Definition{Name: "t", InputSchema: json.RawMessage(schema)}}}}.Lint()
		equal(t, len(findings), min(len(want), 1))
		contains(t, strings.Join(findings, ""), want)
	}
}
