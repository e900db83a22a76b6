package inspector_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/inspector"
)

func TestOnlyThisMachineIsAnswered(t *testing.T) {
	s := newSite(t, inspector.Options{})
	for _, test := range []struct {
		header, value string
		want          int
	}{
		{"Host", "127.0.0.1:80", 200}, {"Host", "[::1]:80", 200}, {"Host", "app.localhost", 200}, {"Peer", "[::1]:9", 200},
		{"Sec-Fetch-Site", "same-origin", 200}, {"Origin", "http://localhost:8080", 200},
		{"Host", "example.com", 403}, {"Host", "notlocalhost", 403}, {"Peer", "192.0.2.1:9", 403}, {"Peer", "@", 403},
		{"X-Forwarded-For", "192.0.2.1", 403}, {"X-Forwarded-Host", "a", 403}, {"Forwarded", "for=a", 403}, {"X-Real-IP", "a", 403}, {"Via", "a", 403},
		{"Sec-Fetch-Site", "same-site", 403}, {"Origin", "http://localhost:3000", 403}, {"Origin", "null", 403},
	} {
		if got := s.serve("GET", "/inspector/calls.json", "", test.header, test.value).Code; got != test.want {
			t.Errorf("with %s: %s, the status is %d; want %d", test.header, test.value, got, test.want)
		}
	}
}

func TestAllowReplacesTheRule(t *testing.T) {
	s := newSite(t, inspector.Options{Allow: func(req *http.Request) bool { return req.Header.Get("Role") == "admin" }})
	if admin, local := s.serve("GET", "/inspector/", "", "Peer", "192.0.2.1:9", "Role", "admin"), s.serve("GET", "/inspector/", ""); admin.Code != 200 || local.Code != 403 {
		t.Errorf("a remote admin gets %d, and a local stranger %d; want 200 and 403", admin.Code, local.Code)
	}
}

func TestNoSecretCookieOrCredentialIsKept(t *testing.T) {
	s := newSite(t, inspector.Options{})
	s.call("session.start", `{"name":"Ada","pin":"hunter-pin","password":"hunter-word"}`, "Idempotency-Key", "hunter-idempotency",
		"Cookie", "theme=dark; session=hunter-cookie", "Authorization", "Bearer hunter-bearer", "X-Workspace-Pass", "hunter-pass")
	s.call("session.start", `{"name":"Ada","pni":"hunter-pin"}`)
	kept := s.get("call.json?id=1") + s.get("call.json?id=2") + s.get("calls.json")
	contains(t, kept, `"URL":"/api/sessions"`, "Ada", "tab=news", `"Authorization":["[secret]"]`, `"X-Total-Count":["12"]`, `"Outcome":"done"`)
	if strings.Contains(kept, "hunter") {
		t.Errorf("a secret is in %s", kept)
	}
}

type news struct {
	FirstID int
	Calls   []struct{ ID int }
	Stats   map[string]struct {
		Calls, Repaired  int
		Failures, Fields map[string]int
	}
}

func (s *site) news(t *testing.T) (n news) {
	if err := json.Unmarshal([]byte(s.get("calls.json")), &n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestMemoryIsBounded(t *testing.T) {
	s := newSite(t, inspector.Options{})
	for i := range 600 {
		s.call(fmt.Sprint("tool", i), `{}`)
		s.call("get_bookmark", fmt.Sprintf(`{"id":1,"field%d":1}`, i))
	}
	n := s.news(t)
	if len(n.Calls) != 500 || n.FirstID != 701 || len(n.Stats) != 2 || len(n.Stats["get_bookmark"].Fields) != 51 || n.Stats["get_bookmark"].Calls != 600 {
		t.Errorf("kept %d calls from %d, and the statistics %v", len(n.Calls), n.FirstID, n.Stats)
	}
	contains(t, s.get("call.json?id=700"), "no longer kept")
	contains(t, s.get("call.json?id=701"), `"id":701`, "tool350")

	large := `{"url":"https://example.com","tags":["` + strings.Repeat("<", 40_000) + `"]}` // which JSON writes in six bytes each
	for range 80 {
		s.call("add_bookmark", large)
	}
	total := 0
	for _, call := range s.news(t).Calls {
		total += len(s.get(fmt.Sprint("call.json?id=", call.ID)))
	}
	if total < 15<<20 || total > 17<<20 {
		t.Errorf("the calls that are kept have %d bytes; want about 16 MiB", total)
	}
}

func TestFailuresAreCounted(t *testing.T) {
	s := newSite(t, inspector.Options{})
	for _, input := range []string{`{"url":"x","tags":[{},{}]}`, `{"tags":[{}]}`, `{"url":"https://a.example","tags":"[\"a\"]"}`} {
		s.call("add_bookmark", input)
	}
	const want = "{3 1 map[INVALID_INPUT:2 OUTCOME_UNKNOWN:1] map[tags[]:2 url:2]}"
	if got := fmt.Sprint(s.news(t).Stats["add_bookmark"]); got != want {
		t.Errorf("the statistics are %s; want %s", got, want)
	}
}
