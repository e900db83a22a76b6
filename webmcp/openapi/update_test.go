package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

// putOf returns the tool of a PUT whose path has a GET, given the properties of each.
func putOf(t *testing.T, gives, takes, record string, options ...webmcp.ToolOption) *site {
	s := offer(t, apiOf(t, gives, takes), "PUT /r", options...)
	s.reply = record
	return s
}

func apiOf(t *testing.T, gives, takes string) *openapi.API {
	const content = `"content":{"application/json":{"schema":{"type":"object","properties":{%s}}}}`
	ok := fmt.Sprintf(`"responses":{"200":{"description":"",`+content+`}}`, gives)
	document := fmt.Sprintf(`{"openapi":"3.0.3","paths":{"/r":{"get":{%s},"put":{"requestBody":{`+content+`},%s}}}}`, ok, takes, ok)
	return load(t, document)
}

func TestAUnionIsMergedWhileItsTagStays(t *testing.T) {
	const member = `{"type":"object","required":["kind"],"properties":{"kind":{"enum":["%s"]},"n":{"type":"integer"},"note":{"type":"string"}}}`
	pay := fmt.Sprintf(`"pay":{"oneOf":[`+member+`,`+member+`]}`, "card", "bank")
	s := putOf(t, pay, pay, `{"pay":{"kind":"card","n":1,"note":"keep"}}`)
	s.sends(`{"pay":{"kind":"card","n":2}}`, `PUT /r application/json {"pay":{"kind":"card","n":2,"note":"keep"}}`)
	s.sends(`{"pay":{"kind":"card","note":null}}`, `PUT /r application/json {"pay":{"kind":"card","n":1,"note":null}}`)
	s.sends(`{"pay":{"kind":"bank","n":2}}`, `PUT /r application/json {"pay":{"kind":"bank","n":2}}`)
}

func TestAPutFailsIfItsReadCannotGiveAField(t *testing.T) {
	const name, ids = `"name":{},`, `{"type":"array","items":{"type":"integer"}}`
	const objects = `{"type":"array","items":{"properties":{"id":{"type":"integer"}}}}`
	for _, c := range []struct{ gives, takes, want string }{
		{`"o":{"properties":{"a":{}}}`, `"o":{"properties":{"a":{},"b":{}}}`, `the read does not give "o.b"`},
		{name + `"tags":` + objects, name + `"tagIds":` + ids, `the read does not give "tagIds"`},
		{name + `"tags":` + objects, name + `"tags":` + ids, `the read gives another type for "tags"`},
		{name + `"keys":{"items":{"properties":{"key":{"format":"password"}}}}`, name + `"keys":{"items":{"properties":{"key":{}}}}`, `a secret or a file, such as "keys.key"`},
	} {
		for _, options := range [][]webmcp.ToolOption{nil, {webmcp.MergeFrom("GET /r")}} {
			contains(t, fmt.Sprint(apiOf(t, c.gives, c.takes).Handle(webmcp.New(), "PUT /r", nil, options...)), c.want)
		}
	}
	s := putOf(t, name+`"tags":`+objects, name+`"tagIds":`+ids, `{"name":"a","tags":[{"id":1}]}`, webmcp.ForInput(schema.Required("tagIds")))
	s.refuses(`{"name":"b"}`, "tagIds: is required")
	s.sends(`{"tagIds":[2]}`, `PUT /r application/json {"name":"a","tagIds":[2]}`)
}

func TestAnItemKeepsItsReadOnlyID(t *testing.T) {
	const record = `"id":{"readOnly":true},"title":{},"lines":{"items":{"properties":{"id":{"type":"integer","readOnly":true},"qty":{}}}}`
	s := putOf(t, record, record, `{"id":1,"title":"a","lines":[{"id":7,"qty":1,"note":"n"},{"id":8,"qty":1}]}`)
	s.sends(`{"title":"b"}`, `PUT /r application/json {"title":"b","lines":[{"id":7,"qty":1,"note":"n"},{"id":8,"qty":1}]}`)
	s.sends(`{"lines":[{"id":7,"qty":2},{"qty":3}]}`, `PUT /r application/json {"title":"a","lines":[{"id":7,"qty":2,"note":"n"},{"qty":3}]}`)
	for input, fault := range map[string]string{
		`{"lines":[{"id":9,"qty":2}]}`: "lines[0]: has an id that",
		`{"lines":[{"qty":2}]}`:        "send each item that stays with its id",
	} {
		contains(t, s.call(input), "INVALID_INPUT", fault)
		equal(t, s.got.Method, "GET")
	}
}

