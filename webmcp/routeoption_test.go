package webmcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// contactForm is as an application has it: with no Tool, and with the tags of its own binder.
type contactForm struct {
	Email   string            `json:"email" form:"e-mail"`
	Topics  []string          `json:"topics,omitempty"`
	Urgent  bool              `json:"urgent,omitempty"`
	Public  *bool             `json:"public,omitempty"`
	Address map[string]string `json:"address,omitempty"`
	Secret  string            `json:"secret,omitempty" secret:"true"`
}

var asContact = webmcp.Define(func(d *webmcp.Definition) { d.Name, d.Description = "contact", "Write to us." })

func contactRoute[Out any](h http.HandlerFunc, options ...webmcp.ToolOption) *webmcp.Registry {
	r := webmcp.New(quiet)
	webmcp.HandleRoute[contactForm, Out](r, "POST /contact", h, append(options, asContact)...)
	return r
}

func echoForm(w http.ResponseWriter, req *http.Request) {
	_ = req.ParseMultipartForm(1 << 20) // it reads a URL-encoded form too
	form, _ := url.QueryUnescape(req.PostForm.Encode())
	mediaType, _, _ := strings.Cut(req.Header.Get("Content-Type"), ";")
	_, _ = fmt.Fprint(w, mediaType, " ", form)
}

func answering(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestRouteSendsAForm(t *testing.T) {
	const input = `{"email":"a+b@c.d","topics":["x","y"],"urgent":false,"public":false,"address":{"city":"Oslo"}}`
	for mediaType, option := range map[string]webmcp.ToolOption{"application/x-www-form-urlencoded": webmcp.SendForm(), "multipart/form-data": webmcp.SendMultipart()} {
		r := contactRoute[string](echoForm, option, webmcp.SendCSRFToken("csrf", "_csrf"))
		post(r, "/call/contact", input, "Cookie", "_csrf=t0ken").
			want(t, 200, "", mediaType+" address[city]=Oslo&csrf=t0ken&e-mail=a+b@c.d&public=false&topics=x&topics=y")
	}
}

func TestRouteNeverGetsAnOmittedField(t *testing.T) {
	r := webmcp.New(quiet, webmcp.WithDropUnknownKeys())
	webmcp.HandleRoute[contactForm, string](r, "POST /contact", http.HandlerFunc(echoForm), asContact, webmcp.SendForm(), webmcp.ForInput(schema.Omit("urgent")))
	post(r, "/call/contact", `{"email":"a","urgent":true}`).want(t, 400, "INVALID_INPUT", "urgent")
	post(r, "/call/contact", `{"email":"a","callId":1}`).want(t, 200, "", `urlencoded e-mail=a"`)
	post(contactRoute[string](echoForm, webmcp.ForInput(schema.Omit("urgent"))), "/call/contact", `{"email":"a","urgent":true}`).want(t, 400, "INVALID_INPUT")
}

func TestRouteSendsFiles(t *testing.T) {
	type upload struct {
		Title  string        `json:"title"`
		Photos []webmcp.File `json:"photos" form:"photo"`
	}
	r := webmcp.New(quiet)
	webmcp.HandleRoute[upload, string](r, "POST /albums", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, req.FormValue("title"))
		for _, header := range req.MultipartForm.File["photo"] {
			file, _ := header.Open()
			content, _ := io.ReadAll(file)
			_, _ = fmt.Fprintf(w, "|%s %s %x", header.Filename, header.Header.Get("Content-Type"), content)
		}
	}), asContact)
	post(r, "/call/contact", `{"title":"T","photos":[{"name":"a\"b.png","data":"/9j/"},{"name":"n","mediaType":"text/csv","text":"hi"}]}`).
		want(t, 200, "", `T|a%22b.png image/png ffd8ff|n text/csv 6869`)
	contains(t, panicOf(func() { webmcp.HandleRoute[upload, string](r, "POST /a", nil, asContact, webmcp.SendForm()) }), "use SendMultipart")
}

func TestRouteTakesOneFieldAsItsBody(t *testing.T) {
	type put struct {
		Book struct {
			ID string `json:"id"`
		} `json:"book"`
		Force bool `json:"force"`
	}
	r := webmcp.New(quiet)
	webmcp.HandleRoute[put, string](r, "PUT /books/{book.id} {book}", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprint(w, req.URL, " ", string(body))
	}), asContact)
	post(r, "/call/contact", `{"book":{"id":"7"},"force":true}`).want(t, 200, "", `/books/7?force=true {\"id\":\"7\"}`)
}

