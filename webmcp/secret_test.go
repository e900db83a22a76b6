package webmcp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/oteltrace"
)

// Vault has a secret field of each kind of type.
type Vault struct {
	webmcp.Tool `name:"vault" description:"Keep secrets."`

	Text    string            `json:"text,omitempty" secret:"true"`
	Older   string            `json:"older,omitempty" secret:"true"`
	Pointer *string           `json:"pointer,omitempty" secret:"true"`
	List    []string          `json:"list,omitempty" secret:"true"`
	Map     map[string]string `json:"map,omitempty" secret:"true"`
	Number  int64             `json:"number,omitempty" secret:"true"`
	Bytes   []byte            `json:"bytes,omitempty" secret:"true"`
	Any     any               `json:"any,omitempty" secret:"true"`
	Cards   []Card            `json:"cards,omitempty"`
	ByName  map[string]Card   `json:"byName,omitempty"`

	Email string `json:"email,omitempty" jsonschema:"format=email"`
	Count int    `json:"count,omitempty"`
	// Refuse makes Validate quote the input.
	Refuse bool `json:"refuse,omitempty"`
}

func (v Vault) Validate() error {
	if !v.Refuse {
		return nil
	}
	return schema.Fault{Path: "text", Message: fmt.Sprintf("%q and %+v are too weak", v.Text, v)}
}

