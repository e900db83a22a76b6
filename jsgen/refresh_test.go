package jsgen_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// A liveSite serves, under a strict policy, a page whose main element holds what the test last gave it.
type liveSite struct {
	*site
	content atomic.Pointer[string]
	// instead, when set, answers in the page's place.
	instead atomic.Pointer[http.HandlerFunc]
}

func newLiveSite(t *testing.T, content string) *liveSite {
	s := &liveSite{site: shop(t, webmcp.WithRefresh(), webmcp.WithBroadcast())}
	s.content.Store(&content)
	s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, req *http.Request) {
		if instead := s.instead.Load(); instead != nil {
			(*instead)(w, req)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; require-trusted-types-for 'script'; trusted-types 'none'")
		_, _ = fmt.Fprintf(w, head+polyfillMeta+expose+`<p id="fixed">%d</p><main id="live" data-webmcp-refresh><h1>%[1]d</h1>%s</main>`, s.total.Load(), *s.content.Load())
	})
	return s
}

func (s *liveSite) redraw(p *webmcptest.Page, content string) {
	s.content.Store(&content)
	p.Eval(`m.refresh()`)
}

func TestPageFollowsAWrite(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"native", "polyfill"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			s := newLiveSite(t, `<form toolname="order" tooldescription="Order." action="/order" method="post">`+orderControls+`</form>`)
			s.serveNPM("/polyfill.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
			flags := map[string][]string{"polyfill": {noAPI}}[host]
			other := openPage(t, s.URL, flags...)
			a := visitor{other.NewTab(s.URL), t, host == "polyfill"}
			const shown = `[fixed.textContent, document.querySelector("h1").textContent]`

			a.call("add", `{"n":1}`)
			equal(t, a.Eval(shown), `["0","1"]`)
			other.Wait(shown + `[1] === "1"`)
			a.call("order", `{"name":"Ada"}`)
			equal(t, a.Eval(shown), `["0","2"]`)

			s.total.Store(5)
			a.call("echo", `{}`)
			equal(t, a.Eval(shown), `["0","2"]`)
			s.content.Store(new(`<p data-webmcp-scope="a"></p><script src="/never.js"></script>`))
			contains(t, a.call("add", `{"n":"x"}`), "INVALID_INPUT")
			equal(t, a.Eval(shown), `["0","5"]`)
			a.waitTools("a", "ab")
			equal(t, s.count("/never.js"), 0)
			console(t, a.Page)

			const otherPage = `<main id="live" data-webmcp-refresh><h1>Sign in</h1></main>`
			s.bare("/sign-in", otherPage)
			for _, instead := range []http.HandlerFunc{
				http.RedirectHandler("/sign-in", http.StatusFound).ServeHTTP,
				html(http.StatusOK),
				func(w http.ResponseWriter, _ *http.Request) { cutOff(w) },
				func(w http.ResponseWriter, _ *http.Request) {
					w.WriteHeader(http.StatusInternalServerError)
					_, _ = io.WriteString(w, head+otherPage)
				},
			} {
				s.instead.Store(&instead)
				contains(t, a.call("add", `{"n":1}`), `"success":true`)
				equal(t, a.Eval(shown), `["0","5"]`)
			}
		})
	}
}

