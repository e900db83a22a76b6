package openapi_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

const odd = `
openapi: 3.0.3
paths:
  /users/all:
    delete: {responses: {204: {description: Gone.}}}
  /users/{id}:
    delete: {operationId: deleteUser, responses: {204: {description: Gone.}}}
    get:
      operationId: getUser
      responses: {200: {description: It., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}}
    put:
      operationId: putUser
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
      responses: {204: {description: Done.}}
  /pets:
    post:
      operationId: addPet
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses: {204: {description: Done.}}
components:
  schemas:
    User:
      properties:
        admin: {type: boolean}
        password: {type: string, writeOnly: true}
        manager: {$ref: "#/components/schemas/User"}
        version: {type: string, enum: [beta, 1.10]}
        team: {type: integer, enum: [9007199254740993]}
    Pet: {properties: {kind: {type: string}}, discriminator: {propertyName: kind}}
    Cat: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {lives: {type: integer}}}]}
`

func TestOddDocuments(t *testing.T) {
	api := load(t, odd)
	omitsAdmin := []webmcp.ToolOption{webmcp.ForInput(schema.Omit("admin"))}
	hidesAdmin := []webmcp.ToolOption{webmcp.ForResult(schema.Omit("admin"))}
	for _, test := range []struct {
		name, operation, input, reply, want string
		options                             []webmcp.ToolOption
	}{
		{"a value that names another operation", "deleteUser", `{"id":"all"}`, "", "another action", nil},
		{"the same value for another method", "getUser", `{"id":"all"}`, "{}", `"success":true`, nil},
		{"an omitted field further down", "putUser", `{"id":"1","manager":{"admin":true}}`, "", "manager.admin: unknown field", omitsAdmin},
		{"enums that parsing changes", "putUser", `{"id":"1","version":"1.10","team":9007199254740993}`, "{}", `"success":true`, nil},
		{"a subtype that its base does not list", "addPet", `{"kind":"Cat","lives":9}`, "", `"success":true`, nil},
		{"a list in an object's place", "getUser", `{"id":"1"}`, `[{"admin":true}]`, `"data":[{}],"warning"`, hidesAdmin},
		{"an omitted field in a wrapper", "getUser", `{"id":"1"}`, `{"user":{"admin":true}}`, `"data":{"user":{}}`, hidesAdmin},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.operation == "putUser" {
				test.options = append(slices.Clip(test.options), webmcp.SafeToOmit("password", "manager.password"))
			}
			s := offer(t, api, test.operation, test.options...)
			s.reply = test.reply
			if got := s.call(test.input); !strings.Contains(got, test.want) {
				t.Errorf("got %s; want %s", got, test.want)
			}
		})
	}
}

func TestAWriteOnlyPropertyInAReplyReachesNoOne(t *testing.T) {
	s := offer(t, load(t, odd), "getUser", webmcp.ForResult(schema.Omit("passwordHash")))
	s.reply = `{"password":"hunter22","passwordHash":"hunter33","manager":{"admin":true,"password":"hunter44","passwordHash":"hunter55"}}`
	contains(t, s.call(`{"id":"1"}`), `"data":{"manager":{"admin":true}}`)
	if log := s.log.String(); strings.Contains(log, "hunter") {
		t.Errorf("the log is %s", log)
	}
}

const corners = `
openapi: 3.2.0
paths:
  /me:
    get:
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
  /messages:
    delete: {parameters: [{name: ids, in: query, required: true, schema: {type: array, items: {type: integer}}}]}
    get:
      parameters:
        - {name: labels, in: query, explode: false, schema: {type: array, items: {type: string, enum: [a, b, a]}}}
        - {name: "tags[string]", in: query, schema: {type: string}}
        - {name: v, in: query, required: true, schema: {type: integer, default: 2}}
        - {name: within, in: query, schema: {type: string, format: duration}}
        - {name: X-Shop-Key, in: header, required: true, schema: {type: string}}
    post:
      requestBody: {content: {application/json: {schema: {required: [to], properties: {to: {type: string}, text: {type: string}}}}}}
  /items/{id}: {post: {}}
  /items/{id}:purge: {post: {}}
  /v1/{name}:
    get: {parameters: [{name: name, in: path, schema: {type: string, pattern: "memos/[^/]+"}}]}
  /opaque:
    post: {requestBody: {content: {multipart/form-data: {schema: {type: string, format: binary}}}}}
  /upload:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {file: {}, note: {type: string}}}
            encoding: {note: {contentType: text/markdown}}
  /watch:
    get:
      responses: {200: {content: {application/json: {schema: {title: Stream result of Event, properties: {result: {type: integer}}}}}}}
  /pets:
    post: {requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}}
components:
  schemas:
    Me:
      required: [name]
      properties: {id: {type: integer, readOnly: true}, name: {type: string}, phone: {type: string}, password: {type: string, writeOnly: true}}
    Pet: {properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {cat: Cat, dog: "#/components/schemas/Dog"}}}
    Cat: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {tricks: {type: integer}}}]}
`