func TestAPutThatIsNoUpdateReadsNothing(t *testing.T) {
	s := putOf(t, `"name":{},"notes":{}`, `"name":{},"notes":{}`, `{"name":"a","notes":"n"}`, webmcp.SafeToOmit())
	s.sends(`{"name":"b"}`, `PUT /r application/json {"name":"b"}`)
	onAList := load(t, `{"openapi":"3.0.3","paths":{"/members":{
		"get":{"responses":{"200":{"description":"","content":{"application/json":{"schema":{"type":"array"}}}}}},
		"put":{"requestBody":{"content":{"application/json":{"schema":{"properties":{"role":{}}}}}},"responses":{"204":{"description":""}}}}}}`)
	offer(t, onAList, "PUT /members").sends(`{}`, `PUT /members application/json {}`)
}

func TestAPostWithMergeFromKeepsWhatItsDocumentLacks(t *testing.T) {
	const content = `"content":{"application/json":{"schema":{"properties":{"title":{},"done":{}}}}}`
	api := load(t, `{"openapi":"3.0.3","paths":{"/tasks/{id}":{"get":{"responses":{"200":{"description":"",`+content+`}}},
		"post":{"requestBody":{`+content+`},"responses":{"204":{"description":""}}}}}}`)
	s := offer(t, api, "POST /tasks/{id}", webmcp.MergeFrom("GET /tasks/{id}"), webmcp.ForInput(schema.Only("id", "title")))
	s.reply = `{"title":"a","done":true,"bucket":3}`
	s.sends(`{"id":"1","title":"b"}`, `POST /tasks/1 application/json {"title":"b","done":true,"bucket":3}`)
}

func TestWhatIsWriteOnlyIsNeverEchoed(t *testing.T) {
	const shared = `"name":{},"codes":{"type":"array","items":{"type":"string","writeOnly":true}}`
	s := putOf(t, shared, shared+`,"pin":{"type":"string","writeOnly":true}`, `{"name":"a","pin":"stored","codes":["stored"]}`, webmcp.SafeToOmit("pin", "codes"))
	if got := s.call(`{"name":"b"}`); !strings.Contains(got, `"data":{"name":"a"}`) {
		t.Errorf("the result is %s", got)
	}
}

func TestAPutWithNoReadMustOfferWhatItWouldReset(t *testing.T) {
	api := load(t, `{"openapi":"3.0.3","paths":{"/r":{"put":{"parameters":[{"name":"force","in":"query","schema":{"type":"boolean"}}],
		"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{"id":{"readOnly":true},"name":{},"notes":{}}}}}},
		"responses":{"204":{"description":""}}}}}}`)
	offer(t, api, "PUT /r", webmcp.ForInput(schema.Only("name", "notes"), schema.Required("name", "notes")))
	contains(t, fmt.Sprint(api.Handle(webmcp.New(), "PUT /r", nil, webmcp.ForInput(schema.Only("name")))), `a rule hides "notes"`)
}

func TestAUnionsMembersMayUseOneNameForDifferentThings(t *testing.T) {
	const member = `{"type":"object","required":["kind"],"properties":{"kind":{"enum":["%s"]},"settings":{"type":"object","properties":{%s}}}}`
	rule := fmt.Sprintf(`"name":{},"rule":{"oneOf":[`+member+`,`+member+`]}`, "queue", `"size":{}`, "review", `"count":{},"team":{}`)
	s := putOf(t, rule, rule, `{"name":"a","rule":{"kind":"review","settings":{"count":1}}}`)
	s.sends(`{"name":"b"}`, `PUT /r application/json {"name":"b","rule":{"kind":"review","settings":{"count":1}}}`)
	s.sends(`{"rule":{"kind":"review","settings":{"team":"t"}}}`, `PUT /r application/json {"name":"a","rule":{"kind":"review","settings":{"count":1,"team":"t"}}}`)
}
