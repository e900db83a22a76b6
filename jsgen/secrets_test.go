package jsgen_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type (
	Vault struct {
		webmcp.Tool `name:"vault" description:"Keep secrets."`
		Email       string            `json:"email,omitempty" jsonschema:"format=email"`
		Note        string            `json:"note,omitempty"`
		Password    string            `json:"password,omitempty" secret:"true"`
		Former      *string           `json:"former,omitempty" secret:"true"`
		PIN         int64             `json:"pin,omitempty" secret:"true"`
		Codes       []string          `json:"codes,omitempty" secret:"true"`
		Keys        map[string]int    `json:"keys,omitempty" secret:"true"`
		Blob        any               `json:"blob,omitempty" secret:"true"`
		Login       *Login            `json:"login,omitempty"`
		Logins      []Login           `json:"logins,omitempty"`
		ByHost      map[string]*Login `json:"byHost,omitempty"`
	}
	Receipt struct {
		Text   string         `json:"text,omitempty"`
		Counts map[string]int `json:"counts,omitempty"`
		Extra  any            `json:"extra,omitempty"`
		Token  string         `json:"token,omitempty" secret:"true"`
	}
	SignIn struct {
		webmcp.Tool `name:"signin" description:"Sign in." form:"auto"`
		Login       Login `json:"login"`
	}
)

// recordEvents keeps what listeners and the document are told in window.seen.
const recordEvents = `window.seen = []; m.subscribe((event) => { seen.push(event); });
	for (const type of ["call", "result", "write"]) addEventListener("webmcp:" + type, (event) => seen.push(event.detail)); 0`

func TestEventsMaskSecrets(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) { webmcp.Handle(s.registry, same[SignIn]) })
	p := s.open(`<form {{webmcpForm "signin"}}><input name="login.user"><input name="login.password"><button>Go</button></form>`)
	p.Eval(recordEvents)
	for _, each := range []struct{ name, tool, input string }{
		{"in its field", "echo", `{"login":{"user":"ada","password":"hush"}}`},
		{"in an object sent as text", "echo", `{"login":"{\"user\":\"ada\",\"password\":\"hush\"}"}`},
		{"in a form", "signin", `{"login":{"user":"ada","password":"hush"}}`},
	} {
		t.Run(each.name, func(t *testing.T) {
			contains(t, text(p.Call(each.tool, each.input)), "hush")
			p.Wait(`seen.some(({phase}) => phase === "result")`)
			seen := p.Eval(`JSON.parse(JSON.stringify(seen.splice(0)))`)
			contains(t, seen, `"password":"[secret]"`, `"user":"ada"`)
			if strings.Contains(seen, "hush") {
				t.Errorf("events have a secret: %s", seen)
			}
		})
	}
}

// A planting is an input that holds a secret. Its template has SECRET where the quoted secret goes.
type planting struct {
	template string
	numeric  bool
}

var plantings = []planting{
	{template: `"password":SECRET`},
	{template: `"password":SECRET,"note":SECRET`},
	{template: `"password":SECRET,"email":SECRET`},
	{template: `"password":SECRET,SECRET:1`},
	{template: `"former":SECRET,"password":"s"`},
	{template: `"Password":SECRET`},
	{template: `"pasword":SECRET`},
	{template: `"password":[SECRET]`},
	{template: `"codes":["x",SECRET]`},
	{template: `"codes":SECRET`},
	{template: `"keys":{SECRET:1}`},
	{template: `"keys":{SECRET:"not a number"}`},
	{template: `"blob":{"a":[{"b":SECRET}]}`},
	{template: `"blob":{SECRET:true}`},
	{template: `"login":{"user":"ada","password":SECRET}`},
	{template: `"login":SECRET`},
	{template: `"logins":[{"user":"ada","password":SECRET}]`},
	{template: `"logins":{"user":"ada","password":SECRET}`},
	{template: `"byHost":{"a.example":{"user":SECRET,"password":SECRET}}`},
	{template: `"pin":SECRET`, numeric: true},
	{template: `"pin":"SECRET"`, numeric: true},
	{template: `"codes":[SECRET]`, numeric: true},
}

var spellings = []func(string) string{
	func(s string) string { return s },
	func(s string) string { return s[:len(s)-3] },
	strings.ToUpper,
	strconv.Quote,
	strconv.QuoteToASCII,
	url.QueryEscape,
	url.PathEscape,
	template.HTMLEscapeString,
	template.JSEscapeString,
	func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
}

