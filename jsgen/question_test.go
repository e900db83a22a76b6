package jsgen_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type (
	Buy struct {
		webmcp.Tool `name:"buy" title:"Buy" description:"Buy what is in the cart."`
		Count       int `json:"count" jsonschema:"minimum=1"`
	}
	Claim struct {
		webmcp.Tool `name:"claim" title:"Claim expenses" description:"Claim what a trip cost."`
		Trip        string       `json:"trip" jsonschema:"minLength=2"`
		Code        string       `json:"code" from:"person" secret:"true" jsonschema:"title=One-time code,minLength=6"`
		Receipt     *webmcp.File `json:"receipt,omitempty" from:"person" jsonschema:"title=Receipt"`
		Account     string       `json:"account,omitempty" from:"person" jsonschema:"title=Account,enum=giro,enum=savings"`
	}
)

const dialog = `document.querySelector("dialog.webmcp-confirm[open]")`

// till returns a site whose tool buy asks about a price. A price that is negative rises with each question.
func till(t *testing.T, options ...webmcp.ToolOption) (s *site, price *atomic.Int64) {
	price = new(atomic.Int64)
	price.Store(10)
	ask := webmcp.ConfirmWith(func(_ context.Context, in Buy) (*webmcp.Question, error) {
		switch {
		case in.Count == 1:
			return nil, nil
		case in.Count > 9:
			return nil, webmcp.Errorf("OUT_OF_STOCK", "Too many.")
		case price.Load() < 0:
			price.Add(-1)
		}
		return &webmcp.Question{Text: fmt.Sprintf("Pay €%d?\n<b>\u202e", price.Load()), Allow: "Pay", State: "never shown"}, nil
	})
	return newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, _ Buy) (string, error) {
			s.total.Add(1)
			return cmp.Or(webmcp.CallFrom(ctx).Approved, &webmcp.Question{}).State, nil
		}, append(options, ask)...)
		webmcp.Handle(s.registry, func(ctx context.Context, in Claim) (map[string]any, error) {
			webmcp.Progress(ctx, 1, 1, "checking "+in.Code)
			if in.Code != "123456" {
				return nil, schema.Fault{Path: "code", Message: "is not the code that was sent"}
			}
			s.total.Add(1)
			receipt := cmp.Or(in.Receipt, &webmcp.File{})
			return map[string]any{"trip": in.Trip, "said": "paid to " + in.Account, "file": receipt.Name, "size": len(receipt.Data)}, nil
		}, options...)
	}), price
}

func TestTheServersQuestion(t *testing.T) {
	t.Parallel()
	s, price := till(t, webmcp.Cancellable())
	p := s.open("")
	equal(t, text(p.Call("buy", `{"count":1}`)), `{"success":true,"data":""}`)
	equal(t, p.Call("buy", `{"count":10}`).Error.Code, "OUT_OF_STOCK")
	equal(t, p.Call("buy", `{"count":0}`).Error.Code, "INVALID_INPUT")
	equal(t, p.Start("buy", `{"count":2}`).Decline().Error.Code, "DECLINED")

	call := p.Start("buy", `{"count":2}`)
	contains(t, call.Question(), "Pay €10?\n<b>\\u202e\n", "Decline\nPay")
	price.Store(12)
	contains(t, call.Allow().Question(), "has changed", "€12")
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "question.png"))
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		if strings.Contains(req.URL.Path, "/call/") {
			s.registry.ServeHTTP(httptest.NewRecorder(), req)
			cutOff(w)
		}
		s.registry.ServeHTTP(w, req)
	})
	equal(t, text(call.Approve()), `{"success":true,"data":"never shown"}`)
	s.intercept.Store(nil)

	call = p.Start("buy", `{"count":2}`)
	call.Question()
	contains(t, text(p.Call("cancel_call", `{"tool":"buy"}`)), `"outcome":"stopped"`)
	equal(t, p.Eval(dialog), "null")

	price.Store(-1)
	p.Eval(`window.asked = []; m.configure({confirm: ({question}) => asked.push(question.allow) > 0})`)
	equal(t, p.Call("buy", `{"count":2}`).Error.Code, "CONFLICT")
	equal(t, p.Eval("asked.join()"), `"Pay,Pay,Pay,Pay,Pay"`)
	contains(t, p.Eval(`m.tools.buy({count: 2})`), `"success":true`)
	equal(t, s.total.Load(), 3)
}

