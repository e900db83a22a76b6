package webmcp_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type profile struct {
	ID       int      `json:"id"`
	Name     string   `json:"name"`
	Phone    string   `json:"phone,omitempty"`
	Theme    string   `json:"theme,omitempty" jsonschema:"default=light"`
	Tags     []string `json:"tags,omitempty"`
	Password string   `json:"password,omitempty" secret:"true"`
	Address  *struct {
		City string `json:"city"`
		Zip  string `json:"zip,omitempty"`
	} `json:"address,omitempty"`
}

func (p profile) Validate() error {
	if p.Name == p.Phone {
		return errors.New("the name must not be the phone number")
	}
	return nil
}

// A recordRoute answers a GET with its record, and notes any other request.
type recordRoute struct{ record, etag, got string }

func (s *recordRoute) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	switch {
	case req.Method != http.MethodGet:
		s.got = strings.TrimSpace(req.RequestURI + " " + string(body) + " " + req.Header.Get("If-Match"))
	case s.record == "":
		w.WriteHeader(http.StatusNotFound)
	default:
		answering(200, s.record, "ETag", s.etag)(w, req)
	}
}

func TestMergeFrom(t *testing.T) {
	const record = `{"id":1,"name":"Al","phone":"555","theme":"dark","tags":["a"],"password":"***","address":{"city":"Oslo","zip":"1"},"big":1234567890123456789}`
	kept := func(old, changed string) string {
		return "/p/1 " + strings.NewReplacer(`"password":"***",`, "", old, changed).Replace(record)
	}
	for _, test := range []struct{ name, record, etag, input, want string }{
		{"what is not named stays", record, "", `"name":"Bo"`, kept("Al", "Bo")},
		{"null clears", record, "", `"phone":null`, kept(`"phone":"555",`, "")},
		{"a list is replaced", record, "", `"tags":["b"]`, kept(`["a"]`, `["b"]`)},
		{"an object is merged", record, "", `"address":{"zip":"2"}`, kept(`"zip":"1"`, `"zip":"2"`)},
		{"a strong ETag", record, `"7"`, `"name":"Bo"`, kept("Al", "Bo") + ` "7"`},
		{"a weak ETag", record, `W/"7"`, `"name":"Bo"`, kept("Al", "Bo")},
		{"a required field cannot be cleared", record, "", `"name":null`, "name: cannot be cleared"},
		{"the whole is validated", record, "", `"name":"555"`, "must not be the phone number"},
		{"a new record", "", "", `"name":"Bo"`, `/p/1 {"name":"Bo","theme":"light"}`},
		{"a new record must be whole", "", "", `"phone":"1"`, "name: is required"},
		{"a wrapped record", `{"data":` + record + `}`, "", `"name":"Bo"`, "Nothing was changed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			route := &recordRoute{record: test.record, etag: test.etag}
			got := post(routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}")), "/call/t", `{"id":1,`+test.input+`}`)
			if got.Error == nil {
				equal(t, route.got, test.want)
				return
			}
			contains(t, got.Error.Message, test.want)
			equal(t, route.got, "")
		})
	}
}

func TestMergeKeepsWhatARuleHides(t *testing.T) {
	route := &recordRoute{record: `{"name":"Al","phone":"555"}`}
	r := routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}"), webmcp.ForInput(schema.Omit("phone")))
	post(r, "/call/t", `{"id":1,"name":"Bo"}`).want(t, 200, "")
	equal(t, route.got, `/p/1 {"name":"Bo","phone":"555"}`)
}

func TestAPatchSendsOnlyWhatItNames(t *testing.T) {
	type change struct {
		Due   schema.Nullable[string] `json:"due,omitzero"`
		Note  string                  `json:"note,omitempty"`
		Theme string                  `json:"theme,omitempty" jsonschema:"default=light"`
	}
	route := &recordRoute{}
	r := routeTool[change, struct{}]("PATCH /p", route)
	post(r, "/call/t", `{"due":null}`).want(t, 200, "")
	equal(t, route.got, `/p {"due":null}`)
	post(r, "/call/t", `{"note":null}`).want(t, 400, "INVALID_INPUT", "note: cannot be cleared")
	post(routeTool[change, struct{}]("POST /p", route), "/call/t", `{"note":null}`).want(t, 200, "")
	equal(t, route.got, `/p {"theme":"light"}`)
	contains(t, routeTool[change, struct{}]("PUT /p", route).Manifest().Tools[0].Description, "may be reset")
}
