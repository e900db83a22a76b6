package jsgen_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var (
	scenarioSeeds = flag.Int("seeds", 2, "how many scenarios to generate for each kind of page")
	scenarioSteps = flag.Int("steps", 25, "how many steps a scenario has")
)

type (
	Touch struct {
		webmcp.Tool `name:"touch" description:"Mark the open item as seen." scope:"item"`
		ID          int `json:"id" from:"scope"`
	}
	DeleteFiles struct {
		webmcp.Tool `name:"delete_files" description:"Delete the open item's files." scope:"item" confirm:"true"`
		ID          int `json:"id" from:"scope"`
	}
	Describe struct {
		webmcp.Tool `name:"describe" description:"Describe the open item." scope:"item" form:"auto"`
		item
	}
	GoTo struct {
		webmcp.Tool `name:"go_to" description:"Load a page."`
		Address     string `json:"address"`
	}
	item struct {
		ID   int    `json:"id" from:"scope"`
		Text string `json:"text"`
		Done bool   `json:"done"`
	}
)

// An itemStore is the application's own record of what happened, and so the scenarios' oracle.
type itemStore struct {
	sync.Mutex
	items map[int]item
	// written has the ID of each write of the agent's that has not been checked yet.
	written []int
	refuses bool
}

func (s *itemStore) get(id int) item {
	s.Lock()
	defer s.Unlock()
	return s.items[id]
}

func (s *itemStore) write(id int) (bool, error) {
	s.Lock()
	defer s.Unlock()
	s.written = append(s.written, id)
	return true, nil
}

func itemForm(it item) string {
	return fmt.Sprintf(`<div data-webmcp-scope="item" data-webmcp-values='{"id":%d}'>
		<form hx-post="/save" hx-target="main" toolname="describe" tooldescription="Describe." data-item="%[1]d">
		<input type="hidden" name="id" value="%[1]d"><input name="text" value="%s"><input type="checkbox" name="done" %s>
		<button id="save">Save</button></form></div>`, it.ID, it.Text, map[bool]string{true: "checked"}[it.Done])
}

// itemSite serves three items in a page that htmx draws, /server, and in one that React draws, /client.
func itemSite(t *testing.T) (*site, *itemStore) {
	store := &itemStore{items: map[int]item{1: {1, "one", false}, 2: {2, "two", true}, 3: {3, "three", false}}}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(_ context.Context, in Touch) (bool, error) { return store.write(in.ID) })
		webmcp.Handle(s.registry, func(_ context.Context, in DeleteFiles) (bool, error) { return store.write(in.ID) })
		webmcp.Handle(s.registry, func(ctx context.Context, in GoTo) (bool, error) { return true, webmcp.Navigate(ctx, in.Address) })
		webmcp.Handle(s.registry, func(ctx context.Context, in Describe) (int, error) {
			if webmcp.CallFrom(ctx).Source == webmcp.SourceAgent {
				_, _ = store.write(in.ID)
			}
			store.Lock()
			defer store.Unlock()
			if store.refuses {
				return 0, webmcp.Errorf(webmcp.CodeConflict, "Not now.")
			}
			store.items[in.ID] = in.item
			return in.ID, nil
		})
	})
	slowly := func(req *http.Request) item {
		time.Sleep(rand.N(60 * time.Millisecond))
		id, _ := strconv.Atoi(req.FormValue("id"))
		return store.get(id)
	}
	s.mux.Handle("POST /save", s.registry.FormHandler("describe", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		shown := slowly(req)
		if result.Error != nil {
			w.WriteHeader(http.StatusUnprocessableEntity)
			shown.Text, shown.Done = req.FormValue("text"), req.FormValue("done") != ""
		}
		_, _ = fmt.Fprint(w, itemForm(shown))
	}))
	s.mux.HandleFunc("/item", func(w http.ResponseWriter, req *http.Request) { _, _ = fmt.Fprint(w, itemForm(slowly(req))) })
	s.mux.HandleFunc("/item.json", func(w http.ResponseWriter, req *http.Request) { _ = json.NewEncoder(w).Encode(slowly(req)) })
	s.serveNPM("/htmx.js", "htmx.org/dist/htmx.min.js")
	s.bundleWithNPM("/react.js", "testdata/react-items.js")
	start := head + expose + `<script>` + readFile(t, "testdata/fast-clock.js") + `speedUp(8); replies = 0;
		addEventListener("htmx:afterRequest", () => setTimeout(() => replies++));
		addEventListener("webmcp:write", ({detail}) => detail.tool === "describe" && detail.waitUntil(window.redrawn = show(detail.result.data)))</script>`
	s.mux.HandleFunc("/client", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, start+`<script src="/react.js"></script><main></main>`)
	})
	s.mux.HandleFunc("/server", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, start+`<script src="/htmx.js"></script>
			<script>show = (id) => htmx.ajax("GET", "/item?id=" + id, "main"); htmx.config.responseHandling.unshift({code: "422", swap: true}); htmx.config.defaultSettleDelay = 0</script>`)
		for id := 1; id <= 3; id++ {
			_, _ = fmt.Fprintf(w, `<button id="open%d" hx-get="/item?id=%[1]d" hx-target="main" data-webmcp-opens="item">Item %[1]d</button>`, id)
		}
		_, _ = fmt.Fprint(w, `<main>`+itemForm(slowly(req))+`</main>`)
	})
	return s, store
}