func TestRouteRedirects(t *testing.T) {
	for _, test := range []struct {
		name     string
		status   int
		header   string
		location string
		code     webmcp.Code
	}{
		{"see other", 303, "Location", "/thanks?id=private", ""},
		{"back to the form", 302, "Location", "/contact", ""},
		{"to be sent again elsewhere", 307, "Location", "/en/contact", "OUTCOME_UNKNOWN"},
		{"sign-in by htmx, in JSON", 200, "HX-Location", `{"path":"/login","target":"main"}`, "UNAUTHENTICATED"},
		{"htmx", 200, "HX-Redirect", "/thanks", ""},
		{"a page that only starts like the sign-in page", 303, "Location", "/login-history", ""},
		{"sign-in", 302, "Location", "/login?next=private", "UNAUTHENTICATED"},
		{"sign-in, relative", 302, "Location", "login/", "UNAUTHENTICATED"},
		{"sign-in by htmx", 200, "HX-Redirect", "/login", "UNAUTHENTICATED"},
		{"sign-in on another site", 302, "Location", "https://id.example.org/authorize?state=private", "UNAUTHENTICATED"},
		{"moved", 301, "Location", "/write-to-us", "OUTCOME_UNKNOWN"},
		{"a slash is added", 307, "Location", "/contact/", "OUTCOME_UNKNOWN"},
		{"to HTTPS", 302, "Location", "https://example.com/contact", "OUTCOME_UNKNOWN"},
		{"to an unknown site", 302, "Location", "https://other.example.org/", "OUTCOME_UNKNOWN"},
		{"to nowhere", 302, "Location", "", "OUTCOME_UNKNOWN"},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := contactRoute[string](answering(test.status, "<a>Found</a>", test.header, test.location), webmcp.AcceptRedirect("/login", "https://id.example.org"))
			got := post(r, "/call/contact", `{"email":"a"}`)
			equal(t, got.code(), test.code)
			if path, _, _ := strings.Cut(test.location, "?"); test.code == "" {
				equal(t, strings.TrimSpace(got.Body.String()), `{"success":true,"data":"`+path+`"}`)
			}
			equal(t, strings.Contains(got.Body.String(), "private"), false)
		})
	}
}

func TestRouteThatShowsTheFormAgain(t *testing.T) {
	const refused = `<html><p class="error">Can&#39;t use hunter22.</p><p class="error">Too short.</p>`
	refusal := webmcp.RefusedWhen(`<p class="error">([^<]*)`)
	call := func(status int, page string, options ...webmcp.ToolOption) reply {
		return post(contactRoute[struct{}](answering(status, page), options...), "/call/contact", `{"email":"a","secret":"hunter22"}`)
	}
	call(200, refused, webmcp.AcceptRedirect()).want(t, 502, "OUTCOME_UNKNOWN", "refused the form")
	call(200, `<html><p class="error"> </p>Saved.`, refusal).want(t, 502, "OUTCOME_UNKNOWN", "names none")
	call(422, refused, refusal).want(t, 422, "INVALID_INPUT", "Too short.")
	got := call(200, refused, webmcp.AcceptRedirect(), refusal)
	got.want(t, 400, "INVALID_INPUT", "Can't use ", ". Too short.")
	equal(t, strings.Contains(got.Body.String(), "hunter22"), false)
	call(200, "<html>Down for maintenance", webmcp.AcceptRedirect(), refusal).want(t, 502, "OUTCOME_UNKNOWN")
	equal(t, call(200, "<html>Thanks", refusal).Body.String(), `{"success":true,"data":{}}`)
}

func TestRouteHeaders(t *testing.T) {
	r := contactRoute[[]string](func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		w.Header().Add("Link", `</a?p=2>; rel="next"`)
		w.Header().Add("Link", `</a>`)
		_, _ = fmt.Fprintf(w, "[%q,%q]", req.Header.Get("If-Match"), body)
	}, webmcp.SendHeader("If-Match", "email"), webmcp.ReturnHeaders("Link", "ETag"))
	got := post(r, "/call/contact", `{"email":"v1"}`)
	got.want(t, 200, "", `"data":{"body":["v1","{}"],"headers":{"Link":"</a?p=2>; rel=\"next\", </a>"}}`)
	contains(t, string(r.Manifest().Tools[0].OutputSchema), `"body":{`, `"ETag":{"type":"string"}`)
	post(r, "/call/contact", `{"email":"v1\r\nCookie: a=b"}`).want(t, 400, "INVALID_INPUT", "line break")

	for _, header := range []string{"Cookie", "authorization", "Host", "X_Forwarded_For", "X-CSRF-Token", "Sec-Fetch-Site", "Content-Type", "X-HTTP-Method-Override", "a b"} {
		contains(t, panicOf(func() { contactRoute[any](nil, webmcp.SendHeader(header, "email")) }), "not one that an agent may set")
	}
}