func TestALostQuestionIsAskedAllTheSame(t *testing.T) {
	t.Parallel()
	s, _ := till(t)
	p := s.open("")
	loseOne := func() {
		s.answer(func(w http.ResponseWriter, req *http.Request) {
			s.intercept.Store(nil)
			s.registry.ServeHTTP(httptest.NewRecorder(), req)
			w.WriteHeader(http.StatusBadGateway)
		})
	}
	loseOne()
	contains(t, text(p.Start("buy", `{"count":2}`).Approve()), "never shown")
	loseOne()
	contains(t, text(p.Call("buy", `{"count":1}`)), `"success":true`)
	equal(t, s.total.Load(), 2)

	calls := s.count("/webmcp/call/")
	contains(t, text(p.Start("buy", `{"count":2}`).Approve()), "never shown")
	equal(t, s.count("/webmcp/call/"), calls+1)
}

func TestAFormKeepsThePersonsFileFromTheAgent(t *testing.T) {
	t.Parallel()
	type Upload struct {
		webmcp.Tool `name:"upload" description:"Upload." form:"review"`
		File        webmcp.File `json:"file" from:"person"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in Upload) (string, error) {
			webmcp.Progress(ctx, 1, 1, "reading "+in.File.Name)
			return string(in.File.Data), nil
		})
	})
	p := s.open(`<form toolname="upload" tooldescription="Upload."><input type="file" name="file"><button>Send</button></form>
		<script>seen = []; document.addEventListener("webmcp:progress", ({detail}) => seen.push(detail.message))</script>`)
	call := p.Start("upload", "").Fill("file", webmcp.File{Name: "diagnosis.txt", Data: []byte("private words")})
	equal(t, text(call.Approve()), `{"success":true,"data":"[from the person]"}`)
	equal(t, strings.Contains(p.Eval("seen"), "diagnosis"), false)
}

func TestNoOneIsAskedInVain(t *testing.T) {
	t.Parallel()
	s, _ := till(t, webmcp.Authorize(func(context.Context) error { return webmcp.Errorf(webmcp.CodeForbidden, "No.") }))
	p := s.open(`<main data-webmcp-scope="danger"></main>`)
	equal(t, p.Call("erase", `{"paht":"x"}`).Error.Code, "INVALID_INPUT")
	equal(t, p.Call("claim", `{"trip":"Oslo"}`).Error.Code, "FORBIDDEN")
	s.answer(html(401))
	equal(t, p.Call("erase", `{"path":"x"}`).Error.Code, "UNAUTHENTICATED")
}

func TestADeployThatAddsAQuestion(t *testing.T) {
	t.Parallel()
	before := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[Buy]) })
	after, _ := till(t)
	before.answer(after.registry.ServeHTTP)
	equal(t, before.open("").Call("buy", `{"count":2}`).Error.Code, "STALE_TOOL")
	equal(t, after.total.Load(), 0)
}

func TestFieldsThatOnlyThePersonFills(t *testing.T) {
	t.Parallel()
	s, _ := till(t)
	s.serveNPM("/axe.js", "axe-core/axe.min.js")
	p := s.open(`<meta name="color-scheme" content="light dark"><script src="/axe.js"></script>
		<meta name="webmcp-confirm-words" content='{"texts":{"Account":"Konto","giro":"Girokonto"},"faults":{"minLength":"Mindestens {limit} Zeichen."}}'>
		<script>seen = []; for (const type of ["call", "result", "progress"]) document.addEventListener("webmcp:" + type, ({detail}) => seen.push(detail))</script>`)
	waitTools(p, "buy", "claim")
	equal(t, strings.Contains(string(p.Tools()[2].InputSchema), "code"), false)
	contains(t, text(p.Call("claim", `{"trip":"Oslo","code":"000000"}`)), "only the person gives this")
	equal(t, p.Call("claim", `{"trip":""}`).Error.Message, "trip: has 0 characters; the minimum is 2")

	call := p.Start("claim", `{"trip":"Oslo"}`)
	contains(t, call.Question(), "Oslo", "One-time code", "Konto", "Girokonto")
	equal(t, p.Eval(`[...`+dialog+`.querySelectorAll("[name]")].map(({name, type}) => name + " " + type).join()`), `"code password,receipt file,account select-one"`)
	call.Fill("receipt", webmcp.File{Name: "taxi-fare.txt", Data: []byte("€40")}).Fill("account", "savings")
	p.Type(`dialog [name=code]`, "1234\r")
	p.Wait(`document.querySelector("dialog [aria-invalid=true]:focus")`)
	contains(t, call.Question(), "Mindestens 6 Zeichen.")
	equal(t, p.Eval(`axe.run("dialog").then(({violations}) => violations.map(({id}) => id))`), "[]")
	p.Resize(360, 640)
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(p.Context(), emulation.SetEmulatedMedia, dark); err != nil {
		t.Fatal(err)
	}
	p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), t.TempDir()), "person.png"))
	contains(t, call.Fill("code", "654321").Allow().Question(), "is not the code that was sent")
	equal(t, text(call.Fill("code", "123456").Approve()),
		`{"success":true,"data":{"file":"[from the person]","said":"paid to [from the person]","size":5,"trip":"Oslo"}}`)
	equal(t, p.Eval(`/1234|654321|savings|taxi/.test(JSON.stringify(seen.map(({start, duration, ...rest}) => rest)))`), "false")

	call = p.Start("claim", `{"trip":"Oslo"}`).Fill("account", "Girokonto")
	equal(t, p.Eval(`document.querySelector("dialog select").value`), `"giro"`)
	equal(t, call.Decline().Error.Code, "DECLINED")
	contains(t, p.Eval(`m.tools.claim({trip: "Oslo", code: "123456", account: "giro"})`), "paid to giro")
	equal(t, s.total.Load(), 2)
}

func TestThePersonsValuesStayFromTheAgent(t *testing.T) {
	t.Parallel()
	type Give struct {
		webmcp.Tool `name:"give" description:"Give."`
		How         string      `json:"how"`
		Text        string      `json:"text,omitempty" from:"person"`
		Secret      string      `json:"secret,omitempty" from:"person" secret:"true"`
		Code        int         `json:"code,omitempty" from:"person"`
		File        webmcp.File `json:"file,omitzero" from:"person"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in Give) (any, error) {
			value := in.Text + in.Secret
			switch in.How {
			case "refuse":
				return nil, webmcp.Errorf(webmcp.CodeConflict, "%q is taken", value)
			case "key":
				return map[string]int{value: 1}, nil
			case "words":
				return []string{"blueprint ordered", "painted " + strings.ToUpper(value)}, nil
			case "date":
				return []string{"2027-01-02", value}, nil
			case "part":
				return "sent to " + value[:10], nil
			case "renamed":
				return map[string]int{"code": in.Code, "count": 7370}, nil
			case "file":
				return []any{in.File.Data, string(in.File.Data), string(in.File.Data[:7]) + "…", "has " + string(in.File.Data[9:30]), "stored"}, nil
			}
			return true, webmcp.Navigate(ctx, "/next?c="+url.QueryEscape(value))
		}, webmcp.ForInput(schema.Rename("code", "pin")))
	})
	s.page("/next", "")
	p := s.open("")
	for _, each := range []struct {
		how, field string
		value      any
		want       string
	}{
		{"refuse", "text", `O"Neil street`, `"\"*\" is taken"`},
		{"refuse", "text", "x", `"\"*\" is taken"`},
		{"key", "text", "ada@example.com", `{"*":1}`},
		{"words", "text", "bluepr", `["*int ordered","painted *"]`},
		{"date", "secret", "2027", `["2027-01-02","*"]`},
		{"part", "text", "ada@example.com", `"data":"sent to *"`},
		{"renamed", "pin", "737", `{"code":"*","count":7370}`},
		{"file", "file", webmcp.File{Name: "a.txt", Data: []byte("Private words,\nstored for the doctor alone")}, `["*","*","*","*","stored"]`},
		{"go", "secret", "hunter two&", `"location":"/next?c=*"`},
	} {
		result := p.Start("give", `{"how":"`+each.how+`"}`).Fill(each.field, each.value).Approve()
		contains(t, text(result), strings.ReplaceAll(each.want, "*", "[from the person]"))
	}
	p.Wait(`location.search === "?c=hunter+two%26"`)
}

