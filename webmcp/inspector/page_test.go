package inspector_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/inspector"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type page struct {
	*webmcptest.Page
	t *testing.T
}

func (s *site) open(t *testing.T, hash string) page {
	return page{webmcptest.Open(t, s.URL+"/inspector/"+hash, "--disable-features=WebMCP"), t}
}

// shows waits until each text can be seen.
func (p page) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.Wait(fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
}

func (p page) screenshot(name string) {
	for _, scheme := range []string{"dark", "light"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(p.Context(), emulation.SetEmulatedMedia, media); err != nil {
			p.t.Fatal(err)
		}
		p.Screenshot(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), p.t.TempDir()), "inspector-"+name+"-"+scheme+".png"))
	}
}

func TestAWrongEnvelopeAndAMisnamedFieldCanBeDiagnosed(t *testing.T) {
	t.Parallel()
	s := newSite(t, inspector.Options{})
	p := s.open(t, "")
	p.shows("4 tools at /webmcp/", "A page with no scope", "bookmark")
	p.screenshot("overview")

	p.Click(`a[href="#tools/get_bookmark"]`)
	p.Click("button.primary")
	p.shows("did not have these fields", "title", "GET /api/bookmarks/1 → 200", `"name": "<img src=x onerror=alert(1)>"`)
	p.screenshot("tool")

	p.Click(`a[href="#calls"]`)
	s.call("add_bookmark", `{"link":"go.dev"}`)
	s.call("add_bookmark", `{"url":"https://go.dev"}`)
	p.Click(`a[href="#calls/3"]`)
	p.shows("OUTCOME_UNKNOWN", "members [ok message]", "webmcp.ReadReply", `"ok": true`)
	p.Resize(1280, 960)
	p.screenshot("call")

	p.Click(`a[href="#failures"]`)
	p.shows("INVALID_INPUT × 1", "link × 1")
	p.screenshot("failures")

	p.Navigate(s.URL + "/inspector/?phone#tools/session.start")
	p.Resize(390, 760)
	p.shows("rejects a dot")
	p.screenshot("phone")
	if problems := p.ConsoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}

func TestAWrongEndpointCanBeDiagnosed(t *testing.T) {
	t.Parallel()
	p := newSite(t, inspector.Options{Endpoint: "/tools"}).open(t, "#tools/get_bookmark")
	p.shows("GET /tools/tools.json answered 404")
	p.Click("button.primary")
	p.shows("POST /tools/call/get_bookmark answered 404, and the inspector recorded no call")
}

func TestAQuestionIsShownBeforeAWriteRuns(t *testing.T) {
	t.Parallel()
	s := newSite(t, inspector.Options{})
	p := s.open(t, "#tools/delete_bookmark")
	for want, answer := range []string{".output button:not(.primary)", ".output button.primary"} {
		p.shows("Run this write")
		p.Click("button.caution")
		p.shows("Delete bookmark 1?")
		p.Click(answer)
		p.Wait(`!document.querySelector("button.caution").disabled`)
		if got := s.deleted.Load(); got != int64(want) {
			t.Errorf("after a click on %s, the tool has run %d times", answer, got)
		}
	}
}

func TestAPastedHeaderIsSent(t *testing.T) {
	t.Parallel()
	p := newSite(t, inspector.Options{}).open(t, "#tools/get_bookmark")
	for header, want := range map[string]string{"X-Api-Key: hunter-22": "X-Api-Key: [secret]", "Bearer abc": "as Name: value", "Cookie: a=b": "cannot set the header Cookie"} {
		p.shows("Run")
		p.Eval(fmt.Sprintf(`document.querySelector("[type=password]").value = %q`, header))
		p.Click("button.primary")
		p.Wait(fmt.Sprintf("document.body.textContent.includes(%q)", want))
	}
}

func TestTheCurlCommandKeepsItsInputAsText(t *testing.T) {
	t.Parallel()
	s := newSite(t, inspector.Options{})
	const tag = "it's $(echo run) `echo run` \\"
	s.call("add_bookmark", fmt.Sprintf(`{"url":"https://go.dev","tags":[%q]}`, tag))
	p := s.open(t, "#calls/1")
	p.shows("Copy as curl")
	var command string
	_ = json.Unmarshal([]byte(p.Eval(`document.querySelector("details pre").textContent`)), &command)
	printed, err := exec.CommandContext(t.Context(), "sh", "-c", `curl() { printf '%s\0' "$@"; }; `+command).Output()
	arguments := strings.Split(string(printed), "\x00")
	var sent NewBookmark
	if err != nil || len(arguments) != 9 || arguments[3] != s.URL+"/webmcp/call/add_bookmark" || json.Unmarshal([]byte(arguments[7]), &sent) != nil || sent.Tags[0] != tag {
		t.Errorf("%s\ngives curl the arguments %q (%v)", command, arguments, err)
	}
}
