package openapi_test

import (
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
		{"enums that parsing changes", "putUser", `{"id":"1","version":"1.10","team":9007199254740993}`, "", `"success":true`, nil},
		{"a subtype that its base does not list", "addPet", `{"kind":"Cat","lives":9}`, "", `"success":true`, nil},
		{"a list in an object's place", "getUser", `{"id":"1"}`, `[{"admin":true}]`, `"data":[{}],"warning"`, hidesAdmin},
		{"an omitted field in a wrapper", "getUser", `{"id":"1"}`, `{"user":{"admin":true}}`, `"data":{"user":{}}`, hidesAdmin},
	} {
		t.Run(test.name, func(t *testing.T) {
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
