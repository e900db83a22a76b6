package jsgen_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type Survey struct {
	webmcp.Tool `name:"survey" description:"Answer a survey." form:"auto"`
	Text        string                  `json:"text,omitempty"`
	Count       int64                   `json:"count,omitempty"`
	Share       float64                 `json:"share,omitempty"`
	Picks       []int                   `json:"picks,omitempty"`
	Agreed      *bool                   `json:"agreed,omitempty"`
	Note        schema.Nullable[string] `json:"note,omitzero"`
	At          *time.Time              `json:"at,omitempty"`
	Alarm       string                  `json:"alarm,omitempty" jsonschema:"format=time"`
	Batch       int                     `json:"batch,omitempty" from:"scope"`
	Guest       *struct {
		Name  string `json:"name"`
		Adult bool   `json:"adult"`
	} `json:"guest,omitempty"`
	Thread *Thread `json:"thread,omitempty"`
	Pet    Pet     `json:"pet,omitempty"`
}

type Thread struct {
	Text   string  `json:"text"`
	Parent *Thread `json:"parent,omitempty"`
}

type Pet any

type Cat struct {
	Lives int `json:"lives"`
}

type Dog struct {
	Barks bool `json:"barks"`
}

// FormHandler reads a form that posts to it, and the tool's route reads one that has no handler. The
// registry is strict, so that no repair can hide a difference between the two.
func TestAFormIsReadAlikeWithAndWithoutAHandler(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Survey]) }, webmcp.WithStrictInput(),
		webmcp.WithTypes(schema.Union("kind", map[string]Pet{"cat": Cat{}, "dog": Dog{}})))
	s.mux.Handle("POST /survey", s.registry.FormHandler("survey", func(http.ResponseWriter, *http.Request, webmcp.Result) {}))
	p := s.open(`<form method="post" action="/survey" {{webmcpForm "survey"}}><button>Send</button><p id="controls"></p></form>`)
	zone := func(name string) string { return `<input type="hidden" name="webmcp-zone" value="` + name + `">` }
	for _, each := range []struct{ name, controls, want string }{
		{"no controls", ``, `{}`},
		{"empty controls", `<input name="text"><input name="count"><input name="guest.name"><input name="note"><input type="date" name="at">`, `{"note":null}`},
		{"numbers", `<input name="count" value="007"><input name="share" value="-.5"><input type="hidden" name="batch" value="4">`, `{"count":7,"share":-0.5,"batch":4}`},
		{"a list", `<input name="picks" value="1"><input name="picks" value="0">`, `{"picks":[1,0]}`},
		{"a line break", "<textarea name=\"text\">a\nb</textarea>", `{"text":"a\nb"}`},
		{"a ticked checkbox", `<input type="checkbox" name="agreed" checked>`, `{"agreed":true}`},
		{"an unticked checkbox", `<input type="checkbox" name="agreed">`, `{}`},
		{"a disabled checkbox", `<input type="checkbox" name="agreed" disabled>`, `{}`},
		{"a disabled checkbox that is ticked", `<input type="checkbox" name="agreed" disabled checked>`, `{"agreed":true}`},
		{"a nested object", `<input name="guest.name" value="Bo">`, `{"guest":{"name":"Bo","adult":false}}`},
		{"a type that contains itself", `<input name="thread.text" value="a"><input name="thread.parent.text" value="b">`, `{"thread":{"text":"a","parent":{"text":"b"}}}`},
		{"a union", `<input name="pet.kind" value="dog"><input name="pet.lives" value="9"><input name="pet.barks" value="on">`, `{"pet":{"kind":"dog","barks":true}}`},
		{"a local time in UTC", zone("UTC") + `<input type="datetime-local" name="at" value="2027-03-12T09:30">`, `{"at":"2027-03-12T09:30:00Z"}`},
		{"a fraction of a second", zone("UTC") + `<input type="datetime-local" step="any" name="at" value="2027-03-12T09:30:05.25">`, `{"at":"2027-03-12T09:30:05.25Z"}`},
		{"a date in summer", zone("Europe/Paris") + `<input type="date" name="at" value="2027-07-01">`, `{"at":"2027-07-01T00:00:00+02:00"}`},
		{"just after the clocks change", zone("America/New_York") + `<input type="datetime-local" name="at" value="2027-03-14T03:30">`, `{"at":"2027-03-14T03:30:00-04:00"}`},
		{"a day with no midnight", zone("America/Santiago") + `<input type="date" name="at" value="2027-09-05">`, `{"at":"2027-09-05T01:00:00-03:00"}`},
		{"a time that is skipped", zone("America/New_York") + `<input type="datetime-local" name="at" value="2027-03-14T02:30">`, `{"at":"2027-03-14T03:30:00-04:00"}`},
		{"a time that comes twice", zone("Europe/Paris") + `<input type="datetime-local" name="at" value="2027-10-31T02:30">`, `{"at":"2027-10-31T02:30:00+02:00"}`},
		{"a long integer", `<input name="count" value="1234567890123456789">`, `{"count":"1234567890123456789"}`},
		{"an offset of its own", zone("Europe/Paris") + `<input name="at" value="2027-03-12T09:30:00-08:00">`, `{"at":"2027-03-12T09:30:00-08:00"}`},
		{"a time of day", zone("Asia/Kolkata") + `<input type="time" name="alarm" value="07:15">`, `{"alarm":"07:15:00+05:30"}`},
	} {
		for _, method := range []string{"post", "dialog"} {
			t.Run(each.name+" by "+method, func(t *testing.T) {
				p.Eval(fmt.Sprintf(`document.forms[0].method = %q; controls.innerHTML = %q; new Promise((resume) => setTimeout(resume, 20))`, method, each.controls))
				equal(t, text(p.Call("survey", "")), `{"success":true,"data":`+each.want+`}`)
				equal(t, s.lastHeader("Webmcp-Form") == "/survey", method == "post")
			})
		}
	}
}

