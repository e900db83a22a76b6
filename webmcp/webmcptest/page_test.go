package webmcptest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type Erase struct {
	webmcp.Tool `name:"erase" description:"Erase the note." confirm:"true"`
}

// site serves a page with the tool erase at /tools, and at / one that frames the URL in its query.
func site(t *testing.T) string {
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ Erase) (bool, error) {
		webmcp.Progress(ctx, 1, 1, "Erasing")
		return true, nil
	})
	bundle, err := jsgen.Generate(r.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	r.SetBundle(bundle)
	mux := http.NewServeMux()
	mux.Handle("/webmcp/", r)
	mux.HandleFunc("/tools", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Origin-Agent-Cluster", "?1") // which asks for a process of its own
		_, _ = io.WriteString(w, `<!doctype html><script type="module" src="/webmcp/tools.js"></script>`)
	})
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><iframe allow="tools *" width="600" height="400" src=%q></iframe>`, req.URL.RawQuery)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestToolsInFrames(t *testing.T) {
	t.Parallel()
	own, otherPort := site(t), site(t)
	otherSite := strings.Replace(otherPort, "127.0.0.1", "localhost", 1)
	page := webmcptest.Open(t, "about:blank")
	for _, frames := range [][]string{{own}, {otherPort}, {otherSite}, {otherSite, own}, {otherSite, otherSite}} {
		t.Log("through frames from", frames)
		page.Navigate(own + "/?" + strings.Join(frames, "/?") + "/tools")
		page.WaitTools("erase")
		if got, want := page.FrameOf("erase"), frames[len(frames)-1]+"/tools"; got != want {
			t.Errorf("the tool is in %s; want %s", got, want)
		}
		if result := page.Start("erase", "").Decline(); result.Error == nil {
			t.Errorf("a call that was declined gave %s", result.Data)
		}
		if result := page.Start("erase", "").Approve(); string(result.Data) != "true" {
			t.Errorf("a call that was approved gave %v", result.Error)
		}
		if reports := page.Progress(); len(reports) != 1 {
			t.Errorf("the progress is %v; want one report", reports)
		}
		call := page.Start("erase", "")
		call.Cancel()
		if result := call.Wait(); result.Error == nil || result.Error.Code != webmcp.CodeCancelled {
			t.Errorf("a call that was cancelled gave %v", result.Error)
		}
		page.Eval(`document.querySelector("iframe").remove()`)
		page.WaitTools()
	}
}

func TestAFramesToolsFollowItsPage(t *testing.T) {
	t.Parallel()
	own := site(t)
	other := strings.Replace(own, "127.0.0.1", "localhost", 1)
	page := webmcptest.Open(t, own+"/?"+other+"/tools")
	for _, origin := range []string{own, other} {
		page.WaitTools("erase")
		page.Eval(`document.querySelector("iframe").src = "` + origin + `/?about:blank"`)
		page.WaitTools()
		page.Eval(`document.querySelector("iframe").src = "` + origin + `/tools"`)
	}
	page.WaitTools("erase")
	page.Navigate(own + "/?about:blank")
	page.WaitTools()
	page.Eval("history.back()")
	page.WaitTools("erase")
}

func TestABrowserWithADebuggingPort(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	webmcptest.Open(t, site(t)+"/tools", "--remote-debugging-port=0", "--user-data-dir="+profile).WaitTools("erase")
	active, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	port, _, found := strings.Cut(string(active), "\n")
	if !found {
		t.Fatal("the browser opened no port")
	}
	reply, err := http.Get("http://127.0.0.1:" + port + "/json/list")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if tabs, _ := io.ReadAll(reply.Body); !strings.Contains(string(tabs), "/tools") {
		t.Errorf("the port lists %s; want the test's page", tabs)
	}
}

func TestWaitToolsSaysWhatDiffers(t *testing.T) {
	t.Parallel()
	s, done := &spy{TB: t}, make(chan struct{})
	page := webmcptest.Open(s, site(t)+"/tools")
	go func() {
		defer close(done)
		page.WaitTools("erase")
		page.SetTimeout(time.Millisecond)
		page.WaitTools("draw")
	}()
	if <-done; !strings.Contains(s.said, `missing: ["draw"]`+"\n"+`extra: ["erase"]`) {
		t.Errorf("the failure says %s", s.said)
	}
}
