package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// putOf returns the tool of a PUT whose path has a GET, given the properties of each.
func putOf(t *testing.T, gives, takes, record string) *site {
	const content = `"content":{"application/json":{"schema":{"type":"object","properties":{%s}}}}`
	ok := fmt.Sprintf(`"responses":{"200":{"description":"",`+content+`}}`, gives)
	document := fmt.Sprintf(`{"openapi":"3.0.3","paths":{"/r":{"get":{%s},"put":{"requestBody":{`+content+`},%s}}}}`, ok, takes, ok)
	s := offer(t, load(t, document), "PUT /r")
	s.reply = record
	return s
}

func TestAUnionIsMergedWhileItsTagStays(t *testing.T) {
	const member = `{"type":"object","required":["kind"],"properties":{"kind":{"enum":["%s"]},"n":{"type":"integer"},"note":{"type":"string"}}}`
	pay := fmt.Sprintf(`"pay":{"oneOf":[`+member+`,`+member+`]}`, "card", "bank")
	s := putOf(t, pay, pay, `{"pay":{"kind":"card","n":1,"note":"keep"}}`)
	s.sends(`{"pay":{"kind":"card","n":2}}`, `PUT /r application/json {"pay":{"kind":"card","n":2,"note":"keep"}}`)
	s.sends(`{"pay":{"kind":"card","note":null}}`, `PUT /r application/json {"pay":{"kind":"card","n":1}}`)
	s.sends(`{"pay":{"kind":"bank","n":2}}`, `PUT /r application/json {"pay":{"kind":"bank","n":2}}`)
}

func TestAPutNamesWhatItsReadLacks(t *testing.T) {
	s := putOf(t, `"o":{"properties":{"a":{}}}`, `"o":{"properties":{"a":{},"b":{}}}`, "")
	contains(t, s.tool.Description, "may be reset if it is one of these: o.b.")
}

func TestWhatIsWriteOnlyIsNeverEchoed(t *testing.T) {
	const shared = `"name":{},"codes":{"type":"array","items":{"type":"string","writeOnly":true}}`
	s := putOf(t, shared, shared+`,"pin":{"type":"string","writeOnly":true}`, `{"name":"a","pin":"stored","codes":["stored"]}`)
	if got := s.call(`{"name":"b"}`); !strings.Contains(got, `"data":{"name":"a"}`) {
		t.Errorf("the result is %s", got)
	}
}

func TestAPutWithNoReadMustOfferWhatItWouldReset(t *testing.T) {
	api := load(t, `{"openapi":"3.0.3","paths":{"/r":{"put":{"parameters":[{"name":"force","in":"query","schema":{"type":"boolean"}}],
		"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{"id":{"readOnly":true},"name":{},"notes":{}}}}}},
		"responses":{"204":{"description":""}}}}}}`)
	offer(t, api, "PUT /r", webmcp.ForInput(schema.Only("name", "notes")))
	contains(t, fmt.Sprint(api.Handle(webmcp.New(), "PUT /r", nil, webmcp.ForInput(schema.Only("name")))), `leaves out ["notes"]`)
}
