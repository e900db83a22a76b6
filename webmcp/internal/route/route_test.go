package route_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// describe returns the request that a pattern makes of an input, or the first error.
func describe(t *testing.T, pattern, input string) string {
	goal, _ := shape.Parse([]byte(`{"properties":{"id":{"type":"string"},"any":{},"tags":{"type":"array","items":{"type":"string"}}}}`))
	parsed, err := route.Parse(pattern, goal, &route.Options{})
	if err != nil {
		return err.Error()
	}
	request, err := parsed.Request(route.Sender{}, []byte(input), nil)
	if err != nil {
		return err.Error()
	}
	return string(request.Send(t.Context(), http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprintf(w, "%s %s %s", req.Method, req.RequestURI, body)
	}), 1000).Body)
}

func TestRequest(t *testing.T) {
	for _, test := range []struct{ name, pattern, input, want string }{
		{"other fields form the body", "PUT /g/{id}", `{"id":"a b","tags":["x"]}`, `PUT /g/a%20b {"tags":["x"]}`},
		{"or join the query", "GET /g?v=2", `{"id":"&","tags":["x","y"]}`, `GET /g?id=%26&tags=x&tags=y&v=2 `},
		{"an object where any value may be stays one parameter", "GET /g", `{"any":{"id":1}}`, `GET /g?any=%7B%22id%22%3A1%7D `},
		{"a wildcard keeps slashes", "GET /f/{id...}", `{"id":"a/b"}`, `GET /f/a/b `},
		{"a segment has none", "GET /f/{id}", `{"id":"a/b"}`, `id: must not contain a slash`},
		{"a path cannot climb", "GET /f/{id...}", `{"id":"a/../b"}`, `id: must not be empty`},
		{"a value that fits a template", "DELETE /v1/{id=memos/*}", `{"id":"memos/urn:1"}`, `DELETE /v1/memos/urn:1 `},
		{"one of another kind", "DELETE /v1/{id=memos/*}", `{"id":"attachments/1"}`, `id: must have the form memos/*`},
		{"one below it", "DELETE /v1/{id=memos/*}", `{"id":"memos/1/comments"}`, `id: must have the form memos/*`},
		{"a whole name for its last part", "GET /v1/memos/{id}", `{"id":"memos/abc"}`, `GET /v1/memos/abc `},
		{"a whole name of another kind", "GET /v1/memos/{id}", `{"id":"users/abc"}`, `id: must not contain a slash`},
		{"a path is escaped as routers expect", "GET /f/{id}", `{"id":"Lée, Ann"}`, `GET /f/L%C3%A9e,%20Ann `},
		{"an empty filter", "DELETE /m/{id}", `{"id":"1","tags":[]}`, `tags: must not be empty`},
		{"a list is no segment", "GET /f/{tags}", `{}`, `the field "tags" does not fit in a URL`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describe(t, test.pattern, test.input); !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s; want %s", got, test.want)
			}
		})
	}
}

