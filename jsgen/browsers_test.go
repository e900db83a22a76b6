package jsgen_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// Starting a browser costs more than most tests do, so each is lent to one test after another.
// A test's site has a port of its own, which keeps apart all that a page stores except its cookies.
var browsers = struct {
	sync.Mutex
	idle    map[string][]*lentBrowser // by their flags
	closers []func()
}{idle: map[string][]*lentBrowser{}}

// A lentBrowser reports to the test that has it at present.
type lentBrowser struct {
	testing.TB
	blank *webmcptest.Page
}

// Cleanup closes a test's tabs when the test ends, and the browser when all of them have.
func (b *lentBrowser) Cleanup(closeTab func()) {
	if b.blank != nil {
		b.TB.Cleanup(closeTab)
		return
	}
	browsers.Lock()
	defer browsers.Unlock()
	browsers.closers = append(browsers.closers, closeTab)
}

func TestMain(m *testing.M) {
	m.Run()
	for _, closeBrowser := range browsers.closers {
		closeBrowser()
	}
}

// openPage is webmcptest.Open, in a browser that an earlier test may have used.
func openPage(t *testing.T, url string, flags ...string) *webmcptest.Page {
	t.Helper()
	kind, b := strings.Join(flags, " "), &lentBrowser{}
	browsers.Lock()
	if idle := browsers.idle[kind]; len(idle) > 0 {
		b, browsers.idle[kind] = idle[0], idle[1:]
	}
	browsers.Unlock()
	b.TB = t
	if b.blank == nil {
		b.blank = webmcptest.Open(b, "about:blank", flags...)
	}
	t.Cleanup(func() {
		if _, err := chromedp.Call(b.blank.Context(), network.ClearBrowserCookies, cdp.Empty{}); err != nil || t.Failed() {
			return
		}
		browsers.Lock()
		defer browsers.Unlock()
		browsers.idle[kind] = append(browsers.idle[kind], b)
	})
	return b.blank.NewTab(url)
}
