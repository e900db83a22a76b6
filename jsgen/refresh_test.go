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
			other := webmcptest.Open(t, s.URL, flags...)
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
	p := webmcptest.Open(t, s.URL)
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

	t.Run("whatever says which record a form is about", func(t *testing.T) {
		const form = `<form hx-post="/V"><input readonly="" name="id" value="V"><input name="text"><button name="row" value="V" formaction="/V">V</button></form>`
		start(strings.ReplaceAll(form, "V", "1"))
		p.Type("[name=text]", "mine")
		s.redraw(p, strings.ReplaceAll(form, "V", "2"))
		equal(t, p.Eval(`document.forms[0].outerHTML`), fmt.Sprintf("%q", strings.NewReplacer(">V<", ">2<", "V", "1").Replace(form)))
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

func TestTypingStaysWithItsRecord(t *testing.T) {
	t.Parallel()
	s := newLiveSite(t, "")
	p := webmcptest.Open(t, s.URL)
	// In a row, @ stands for its record and # for its place.
	for name, layout := range map[string][2]string{
		"numbered names":              {`<form><table>*</table></form>`, `<tr><td>@<input type="hidden" name="l#.id" value="@"><td><input id="q#" name="l#.qty" class="@">`},
		"no rows":                     {`<form>*</form>`, `<input type="hidden" name="l#.id" value="@"><input name="l#.qty" class="@">`},
		"numbered inputs":             {`<form><ul>*</ul></form>`, `<li>@<input type="hidden" name="id" value="@"><input id="q#" name="qty" class="@">`},
		"numbered forms":              {`*`, `<form id="f#">@<input type="hidden" name="id" value="@"><input name="qty" class="@"></form>`},
		"no rows or numbers":          {`<form>*</form>`, `<b>@</b><input type="hidden" name="id" value="@"><input name="qty" class="@">`},
		"forms beside their controls": {`<table>*</table>`, `<tr><td>@<td><input form="f#" name="qty" class="@"><td><form id="f#"><input type="hidden" name="id" value="@"></form>`},
		"no numbers":                  {`<form><ul>*</ul></form>`, `<li>@<input type="hidden" name="id" value="@"><input name="qty" class="@">`},
	} {
		list := func(records string) string {
			var rows strings.Builder
			for place, record := range records {
				rows.WriteString(strings.NewReplacer("@", string(record), "#", fmt.Sprint(place)).Replace(layout[1]))
			}
			return strings.Replace(layout[0], "*", rows.String(), 1)
		}
		t.Run(name, func(t *testing.T) {
			for _, change := range [][3]string{{"ABC", "B", "BC"}, {"ABC", "A", "BC"}, {"ABC", "C", "BC"}, {"ABC", "B", "ZABC"}, {"ABC", "A", "CBA"}, {"A", "A", "ZA"}} {
				before, typedIn, after := change[0], change[1], change[2]
				s.content.Store(new(list(before)))
				p.Navigate(s.URL)
				p.Type("."+typedIn, "mine")
				for range 2 {
					s.redraw(p, list(after))
					// This pairs each quantity with its record as a server would, by name and then by order.
					equal(t, p.Eval(`[...document.forms].map((form) => new FormData(form)).flatMap((data) => [...new Set(data.keys())].flatMap((name) =>
						data.getAll(name).flatMap((value, at) => value === "mine" ? data.getAll(name.replace("qty", "id"))[at] + document.activeElement.className : [])))`),
						`["`+typedIn+typedIn+`"]`)
				}
				p.Eval(`for (const form of document.forms) form.reset()`)
				s.redraw(p, list(after))
				equal(t, p.Eval(`[...live.querySelectorAll("[type=hidden]")].map(({value}) => value).join("")`), `"`+after+`"`)
			}
		})
	}
	console(t, p)
}

func TestRefreshLeavesWhatScriptsHaveDone(t *testing.T) {
	t.Parallel()
	s := newLiveSite(t, "")
	p := webmcptest.Open(t, s.URL)
	start := func(content string) {
		s.content.Store(&content)
		p.Navigate(s.URL)
	}

	t.Run("a custom element is connected once", func(t *testing.T) {
		const a, b, picker = "<div>A</div>\n", "<div>B</div>\n", `<div><x-y id="e" value="%d"></x-y></div>`
		start(a + fmt.Sprintf(picker, 0) + b)
		p.Eval(`window.lives = []; customElements.define("x-y", class extends HTMLElement { connectedCallback() { lives.push(this); this.append("drawn") } })`)
		for n, around := range [][2]string{{a, b}, {"<div>A2</div>", b}, {b + a, ""}, {"<p>News</p>" + b + a, "text"}} {
			s.redraw(p, around[0]+fmt.Sprintf(picker, n+1)+around[1])
			equal(t, p.Eval(`[lives.length, e.getAttribute("value"), e.textContent]`), fmt.Sprintf(`[1,"%d","drawn"]`, n+1))
		}
		s.redraw(p, `<aside><x-y id="e"></x-y></aside>`)
		equal(t, p.Eval(`[lives.length === new Set(lives).size, live.textContent]`), `[true,"0drawn"]`)
	})

	t.Run("attributes and children", func(t *testing.T) {
		const page = `<p id="tip">Tip</p><form class="v%d"><input name="days"><button disabled>Save</button>%[1]d</form><ul>%s</ul>`
		start(fmt.Sprintf(page, 1, "<li>A</li>"))
		p.Type("[name=days]", "7")
		p.Eval(`window.form = document.forms[0]; form[1].disabled = false; form.classList.add("dirty"); form.append(document.createElement("output")); tip.remove();
			live.querySelector("ul").appendChild(document.createElement("li")).append("B")`)
		s.redraw(p, fmt.Sprintf(page, 2, "<li>A</li><li>B</li>"))
		equal(t, p.Eval(`[form.days.value, live.innerHTML]`), fmt.Sprintf(`["7",%q]`,
			`<h1>0</h1><form class="v2 dirty"><input name="days"><button>Save</button>2<output></output></form><ul><li>A</li><li>B</li></ul>`))
	})

	t.Run("listeners stay with their records", func(t *testing.T) {
		rows := func(state string, records ...string) (table string) {
			for _, record := range records {
				table += fmt.Sprintf("<tr class=%q><td>%s<td>%[1]s<td><button link-id=%[2]q>Delete</button></tr>\n", state, record)
			}
			return "<div>" + state + "</div><div><table>" + table + "</table></div>"
		}
		start(rows("on", "A", "B", "C"))
		p.Eval(`window.clicked = ""; for (const button of live.querySelectorAll("button")) { const id = button.getAttribute("link-id"); button.onclick = () => clicked += id }`)
		s.redraw(p, rows("off", "Z", "C", "B"))
		equal(t, p.Eval(`for (const button of live.querySelectorAll("button")) button.click(); clicked`), `"CB"`)
	})

	t.Run("what htmx has swapped in is the server's", func(t *testing.T) {
		start(`<ul></ul>`)
		p.Eval(`live.lastChild.appendChild(document.createElement("li")).dispatchEvent(new Event("htmx:load", {bubbles: true}))`)
		s.redraw(p, `<ul></ul>`)
		equal(t, p.Eval(`live.lastChild.children.length`), `0`)
	})
	console(t, p)
}

func TestWhatTheServerSentBackIsThePersons(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusOK, http.StatusUnprocessableEntity} {
		s := newLiveSite(t, "")
		s.instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Method == http.MethodPost {
				w.WriteHeader(status)
			}
			_, _ = fmt.Fprintf(w, head+expose+`<main id="live" data-webmcp-refresh><h1>%d</h1><a href="/next" data-webmcp-opens="a">Next</a>
				<form method="post"><textarea name="text">%s</textarea><button>Save</button></form></main>`, s.total.Load(), req.PostFormValue("text"))
		})))
		p := webmcptest.Open(t, s.URL)
		p.Type("textarea", "mine")
		p.Click("button")
		p.Wait(`window.m && document.querySelector("textarea").defaultValue`)
		p.Call("add", `{"n":1}`)
		equal(t, p.Eval(`[live.firstChild.textContent, document.forms[0].text.value]`), `["1","mine"]`)
		if status != http.StatusOK {
			equal(t, p.Call("open_view", `{"view":"Next"}`).Error.Code, "CONFLICT")
		}
	}
}

func TestRefreshSendsThePagesToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, webmcp.WithRefresh())
	s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; require-trusted-types-for 'script'")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		shown := map[string]string{"Bearer t": fmt.Sprint("Zoë has ", s.total.Load()), "": "Signed out"}[req.Header.Get("Authorization")]
		_, _ = fmt.Fprintf(w, head+expose+`<main id="live" data-webmcp-refresh>%s</main>`, shown)
	})
	p := webmcptest.Open(t, "about:blank")
	for i, settings := range []string{
		`{fetch(url, init) { const headers = new Headers(init.headers); headers.set("Authorization", "Bearer t"); return fetch(url, {...init, headers}); }}`,
		`{headers: () => ({Authorization: "Bearer t"})}`,
	} {
		p.Navigate(s.URL)
		p.Eval(`m.configure(` + settings + `)`)
		p.Call("add", `{"n":1}`)
		equal(t, p.Eval(`live.textContent`), fmt.Sprintf(`"Zoë has %d"`, i+1))
	}
	console(t, p)
}
