package twin

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var rounds = flag.Int("rounds", 3, "how many times TestTwins takes each action under each router")

// meant lists every way in which a tool's request differs from the person's on purpose. Each
// takes its difference out of the two. The headers that are not compared are about the transfer:
// a route is asked for JSON, uncompressed, and gets an Idempotency-Key with a write.
var meant = []struct {
	reason string
	remove func(person, tool *seen)
}{
	{"chi and echo leave a path value escaped if a browser has escaped more than Go would; a tool's is always the value itself", func(person, tool *seen) {
		if person.isEscaped && person.ID != tool.ID {
			person.ID, _ = url.PathUnescape(person.ID)
		}
	}},
	{"a browser sends a cookie only below its path, and a call goes to the registry's; the log says so", func(person, tool *seen) {
		person.Cookies = slices.DeleteFunc(person.Cookies, func(cookie string) bool { return cookie == "" || strings.HasPrefix(cookie, "narrow") })
		tool.Cookies = slices.DeleteFunc(tool.Cookies, func(cookie string) bool { return cookie == "" })
	}},
	{"a form element cannot send the headers that a page configures", func(person, tool *seen) {
		if len(person.Form) > 0 {
			tool.Authorization = ""
		}
	}},
	{"a form element writes each line break as CRLF; a tool sends the text as it was given", func(person, _ *seen) {
		for _, values := range person.Form {
			for i := range values {
				values[i] = strings.ReplaceAll(values[i], "\r\n", "\n")
			}
		}
	}},
	{"a model may give a file's whole path, Windows's too, so a tool sends what follows the last slash or backslash", func(person, _ *seen) {
		if person.Files != nil {
			person.Files[0] = person.Files[0][strings.LastIndexByte(person.Files[0], '\\')+1:]
		}
	}},
	{`a checkbox's value is the page's choice; a tool sends "true", which Go's binders read, and for a document's boolean also "false"`, func(person, tool *seen) {
		if person.Form.Has("urgent") {
			person.Form.Set("urgent", "true")
		} else if tool.Form.Get("urgent") == "false" {
			tool.Form.Del("urgent")
		}
	}},
}

// mayBeRefused reports whether an input is one that a tool refuses on purpose, since the route
// could not tell it from another: a path value with a slash, or a write whose filter is empty.
func mayBeRefused(a action, input map[string]any) bool {
	tags, hasTags := input["tags"].([]string)
	isEmpty := hasTags && len(tags) == 0
	return strings.Contains(input["id"].(string), "/") || a.method != "GET" && isEmpty || a.method == "DELETE" && input["q"] == ""
}

var (
	words = []string{
		"plain", "Lée, Ann", "회의", "نص", "😀", "a+b", "a b", "50%", "%2F", "a&b=c", "a?b#c", "a/b", `"q"`, `back\slash`, "a;b", "[0]", "<b>", "it's", "a:b@c", " edge ", "null",
	}
	numbers     = []json.Number{"0", "-1", "2147483648", "9007199254740993", "1234567890123456789"}
	cookieLines = []string{
		"session=%d; Path=/; HttpOnly", `prefs={"a":%d}; Path=/`, "name=Zoë%d; Path=/", "user[id]=%d; Path=/", `quoted="a %d"; Path=/app`,
		"session=%d; Path=/; Max-Age=0", "narrow=%d", "narrow=%d; Max-Age=0", "narrow2=%d; Path=things", "narrow3=%d; Path=/app/things; SameSite=Strict",
	}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// inputFor returns an action's input, and the part of it that is a JSON body.
func inputFor(random *rand.Rand, a action) (input, body map[string]any) {
	text := func() string { return pick(random, words) + pick(random, []string{"", "", "\n"}) + pick(random, words) }
	list := func() []string { return []string{pick(random, words), pick(random, words)}[:random.IntN(3)] }
	input, body = map[string]any{"id": pick(random, words)}, map[string]any{}
	if random.IntN(2) == 0 {
		input["q"] = pick(random, []string{text(), text(), ""})
	}
	if random.IntN(2) == 0 {
		input["tags"] = list()
	}
	switch a.kind {
	case "json":
		body = map[string]any{"title": text(), "labels": list(), "count": pick(random, numbers), "due": pick(random, []any{nil, "soon"})}
		body["extra"] = pick(random, []any{pick(random, numbers[:3]), map[string]any{"k": nil}, []any{}, json.Number("0.1")})
		maps.Copy(input, body)
		if digits := body["count"].(json.Number); len(digits) > 15 {
			input["count"] = string(digits) // A host would round it, so the bundle has the agent put it in quotes.
		}
	case "multipart":
		input["file"] = map[string]string{"name": strings.ReplaceAll(pick(random, words), "/", "") + ".txt", "mediaType": "text/plain", "text": text()}
		fallthrough
	case "form":
		input["title"], input["labels"], input["urgent"] = text(), list(), random.IntN(2) == 0
	}
	return input, body
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func TestTwins(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	for seed, router := range slices.Sorted(maps.Keys(routers)) {
		t.Run(router, func(t *testing.T) {
			t.Parallel()
			s, actions := newSite(t, router)
			// The two names of one host have separate cookies.
			agent := webmcptest.Open(t, s.URL)
			person := agent.NewTab(strings.Replace(s.URL, "127.0.0.1", "localhost", 1))
			agent.Wait(`document.modelContext.getTools().then((tools) => tools.length > 0)`)
			random, compared := rand.New(rand.NewPCG(uint64(seed), 1)), 0
			for i := range *rounds * len(actions) {
				if s.compare(t, person, agent, actions[i%len(actions)], random) {
					compared++
				}
			}
			if t.Logf("compared %d of %d actions; the tool refused the rest", compared, *rounds*len(actions)); compared < *rounds*len(actions)/2 {
				t.Error("too few were compared")
			}
		})
	}
}

// compare takes an action in both ways, unless the tool refuses it.
func (s *site) compare(t *testing.T, person, agent *webmcptest.Page, a action, random *rand.Rand) bool {
	input, body := inputFor(random, a)
	lines := []string{fmt.Sprintf(pick(random, cookieLines), random.IntN(100)), fmt.Sprintf(pick(random, cookieLines), random.IntN(100))}
	s.cookies <- lines
	result := agent.Call(a.tool, encode(input))
	if result.Error != nil {
		<-s.cookies
		if result.Error.Code != webmcp.CodeInvalidInput || !mayBeRefused(a, input) {
			t.Errorf("%s %s: %v", a.tool, encode(input), result.Error)
		}
		return false
	}
	byTool := s.next()

	s.cookies <- lines
	json := ""
	if a.kind == "json" {
		json = encode(body)
	}
	person.Eval(fmt.Sprintf(`act("/app/things", %q, %q, %s, %s)`, a.method, a.kind, encode(input), encode(json)))
	byPerson := s.next()

	for _, difference := range meant {
		difference.remove(&byPerson, &byTool)
	}
	byPerson.isEscaped, byTool.isEscaped = false, false
	if !reflect.DeepEqual(byPerson, byTool) {
		t.Errorf("%s %s\nperson: %+v\ntool:   %+v", a.tool, encode(input), byPerson, byTool)
	}
	const kept = `cookiesAt(["/", "/app/x", "/app/things/x", "/app/webmcp/call/x"])`
	if want, got := person.Eval(kept), agent.Eval(kept); got != want {
		t.Errorf("after %q the browser has the cookies\n%s; want\n%s", lines, got, want)
	}
	return true
}

func (s *site) next() seen {
	got := <-s.requests
	<-got.ctx.Done()
	got.Ended, got.ctx = got.ctx.Err(), nil
	return got
}