func TestRouteOptionMistakes(t *testing.T) {
	handler := func(context.Context, contactForm) (string, error) { return "", nil }
	for remedy, declare := range map[string]func(){
		"which is not a field":       func() { contactRoute[any](nil, webmcp.SendHeader("If-Match", "etag")) },
		"does not fit in a URL":      func() { contactRoute[any](nil, webmcp.SendHeader("If-Match", "address")) },
		"remove Set-Cookie":          func() { contactRoute[any](nil, webmcp.ReturnHeaders("set-cookie")) },
		"add SendForm":               func() { contactRoute[any](nil, webmcp.SendCSRFToken("csrf", "_csrf")) },
		"missing closing )":          func() { webmcp.RefusedWhen("(") },
		"use HandleRoute, or remove": func() { webmcp.Handle(webmcp.New(), handler, asContact, webmcp.SendForm()) },
		"with webmcp.Named":          func() { webmcp.Handle(webmcp.New(), handler) },
	} {
		contains(t, panicOf(declare), remedy)
	}
}

func TestRouteErrorInJSONKeepsSecrets(t *testing.T) {
	r := contactRoute[any](answering(409, `{"message":"\"hunter\u00322\" is \"taken\""}`))
	got := post(r, "/call/contact", `{"email":"a","secret":"hunter22"}`)
	got.want(t, 409, "CONFLICT", `\" is \"taken\""`)
	equal(t, strings.Contains(got.Body.String(), "hunter"), false)
}

func TestRouteReplyThatDoesNotFit(t *testing.T) {
	type item struct {
		Price int `json:"price"`
	}
	type order struct {
		ID      int    `json:"id"`
		DueDate string `json:"dueDate,omitempty"`
		Items   []item `json:"items,omitempty"`
	}
	for _, test := range []struct{ name, body, missing string }{
		{"wrapped", `{"data":{"id":7}}`, "id"},
		{"another spelling", `{"id":7,"due_date":"x"}`, "dueDate"},
		{"in a list", `{"id":7,"items":[{"cost":1}]}`, "items.price"},
		{"empty", ``, "id"},
		{"null", `null`, "id"},
		{"more than is kept", `{"id":7,"owner":{"dueDate":"x"}}`, ""},
		{"another case", `{"ID":7}`, ""},
		{"a zero that is left out", `{"dueDate":"x"}`, "id"},
		{"null for a number", `{"id":7,"items":[{"price":null}]}`, "items.price"},
		{"null for a list, and for what is not shown", `{"id":7,"items":null,"dueDate":null}`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var log logBuffer
			r := webmcp.New(webmcp.WithLogger(log.logger()))
			webmcp.HandleRoute[contactForm, order](r, "POST /orders", answering(201, test.body), asContact)
			result := r.Call(t.Context(), webmcp.Call{Tool: "contact", Input: []byte(`{"email":"a"}`)})
			equal(t, result.Error, nil)
			if test.missing == "" {
				equal(t, result.Warning+log.String(), "")
				return
			}
			contains(t, result.Warning, "do not rely on them: "+test.missing+" (ID")
			contains(t, log.String(), "POST /orders does not fit", "it has no "+test.missing)
		})
	}
}

func TestRouteReplyFollowsTheRules(t *testing.T) {
	type page struct{ Link url.URL }
	parse := func(text string) (url.URL, error) { return url.URL{Path: text}, nil }
	r := contactRoute[page](answering(200, `{"link":"/a"}`), webmcp.ForResult(schema.Convert(func(u url.URL) (string, error) { return u.Path + "!", nil }, parse)))
	post(r, "/call/contact", `{"email":"a"}`).want(t, 200, "", `"data":{"Link":"/a!"}}`)
}

func TestRouteNamesFieldsByTheirFormTags(t *testing.T) {
	type search struct {
		Page int `json:"page" form:"p"`
	}
	type nested struct {
		Address struct {
			Town    string `json:"town" form:"city"`
			Billing bool   `json:"billing"`
		} `json:"address"`
	}
	echoQuery := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { _, _ = fmt.Fprint(w, req.URL) })
	r := webmcp.New(quiet)
	webmcp.HandleRoute[nested, string](r, "POST /contact", http.HandlerFunc(echoForm), asContact, webmcp.SendForm())
	post(r, "/call/contact", `{"address":{"town":"Oslo","billing":false}}`).want(t, 200, "", `urlencoded address[city]=Oslo"`)

	r = webmcp.New(quiet)
	webmcp.HandleRoute[search, string](r, "GET /search", echoQuery, asContact, webmcp.SendForm())
	post(r, "/call/contact", `{"page":2}`).want(t, 200, "", `"/search?p=2"`)

	r = webmcp.New(quiet)
	webmcp.HandleRoute[search, string](r, "GET /search?page={page}", echoQuery, asContact)
	post(r, "/call/contact", `{"page":2}`).want(t, 200, "", `"/search?page=2"`)

	// Under the wrong name, the route would get no filter at all.
	refusal := panicOf(func() { webmcp.HandleRoute[search, string](webmcp.New(quiet), "DELETE /search", echoQuery, asContact) })
	contains(t, refusal, "add SendForm", "?p={page}")
}

