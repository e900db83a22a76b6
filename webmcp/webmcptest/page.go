package webmcptest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

const defaultTimeout = 30 * time.Second

// A Page is a tab of a headless Chromium. Each of its steps waits for up to 30 seconds,
// unless [Page.SetTimeout] says otherwise.
type Page struct {
	t       testing.TB
	tab     *browser.Tab
	timeout time.Duration

	warnedOfLimits bool
}

// Open loads url in a browser with native WebMCP. The browser is the one that WEBMCP_BROWSER
// names, or else the one on PATH or in its usual place; if there is none the test is skipped.
//
// Each call gets a browser context of its own, like an incognito window, with empty cookies,
// storage and cache. That ends with the test. The browser is kept for a later call with the
// same flags, and ends with the test binary.
//
// Flags go to the browser. "--enable-features=" turns WebMCP off, and "--headless=false" shows
// the window. With that flag, "--user-data-dir", "--load-extension" or a debugging port, the test
// has a browser and a profile of its own.
func Open(t testing.TB, url string, flags ...string) *Page {
	t.Helper()
	tab, err := browser.Borrow(context.Background(), flags)
	if errors.Is(err, browser.ErrNotFound) {
		t.Skip(err)
	}
	return load(t, tab, err, url)
}

// NewTab loads url in another tab of the same browser.
func (p *Page) NewTab(url string) *Page {
	p.t.Helper()
	tab, err := p.tab.NewTab()
	other := load(p.t, tab, err, url)
	other.timeout = p.timeout
	return other
}

func load(t testing.TB, tab *browser.Tab, err error, url string) *Page {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	p := &Page{t: t, tab: tab, timeout: defaultTimeout}
	p.Navigate(url)
	return p
}

// SetTimeout sets how long each later step may take, such as the wait for a slow call.
func (p *Page) SetTimeout(d time.Duration) { p.timeout = d }

// Context runs chromedp's actions in the page, for what its methods do not cover.
func (p *Page) Context() context.Context { return p.tab.Context }

func (p *Page) step(what string, do func(context.Context) error) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab.Context, p.timeout)
	defer cancel()
	if err := do(ctx); err != nil {
		p.t.Fatalf("%s: %v\ntools: %q\nconsole: %q", what, err, p.tab.Names(), p.tab.Problems())
	}
}

// act brings the tab to the front first, as one behind another draws nothing.
func (p *Page) act(what string, actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.step(what, func(ctx context.Context) error {
		if _, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{}); err != nil {
			return err
		}
		return chromedp.Do(ctx, actions...)
	})
}

// Navigate loads url.
func (p *Page) Navigate(url string) {
	p.t.Helper()
	p.act("loading "+url, chromedp.Navigate(url))
}

// Click clicks the first element that matches a CSS selector, once it is visible.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.act("clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Type presses the keys of text in the element that matches a CSS selector; "\r" is Enter.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.act("typing in "+selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Resize sets the size of the viewport, in CSS pixels.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.act("resizing", chromedp.EmulateViewport(int64(width), int64(height)))
}

// Eval runs JavaScript, awaits its value, and returns that as JSON; undefined is null.
func (p *Page) Eval(script string) string {
	p.t.Helper()
	var value string
	p.step("evaluating "+script, func(ctx context.Context) (err error) {
		value, err = evaluate(ctx, script)
		return err
	})
	return value
}

func evaluate(ctx context.Context, script string) (string, error) {
	value, err := chromedp.Run(ctx, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
	if err != nil || len(value) == 0 {
		return "null", err
	}
	return string(browser.Plain(value)), nil
}

// Wait returns once a JavaScript expression is truthy, across navigations too.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	p.step("waiting for "+expression, func(ctx context.Context) error {
		for last := error(nil); ; time.Sleep(10 * time.Millisecond) {
			value, err := evaluate(ctx, "(async () => !!(await ("+expression+")))()")
			if value == "true" {
				return nil
			}
			if ctx.Err() != nil {
				return errors.Join(ctx.Err(), last)
			}
			last = err
		}
	})
}

// ConsoleErrors returns the warnings, errors and uncaught exceptions since it was last
// called. A tool's own error reply and a missing favicon do not count.
func (p *Page) ConsoleErrors() []string {
	p.t.Helper()
	p.Eval("0") // events sent before this reply have arrived
	return p.tab.Problems()
}

// Screenshot writes a PNG of the viewport to path, making its directory.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	p.act("showing the tab")
	p.step("taking a screenshot", func(ctx context.Context) error {
		image, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, image, 0o644))
	})
}
