package mcpclient_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/examples/internal/mcpclient"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

func listen(t *testing.T, r *webmcp.Registry) string {
	server := httptest.NewServer(mcpserver.Handler(r, &mcp.Implementation{Name: "test", Version: "1"}, nil))
	t.Cleanup(server.Close)
	return server.URL
}

type (
	Book struct {
		webmcp.Tool `name:"book" description:"Book."`
	}
	// The zero Booking breaks a rule in nearly every field.
	Booking struct {
		Day    string            `json:"day" jsonschema:"format=date"`
		Class  string            `json:"class" jsonschema:"enum=first,enum=second"`
		Code   string            `json:"code" jsonschema:"pattern=^\\d{3}\\-\\d{4}$,minLength=8"`
		Seats  int               `json:"seats" jsonschema:"minimum=1"`
		Names  []string          `json:"names" jsonschema:"minItems=1"`
		Extras map[string]string `json:"extras"`
		Route  Node              `json:"route"`
	}
	Node struct {
		ID       int64  `json:"id"`
		Children []Node `json:"children"`
	}
)

func TestTypeScriptClientAcceptsEveryResult(t *testing.T) {
	tests := []struct{ name, output, data, want string }{
		{"definitions", `{"type":"array","items":{"$ref":"#/definitions/id"},"definitions":{"id":{"type":"integer"}}}`, `[1]`, `"data":[1]`},
		{"own_root", `{"type":"array","items":{"$ref":"#"}}`, `[[]]`, `"data":[[]]`},
		{"anchor", `{"$id":"urn:example:a","items":{"$ref":"#id"},"$defs":{"a":{"$anchor":"id","type":"integer"}}}`, `[1]`, `"data":[1]`},
		{"go_pattern", `{"type":"string","pattern":"(?i)^[a-z]+$"}`, `"A"`, `"data":"A"`},
		{"pattern_keys", `{"patternProperties":{"(?i)^a":{"type":"integer"}},"additionalProperties":{"type":"string"}}`, `{"a":1}`, `"data":{"a":1}`},
		{"tuple", `{"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}`, `["a",1]`, `"data":["a",1]`},
		{"choice", `{"oneOf":[{"type":"string","const":"a"},{"type":"string","const":"b"}]}`, `"a"`, `"data":"a"`},
		{"anything", `true`, `null`, `"data":null`},
		{"undeclared", ``, `{"a":[1]}`, `"data":{"a":[1]}`},
		{"wrong_type", `{"type":"object"}`, `7`, `"unexpectedData":7`},
		{"missing_field", `{"type":"object","required":["id"]}`, `{}`, `"unexpectedData":{}`},
		{"too_large", `{"type":"string"}`, `"` + strings.Repeat("a", 1000) + `"`, `"warning":"The call was done`},
	}
	r := webmcp.New(webmcp.WithLimits(webmcp.Limits{MaxResultBytes: 500}))
	webmcp.Handle(r, func(context.Context, Book) (Booking, error) { return Booking{}, nil })
	var calls [][2]string
	for _, test := range tests {
		err := webmcp.HandleJSON(r, webmcp.Definition{
			Name: test.name, Description: "Answer.", OutputSchema: json.RawMessage(test.output),
			InputSchema: json.RawMessage(`{"type":"object","properties":{"any":true,"none":false}}`),
		}, func(context.Context, json.RawMessage) (any, error) { return json.RawMessage(test.data), nil })
		if err != nil {
			t.Fatal(err)
		}
		calls = append(calls, [2]string{test.name, `{}`})
	}
	session := mcpclient.Run(t, listen(t, r), append(calls, [2]string{"book", `{}`}, [2]string{"book", `{"typo":1}`})...)

	for i, test := range tests {
		contains(t, session.Results[i], `"success":true`, test.want)
	}
	contains(t, session.Results[len(tests)], `"data":{"day":"","class":""`)
	contains(t, session.Results[len(tests)+1], `"success":false`, "INVALID_INPUT")
	contains(t, session.Tools["book"],
		`"day":{"type":"string"},"class":{"type":"string","examples":["first","second"]}`)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}
