package openapi_test

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
)

//go:embed testdata/shop.yaml
var shop string

// A site is one operation's tool, in front of a route that notes its request.
type site struct {
	*testing.T
	registry *webmcp.Registry
	tool     webmcp.ManifestTool
	log      strings.Builder
	// status, header and reply are what the route answers.
	status int
	header http.Header
	reply  string

	got     *http.Request
	gotBody string
}

func load(t *testing.T, document string) *openapi.API {
	t.Helper()
	api, err := openapi.Load([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func offer(t *testing.T, api *openapi.API, operation string, options ...webmcp.ToolOption) *site {
	t.Helper()
	s := &site{T: t, header: http.Header{}}
	logger := slog.New(slog.NewTextHandler(&s.log, nil))
	s.registry = webmcp.New(webmcp.WithLogger(logger), webmcp.WithTrace(webmcp.LogTrace(logger)))
	if err := api.Handle(s.registry, operation, s, options...); err != nil {
		t.Fatal(err)
	}
	s.tool = s.registry.Manifest().Tools[0]
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	s.got, s.gotBody = req, string(body)
	for name, values := range s.header {
		w.Header()[name] = values
	}
	w.WriteHeader(cmp.Or(s.status, 200))
	_, _ = io.WriteString(w, s.reply)
}

// call returns the JSON of a call's result.
func (s *site) call(input string) string {
	origin := httptest.NewRequest("POST", "/", nil)
	origin.Header.Set("X-Shop-Key", "the caller's")
	s.got = nil
	result, _ := s.registry.Call(s.Context(), webmcp.Call{Tool: s.tool.Name, Input: []byte(input), Request: origin}).MarshalJSON()
	return string(result)
}

// sends checks the method, the unescaped URL, the media type and the body of an input's request.
func (s *site) sends(input, want string) {
	s.Helper()
	if result := s.call(input); s.got == nil {
		s.Fatalf("%s made no request: %s", input, result)
	}
	target, _ := url.QueryUnescape(s.got.RequestURI)
	equal(s.T, strings.TrimSpace(fmt.Sprint(s.got.Method, " ", target, " ", s.got.Header.Get("Content-Type"), " ", s.gotBody)), want)
}

func (s *site) refuses(input, fault string) {
	s.Helper()
	contains(s.T, s.call(input), "INVALID_INPUT", fault)
	if s.got != nil {
		s.Errorf("%s reached the route", input)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("got %s; want it to have %s", text, part)
		}
	}
}

func TestNames(t *testing.T) {
	api := load(t, shop)
	contains(t, strings.Join(api.Operations(), ","), "items/get,clash,editItem,DELETE /items/{id},", "GET /twins,POST /twins")
	for operation, want := range map[string]string{
		"items/get":          "items_get true Get an item. With its price.",
		"GET /items/{id}":    "items_get true Get an item. With its price.",
		"DELETE /items/{id}": "delete_items_id false Sends DELETE /items/{id}.",
		"POST /twins":        "post_twins false Sends POST /twins.",
		"form":               "form false Sends POST /forms. Give at least one of: a; b.",
	} {
		tool := offer(t, api, operation).tool
		equal(t, fmt.Sprint(tool.Name, " ", tool.Hints.ReadOnly, " ", tool.Description), want)
	}
	tool := offer(t, api, "clash", webmcp.SafeToOmit("body.id"), webmcp.Define(func(d *webmcp.Definition) { d.Name, d.Scopes, d.Confirm = "replace", []string{"item"}, true })).tool
	equal(t, fmt.Sprintf("%s %s %t", tool.Name, tool.Scopes, tool.Confirm), "replace [item] true")
}

func TestParameters(t *testing.T) {
	s := offer(t, load(t, shop), "items/get")
	s.sends(`{"id":"7"}`, "GET /v1/items/7")
	s.sends(`{"id":7,"query_id":"x","view":"full","tags":["a","b"],"filter":{"since":"2027-03-12"},"extra":{"k":"v"},"near":{"x": 1},"X-Trace":"t"}`,
		`GET /v1/items/7?filter[since]=2027-03-12&id=x&k=v&near={"x":1}&tags=a,b&view=full`)
	equal(t, s.got.Header.Get("X-Trace")+" "+s.got.Header.Get("X-Shop-Key"), "t the caller's")
	s.refuses(`{"id":7,"tags":["a,b"]}`, "inside an item")
	s.refuses(`{"id":7,"extra":{"key":"k"}}`, `must not have a member named \"key\"`)
	s.refuses(`{"id":7,"extra":{"view":"k"}}`, `must not have a member named \"view\"`)
	for _, credential := range []string{"key", "x-shop-key", "Authorization", "Host", "session"} {
		s.refuses(`{"id":7,"`+credential+`":"x"}`, credential)
	}
	offer(t, load(t, shop).Under("/"), "items/get").sends(`{"id":7}`, "GET /items/7")
	offer(t, load(t, shop).Under("api/"), "items/get").sends(`{"id":7}`, "GET /api/items/7")
}

func TestSchemasArePlain(t *testing.T) {
	s := offer(t, load(t, shop), "editItem")
	equal(t, string(s.tool.InputSchema), `{"type":"object","properties":{"id":{"type":"integer"},"view":{"type":"integer"},`+
		`"name":{"type":"string","description":"It must match ^(?!admin)"},`+
		`"colour":{"anyOf":[{"type":"string","enum":["red","blue"]},{"type":"null"}],"description":"Or none."},`+
		`"pin":{"anyOf":[{"type":"string"},{"type":"null"}],"writeOnly":true},`+
		`"price":{"anyOf":[{"type":"number","exclusiveMinimum":0,"maximum":50},{"type":"null"}]},`+
		`"public":{"anyOf":[{"type":"boolean"},{"type":"null"}],"description":"Default: false."}},"required":["id","name"],"additionalProperties":false}`)
	equal(t, string(s.tool.OutputSchema), `{"anyOf":[{"type":"object","properties":{"id":{"type":"integer"},"name":{"type":"string"},`+
		`"colour":{"anyOf":[{"type":"string","enum":["red","blue"]},{"type":"null"}],"description":"Or none."},`+
		`"price":{"type":"number"},"public":{"type":"boolean"}},"required":["id","name"]},{"type":"null"}]}`)
	s.sends(`{"id":7,"name":"n","colour":null,"price":"5"}`, `PATCH /v1/items/7 application/merge-patch+json {"colour":null,"name":"n","price":5}`)
}

func TestBodies(t *testing.T) {
	api := load(t, shop)
	for _, test := range []struct{ operation, input, want string }{
		{"clash", `{"id":7,"body":{"id":"x"}}`, `PUT /v1/items/7 application/json {"id":"x"}`},
		{"plant", `{"branches":[{"branches":[{"height":"2"}]}]}`, `POST /v1/trees application/json {"branches":[{"branches":[{"height":2}]}]}`},
		{"adopt", `{"body":{"friend":{"kind":"cat","lives":9},"kind":"Dog"}}`, `POST /v1/pets application/json {"friend":{"kind":"cat","lives":9},"kind":"Dog"}`},
		{"form", `{"a":[1,2],"b":false,"c":{"x":1},"d":{"x":1}}`, `POST /v1/forms application/x-www-form-urlencoded a=1&a=2&b=false&c=%7B%22x%22%3A1%7D&d%5Bx%5D=1`},
		{"note", `{"body":"a \"b\""}`, `POST /v1/notes text/plain a "b"`},
		{"note", `{}`, `POST /v1/notes`},
		{"raw", `{"body":{"name":"a.png","text":"GIF89a"}}`, `PUT /v1/notes image/png GIF89a`},
	} {
		t.Run(test.operation, func(t *testing.T) {
			var options []webmcp.ToolOption
			if test.operation == "clash" {
				options = append(options, webmcp.SafeToOmit())
			}
			s := offer(t, api, test.operation, options...)
			s.reply = "{}"
			s.sends(test.input, test.want)
		})
	}
	offer(t, api, "form").refuses(`{"c":{}}`, "give at least one of: a; b")
	offer(t, api, "adopt").refuses(`{"body":{"kind":"Dog","lives":9}}`, "lives")

	s := offer(t, api, "upload", webmcp.SafeToOmit())
	s.refuses(`{"file":{"name":"a.png","data":"!"}}`, "not base64")
	s.call(`{"file":{"name":"a.png","text":"GIF89a"},"meta":{"x":1}}`)
	contains(t, s.gotBody, "name=\"file\"; filename=\"a.png\"\r\nContent-Type: image/png\r\n\r\nGIF89a\r\n", "name=\"meta\"\r\nContent-Type: application/json\r\n\r\n{\"x\":1}")
	contains(t, string(s.tool.InputSchema), "The photo.")
}

func TestPropertiesThatGoTogether(t *testing.T) {
	with := func(rule string) *site {
		return offer(t, load(t, `{"openapi":"3.0.0","paths":{"/a":{"post":{"requestBody":{"content":{"application/json":{"schema":{
			"properties":{"a":{},"b":{},"c":{}},`+rule+`}}}}}}}}`), "POST /a")
	}
	s := with(`"oneOf":[{"required":["a"]},{"required":["b","c"]}]`)
	s.sends(`{"b":1,"c":1}`, `POST /a application/json {"b":1,"c":1}`)
	s.refuses(`{"b":1}`, "give exactly one of: a; b and c")
	s.refuses(`{"a":1,"b":1,"c":1}`, "give exactly one of")
	with(`"nullable":true,"anyOf":[{"required":["a"]}]`).refuses(`{}`, "give at least one of: a")
	with(`"minProperties":1`).refuses(`{}`, "give at least one of: a; b; c")
	with(`"oneOf":[{"required":["a"],"properties":{"a":{"enum":[1]}}},{"required":["a"],"properties":{"a":{"enum":[2]}}}]`).
		sends(`{"a":2}`, `POST /a application/json {"a":2}`)
}

func TestResults(t *testing.T) {
	api := load(t, shop)
	for _, test := range []struct {
		name, operation, input string
		status                 int
		header, reply, want    string
	}{
		{"JSON", "items/get", `{"id":7}`, 200, "", `{"id":9007199254740993,"name":"n"}`, `"data":{"id":9007199254740993,"name":"n"}}`},
		{"no content", "editItem", `{"id":7,"name":"n"}`, 204, "", "", `"data":null}`},
		{"a page where JSON was promised", "items/get", `{"id":7}`, 200, "", "<html>", "INTERNAL"},
		{"the same after a write", "editItem", `{"id":7,"name":"n"}`, 200, "", "<html>", "OUTCOME_UNKNOWN"},
		{"a reply that does not fit", "items/get", `{"id":7}`, 200, "", `{"data":{"id":7}}`, "INTERNAL"},
		{"undescribed JSON", "DELETE /items/{id}", `{"id":7}`, 200, "Content-Type: application/json", `[1]`, `"data":[1]}`},
		{"undescribed text", "DELETE /items/{id}", `{"id":7}`, 200, "", `1`, `"data":"1"}`},
		{"text", "note", `{}`, 200, "", "<b>", `"data":"<b>"}`},
		{"a file", "raw", `{}`, 200, "Content-Type: image/png", "PNG", `"data":{"name":"response","mediaType":"image/png","data":"UE5H"}}`},
		{"a documented redirect", "download", `{}`, 302, "Location: /a.zip", "", `"data":"/a.zip"}`},
		{"any other redirect", "items/get", `{"id":7}`, 302, "Location: /login", "", "UNAUTHENTICATED"},
		{"an error", "items/get", `{"id":7}`, 404, "", `{"message":"No such item."}`, `"code":"NOT_FOUND","message":"No such item."`},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := offer(t, api, test.operation)
			s.status, s.reply = test.status, test.reply
			if name, value, ok := strings.Cut(test.header, ": "); ok {
				s.header.Set(name, value)
			}
			contains(t, s.call(test.input), test.want)
		})
	}
}