// A scenario is a person and an agent who share a page, with what each of them is entitled to expect.
type scenario struct {
	*webmcptest.Page
	t       *testing.T
	random  *rand.Rand
	store   *itemStore
	path    string
	history []string
	// shown is the open item, with all that the person has entered in its form.
	shown item
	// wasRefused says that the person's last submit was refused, so the page may show an error beside what is saved.
	wasRefused bool
	// known is the item that the agent last used, opened or was told of in this page, or 0.
	known int
}

func TestGeneratedScenarios(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/server", "/client"} {
		for seed := range uint64(*scenarioSeeds) {
			t.Run(fmt.Sprint(path[1:], seed), func(t *testing.T) {
				t.Parallel()
				site, store := itemSite(t)
				s := &scenario{Page: webmcptest.Open(t, site.URL+path+"?id=1"), t: t, store: store, path: path}
				s.random = rand.New(rand.NewPCG(seed, uint64(path[1])))
				s.arrive(1)
				steps := []func(){s.types, s.types, s.ticks, s.empties, s.submits, s.submits, s.opens, s.opens,
					s.agentWrites, s.agentWrites, s.agentOpens, s.agentOpens, s.agentNavigates, s.agentFills, s.agentDeletes}
				for range *scenarioSteps {
					steps[s.random.IntN(len(steps))]()
					s.checkPage()
				}
				s.checkConsole()
			})
		}
	}
}

// checkConsole allows only word of a submit that the server refused.
func (s *scenario) checkConsole() {
	for _, problem := range s.ConsoleErrors() {
		if !strings.Contains(problem, "422") {
			s.fail("the console has %s", problem)
		}
	}
}

func (s *scenario) note(format string, args ...any) {
	s.history = append(s.history, fmt.Sprintf(format, args...))
}

func (s *scenario) fail(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("%s\nafter: %s", fmt.Sprintf(format, args...), strings.Join(s.history, "; "))
}

func (s *scenario) hasUnsavedWork() bool { return s.wasRefused || s.shown != s.store.get(s.shown.ID) }

func (s *scenario) another() int { return (s.shown.ID+s.random.IntN(2))%3 + 1 }

func (s *scenario) arrive(id int) {
	s.Wait(fmt.Sprintf(`window.m && document.querySelector("[data-item='%d']") && !document.querySelector(".htmx-request") &&
		m.status().then(({tools}) => tools.includes("touch") && tools.includes("describe"))`, id))
	s.Eval(`new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)))`)
	s.shown, s.wasRefused = s.store.get(id), false
}

func (s *scenario) checkPage() {
	want, _ := json.Marshal([]any{strconv.Itoa(s.shown.ID), s.shown.Text, s.shown.Done})
	if got := s.Eval(`(({elements: {id, text, done}}) => [id.value, text.value, done.checked])(document.querySelector("[data-item]"))`); got != string(want) {
		s.fail("the person's work is lost: the form has %s; want %s", got, want)
	}
}

func (s *scenario) types() {
	s.Click("[name=text]")
	press(s.t, s.Page, kb.End)
	s.typesOn()
}

func (s *scenario) typesOn() {
	text := fmt.Sprintf("%c%c", 'a'+s.random.IntN(26), 'a'+s.random.IntN(26))
	s.note("types %s", text)
	press(s.t, s.Page, text)
	s.shown.Text += text
}

func (s *scenario) ticks() {
	s.note("ticks")
	s.Click("[name=done]")
	s.shown.Done = !s.shown.Done
}

func (s *scenario) empties() {
	s.note("empties")
	s.Click("[name=text]")
	s.Eval(`document.activeElement.select()`)
	press(s.t, s.Page, kb.Backspace)
	s.shown.Text = ""
}

func (s *scenario) submits() {
	refused := s.random.IntN(2) == 0 && s.hasUnsavedWork()
	s.note("submits (refused: %v)", refused)
	setRefusing := func(refuses bool) {
		s.store.Lock()
		defer s.store.Unlock()
		s.store.refuses = refuses
	}
	setRefusing(refused)
	s.Eval(`replies = 0`)
	s.Click("#save")
	s.Wait(`replies > 0`)
	setRefusing(false)
	if s.wasRefused = refused; !refused && s.store.get(s.shown.ID) != s.shown {
		s.fail("the person's work is lost: the store has %v; want %v", s.store.get(s.shown.ID), s.shown)
	}
}