func TestCancelCallKeepsThePersonsValuesFromTheAgent(t *testing.T) {
	t.Parallel()
	type Unlock struct {
		webmcp.Tool `name:"unlock" description:"Unlock." form:"review"`
		Code        string `json:"code" from:"person" secret:"true"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(_ context.Context, in Unlock) (string, error) { return "used " + in.Code, nil }, webmcp.Cancellable())
	})
	p := s.open(`<form toolname="unlock" tooldescription="Unlock."><input name="code"><button>Send</button></form>`)
	const masked = `{"success":true,"data":"used [from the person]"}`
	equal(t, text(p.Start("unlock", "").Fill("code", "hunter-two").Approve()), masked)
	contains(t, text(p.Call("cancel_call", `{"tool":"unlock"}`)), masked)
}

func TestAPageToolsResultIsMaskedByTheServer(t *testing.T) {
	t.Parallel()
	type Show struct {
		webmcp.Tool `name:"show" description:"Show."`
		Code        string `json:"code" from:"person" secret:"true"`
	}
	s := newSiteWith(t, func(s *site) { webmcp.HandlePage[Show, string](s.registry) })
	p := s.open("")
	p.Eval(recordEvents + `; m.implement("show", ({code}) => (window.shown = "shown " + code)); 0`)
	equal(t, text(p.Start("show", "").Fill("code", "hunter-two").Approve()), `{"success":true,"data":"shown [from the person]"}`)
	equal(t, p.Eval(`m.tools.show({code: "hunter-two"}).then(({data}) => [data, shown, seen.at(-1).result.data])`), `["shown hunter-two","shown hunter-two","shown [secret]"]`)

	s.answer(func(w http.ResponseWriter, req *http.Request) {
		if strings.Contains(req.URL.Path, "/mask/") {
			http.NotFound(w, req)
			return
		}
		s.registry.ServeHTTP(w, req)
	})
	contains(t, text(p.Start("show", "").Fill("code", "hunter-two").Approve()), `"data":null`, "left out")
	equal(t, strings.Contains(p.Eval("JSON.stringify(seen)"), "hunter"), false)
}

func TestAskingWithThePolyfill(t *testing.T) {
	t.Parallel()
	s, _ := till(t)
	s.serveNPM("/polyfill/iife.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
	p := s.open(`<meta name="webmcp-polyfill" content="/polyfill/iife.js">`, noAPI)
	p.Eval(`m.status()`)
	start := func(tool, input string) {
		p.Eval(fmt.Sprintf(`window.result = document.modelContext.getTools().then((tools) =>
			document.modelContext.executeTool(tools.find(({name}) => name === %q), %q)); 0`, tool, input))
		p.Wait(dialog)
	}
	start("buy", `{"count":2}`)
	p.Click(`dialog button[value="allow"]`)
	contains(t, p.Eval("result"), "never shown")
	start("claim", `{"trip":"Oslo"}`)
	p.Type(`dialog [name=code]`, "123456\r")
	contains(t, p.Eval("result"), "Oslo")
	equal(t, s.total.Load(), 2)
}

func TestNavigate(t *testing.T) {
	t.Parallel()
	type Go struct {
		webmcp.Tool `name:"go" description:"Go."`
		To          string `json:"to"`
		Fail        bool   `json:"fail,omitempty"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in Go) (bool, error) {
			if err := webmcp.Navigate(ctx, in.To); err != nil || in.Fail {
				return false, webmcp.Errorf("NO", "No.")
			}
			return true, nil
		})
	})
	s.page("/next", "")
	p := s.open(`<textarea></textarea>`)
	stays := func(page *webmcptest.Page) {
		t.Helper()
		contains(t, text(page.Call("echo", "")), `"success":true`)
		equal(t, page.Eval("location.pathname"), `"/page"`)
	}
	for _, input := range []string{`{"to":"javascript:alert(1)"}`, `{"to":"/\\elsewhere.test"}`, `{"to":"/next","fail":true}`} {
		equal(t, p.Call("go", input).Error.Code, "NO")
		stays(p)
	}
	typist := p.NewTab(s.URL + "/page")
	typist.Type("textarea", "A draft")
	held := typist.Call("go", `{"to":"/next"}`)
	equal(t, held.Location, "/next")
	equal(t, held.Loading, false)
	contains(t, held.Note, "would erase what the person has typed")
	stays(typist)

	began, release := make(chan struct{}), make(chan struct{})
	during := func(context.Context) { close(began); <-release }
	s.during.Store(&during)
	slow := p.Start("add", `{"n":1}`)
	<-began
	waiting := p.Call("go", `{"to":"/next"}`)
	equal(t, waiting.Loading, false)
	contains(t, waiting.Note, "will load if your other calls end")
	equal(t, p.Call("add", `{"n":10}`).Error.Code, "CONFLICT")
	close(release)
	equal(t, text(slow.Wait()), `{"success":true,"data":1}`)
	p.Wait(`location.pathname === "/next"`)
}

func TestThePagesOwnCallFailsInItsWords(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open(`<meta name="webmcp-confirm-words" content='{"errors":{"UNAVAILABLE":"Keine Verbindung."}}'>`)
	contains(t, p.Eval(`m.tools.comment({text: "x", taskId: 0})`), `"keyword":"minimum","limit":"1"`)
	s.answer(html(502))
	contains(t, p.Eval(`m.tools.echo()`), "Keine Verbindung.")
	contains(t, text(p.Call("echo", "")), "did not answer")
}
