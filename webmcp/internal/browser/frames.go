package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	protocol "github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"
)

// A document is what the tab's own frame has loaded. The frames within it come and go with it.
type document struct {
	frame  cdp.FrameID
	loader cdp.LoaderID
}

// navigated drops the tools of the document that a frame has left.
func (t *Tab) navigated(event *page.EventFrameNavigated) {
	t.forget(event.Frame.ID)
	if event.Frame.ParentID != "" {
		return
	}
	// For a page that returns from the back/forward cache, the browser can announce the page's own
	// tools again, but not those of its frames.
	t.framesLeft[t.top.loader] = t.tools
	t.top, t.tools = document{event.Frame.ID, event.Frame.LoaderID}, map[toolKey]*protocol.Tool{}
	t.parsing = event.Type != page.NavigationTypeBackForwardCacheRestore
	if !t.parsing {
		maps.Copy(t.tools, t.framesLeft[t.top.loader])
		go t.relist()
	}
}

func (t *Tab) forget(frame cdp.FrameID) {
	maps.DeleteFunc(t.tools, func(key toolKey, _ *protocol.Tool) bool { return key.frame == frame })
}

// relist has the browser announce its tools again. A failure means that the tab has closed.
func (t *Tab) relist() {
	_, _ = chromedp.Call(t.Context, protocol.Disable, cdp.Empty{})
	_, _ = chromedp.Call(t.Context, protocol.Enable, cdp.Empty{})
}

// evaluateIn returns the text that a script gives. It sees a frame's document, but not its variables.
func evaluateIn(ctx context.Context, frame cdp.FrameID, script string) (string, error) {
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "webmcp"})
	if err != nil {
		return "", err
	}
	reply, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: script, ContextID: world.ExecutionContextID})
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", fmt.Errorf("in the page: %s", describe(reply.ExceptionDetails.Exception))
	}
	var text string
	err = json.Unmarshal(reply.Result.Value, &text)
	return text, err
}

// FrameOf returns the URL of the document that offers a tool, waiting for it to be offered.
func (t *Tab) FrameOf(ctx context.Context, name string) (string, error) {
	tool, err := t.awaitTool(ctx, name)
	if err != nil {
		return "", err
	}
	return evaluateIn(ctx, tool.FrameID, "location.href")
}