// hidingPlaces each put a secret into an input.
var hidingPlaces = []func(secret string) fields{
	func(s string) fields { return fields{"text": s} },
	func(s string) fields { return fields{"older": s[:len(s)/2], "text": s} },
	func(s string) fields { return fields{"pointer": s} },
	func(s string) fields { return fields{"list": []string{"*", s, "e"}} },
	func(s string) fields { return fields{"map": fields{"name": s}} },
	func(s string) fields { return fields{"map": fields{s: "value"}} },
	func(s string) fields { return fields{"bytes": []byte(s)} },
	func(s string) fields { return fields{"any": []any{fields{"deep": s}}} },
	func(s string) fields { return fields{"cards": []fields{{"number": s}}} },
	func(s string) fields { return fields{"byName": fields{"ada": fields{"number": s}}} },
	func(s string) fields { return fields{"cards": asJSON([]fields{{"number": s}})} }, // repaired
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// spellings each write a secret as a program might.
var spellings = []func(string) string{
	strings.Clone, strconv.Quote, strconv.QuoteToASCII, strings.TrimSpace, html.EscapeString, url.QueryEscape, url.PathEscape,
	func(s string) string { return asJSON(s) },
	func(s string) string { return strconv.Quote(strconv.Quote(s)) },
	func(s string) string { return fmt.Sprintf("%#v", []string{s}) },
	func(s string) string { return "before" + s + s + "after" },
}

// A leak is one way in which a secret might get out. Each function may be nil.
type leak struct {
	name string
	// coreLength replaces shortCore where the echo is escaped once more than any spelling is.
	coreLength int
	// misplace adds the secret to the input where it does not belong.
	misplace func(input fields, secret string)
	// handle is the handler, and is given the secret as some spelling writes it.
	handle func(ctx context.Context, r *webmcp.Registry, echo string) (any, error)
	// intercept is a refusal by middleware, and authorize is one by an Authorize check.
	intercept, authorize func(echo string) *webmcp.Error
}

func failing(name string, fail func(echo string) error) leak {
	return leak{name: name, handle: func(_ context.Context, _ *webmcp.Registry, echo string) (any, error) { return nil, fail(echo) }}
}

func returning(name string, data func(echo string) any) leak {
	return leak{name: name, handle: func(_ context.Context, _ *webmcp.Registry, echo string) (any, error) { return data(echo), nil }}
}

func refusalOf(echo string) *webmcp.Error {
	return webmcp.Errorf(webmcp.CodeUnavailable, "Not %s.", echo)
}

var leaks = []leak{
	{name: "an invalid email", misplace: func(in fields, s string) { in["email"] = s }},
	{name: "a value of the wrong type", misplace: func(in fields, s string) { in["count"] = s }},
	{name: "an unknown key", misplace: func(in fields, s string) { in[s] = 1 }},
	{name: "a misspelt field", misplace: func(in fields, s string) { in["txet"] = s }},
	{name: "Validate", misplace: func(in fields, _ string) { in["refuse"] = true }},
	{name: "middleware", intercept: refusalOf},
	{name: "Authorize", authorize: refusalOf},
	failing("a coded error", func(echo string) error { return refusalOf(echo) }),
	failing("a fault", func(echo string) error { return schema.Fault{Path: "map." + echo, Message: echo} }),
	failing("an unexpected error", errors.New),
	failing("an error that is cut short", func(echo string) error { return refusalOf(strings.Repeat(echo, 500)) }),
	failing("a panic", func(echo string) error { panic(echo) }),
	returning("a result", func(echo string) any { return []string{"is " + echo} }),
	returning("a key in a result", func(echo string) any { return map[string]int{echo: 1} }),
	{name: "a nested call", coreLength: 6, handle: func(ctx context.Context, r *webmcp.Registry, echo string) (any, error) {
		return nil, r.Call(ctx, webmcp.Call{Tool: "add", Input: []byte(asJSON(fields{"n": echo}))}).Error
	}},
}

// shortCore is too short to be searched for by itself, so it is masked only as part of a whole spelling.
const shortCore = 5

// newSecret returns a random secret, and its core: the part that every spelling leaves as it is.
func newSecret(random *rand.Rand, coreLength int) (secret, core string) {
	pick := func(from string, count int) string {
		runes, picked := []rune(from), make([]rune, count)
		for i := range picked {
			picked[i] = runes[random.IntN(len(runes))]
		}
		return string(picked)
	}
	const awkward = "ab1 \"'\\<&%+/*[é東\t"
	core = "zq9" + pick("bcdfgjkvwx", coreLength-3) // no error's ID has a 9
	return pick(awkward, random.IntN(6)) + core + pick(awkward, random.IntN(4)*random.IntN(20)), core
}

// A watcher has all that a registry logs, traces and exports.
type watcher struct {
	log   logBuffer
	spans *tracetest.InMemoryExporter
}

func (w *watcher) registry(options ...webmcp.Option) *webmcp.Registry {
	w.spans = tracetest.NewInMemoryExporter()
	r, _ := newCounter(append(options, webmcp.WithLogger(w.log.logger()), webmcp.WithTrace(webmcp.LogTrace(w.log.logger())),
		oteltrace.WithSpansAndContent(sdktrace.NewTracerProvider(sdktrace.WithSyncer(w.spans))))...)
	return r
}

// check looks for core in all that was seen, and in a failure's reply. A success's data is the caller's to see.
func (w *watcher) check(t *testing.T, got reply, core, circumstances string) {
	t.Helper()
	seen := w.log.String()
	for _, span := range w.spans.GetSpans() {
		seen += span.Name + span.Status.Description + asJSON(span.Attributes)
	}
	if got.Error != nil {
		seen += got.Body.String()
	}
	if at := strings.Index(strings.ToLower(seen), core); at >= 0 {
		t.Errorf("%s:\nleaked in …%s…", circumstances, seen[max(at-150, 0):min(at+50, len(seen))])
	}
	contains(t, seen, "webmcp call", "gen_ai.tool.call.arguments")
	w.log.text.Reset()
	w.spans.Reset()
}

func TestPlantedSecretIsNeverSeen(t *testing.T) {
	for i, l := range leaks {
		t.Run(l.name, func(t *testing.T) {
			var w watcher
			var echo string
			r := l.registry(&w, &echo)
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for round := range 60 {
				secret, core := newSecret(random, cmp.Or(l.coreLength, shortCore))
				input := hidingPlaces[round%len(hidingPlaces)](secret)
				echo = spellings[random.IntN(len(spellings))](secret)
				if round%12 == 11 {
					number := 1e7 + random.Int64N(1e15)
					secret, core, echo, input = fmt.Sprint(number, "x"), fmt.Sprint(number), fmt.Sprint(number), fields{"number": number}
				}
				if l.misplace != nil {
					l.misplace(input, secret)
				}
				for range 2 { // the second is a replay
					w.check(t, post(r, "/call/vault", asJSON(input), key, fmt.Sprint(round)), core, asJSON(input)+" echoed as "+echo)
				}
			}
		})
	}
}

// registry returns one whose tool vault leaks whatever echo then points to.
func (l leak) registry(w *watcher, echo *string) *webmcp.Registry {
	r := w.registry(webmcp.WithMiddleware(func(next webmcp.CallFunc) webmcp.CallFunc {
		return func(ctx context.Context, call webmcp.Call) webmcp.Result {
			if l.intercept != nil {
				return webmcp.Result{Error: l.intercept(*echo)}
			}
			return next(ctx, call)
		}
	}))
	webmcp.Handle(r, func(ctx context.Context, _ Vault) (any, error) {
		if l.handle == nil {
			return nil, nil
		}
		return l.handle(ctx, r, *echo)
	}, webmcp.Authorize(func(context.Context) error {
		if l.authorize != nil {
			return l.authorize(*echo)
		}
		return nil
	}))
	return r
}

func TestSecretInAResultIsNeverSeen(t *testing.T) {
	type Grant struct {
		Token string         `json:"token" secret:"true"`
		Keys  map[string]int `json:"keys" secret:"true"`
		Link  string         `json:"link"`
	}
	var w watcher
	var data any
	r := w.registry()
	webmcp.Handle(r, func(context.Context, Outer) (any, error) { return data, nil })
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 30 {
		secret, core := newSecret(random, shortCore)
		grant := Grant{secret, map[string]int{secret: 1}, "/use?token=" + url.QueryEscape(secret)}
		data = []any{grant, &grant, []any{grant}, fields{"grant": &grant}, struct{ Inner any }{grant}}[round%5]
		for range 2 { // the second is a replay
			got := post(r, "/call/outer", `{"n":1}`, key, fmt.Sprint(round))
			got.want(t, 200, "", core)
			w.check(t, got, core, asJSON(data))
		}
	}
}

func TestSecretInARouteIsNeverSeen(t *testing.T) {
	var w watcher
	var status int
	r := w.registry()
	webmcp.HandleRoute[Vault, string](r, "POST /keys/{text}?older={older}", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Location", req.RequestURI)
		http.Error(w, fmt.Sprintf("%s %q %s", req.RequestURI, req.URL.Path, html.EscapeString(req.URL.String())), status)
	}))
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 60 {
		secret, core := newSecret(random, shortCore)
		status = []int{200, 302, 404, 500, 503}[round%5]
		input := asJSON(fields{"text": strings.ReplaceAll(secret, "/", ""), "older": secret})
		w.check(t, post(r, "/call/vault", input), core, input)
	}
}

func TestLogCallsHasNoContent(t *testing.T) {
	var log logBuffer
	r, _ := newCounter(byHeader, webmcp.WithTrace(webmcp.LogCalls(log.logger())))
	post(r, "/call/add", `{"n":"1","note":"private"}`, "User", "ada").want(t, 200, "", "private")
	post(r, "/call/add", `{"n":"private"}`).want(t, 400, "INVALID_INPUT", "private")
	contains(t, log.String(), `"tool":"add"`, `"user":"ada"`, `"status":200`, `"code":"INVALID_INPUT"`)
	lacks(t, log.String(), "private")
}
