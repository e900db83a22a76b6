package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

// sessionLifetime is how long a saved profile keeps a cookie that a browser would delete as it closes.
const sessionLifetime = 30 * 24 * time.Hour

// configDir is a variable so that tests leave the user's own alone.
var configDir = os.UserConfigDir

// originOf writes an origin as a browser does.
func originOf(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// savedProfile returns the directory in which login keeps the profile for the page's origin.
func (c *command) savedProfile() (string, error) {
	dir, err := configDir()
	return filepath.Join(dir, "webmcp", "profiles", strings.NewReplacer("://", "_", ":", "_").Replace(originOf(c.url))), err
}

// login shows the page, and saves the browser's profile once the user presses Enter or closes the window.
func (c *command) login(ctx context.Context) error {
	dir, err := c.savedProfile()
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	flags := append([]string{"--user-data-dir=" + dir}, c.browserFlags...)
	cookies, err := c.waitForSignIn(ctx, append([]string{"--headless=false", "--hide-scrollbars=false"}, flags...))
	if err != nil {
		return err
	}
	// The browser has deleted its session cookies by now, so another one puts them back.
	tab, err := startBrowser(ctx, flags)
	if err != nil {
		return err
	}
	defer tab.Close()
	if err := tab.KeepCookies(cookies, time.Now().Add(sessionLifetime)); err != nil {
		return err
	}
	say(c.stdout, "Later commands for %s will use this profile. To forget it, delete %s", originOf(c.url), dir)
	return nil
}

// waitForSignIn returns the session cookies that the browser had at the end.
func (c *command) waitForSignIn(ctx context.Context, flags []string) (cookies []*network.Cookie, err error) {
	tab, err := startBrowser(ctx, flags)
	if err != nil {
		return nil, fmt.Errorf("%w\nlogin needs a display; with none, use --cookie, --header or --local-storage", err)
	}
	defer tab.Close()
	if _, err := chromedp.Run(tab.Context, chromedp.NavigateResponse(c.url.String())); err != nil {
		return nil, fmt.Errorf("loading %s: %w", c.url.Redacted(), err)
	}
	say(c.stderr, "Sign in, then press Enter here or close the window.")
	entered := make(chan struct{})
	go func() {
		if _, err := bufio.NewReader(c.stdin).ReadString('\n'); err == nil {
			close(entered)
		}
	}()
	for {
		select {
		case <-entered:
			return tab.SessionCookies()
		case <-time.After(200 * time.Millisecond):
		}
		latest, err := tab.SessionCookies()
		if err != nil { // the window has been closed
			return cookies, ctx.Err()
		}
		cookies = latest
	}
}

// start starts a browser, with the profile that login has saved unless a flag says who is signed in.
func (c *command) start(ctx context.Context) (_ *browser.Tab, end func(), _ error) {
	dir, err := c.savedProfile()
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil || c.hasProfile || len(c.cookies)+len(c.header)+len(c.localStorage) > 0 {
		tab, err := startBrowser(ctx, c.browserFlags)
		return tab, func() { tab.Close() }, err
	}
	say(c.stderr, "Using the profile that webmcp login saved in %s", dir)
	tab, err := startBrowser(ctx, append([]string{"--user-data-dir=" + dir}, c.browserFlags...))
	if err != nil {
		return nil, nil, errors.Join(err, errors.New("only one command at a time can use a profile"))
	}
	return tab, func() {
		defer tab.Close()
		// The site may have renewed its session. If this fails, the next command finds that it is signed out.
		cookies, _ := tab.SessionCookies()
		_ = tab.KeepCookies(cookies, time.Now().Add(sessionLifetime))
	}, nil
}
