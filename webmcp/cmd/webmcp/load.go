package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

// quiet is how long a list of tools must stand still to count as complete.
const quiet = 250 * time.Millisecond

var errViewNotOpened = errors.New("did not open")

// load opens the page and any views, and waits for the tool to be called or else for the whole list.
func (c *command) load(tab *browser.Tab) (*network.Response, error) {
	response, err := c.navigate(tab)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", c.url.Redacted(), err)
	}
	if response == nil {
		response = &network.Response{URL: c.url.String()}
	}
	if response.Status < 400 {
		if err := c.openViews(tab); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(tab.Context, c.wait)
	defer cancel()
	if c.tool != "" {
		_ = tab.Await(ctx, func() bool { return slices.Contains(tab.Names(), c.tool) }) // call reports its absence
		return response, tab.Context.Err()
	}
	_ = tab.Await(ctx, func() bool { return len(tab.Names()) > 0 }) // none is an answer too
	for seen := []string(nil); !slices.Equal(seen, tab.Names()) && ctx.Err() == nil; time.Sleep(quiet) {
		seen = tab.Names()
	}
	return response, tab.Context.Err()
}

// navigate loads the page with the credentials that the flags give.
func (c *command) navigate(tab *browser.Tab) (*network.Response, error) {
	for _, cookie := range c.cookies {
		params := network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: c.url.String(), Path: "/"}
		if _, err := chromedp.Call(tab.Context, network.SetCookie, params); err != nil {
			return nil, fmt.Errorf("setting the cookie %s: %w", cookie.Name, err)
		}
	}
	if len(c.header) > 0 {
		if err := tab.AddHeader(originOf(c.url), c.header); err != nil {
			return nil, err
		}
	}
	if len(c.localStorage) > 0 {
		stop, err := tab.SeedLocalStorage(originOf(c.url), c.localStorage)
		if err != nil {
			return nil, err
		}
		defer stop() // from then on, the page may replace a token
	}
	return chromedp.Run(tab.Context, chromedp.NavigateResponse(c.url.String()))
}

func (c *command) openViews(tab *browser.Tab) error {
	for _, view := range c.views {
		ctx, cancel := context.WithTimeout(tab.Context, c.wait)
		err := tab.Await(ctx, func() bool { return slices.Contains(tab.Names(), "open_view") })
		cancel()
		if err != nil {
			return fmt.Errorf("%w as open_view, with which to open %q", browser.ErrNoTool, view)
		}
		result, err := tab.OpenView(tab.Context, view)
		if err != nil {
			return err
		}
		if result.Error != nil {
			return fmt.Errorf("the view %q %w. %s", view, errViewNotOpened, result.Error.Message)
		}
	}
	return nil
}
