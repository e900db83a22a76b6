package webmcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// keepsPassword says what a route does with the secret of a profile.
var keepsPassword = webmcp.SafeToOmit("password")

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
		{"null clears", record, "", `"phone":null`, kept(`"555"`, `""`)},
		{"null clears a list", record, "", `"tags":null`, kept(`["a"]`, `null`)},
		{"a list is replaced", record, "", `"tags":["b"]`, kept(`["a"]`, `["b"]`)},
		{"an object is merged", record, "", `"address":{"zip":"2"}`, kept(`"zip":"1"`, `"zip":"2"`)},
		{"a strong ETag", record, `"7"`, `"name":"Bo"`, kept("Al", "Bo") + ` "7"`},
		{"a weak ETag", record, `W/"7"`, `"name":"Bo"`, kept("Al", "Bo")},
		{"a required field cannot be cleared", record, "", `"name":null`, "name: cannot be cleared"},
		{"the whole is validated", record, "", `"name":"555"`, "must not be the phone number"},
		{"no such record", "", "", `"name":"Bo"`, "404"},
		{"a wrapped record", `{"data":` + record + `}`, "", `"name":"Bo"`, "Nothing was changed"},
		{"a read that failed", `{"error":"busy"}`, "", `"name":"Bo"`, "Nothing was changed"},
		{"a failure with an ID", `{"id":1,"success":false}`, "", `"name":"Bo"`, "Nothing was changed"},
		{"a record that lacks what it must have", `{}`, "", `"phone":"1"`, "Nothing was changed"},
		{"a summary", `{"id":1,"phone":"5"}`, "", `"phone":"1"`, "name: is required, since the site's record"},
		{"a record with an error of its own", `{"name":"Al","error":"late"}`, "", `"name":"Bo"`, `/p/1 {"name":"Bo","error":"late"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			route := &recordRoute{record: test.record, etag: test.etag}
			got := post(routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}"), keepsPassword), "/call/t", `{"id":1,`+test.input+`}`)
			if got.Error == nil {
				equal(t, route.got, test.want)
				return
			}
			contains(t, fmt.Sprint(got.Error.Message, got.Status()), test.want)
			equal(t, route.got, "")
		})
	}
}

func TestMergeKeepsWhatARuleHides(t *testing.T) {
	route := &recordRoute{record: `{"name":"Al","phone":"555"}`}
	r := routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}"), keepsPassword, webmcp.ForInput(schema.Omit("phone")))
	post(r, "/call/t", `{"id":1,"name":"Bo"}`).want(t, 200, "")
	equal(t, route.got, `/p/1 {"name":"Bo","phone":"555"}`)
}

func TestMergeSendsAFormsHiddenFieldsAsTheFormWould(t *testing.T) {
	type task struct {
		Title  string `json:"title"`
		Notes  string `json:"notes"  form:"task_notes"`
		Public bool   `json:"public"`
	}
	route := &recordRoute{record: `{"title":"a","notes":"n","public":false,"other":false}`}
	r := routeTool[task, struct{}]("POST /t", route, webmcp.MergeFrom("GET /t"), webmcp.SendForm(), webmcp.ForInput(schema.Only("title")))
	post(r, "/call/t", `{"title":"b"}`).want(t, 200, "")
	equal(t, route.got, `/t task_notes=n&title=b`)
}

func TestAFailedReadHasChangedNothingAndLogsNoSecret(t *testing.T) {
	for _, status := range []int{200, 500} {
		var log logBuffer
		r := webmcp.New(webmcp.WithLogger(log.logger()))
		webmcp.HandleRoute[profile, struct{}](r, "PUT /p", answering(status, `{"data":{"name":"Al","password":"hunter2"}}`), webmcp.MergeFrom("GET /p"), keepsPassword, webmcp.Named("t", "A route."))
		got := post(r, "/call/t", `{"name":"Bo"}`)
		got.want(t, 500, "INTERNAL")
		contains(t, log.String(), "Al")
		equal(t, strings.Contains(got.Error.Message, "taken effect") || strings.Contains(log.String(), "hunter2"), false)
	}
}

func TestAnEmptyStringDoesNotTakeTheFilterOffADeletion(t *testing.T) {
	type filter struct {
		IDs []int `json:"ids,omitempty"`
	}
	route := &recordRoute{}
	post(routeTool[filter, struct{}]("DELETE /t?ids={ids}", route), "/call/t", `{"ids":""}`).want(t, 400, "INVALID_INPUT", "leave")
	equal(t, route.got, "")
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
	post(routeTool[change, struct{}]("PUT /p", route, webmcp.SafeToOmit()), "/call/t", `{"note":"n"}`).want(t, 200, "")
	equal(t, route.got, `/p {"note":"n"}`)
}

func TestMergeWritesNothingIfItsReadMayNotExist(t *testing.T) {
	route := &recordRoute{}
	mux := http.NewServeMux()
	mux.Handle("PUT /p/{id}", route)
	behindMiddleware := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { mux.ServeHTTP(w, req.Clone(req.Context())) })
	r := routeTool[profile, struct{}]("PUT /p/{id}", behindMiddleware, webmcp.MergeFrom("GET /mistyped/{id}"), keepsPassword)
	post(r, "/call/t", `{"id":1,"name":"Bo"}`).want(t, 404, "NOT_FOUND")
	equal(t, route.got, "")
}

type attachedNote struct {
	Title   string `json:"title"`
	Content string `json:"content"`
	Files   []struct {
		Name    string `json:"name"`
		Content string `json:"content,omitempty" secret:"true"`
	} `json:"files,omitempty"`
}

func TestAFieldIsNotSecretForSharingASecretsName(t *testing.T) {
	for _, rules := range [][]schema.Rule{nil, {schema.Only("title")}, {schema.Rename("content", "text")}} {
		route := &recordRoute{record: `{"title":"a","content":"mine","files":[{"name":"f","content":"key"}]}`}
		r := routeTool[attachedNote, struct{}]("PUT /n", route, webmcp.MergeFrom("GET /n"), webmcp.SafeToOmit("files.content"), webmcp.ForInput(rules...))
		got := r.Call(t.Context(), webmcp.Call{Tool: "t", Input: []byte(`{"title":"b"}`)})
		equal(t, route.got, `/n {"title":"b","content":"mine","files":[{"name":"f"}]}`)
		equal(t, got.Warning, "")
	}
	r := routeTool[attachedNote, struct{}]("POST /n", answering(400, `{"message":"title taken by hunter2"}`))
	post(r, "/call/t", `{"title":"a","content":"taken","files":[{"name":"f","content":"hunter2"}]}`).want(t, 400, "INVALID_INPUT", "title taken by [secret]")
}

func TestMergeLeavesOutWhatItCannotSendBack(t *testing.T) {
	type account struct {
		Name    string       `json:"name"`
		PIN     string       `json:"pin,omitempty"`
		Picture *webmcp.File `json:"picture,omitempty"`
	}
	route := &recordRoute{record: `{"name":"Al","pin":"****","picture":"/al.png"}`}
	r := routeTool[account, struct{}]("PUT /a", route, webmcp.MergeFrom("GET /a"), webmcp.SendAs("application/json"), webmcp.SafeToOmit("pin", "picture"),
		webmcp.ForInput(schema.Secret("pin"), schema.Omit("pin")))
	equal(t, r.Call(t.Context(), webmcp.Call{Tool: "t", Input: []byte(`{"name":"Bo"}`)}).Warning, "")
	equal(t, route.got, `/a {"name":"Bo"}`)
}

func TestNullDoesNotEraseWhatARuleHides(t *testing.T) {
	route := &recordRoute{record: `{"name":"Al","address":{"city":"Oslo","zip":"1"}}`}
	r := routeTool[profile, struct{}]("PUT /p/{id}", route, webmcp.MergeFrom("GET /p/{id}"), keepsPassword, webmcp.ForInput(schema.Omit("address.zip")))
	post(r, "/call/t", `{"id":1,"address":null}`).want(t, 400, "INVALID_INPUT", "address: cannot be cleared")
	equal(t, route.got, "")
}

func TestAReplacedListKeepsWhatARuleHidesInItsItems(t *testing.T) {
	type order struct {
		Lines []struct {
			ID    int    `json:"id,omitempty"`
			Name  string `json:"name"`
			Done  bool   `json:"done,omitempty"`
			Cost  int    `json:"cost,omitempty"`
			Token string `json:"token,omitempty" secret:"true"`
		} `json:"lines"`
	}
	const lines = `{"name":"a","done":false,"cost":1},{"id":7,"name":"b","cost":2},{"name":"c","cost":0,"token":"***"}`
	for input, want := range map[string]string{
		`{"name":"a"},{"id":7,"name":"B"},{"name":"c"},{"name":"d"}`: `{"name":"a","cost":1},{"id":7,"name":"B","cost":2},{"name":"c","cost":0},{"name":"d"}`,
		`{"name":"c"},{"id":7,"name":"b"},{"name":"a"},{"name":"a"}`: `{"name":"c","cost":0},{"id":7,"name":"b","cost":2},{"name":"a","cost":1},{"name":"a"}`,
		`{"name":"c"}`: `{"name":"c","cost":0}`,
		``:             ``,
		`{"name":"A"},{"id":7,"name":"b"},{"name":"c"}`: "refused",
	} {
		route := &recordRoute{record: `{"lines":[` + lines + `]}`}
		r := routeTool[order, struct{}]("PUT /o", route, webmcp.MergeFrom("GET /o"), webmcp.SafeToOmit("lines.token"),
			webmcp.ForInput(schema.Omit("lines.cost", "lines.token"), schema.Rename("lines", "rows")))
		got := post(r, "/call/t", `{"rows":[`+input+`]}`)
		if want == "refused" {
			got.want(t, 400, "INVALID_INPUT", "rows: has items that hold more")
			equal(t, route.got, "")
			continue
		}
		equal(t, route.got, `/o {"lines":[`+want+`]}`)
	}
}

func TestAnUpdateThatCouldEraseFieldsFailsAtStartUp(t *testing.T) {
	type order struct {
		ID    int    `json:"id"`
		Title string `json:"title"`
		Owner string `json:"owner"`
		PIN   string `json:"pin,omitempty" secret:"true"`
		Lines []struct {
			Name string `json:"name"`
			Cost int    `json:"cost,omitempty"`
		} `json:"lines,omitempty"`
	}
	only := func(paths ...string) webmcp.ToolOption {
		return webmcp.ForInput(schema.Only(append(paths, "id", "title")...))
	}
	keepsPIN, needsLines := webmcp.SafeToOmit("pin"), webmcp.ForInput(schema.Required("lines"))
	type options = []webmcp.ToolOption
	for _, test := range []struct {
		method  string
		options options
		resets  string
	}{
		{"PUT", options{only()}, `a rule hides "owner", "pin", "lines"`},
		{"PUT", options{webmcp.ForInput(schema.Omit("owner"))}, `the agent may leave out "pin", "lines", and a rule hides "owner"`},
		{"PUT", options{only("owner", "lines.name"), keepsPIN, needsLines}, `a rule hides "lines.cost"`},
		{"PATCH", options{only("lines.name")}, `a rule hides "lines.cost"`},
		{"PUT", options{only("owner", "lines"), keepsPIN, needsLines}, ""},
		{"PUT", options{only("lines"), webmcp.ForInput(schema.Fixed("owner", "me"), schema.Rename("title", "name")), keepsPIN, needsLines}, ""},
		{"PUT", options{only("lines.name"), webmcp.MergeFrom("GET /o/{id}"), keepsPIN}, ""},
		{"PATCH", options{only("lines.name"), webmcp.MergeFrom("GET /o/{id}"), keepsPIN}, ""},
		{"PUT", options{only(), webmcp.SafeToOmit()}, ""},
		{"PATCH", options{only()}, ""},
		{"POST", options{only("lines.name")}, ""},
	} {
		got := panicOf(func() { routeTool[order, struct{}](test.method+" /o/{id}", nil, test.options...) })
		if test.resets == "" {
			equal(t, got, "<nil>")
		} else {
			contains(t, got, test.resets, `webmcp.MergeFrom("GET /o/{id}")`, "webmcp.SafeToOmit(")
		}
	}

	contains(t, panicOf(func() { webmcp.NewRoute[order, struct{}]("PUT /o/{id}", nil, only()) }), "a rule hides")
	contains(t, panicOf(func() { routeTool[order, struct{}]("PUT /o/{id}", nil, webmcp.SafeToOmit("lines.cots")) }), `did you mean "lines.cost"?`)
}

type clearable struct {
	Name string                  `json:"name"`
	Bio  schema.Nullable[string] `json:"bio"`
	Age  *int                    `json:"age"`
	Tags []string                `json:"tags,omitempty"`
}

func TestARouteInAHandlerIsSentWhatARouteToolIs(t *testing.T) {
	for _, input := range []string{`{"name":"x"}`, `{"name":"","bio":null}`, `{"name":"null","bio":"b","age":0}`} {
		var direct, inHandler recordRoute
		post(routeTool[clearable, struct{}]("PATCH /p", &direct), "/call/t", input).want(t, 200, "")
		r := webmcp.New(quiet)
		webmcp.Handle(r, webmcp.NewRoute[clearable, struct{}]("PATCH /p", &inHandler).Call, webmcp.Named("t", "A route."))
		post(r, "/call/t", input).want(t, 200, "")
		var want, got any
		_ = json.Unmarshal([]byte(strings.TrimPrefix(direct.got, "/p ")), &want)
		_ = json.Unmarshal([]byte(strings.TrimPrefix(inHandler.got, "/p ")), &got)
		if want == nil || !reflect.DeepEqual(got, want) {
			t.Errorf("for %s, the route got %s, and from a route's tool %s", input, inHandler.got, direct.got)
		}
	}
}

func TestAPatchInAFormCannotClear(t *testing.T) {
	r := routeTool[clearable, struct{}]("PATCH /p", &recordRoute{}, webmcp.SendForm())
	post(r, "/call/t", `{"name":"x","bio":null}`).want(t, 400, "INVALID_INPUT", "bio: cannot be cleared")
	post(r, "/call/t", `{"name":"x","tags":[]}`).want(t, 400, "INVALID_INPUT", "tags: cannot be cleared")
	post(r, "/call/t", `{"name":"","bio":""}`).want(t, 200, "")
}

func TestAPatchInAFormSendsFalse(t *testing.T) {
	route := &recordRoute{}
	post(routeTool[struct {
		Done bool `json:"done,omitempty"`
	}, struct{}]("PATCH /p", route, webmcp.SendForm()), "/call/t", `{"done":false}`).want(t, 200, "")
	equal(t, route.got, "/p done=false")
}