func TestRouteRefusesAFormFarLargerThanItsInput(t *testing.T) {
	type lists struct {
		ByName map[string][]int `json:"byName"`
	}
	r := webmcp.New(quiet)
	webmcp.HandleRoute[lists, string](r, "POST /contact", answering(200, "sent"), asContact, webmcp.SendForm())
	items := `":[` + strings.Repeat("1,", 10_000) + `1]}}`
	post(r, "/call/contact", `{"byName":{"key`+items).want(t, 200, "", "sent")
	post(r, "/call/contact", `{"byName":{"`+strings.Repeat("k", 10_000)+items).want(t, 400, "INVALID_INPUT", "16 times")
}

func TestRouteReplyThatDoesNotFitAUnion(t *testing.T) {
	type circle struct {
		R int `json:"r"`
	}
	type figure any
	r := contactRoute[figure](answering(200, `{"kind":"circle","radius":2}`), webmcp.ForResult(schema.Union("kind", map[string]figure{"circle": circle{}})))
	post(r, "/call/contact", `{"email":"a"}`).want(t, 200, "", "do not rely on them: r ")
}

func TestAScopeFieldCanBeLeftOut(t *testing.T) {
	type move struct {
		Board string `json:"board" from:"scope"`
	}
	r := webmcp.New(quiet)
	webmcp.HandleRoute[move, string](r, "POST /move", answering(200, "moved"), asContact, webmcp.ForInput(schema.Omit("board")))
	post(r, "/call/contact", `{}`).want(t, 200, "", "moved")
	post(r, "/call/contact", `{"board":"b"}`).want(t, 400, "INVALID_INPUT")
}

func TestRouteWithTwoKindsOfComplaint(t *testing.T) {
	refusal := webmcp.RefusedWhen(`<p class="error">([^<]*)|<div class="alert">([^<]*)`)
	r := contactRoute[struct{}](answering(200, `<div class="alert">The address is taken.</div><p class="error">Too short.</p>`), refusal)
	post(r, "/call/contact", `{"email":"a"}`).want(t, 400, "INVALID_INPUT", "The address is taken. Too short.")
}

func TestRouteReturnsAPagesText(t *testing.T) {
	table := webmcp.ReturnText(`(?s)<table.*</table>`)
	call := func(h http.HandlerFunc, options ...webmcp.ToolOption) reply {
		r := webmcp.New(quiet)
		webmcp.HandleRoute[struct{}, string](r, "GET /contacts", h, append(options, table, asContact)...)
		return post(r, "/call/contact", `{}`)
	}
	call(func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, "<nav>Home</nav><table><tr><td>Accept<td>", req.Header.Get("Accept"), "</table>")
	}).want(t, 200, "", `"data":"Accept | text/html"}`)
	call(answering(200, `<table>"7"</table>`, "Link", "next"), webmcp.ReturnHeaders("Link")).want(t, 200, "", `{"body":"\"7\"","headers":{"Link":"next"}}`)
	call(answering(200, "<h1>Sign in</h1>")).want(t, 200, "", `"data":""`, "nothing of what this tool reads")
	call(answering(302, "", "Location", "/login")).want(t, 401, "UNAUTHENTICATED")
	contains(t, panicOf(func() { contactRoute[struct{}](nil, table) }), "make it a string")
}

func TestGetRouteWithNoTagsStartsOutReadOnly(t *testing.T) {
	type tagged struct {
		webmcp.Tool `name:"tagged" description:"Has no hints."`
	}
	writes := webmcp.Define(func(d *webmcp.Definition) { d.Name, d.Hints.ReadOnly = "sign_out", false })
	r := webmcp.New(quiet)
	webmcp.HandleRoute[struct{}, string](r, "GET /contact", nil, asContact)
	webmcp.HandleRoute[struct{}, string](r, "GET /logout", nil, asContact, writes)
	webmcp.HandleRoute[tagged, string](r, "GET /tagged", nil)
	for _, tool := range r.Manifest().Tools {
		equal(t, tool.Hints.ReadOnly, tool.Name == "contact")
	}
}

func TestAFieldBesideAConstantOfItsNameIsAMistake(t *testing.T) {
	contains(t, panicOf(func() { routeTool[order, placed]("GET /orders?item=any", answering(200, "{}")) }), "beside a constant of that name")
}