func TestOptionsApply(t *testing.T) {
	api := load(t, shop)
	s := offer(t, api, "editItem", webmcp.ForInput(schema.Omit("public", "view"), schema.Secret("name")), webmcp.ForResult(schema.Omit("price")))
	s.refuses(`{"id":7,"name":"n","public":true}`, "public")
	s.reply = `{"id":7,"price":3}`
	contains(t, s.call(`{"id":7,"name":"n"}`), `"data":{"id":7}}`)
	for _, s.status = range []int{409, 500} {
		s.reply = `{"message":"hunter22 and pin-1234 are taken"}`
		if said := s.call(`{"id":7,"name":"hunter22","pin":"pin-1234"}`) + s.log.String(); strings.Contains(said, "hunter22") || strings.Contains(said, "pin-1234") {
			t.Errorf("a secret is in %s", said)
		}
	}

	s = offer(t, api, "plant", webmcp.ReturnHeaders("Link"))
	s.reply, s.header["Link"] = `{"branches":[{}]}`, []string{"</2>"}
	contains(t, s.call(`{}`), `"data":{"body":{"branches":[{}]},"headers":{"Link":"</2>"}}`)
	if _, err := schema.Compile(s.tool.OutputSchema, schema.Options{}); err != nil {
		t.Errorf("the schema of a recursive result with headers: %v", err)
	}

	s = offer(t, api, "classic", webmcp.AcceptRedirect("/login"))
	s.status, s.header["Location"] = 303, []string{"/done"}
	contains(t, s.call(`{}`), `"data":"/done"`)
}