// echoes are the ways in which a handler gives a text back.
var echoes = []func(text string) (Receipt, error){
	func(text string) (Receipt, error) { return Receipt{Text: "Saved " + text + "."}, nil },
	func(text string) (Receipt, error) { return Receipt{Counts: map[string]int{text: 1}}, nil },
	func(text string) (Receipt, error) { return Receipt{Extra: []any{map[string]any{"said": text}}}, nil },
	func(text string) (Receipt, error) { return Receipt{Extra: Login{Password: text}}, nil },
	func(text string) (Receipt, error) { return Receipt{Token: "new-" + text, Text: "Use new-" + text}, nil },
	func(text string) (Receipt, error) { return Receipt{}, webmcp.Errorf("WEAK", "%s is too weak.", text) },
	func(text string) (Receipt, error) { return Receipt{}, webmcp.Errorf(webmcp.Code("no:"+text), "No.") },
}

// newSecret returns a secret, and a run of letters or digits in it that no escaping changes.
func newSecret(random *rand.Rand, numeric bool) (secret, core string) {
	if numeric {
		secret = strconv.FormatInt(1e11+random.Int64N(9e11), 10)
		return secret, secret[:9]
	}
	pick := func(alphabet string, n int) string {
		var picked []rune
		for runes := []rune(alphabet); len(picked) < n; {
			picked = append(picked, runes[random.IntN(len(runes))])
		}
		return string(picked)
	}
	const awkward = "\"'\\/<>&%+ ?*.\n\té😀"
	core = pick("ghjkqvwxyz", 6)
	return pick(awkward, 1+random.IntN(4)) + core + pick(awkward, 1+random.IntN(4)) + pick("abc123", 3), core
}

func TestNoPageEventHoldsAPlantedSecret(t *testing.T) {
	t.Parallel()
	var answer atomic.Pointer[func() (Receipt, error)]
	p := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(context.Context, Vault) (Receipt, error) { return (*answer.Load())() })
	}).open("")
	p.Eval(recordEvents)
	random := rand.New(rand.NewPCG(13, 1))
	echoed := 0
	for range 300 {
		planted := plantings[random.IntN(len(plantings))]
		secret, core := newSecret(random, planted.numeric)
		literal, _ := json.Marshal(secret)
		if planted.numeric {
			literal = []byte(secret)
		}
		input := "{" + strings.ReplaceAll(planted.template, "SECRET", string(literal)) + "}"
		spelled, echo := spellings[random.IntN(len(spellings))](secret), echoes[random.IntN(len(echoes))]
		answer.Store(new(func() (Receipt, error) { return echo(spelled) }))

		var got struct{ Result, Events json.RawMessage }
		equal(t, json.Unmarshal([]byte(p.Eval(`m.callTool("vault", `+input+`, "agent").then((result) =>
			({result, events: JSON.parse(JSON.stringify(seen.splice(0)))}))`)), &got), nil)
		contains(t, string(got.Events), `"phase":"call"`, `"phase":"result"`)
		quoted, _ := json.Marshal(spelled)
		holdsSecret := func(text json.RawMessage) bool {
			return strings.Contains(strings.ToLower(string(text)), core) || strings.Contains(string(text), strings.Trim(string(quoted), `"`))
		}
		if holdsSecret(got.Events) {
			t.Errorf("the input %s, echoed as %q, gave the events %s", input, spelled, got.Events)
		}
		if holdsSecret(got.Result) {
			echoed++
		}
	}
	if echoed < 100 {
		t.Errorf("only %d results held their secret; want 100 or more, or the events had little to hide", echoed)
	}
}

// Masking that searched its own output, or searched once for each secret, would never finish these.
func TestMaskingManySecretsInALargeEvent(t *testing.T) {
	t.Parallel()
	p := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(_ context.Context, in Vault) (Receipt, error) { return Receipt{Text: in.Note}, nil })
	}).open("")
	p.Eval(recordEvents)
	for _, each := range []struct{ name, codes, note string }{
		{"secrets that are in the mask", `["e", ...Array(24).fill("*"), ..."[secret]"]`, `"e*"`},
		{"a long secret", `["k".repeat(100001)]`, `"k".repeat(50)`},
		{"a megabyte", `Array.from({length: 30000}, (_, i) => "code" + (1e8 + i))`, `"code100029999".repeat(30000)`},
	} {
		t.Run(each.name, func(t *testing.T) {
			got := p.Eval(fmt.Sprintf(`m.tools.vault({codes: %s, note: %s}).then(() => seen.at(-1)).then(({input, result}) => [input.codes[0], input.note, result.data.text])`, each.codes, each.note))
			equal(t, got, `["[secret]","[secret]","[secret]"]`)
		})
	}
}