// opens has the person go to another item, and so discard what they have entered.
func (s *scenario) opens() {
	id := s.another()
	s.note("opens %d", id)
	s.Click(fmt.Sprint("#open", id))
	s.arrive(id)
}

// call makes a call during which the person, if they are asked, refuses to give up their work.
func (s *scenario) call(tool, input string) (result webmcp.Result) {
	s.note("agent: %s %s", tool, input)
	if !s.wasRefused || tool == "go_to" {
		return s.Call(tool, input)
	}
	s.Eval(fmt.Sprintf(`window.result = undefined; m.callTool(%q, %s, "agent").then((ended) => window.result = ended); 0`, tool, input))
	s.Wait(`window.result || ` + dialog)
	if s.Eval(`!!window.result`) == "false" {
		s.answers(false)
		s.Wait(`window.result`)
	}
	equal(s.t, json.Unmarshal([]byte(s.Eval(`result`)), &result), nil)
	return result
}

func (s *scenario) answers(allows bool) {
	s.note("answers %v", allows)
	s.Eval(`new Promise((resume) => setTimeout(resume, 600))`)
	s.Click(map[bool]string{true: ".webmcp-confirm [value=allow]", false: ".webmcp-confirm [type=button]"}[allows])
}

// checkWrite holds the result of an agent's write, and what the store saw of it, against what the agent knew.
func (s *scenario) checkWrite(result webmcp.Result, mayBeRefused bool) {
	s.store.Lock()
	written := s.store.written
	s.store.written = nil
	s.store.Unlock()
	isNews := s.known != 0 && s.known != s.shown.ID
	switch {
	case len(written) > 0 && (isNews || written[0] != s.shown.ID):
		s.fail("a write went to the wrong record: to %v, while %d is shown and the agent knows %d", written, s.shown.ID, s.known)
	case (len(written) == 1) != (result.Error == nil):
		s.fail("the store saw the writes %v, and the agent was told %s", written, text(result))
	case isNews && (result.Error.Code != "CONFLICT" || !strings.Contains(result.Error.Message, fmt.Sprint("id ", s.shown.ID))):
		s.fail("the agent was not told of record %d: %s", s.shown.ID, text(result))
	case !isNews && result.Error != nil && !mayBeRefused:
		s.fail("a needless refusal: %s", text(result))
	}
	s.known = s.shown.ID
}

func (s *scenario) agentWrites() { s.checkWrite(s.call("touch", "{}"), false) }

func (s *scenario) agentFills() {
	hadWork := s.hasUnsavedWork()
	given := fmt.Sprintf(`{"text":"agent%d"}`, len(s.history))
	result := s.call("describe", given)
	s.checkWrite(result, hadWork)
	if result.Error == nil && !hadWork {
		s.Wait(`window.redrawn?.then(() => true)`)
		s.arrive(s.shown.ID)
	} else if result.Error == nil {
		s.hasGone(s.shown.ID)
	}
}

// hasGone follows the page to an item's saved form, which is right only if there was nothing to lose.
func (s *scenario) hasGone(id int) {
	if saved := s.store.get(s.shown.ID); s.shown != saved {
		s.fail("the person's work is lost: they had entered %v, and the store has %v", s.shown, saved)
	}
	s.arrive(id)
}

func (s *scenario) agentOpens() {
	id := s.another()
	if result := s.call("open_view", fmt.Sprintf(`{"view":"Item %d"}`, id)); result.Error == nil {
		s.hasGone(id)
		s.known = id
		// If the route took longer than open_view waits, the agent was told of the record that still showed.
		if _, told, ok := strings.Cut(string(result.Data), "The page shows id "); ok {
			_, _ = fmt.Sscanf(told, "%d", &s.known)
		}
	} else if !s.hasUnsavedWork() {
		s.fail("a needless refusal: %s", text(result))
	}
}

func (s *scenario) agentNavigates() {
	id := s.another()
	if result := s.call("go_to", fmt.Sprintf(`{"address":"%s?id=%d"}`, s.path, id)); result.Loading {
		s.hasGone(id)
		s.known = 0
	} else if !s.hasUnsavedWork() {
		s.fail("a needless refusal: %s %s", text(result), result.Note)
	}
}

// agentDeletes asks its question while the person is typing, and they type on after they have answered.
func (s *scenario) agentDeletes() {
	if s.known != 0 && s.known != s.shown.ID {
		s.agentWrites()
	}
	s.types()
	s.note("agent: delete_files")
	call, allows := s.Start("delete_files", ""), s.random.IntN(2) == 0
	s.Wait(dialog)
	s.answers(allows)
	s.checkWrite(call.Wait(), !allows)
	s.typesOn()
}
