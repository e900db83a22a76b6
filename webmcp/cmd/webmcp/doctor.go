package main

import (
	_ "embed"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

//go:embed probe.ts
var probeSource string

// An examination is all that was seen of a page.
type examination struct {
	// These come from probe.ts.
	URL                     string
	Secure, Native, Allowed bool
	Rejections              []struct{ Tool, Name, Message string }
	Removed, Forms          []string

	bundles []bundleComparison

	requested string
	public    bool
	response  *network.Response
	trials    []*cdp.OriginTrial
	tools     []webmcp.Definition
	console   []string
	sdk       struct{ Cause, Message string } // what this SDK's bundle says, if the page has it
}

// A bundleComparison says how one of the page's bundles differs from the registry that it posts to.
type bundleComparison struct {
	Endpoint      string
	Stale         []string
	OtherRegistry bool
}

func (c *command) doctor(tab *browser.Tab) error {
	e, err := c.examine(tab)
	if err != nil {
		return err
	}
	findings := e.diagnose()
	advice := append([]string{}, e.manifest().Advice()...)
	for _, name := range tab.Names() {
		if warning := tab.RoundingWarning(name); warning != "" {
			advice = append(advice, warning)
		}
	}
	switch {
	case c.json:
		err = c.print(map[string]any{"url": e.URL, "tools": append([]string{}, tab.Names()...), "findings": findings, "advice": advice})
	case len(findings) == 0:
		say(c.stdout, "No faults. Tools: %d.", len(e.tools))
	default:
		for _, f := range findings {
			say(c.stdout, "%s: %s", f.Kind, f.Message)
		}
	}
	if !c.json {
		for _, message := range advice {
			say(c.stdout, "advice: %s", message)
		}
	}
	if err == nil && len(findings) > 0 {
		return errFault
	}
	return err
}

func (c *command) examine(tab *browser.Tab) (*examination, error) {
	ctx := tab.Context
	probe := api.Transform(probeSource, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE})
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: string(probe.Code)}); err != nil {
		return nil, err
	}
	response, err := c.load(tab)
	if err != nil {
		return nil, err
	}
	e, err := chromedp.Run(ctx, chromedp.Evaluate[examination](`window[Symbol.for("webmcp.doctor")]()`))
	if err != nil {
		return nil, fmt.Errorf("examining the page: %w", err)
	}
	// A page of another library may have a __webmcp of its own, which then tells us nothing.
	e.sdk, _ = chromedp.Run(ctx, chromedp.Evaluate[struct{ Cause, Message string }](`window.__webmcp?.status?.() ?? {}`, chromedp.EvalAwaitPromise))
	tree, err := chromedp.Call(ctx, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	trials, err := chromedp.Call(ctx, page.GetOriginTrials, page.GetOriginTrialsParams{FrameID: tree.FrameTree.Frame.ID})
	e.requested, e.public, e.response, e.trials = c.url.String(), c.public, response, trials.OriginTrials
	e.tools, e.console = tab.Tools(), tab.Problems()
	// This comes last, so that its own request is not among the console's problems.
	e.bundles, _ = chromedp.Run(ctx, chromedp.Evaluate[[]bundleComparison](`window[Symbol.for("webmcp.doctor.bundles")]()`, chromedp.EvalAwaitPromise))
	return &e, err
}
