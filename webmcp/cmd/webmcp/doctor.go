package main

import (
	_ "embed"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/schema/shape"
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
	// WrongReply says how the endpoint answered, if that was not as a registry does.
	WrongReply string
}

func (c *command) doctor(tab *browser.Tab) error {
	e, err := c.examine(tab)
	if err != nil {
		return err
	}
	findings := e.diagnose()
	var tried []string
	if c.try {
		if tried, err = c.tryTools(tab, &findings); err != nil {
			return err
		}
	}
	advice := append([]string{}, e.manifest().Advice()...)
	for _, name := range tab.Names() {
		if warning := tab.RoundingWarning(name); warning != "" {
			advice = append(advice, warning)
		}
	}
	switch {
	case c.json:
		err = c.print(map[string]any{"url": e.URL, "tools": append([]string{}, tab.Names()...), "tried": append([]string{}, tried...), "findings": findings, "advice": advice})
	case len(findings) == 0:
		say(c.stdout, "No faults. Tools: %d.", len(e.tools))
	default:
		for _, f := range findings {
			say(c.stdout, "%s: %s", f.Kind, f.Message)
		}
	}
	if !c.json {
		if c.try {
			say(c.stdout, "Tried: %q", tried)
		}
		for _, message := range advice {
			say(c.stdout, "advice: %s", message)
		}
	}
	if err == nil && len(findings) > 0 {
		return errFault
	}
	return err
}

// tryTools calls each read-only tool that needs no input, and reports those that fail or have a warning.
func (c *command) tryTools(tab *browser.Tab, found *findings) (tried []string, _ error) {
	for _, tool := range tab.Tools() {
		if input, err := shape.Parse(tool.InputSchema); !tool.Hints.ReadOnly || err == nil && len(input.Required) > 0 {
			continue
		}
		id, err := tab.Invoke(tab.Context, tool.Name, c.input)
		if err != nil {
			return nil, err
		}
		if prompt, _ := tab.Answer(tab.Context, id, tool.Name, browser.Decline, nil); prompt != nil {
			continue // it needs the person
		}
		_, result, err := tab.Outcome(tab.Context, id)
		switch tried = append(tried, tool.Name); {
		case err != nil:
			return nil, fmt.Errorf("calling %s: %w", tool.Name, err)
		case result.Error != nil:
			found.add("call", "%s failed with %v", tool.Name, result.Error)
		case result.Warning != "":
			found.add("call", "%s has a warning: %s", tool.Name, result.Warning)
		}
	}
	return tried, nil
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