type Invoice struct {
	webmcp.Tool `name:"invoice" description:"Write an invoice." form:"auto"`
	Lines       []struct {
		Item string `json:"item"`
		Qty  int    `json:"qty,omitempty"`
	} `json:"lines,omitzero"`
	Env   map[string]string `json:"env,omitempty"`
	Tags  []string          `json:"tags,omitzero"`
	Notes string            `json:"notes" jsonschema:"default=none"`
}

func TestAnAgentFillsInRowsAndMaps(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Invoice]) })
	p := s.open(`<form {{webmcpForm "invoice"}}><button>Send</button><p id="controls"></p></form>`)
	rows := func(format string) (html string) {
		for i := range 3 {
			html += strings.ReplaceAll(format, "#", fmt.Sprint(i))
		}
		return html
	}
	const lines = `"lines":[{"item":"b"},{"item":"a","qty":2}]`
	numbered := rows(`<input name="lines[#].item" value="old"><input name="lines[#][qty]" value="9">`)
	columns := rows(`<select name="lines[][item]"><option>a<option>b</select><input name="lines[][qty]" value="9">`)
	for _, each := range []struct{ name, controls, given, want string }{
		{"numbered rows", numbered, lines, lines},
		{"columns", columns, lines, lines},
		{"no rows", numbered, `"lines":[]`, `"lines":[]`},
		{"rows that are not named", `<input name="lines.0.item" value="old">`, ``, `"lines":[{"item":"old"}]`},
		{"more rows than there are", numbered, `"lines":[{"item":"a"},{"item":"b"},{"item":"c"},{"item":"d"}]`, `lines[3].item: the form has no control`},
		{"longer columns than there are", columns, `"lines":[{"item":"a"},{"item":"b"},{"item":"a"},{"item":"b"}]`, `INVALID_INPUT`},
		{"a map", `<input name="env[HOME]"><input name="env[a.b]" value="kept">`, `"env":{"HOME":"/"}`, `"env":{"HOME":"/","a.b":"kept"}`},
		{"a key with no control", `<input name="env[HOME]">`, `"env":{"PATH":"/"}`, `env.PATH: the form has no control`},
		{"a list with a gap", rows(`<input name="tags[]">`), `"tags":["","x"]`, `"tags":["","x"]`},
		{"a short list", rows(`<input name="tags" value="old">`), `"tags":["x"]`, `"tags":["x"]`},
		{"a numbered list", rows(`<input name="tags[#]" value="old">`), `"tags":["x"]`, `"tags":["x"]`},
		{"lists of one name", rows(`<select name="tags"><option>a<option>b</select>`), `"tags":["b","a"]`, `"tags":["b","a"]`},
		{"boxes after a hidden control", `<input type="hidden" name="tags[]">` + rows(`<input type="checkbox" name="tags[]" value="t#">`), `"tags":["t1"]`, `"tags":["t1"]`},
		{"an emptied list", `<input type="checkbox" name="tags" value="x" checked>`, `"tags":[]`, `"tags":[]`},
		{"an emptied text", `<input name="notes" value="old">`, `"notes":""`, `"notes":""`},
	} {
		t.Run(each.name, func(t *testing.T) {
			p.Eval(fmt.Sprintf(`controls.innerHTML = %q; m.status()`, each.controls))
			contains(t, p.Eval(`m.callTool("invoice", {`+each.given+`}, "agent")`), each.want)
		})
	}
}
