package webmcp_test

import (
	"bytes"
	"html/template"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type Book struct {
	webmcp.Tool `name:"book" description:"Book a \"table\" <now>." form:"auto"`

	Name    string                  `json:"name" description:"Whose, & why." jsonschema:"minLength=1,maxLength=9"`
	Seats   int                     `json:"seats" jsonschema:"default=2,minimum=1"`
	Tip     float64                 `json:"tip,omitempty"`
	Terrace bool                    `json:"terrace"`
	Day     string                  `json:"day,omitempty" jsonschema:"format=date"`
	Extras  []int                   `json:"extras"`
	Note    schema.Nullable[string] `json:"note,omitzero"`
	Guest   *struct {
		Name string `json:"name"`
	} `json:"guest,omitempty"`
}

const formType = "application/x-www-form-urlencoded"

func TestFormPost(t *testing.T) {
	r := webmcp.New(webmcp.WithStrictInput())
	declare[Book](r)
	var result webmcp.Result
	h := r.FormHandler("book", func(w http.ResponseWriter, req *http.Request, got webmcp.Result) {
		result = got
		http.SetCookie(w, &http.Cookie{Name: "flash", Value: "1"})
		http.Redirect(w, req, "/done", http.StatusSeeOther)
	})
	for form, want := range map[string]string{
		"csrf=x&name=Ada&seats=&day=&tip=&guest.name=":                          `{"name":"Ada","seats":2,"terrace":false,"extras":[]}`,
		"name=a%0D%0Ab&seats=007&tip=.5&terrace=0&terrace=on&extras=1&extras=0": `{"name":"a\nb","seats":7,"tip":0.5,"terrace":true,"extras":[1,0]}`,
		"name=7&note=&guest.name=Bo&tip=-.5":                                    `{"name":"7","seats":2,"tip":-0.5,"terrace":false,"extras":[],"note":null,"guest":{"name":"Bo"}}`,
		"name=&seats=many":                                                      `"faults":[{"path":"name"`,
		"name=Ada&webmcp-zone=Mars/Olympus":                                     `no time zone \"Mars/Olympus\"`,
		"name=%ff":                                                              "not UTF-8",
		"name=%zz":                                                              "malformed",
		"name=" + strings.Repeat("x", 1<<20):                                    "INPUT_TOO_LARGE",
	} {
		equal(t, post(h, "/book?name=Query", form, "Content-Type", formType).Code, 303)
		text, _ := result.MarshalJSON()
		contains(t, string(text), want)
	}

	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	_ = parts.WriteField("name", "Ada")
	_ = parts.Close()
	got := post(h, "/book", body.String(), "Content-Type", parts.FormDataContentType(), "Webmcp-Source", "agent")
	got.want(t, 200, "", `"name":"Ada"`)
	equal(t, got.Header().Get("Webmcp-Location")+" "+got.Header().Get("Set-Cookie"), "/done flash=1")

	post(h, "/book", "name=Ada", "Content-Type", formType, "Sec-Fetch-Site", "cross-site").want(t, 403, "FORBIDDEN")
	serve(h, request("GET", "/book?name=Ada", "")).want(t, 405, "BAD_REQUEST")
	contains(t, panicOf(func() { r.FormHandler("nope", nil) }), "call Handle first")
}

func TestFormWithAOnceControl(t *testing.T) {
	r := webmcp.New()
	declare[Book](r)
	var result webmcp.Result
	h := r.FormHandler("book", func(_ http.ResponseWriter, _ *http.Request, got webmcp.Result) { result = got })
	render := func() string {
		var out strings.Builder
		equal(t, template.Must(template.New("").Funcs(r.FuncMap()).Parse(`{{webmcpOnce}}`)).Execute(&out, nil), nil)
		control := regexp.MustCompile(`^<input type="hidden" name="(.+)" value="(.+)">$`).FindStringSubmatch(out.String())
		return control[1] + "=" + control[2]
	}
	first, second := render(), render()
	for _, step := range []struct {
		name, action, form string
		replayed           bool
	}{
		{"the first post", "/book", first + "&name=Ada", false},
		{"the same again", "/book", first + "&name=Ada", true},
		{"edited", "/book", first + "&name=Bob", false},
		{"to another action", "/book?late=1", first + "&name=Ada", false},
		{"rendered anew", "/book", second + "&name=Ada", false},
		{"with no control", "/book", "name=Ada", false},
		{"with no control again", "/book", "name=Ada", false},
	} {
		post(h, step.action, step.form, "Content-Type", formType)
		if result.Error != nil || result.Replayed != step.replayed {
			t.Errorf("%s: got the error %v and Replayed %t; want none and %t", step.name, result.Error, result.Replayed, step.replayed)
		}
	}
}

func TestTemplateFunctions(t *testing.T) {
	r := webmcp.New(quiet)
	declare[Book](r)
	declare[Comment](r)
	r.SetBundle(fstest.MapFS{"tools.js": {Data: []byte("x")}})
	for source, want := range map[string]string{
		`{{webmcpScript "/w/a b/webmcp" .}}`:          `<meta name="webmcp-endpoint" content="/w/a b/webmcp/"><script type="module" src="/w/a%20b/webmcp/tools.js?v=2d711642b726b044" nonce="&#34;&gt;&lt;x"></script>`,
		`<form {{webmcpForm "book"}}>`:                `<form toolname="book" tooldescription="Book a &#34;table&#34; &lt;now&gt;." toolautosubmit>`,
		`<input {{webmcpField "book" "name"}}>`:       `<input name="name" toolparamdescription="Whose, &amp; why." minlength="1" maxlength="9" required>`,
		`<input {{webmcpField "book" "terrace"}}>`:    `<input name="terrace">`,
		`<input {{webmcpField "book" "guest.name"}}>`: `<input name="guest.name">`,
		`<p {{webmcpScope "task inbox" "taskId" .}}>`: `<p data-webmcp-scope="task inbox" data-webmcp-values="{&#34;taskId&#34;:&#34;\&#34;\u003e\u003cx&#34;}">`,
		`<p {{webmcpScope "tsak"}}>`:                  `no tool has the scope "tsak"`,
		`<p {{webmcpScope "task" "id" 1}}>`:           `fills the fields ["taskId"]`,
		`<form {{webmcpForm "task.comment"}}>`:        `is tagged form:"auto"`,
		`<input {{webmcpField "book" "nope"}}>`:       `has no field "nope"`,
	} {
		var out strings.Builder
		if err := template.Must(template.New("").Funcs(r.FuncMap()).Parse(source)).Execute(&out, `"><x`); err != nil {
			contains(t, err.Error(), want)
		} else {
			equal(t, out.String(), want)
		}
	}
}