func TestAnOperationThatCannotBeOffered(t *testing.T) {
	api, r := load(t, shop), webmcp.New()
	for operation, reason := range map[string]string{
		"stream": "a stream of events", "external": `"other.yaml#/Body", and nothing outside`, "dangling": "which the document does not have",
		"xml": "its body is application/xml", "malformed": "cannot be read", "trace": "credentials", "classic": "add webmcp.AcceptRedirect",
		"twin": `use one of ["GET /twins" "POST /twins"]`, "edititem": `use one of ["editItem"]`, "nothing": "Operations lists",
	} {
		contains(t, fmt.Sprint(api.Handle(r, operation, http.NotFoundHandler())), fmt.Sprintf("operation %q", operation), reason)
	}
	contains(t, fmt.Sprint(api.Handle(r, "editItem", http.NotFoundHandler(), webmcp.ForInput(schema.Omit("id")))), `needs the field "id"`)
	equal(t, fmt.Sprint(len(r.Manifest().Tools)), "0")
}

func TestLoadRefuses(t *testing.T) {
	for document, reason := range map[string]string{
		``: "not an OpenAPI document", `[1]`: "not an OpenAPI document", `{"openapi": "3.0.0",`: "not valid JSON",
		"a: b: c": "neither JSON nor YAML", `{"openapi":"4.0.0"}`: "OpenAPI 4.0.0",
	} {
		_, err := openapi.Load([]byte(document))
		contains(t, fmt.Sprint(err), reason)
	}
}

