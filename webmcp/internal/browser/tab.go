package browser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	protocol "github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"
)

// A Tab is one page, and what it has told the protocol.
type Tab struct {
	// Context runs chromedp actions in the tab.
	Context context.Context
	// Close closes the tab; for the first, it ends the browser.
	Close func()

	mu        sync.Mutex
	changed   chan struct{} // closed, and replaced, at each event
	tools     map[toolKey]*protocol.Tool
	responses map[string]*protocol.EventToolResponded
	problems  []string
	progress  []Progress
	top       document
	// framesLeft has the tools that were in the frames of each earlier document.
	framesLeft map[cdp.LoaderID]map[toolKey]*protocol.Tool
	// calls has the frame of each call that was begun here.
	calls map[string]cdp.FrameID
	// loads counts the documents that have finished loading.
	loads int
	// parsing reports that the page's deferred scripts and modules have yet to run.
	parsing bool
	// confirming is the message of the window.confirm that holds the page up, or nil.
	confirming *string
}

type toolKey struct {
	frame cdp.FrameID
	name  string
}

// Start starts a headless browser with WebMCP on. Each flag, written --name or
// --name=value, replaces the default of that name.
func Start(ctx context.Context, flags []string) (*Tab, error) { return start(ctx, flags) }

func start(ctx context.Context, flags []string, more ...chromedp.ExecAllocatorOption) (*Tab, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1280, 800),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("enable-features", "WebMCP"),
		// The browser's own interface is made of pages too, which slow its start.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton"),
		// This keeps frames from other origins in the page's process. The protocol tells of another
		// process only once it is running, and never of the tools that its inner frames have by then.
		// A profile that is kept may be signed in to real sites, so it does not give up that defence.
		chromedp.Flag("disable-site-isolation-trials", !slices.ContainsFunc(flags, namesProfile)),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium refuses root otherwise
	for _, flag := range flags {
		name, value, valued := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case !valued || value == "false":
			options = append(options, chromedp.Flag(name, !valued))
		case strings.HasPrefix(name, "remote-debugging-"):
			// Given a port by name, chromedp gives up its pipe. The browser can serve both.
			options = append(options, chromedp.Flag(name+"="+value, true))
		default:
			options = append(options, chromedp.Flag(name, value))
		}
	}
	allocator, release := chromedp.NewExecAllocator(ctx, append(options, more...)...)
	tab, err := open(allocator, release)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return tab, nil
}

func namesProfile(flag string) bool {
	return strings.HasPrefix(strings.TrimLeft(flag, "-"), "user-data-dir=")
}

// NewTab opens another tab, with the same cookies.
func (t *Tab) NewTab() (*Tab, error) { return open(t.Context, func() {}) }

func open(parent context.Context, release func(), options ...chromedp.ContextOption) (*Tab, error) {
	ctx, cancel := chromedp.NewContext(parent, options...)
	t := &Tab{
		Context: ctx, changed: make(chan struct{}),
		tools: map[toolKey]*protocol.Tool{}, framesLeft: map[cdp.LoaderID]map[toolKey]*protocol.Tool{},
		calls: map[string]cdp.FrameID{}, responses: map[string]*protocol.EventToolResponded{},
	}
	t.Close = sync.OnceFunc(func() {
		if chromedp.FromContext(ctx).Browser != nil { // if none started, cancel would wait for ever after this
			graceful, stop := context.WithTimeout(ctx, 5*time.Second) // lets a profile be saved
			defer stop()
			_ = chromedp.Cancel(graceful)
		}
		cancel()
		release()
	})
	err := chromedp.Listen(ctx, t.hear)
	if err == nil {
		if _, err = chromedp.Call(ctx, protocol.Enable, cdp.Empty{}); err != nil {
			err = fmt.Errorf("this browser has no WebMCP; install a newer one (%w)", err)
		}
	}
	if err == nil {
		listen := page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript("progress.ts") + "()"}
		_, err = chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, listen)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tab) hear(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case *protocol.EventToolsAdded:
		for _, tool := range event.Tools {
			t.tools[toolKey{tool.FrameID, tool.Name}] = tool
		}
	case *protocol.EventToolsRemoved:
		for _, tool := range event.Tools {
			delete(t.tools, toolKey{tool.FrameID, tool.Name})
		}
	case *protocol.EventToolResponded:
		if t.responses[event.InvocationID] == nil { // a navigation can send a second, empty one
			t.responses[event.InvocationID] = event
		}
	case *page.EventDomContentEventFired:
		t.parsing = false
	case *page.EventLoadEventFired:
		t.loads++
	case *page.EventJavascriptDialogOpening:
		if event.Type == "confirm" {
			t.confirming = &event.Message
		}
	case *page.EventJavascriptDialogClosed:
		t.confirming = nil
	case *page.EventFrameDetached:
		t.forget(event.FrameID)
	case *page.EventFrameNavigated:
		t.navigated(event)
	default:
		if message, ok := event.(*runtime.EventConsoleAPICalled); ok {
			if report, ok := progressIn(message); ok {
				t.progress = append(t.progress, report)
			}
		}
		if problem := consoleProblem(event); problem != "" {
			t.problems = append(t.problems, problem)
		}
		return
	}
	close(t.changed)
	t.changed = make(chan struct{})
}

// Await returns when done, which it asks after each event, reports true.
func (t *Tab) Await(ctx context.Context, done func() bool) error {
	for {
		t.mu.Lock()
		changed := t.changed
		t.mu.Unlock()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Problems returns the console's warnings and errors since it was last called.
func (t *Tab) Problems() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	problems := slices.Clone(t.problems)
	t.problems = nil
	return problems
}
