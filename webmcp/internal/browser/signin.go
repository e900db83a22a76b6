package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

// AddHeader sets headers on each request to one origin. Other origins never get them, even by a redirect.
func (t *Tab) AddHeader(origin string, header http.Header) error {
	err := chromedp.Listen(t.Context, func(event any) {
		paused, ok := event.(*fetch.EventRequestPaused)
		if !ok {
			return
		}
		next := fetch.ContinueRequestParams{RequestID: paused.RequestID}
		for name, value := range paused.Request.Headers {
			if header.Values(name) == nil {
				next.Headers = append(next.Headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
			}
		}
		for name, values := range header {
			next.Headers = append(next.Headers, &fetch.HeaderEntry{Name: name, Value: strings.Join(values, ", ")})
		}
		// A listener must not wait for a command. This one fails only if the request has been abandoned.
		go func() { _, _ = chromedp.Call(t.Context, fetch.ContinueRequest, next) }()
	})
	if err == nil {
		_, err = chromedp.Call(t.Context, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: origin + "/*"}}})
	}
	return err
}

// SeedLocalStorage stores items before the scripts of each page of an origin run, until stop is called.
func (t *Tab) SeedLocalStorage(origin string, items map[string]string) (stop func(), err error) {
	arguments, _ := json.Marshal([]any{origin, items}) // strings always encode
	source := fmt.Sprintf("(%s)(...%s)", pageScript("storage.ts"), arguments)
	added, err := chromedp.Call(t.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	return func() {
		params := page.RemoveScriptToEvaluateOnNewDocumentParams(added)
		_, _ = chromedp.Call(t.Context, page.RemoveScriptToEvaluateOnNewDocument, params) // fails only if the tab has gone
	}, err
}

// SessionCookies returns the cookies that the browser will delete when it ends.
func (t *Tab) SessionCookies() (session []*network.Cookie, err error) {
	all, err := chromedp.Call(t.Context, storage.GetCookies, storage.GetCookiesParams{})
	for _, cookie := range all.Cookies {
		if cookie.Session {
			session = append(session, cookie)
		}
	}
	return session, err
}

// KeepCookies stores cookies with an expiry, so that they stay in the browser's profile.
func (t *Tab) KeepCookies(cookies []*network.Cookie, until time.Time) error {
	if len(cookies) == 0 {
		return nil
	}
	var params storage.SetCookiesParams
	for _, c := range cookies {
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			PartitionKey: c.PartitionKey, Expires: cdp.TimeSinceEpoch(until.Unix()),
		})
	}
	_, err := chromedp.Call(t.Context, storage.SetCookies, params)
	return err
}