func TestSwagger(t *testing.T) {
	api := load(t, `
swagger: 2.0
basePath: /api
consumes: [application/json]
produces: [text/plain]
securityDefinitions: {key: {type: apiKey, in: query, name: token}}
parameters:
  ids: {name: ids, in: path, required: true, type: array, items: {type: integer}, collectionFormat: pipes}
paths:
  /a/{ids}:
    get:
      parameters:
        - $ref: "#/parameters/ids"
        - {name: token, in: query, type: string}
        - {name: csv, in: query, type: array, items: {type: string}}
        - {name: multi, in: query, type: array, items: {type: string}, collectionFormat: multi}
      responses: {200: {description: Text, schema: {type: string}}}
  /a:
    post:
      parameters: [{name: list, in: formData, type: array, items: {type: string}, required: true}]
      responses: {}
    put:
      parameters: [{name: file, in: formData, type: file}]
    patch:
      parameters: [{name: all, in: body, schema: {additionalProperties: {properties: {n: {$ref: "#/definitions/N"}}}}}]
      responses: {}
definitions:
  N: {type: integer, x-nullable: true}
`)
	s := offer(t, api, "GET /a/{ids}")
	s.sends(`{"ids":[1,2],"csv":["a","b"],"multi":["a","b"]}`, "GET /api/a/1|2?csv=a,b&multi=a&multi=b")
	equal(t, s.got.Header.Get("Accept"), "text/plain")
	s.refuses(`{"ids":[1],"token":"t"}`, "token")
	offer(t, api, "POST /a").sends(`{"list":["a","b"]}`, "POST /api/a application/x-www-form-urlencoded list=a%2Cb")
	offer(t, api, "PATCH /a").sends(`{"body":{"a":{"n":null}}}`, `PATCH /api/a application/json {"a":{"n":null}}`)
	s = offer(t, api, "PUT /a", webmcp.SafeToOmit())
	s.call(`{"file":{"name":"a.txt","text":"hi"}}`)
	contains(t, s.gotBody, `filename="a.txt"`)
}

func TestSwaggerResultsMayHaveTheNullsThatGoWrites(t *testing.T) {
	s := offer(t, load(t, `{"swagger":"2.0","paths":{"/a":{"get":{"responses":{"200":{"schema":{"type":"array","items":{"required":["id","tags"],
		"properties":{"id":{"type":"integer"},"tags":{"type":"array","items":{"type":"string"}},"used":{"type":"string"}}}}}}}}}}`), "GET /a")
	equal(t, string(s.tool.OutputSchema), `{"type":"array","items":{"type":"object","properties":{"id":{"type":"integer"},`+
		`"tags":{"anyOf":[{"type":"array","items":{"type":"string"}},{"type":"null"}]},"used":{"anyOf":[{"type":"string"},{"type":"null"}]}},"required":["id","tags"]}}`)
	s.reply = "null\n"
	contains(t, s.call(`{}`), `"data":[]`)
}