// The cases are the table of style examples in OpenAPI 3.1.1, with objects in the order of their keys.
func TestStyles(t *testing.T) {
	for _, test := range []struct {
		in                   route.Location
		style                route.Style
		explode              bool
		scalar, list, object string
	}{
		{route.InPath, route.Simple, false, "/blue", "/blue,black", "/G,200,R,100"},
		{route.InPath, route.Simple, true, "/blue", "/blue,black", "/G=200,R=100"},
		{route.InPath, route.Label, false, "/.blue", "/.blue,black", "/.G,200,R,100"},
		{route.InPath, route.Label, true, "/.blue", "/.blue.black", "/.G=200.R=100"},
		{route.InPath, route.Matrix, false, "/;c=blue", "/;c=blue,black", "/;c=G,200,R,100"},
		{route.InPath, route.Matrix, true, "/;c=blue", "/;c=blue;c=black", "/;G=200;R=100"},
		{route.InQuery, route.Delimited, false, "/?c=blue", "/?c=blue,black", "/?c=G,200,R,100"},
		{route.InQuery, route.Delimited, true, "/?c=blue", "/?c=blue&c=black", "/?G=200&R=100"},
		{route.InQuery, route.SpaceDelimited, false, "/?c=blue", "/?c=blue+black", "/?c=G+200+R+100"},
		{route.InQuery, route.PipeDelimited, false, "/?c=blue", "/?c=blue%7Cblack", "/?c=G%7C200%7CR%7C100"},
		{route.InQuery, route.Brackets, true, "/?c=blue", "/?c=blue&c=black", "/?c%5BG%5D=200&c%5BR%5D=100"},
		{route.InQuery, route.Dotted, true, "/?c=blue", "/?c=blue&c=black", "/?c.G=200&c.R=100"},
		{route.InHeader, route.Simple, true, "/blue", "/blue,black", "/G=200,R=100"},
	} {
		t.Run(fmt.Sprint(test.in, " ", test.style, " ", test.explode), func(t *testing.T) {
			m := &route.Mapping{Method: "GET", Path: "/", Parameters: []route.Parameter{{Field: "c", Name: "c", In: test.in, Style: test.style, Explode: test.explode}}}
			if test.in == route.InPath {
				m.Path = "/{c}"
			}
			input, _ := shape.Parse([]byte(`{"properties":{"c":{}}}`))
			if err := m.Apply(&route.Options{}, input); err != nil {
				t.Fatal(err)
			}
			for value, want := range map[string]string{`"blue"`: test.scalar, `["blue","black"]`: test.list, `{"R":100,"G":200}`: test.object} {
				req, err := m.Request(route.Sender{}, []byte(`{"c":`+value+`}`), nil)
				if err != nil {
					t.Fatal(err)
				}
				if got := req.URL.RequestURI() + req.Header.Get("C"); got != want {
					t.Errorf("%s is written as %s; want %s", value, got, want)
				}
			}
		})
	}
}

func TestMessage(t *testing.T) {
	result, _ := shape.Parse([]byte(`{"properties":{"id":{},"due":{}}}`))
	for _, test := range []struct{ name, body, want string }{
		{"text", " Owners only\n", "Owners only"},
		{"a page", "<html>", ""},
		{"a string", `"No \"such\" goal"`, `No "such" goal`},
		{"a flag beside it", `{"error":true,"msg":"Taken"}`, "Taken"},
		{"nested", `{"error":{"code":7,"message":"Taken"}}`, "Taken"},
		{"a status name beside it", `{"error":"Not Found","errorCode":404,"errorDescription":"no such app"}`, "no such app"},
		{"problem details", `{"title":"Unprocessable","detail":"validation failed","errors":[{"message":"too long","location":"body.title","value":"x"}]}`, "validation failed: body.title: too long"},
		{"faults by field", `{"errors":{"title":["is taken","is short"],"due":"is past"}}`, "due: is past; title: is taken; is short"},
		{"connect", `{"code":"not_found","message":"no book","details":[{"type":"a.B","value":"CgE"}]}`, "no book"},
		{"JSON:API", `{"errors":[{"detail":"is taken","source":{"pointer":"/data/attributes/title"}}]}`, "/data/attributes/title: is taken"},
		{"FastAPI", `{"detail":[{"loc":["body","tags",0],"msg":"too long"}]}`, "body.tags.0: too long"},
		{"RFC 7807", `{"title":"Invalid","invalid-params":[{"name":"age","reason":"must be positive"}]}`, "Invalid: age: must be positive"},
		{"google.rpc", `{"code":3,"message":"Bad","details":[{"@type":"x","fieldViolations":[{"field":"due","description":"is past"}]}]}`, "Bad: due: is past"},
		{"GraphQL", `{"errors":[{"message":"No","path":["order",0]}],"data":null}`, "order.0: No"},
		{"a format of its own", `{"due":"is past","base":["Try later."]}`, ""},
		{"a record", `{"id":7,"title":"Plan","salary":9}`, ""},
		{"a record of texts", `{"due":"today","pin":"1234"}`, ""},
		{"a record beside a code", `{"code":"stale","current":{"id":7,"owner":"Ada"}}`, "stale"},
		{"a record beside a message", `{"error":"Stale","id":7,"name":"Ada","details":"Hers"}`, "Stale"},
		{"a record as the details", `{"error":"Stale","details":{"id":"7","owner":"Ada"}}`, "Stale"},
		{"a list of records", `[{"id":7,"description":"Plan"}]`, ""},
		{"empty", `{}`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := route.NewErrorReader(result, []string{"pin"}).Message([]byte(test.body)); got != test.want {
				t.Errorf("got %q; want %q", got, test.want)
			}
		})
	}
}
