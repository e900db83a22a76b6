// Package limitedhost runs the examples' tests in a stand-in for a browser that limits a page's tools.
package limitedhost

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// A Page has the stand-in as its only WebMCP. Scripts find its counts in window.host.
type Page struct {
	*webmcptest.Page
	t *testing.T
}

// Open loads url. The flags go to the browser.
func Open(t *testing.T, url string, flags ...string) Page {
	t.Helper()
	p := webmcptest.Open(t, "about:blank", append([]string{"--enable-features="}, flags...)...)
	source, err := os.ReadFile("../../jsgen/testdata/limited-host.js")
	if err == nil {
		_, err = chromedp.Call(p.Context(), page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: string(source)})
	}
	if err != nil {
		t.Fatal(err)
	}
	p.Navigate(url)
	return Page{p, t}
}

// Call calls a tool through the stand-in, once it is listed. If the page has passed a limit, the test ends.
func (p Page) Call(name, input string) (result webmcp.Result) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`host.off || host.definition(%q)`, name))
	if err := json.Unmarshal([]byte(p.Eval(fmt.Sprintf(`host.call(%q, %s)`, name, input))), &result); err != nil {
		p.t.Fatal(err)
	}
	return result
}