func TestOpenAPI31(t *testing.T) {
	s := offer(t, load(t, `{"openapi":"3.1.0","paths":{"/a/{undeclared}":{"$ref":"#/components/pathItems/A"}},"components":{
		"pathItems":{"A":{"post":{"operationId":"a","requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
			"any":true,"kind":{"const":"a"},"n":{"type":["integer","null"],"exclusiveMinimum":1},"never":false,
			"short":{"$ref":"#/components/schemas/Text","maxLength":3,"description":"Short."},
			"twice":{"$ref":"#/components/schemas/Pair/properties/first"}}}}}}}}},
		"schemas":{"Text":{"type":"string","maxLength":9},"Pair":{"properties":{"first":{"type":["string","boolean"]}}}}}}`), "a")
	equal(t, string(s.tool.InputSchema), `{"type":"object","properties":{"undeclared":{"type":"string"},"any":{"description":"Any JSON value."},`+
		`"kind":{"type":"string","enum":["a"]},"n":{"anyOf":[{"type":"integer","exclusiveMinimum":1},{"type":"null"}]},`+
		`"short":{"type":"string","description":"Short.","maxLength":3},"twice":{"anyOf":[{"type":"string"},{"type":"boolean"}]}},`+
		`"required":["undeclared"],"additionalProperties":false}`)
}

// Inlining these 40 schemas, each of which has the next twice, would give 2⁴⁰ copies of the last.
func TestSchemasThatMultiplyStaySmall(t *testing.T) {
	document := `{"openapi":"3.0.0","paths":{"/a":{"post":{"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/S0"}}}}}}},"components":{"schemas":{`
	for i := range 40 {
		document += fmt.Sprintf(`"S%d":{"properties":{"a":{"$ref":"#/components/schemas/S%d"},"b":{"$ref":"#/components/schemas/S%[2]d"}}},`, i, i+1)
	}
	s := offer(t, load(t, document+`"S40":{"type":"string"}}}}`), "POST /a")
	s.sends(`{"a":{"b":{}}}`, `POST /a application/json {"a":{"b":{}}}`)
	if size := len(s.tool.InputSchema); size > 500_000 {
		t.Errorf("the schema has %d bytes; want the repeated parts in $defs", size)
	}
}

// webmcp-gen calls the function that makes a registry with zero values, so with no router.
func TestOperationIsDeclaredWithNoHandler(t *testing.T) {
	s := &site{T: t}
	s.registry = webmcp.New(webmcp.WithLogger(slog.New(slog.NewTextHandler(&s.log, nil))))
	if err := load(t, notes).Handle(s.registry, "page", nil); err != nil {
		t.Fatal(err)
	}
	s.tool = s.registry.Manifest().Tools[0]
	contains(t, s.call(`{}`), "INTERNAL")
	contains(t, s.log.String(), "the handler of GET /notes is nil")
}

const notes = `
openapi: 3.0.0
paths:
  /notes:
    get: {operationId: page, responses: {200: {content: {text/html: {schema: {type: string}}}}}}
    put:
      operationId: replace
      requestBody: &note {content: {application/json: {schema: {required: [title], properties: {title: {type: string}, text: {type: string}}}}}}
    patch: {operationId: change, requestBody: *note}
  /title:
    put:
      operationId: retitle
      parameters: [{name: notify, in: query}]
      requestBody: {content: {application/json: {schema: {required: [title], properties: {title: {type: string}}}}}}
`

func TestOperationReturnsAPagesText(t *testing.T) {
	s := offer(t, load(t, notes), "page", webmcp.ReturnText(`<li>[^<]*`))
	s.reply = "<h1>Notes</h1><li>Milk<li>Eggs"
	contains(t, s.call(`{}`), `"data":"Milk\nEggs"`)
}

func TestOnlyAPutWithOptionalFieldsNeedsADeclaration(t *testing.T) {
	for operation, fails := range map[string]bool{"replace": true, "change": false, "retitle": false} {
		if err := load(t, notes).Handle(webmcp.New(), operation, nil); (err != nil) != fails {
			t.Errorf("declaring %s gave %v; want a failure: %v", operation, err, fails)
		}
	}
}