func TestAPutKeepsWhatItDoesNotName(t *testing.T) {
	s := offer(t, load(t, corners), "PUT /me", webmcp.SafeToOmit("password"))
	s.reply = `{"id":1,"name":"Al","phone":"555","password":"***","undocumented":true}`
	s.sends(`{"name":"Bo"}`, `PUT /me application/json {"name":"Bo","phone":"555","undocumented":true}`)
	s.sends(`{"phone":null,"password":"new"}`, `PUT /me application/json {"name":"Al","phone":null,"password":"new","undocumented":true}`)
}

func TestCornersOfParameters(t *testing.T) {
	api := load(t, corners)
	offer(t, api, "DELETE /messages").refuses(`{"ids":[]}`, "ids: must not be empty")
	s := offer(t, api, "GET /messages")
	s.sends(`{"labels":[],"tags":{"a":"b"},"within":"1h30m"}`, "GET /messages?labels=&tags[a]=b&v=2&within=1h30m")
	s.call(`{"labels":["a","b"],"v":3}`)
	equal(t, s.got.RequestURI, "/messages?labels=a,b&v=3")
	s.refuses(`{"X-Shop-Key":"another's"}`, "is set by the site")
	contains(t, string(s.tool.InputSchema), `"enum":["a","b"]`)

	s = offer(t, api, "POST /items/{id}")
	s.refuses(`{"id":"7:purge"}`, "another action")
	s.sends(`{"id":"urn:isbn:7"}`, "POST /items/urn:isbn:7")
	s = offer(t, api, "GET /v1/{name}")
	s.sends(`{"name":"memos/abc"}`, "GET /v1/memos/abc")
	s.refuses(`{"name":"users/1/memos/abc"}`, "name")
}

func TestCornersOfBodies(t *testing.T) {
	api := load(t, corners)
	s := offer(t, api, "POST /messages")
	s.sends(`{}`, "POST /messages")
	s.refuses(`{"text":"hi"}`, "give to, or none of")

	s = offer(t, api, "POST /upload")
	s.call(`{"file":{"name":"a.txt","text":"hi"},"note":"*"}`)
	contains(t, s.gotBody, `filename="a.txt"`, "Content-Type: text/markdown\r\n\r\n*")
	contains(t, api.Handle(webmcp.New(), "POST /opaque", s).Error(), "does not name the parts")

	s = offer(t, api, "POST /pets")
	s.sends(`{"body":{"kind":"cat","lives":9}}`, `POST /pets application/json {"kind":"cat","lives":9}`)
	s.refuses(`{"body":{"kind":"dog","lives":9}}`, "lives")

	s = offer(t, api, "GET /watch")
	s.reply = "{\"result\":1}\n{\"result\":2}\n"
	contains(t, s.call(`{}`), `"data":[{"result":1},{"result":2}]}`)
}

func TestAReadOnlyIDLeavesTheInputFlat(t *testing.T) {
	const document = `{"openapi":"3.0.3","paths":{"/tasks/{id}":{"patch":{"operationId":"editTask","responses":{"204":{"description":""}},
		"requestBody":{"content":{"application/json":{"schema":{"properties":{"id":{"type":"string"%s},"title":{"type":"string"}}}}}}}}}}`
	for flag, isNested := range map[string]bool{``: true, `,"readOnly":true`: false} {
		if input := string(offer(t, load(t, fmt.Sprintf(document, flag)), "editTask").tool.InputSchema); strings.Contains(input, `"body"`) != isNested {
			t.Errorf("with an id%s, the input is %s; want it nested: %v", flag, input, isNested)
		}
	}
	err := load(t, fmt.Sprintf(document, "")).Handle(webmcp.New(), "editTsak", nil)
	if err == nil || !strings.Contains(err.Error(), `did you mean "editTask"?`) {
		t.Errorf("for a mistyped ID, got %v; want a suggestion", err)
	}
}