func TestRefreshKeepsWhatIsThePersons(t *testing.T) {
	t.Parallel()
	s := newLiveSite(t, "")
	p := openPage(t, s.URL)
	start := func(content string) {
		s.content.Store(&content)
		p.Navigate(s.URL)
	}
	const sent = `[...document.forms].map((form) => "" + new URLSearchParams(new FormData(form)))`

	t.Run("controls", func(t *testing.T) {
		form := func(version, options, tone string) string {
			return strings.NewReplacer("V", version, "OPTIONS", options, `value="`+tone+`"`, `value="`+tone+`" checked`).Replace(`<form>
				<input type="hidden" name="id" value="V"><input name="title" value="V"><textarea name="text">V</textarea>
				<select name="mine">OPTIONS</select><select name="untouched">OPTIONS</select><select name="set"><option>0<option selected>V</select>
				<input type="radio" name="tone" value="a"><input type="radio" name="tone" value="b"><input type="radio" name="tone" value="c"></form>`)
		}
		start(form("1", "<option>x<option>y", "a"))
		s.redraw(p, form("2", "<option>w<option>x<option>y", "a"))
		equal(t, p.Eval(sent), `["id=2&title=2&text=2&mine=x&untouched=x&set=2&tone=a"]`)
		p.Type("[name=mine]", "y")
		p.Click("[value=b]")
		p.Type("[name=text]", "draft")
		p.Eval(`window.typed = document.activeElement.value; document.activeElement.setSelectionRange(1, 3)`)
		s.redraw(p, "<p>News</p>"+form("3", "<option>v<option>x", "c"))
		equal(t, p.Eval(sent+`[0].replace(typed, "TYPED")`), `"id=2&title=3&text=TYPED&mine=y&untouched=x&set=3&tone=b"`)
		equal(t, p.Eval(`[document.activeElement.name, document.activeElement.selectionEnd, document.forms[0].mine.length]`), `["text",3,3]`)
	})

	t.Run("rows with no id", func(t *testing.T) {
		rows := func(ids ...int) (list string) {
			for _, id := range ids {
				list += fmt.Sprintf(`<li>Row %d, drawn at %d<form><input type="hidden" name="row" value="%[1]d"><input name="note"></form></li>`, id, rand.Int64())
			}
			return "<ul>" + list + "</ul>"
		}
		start(rows(1, 2, 3))
		p.Type("li:nth-child(2) [name=note]", "two")
		s.redraw(p, rows(2, 4, 3))
		equal(t, p.Eval(sent), `["row=2&note=two","row=4&note=","row=3&note="]`)
		s.redraw(p, rows(5, 3))
		equal(t, p.Eval(sent), `["row=2&note=two","row=5&note=","row=3&note="]`)
	})

	t.Run("an element that moves, and what is open or scrolled", func(t *testing.T) {
		const card = `<article id="card"><input id="note"></article>`
		board := func(left, right, count string) string {
			return `<section>To do` + left + `</section>` + right + `<details><summary>More</summary>` + count + `</details><details><summary>Less</summary></details>
				<textarea id="log" readonly rows="2">` + strings.Repeat("line\n", 50) + `</textarea><dialog id="over">` + count + `</dialog>`
		}
		start(board(card, "", "1"))
		p.Click("summary")
		p.Type("#note", "mine")
		p.Eval(`log.scrollTop = 40; over.show(); note.focus()`)
		s.redraw(p, board("", "<aside>Done"+card+"</aside>", "2"))
		equal(t, p.Eval(`[document.querySelector("aside input").value, document.activeElement.id, document.querySelectorAll("article").length,
			document.querySelector("details[open]").textContent, log.scrollTop, over.open]`), `["mine","note",1,"More2",40,true]`)
	})

	// The browser's parser gives the answer to compare with.
	t.Run("any page becomes the fresh one", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		var tree func(depth int, ids *[]int) string
		tree = func(depth int, ids *[]int) (markup string) {
			for range random.IntN(depth + 2) {
				tag, attributes := []string{"div", "section", "details"}[random.IntN(3)], fmt.Sprintf(` class="c%d"`, random.IntN(3))
				if len(*ids) > 0 && random.IntN(3) == 0 {
					attributes, *ids = fmt.Sprintf(` id="e%d"`, (*ids)[0]), (*ids)[1:]
				}
				markup += fmt.Sprintf("<%s%s>%s</%[1]s>%[4]d", tag, attributes, tree(depth-1, ids), random.IntN(3))
			}
			return markup
		}
		start("")
		for range 40 {
			content := tree(3, new(random.Perm(6)))
			s.redraw(p, content)
			equal(t, p.Eval(`live.innerHTML`), fmt.Sprintf("%q", "<h1>0</h1>"+content))
		}
	})
	console(t, p)
}
