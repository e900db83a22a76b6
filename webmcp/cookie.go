package webmcp

import (
	"context"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
)

const headerClearSiteData = "Clear-Site-Data"

// SetCookie adds a cookie to the HTTP response of the call that ctx belongs to. One with no Path is
// for the whole site. A replay sets it again only for a page that has missed the first reply.
func SetCookie(ctx context.Context, cookie *http.Cookie) {
	if cookie != nil && !strings.HasPrefix(cookie.Path, "/") { // A browser would file it under the tool's own URL.
		cookie = new(*cookie)
		cookie.Path = "/"
	}
	activeCallFrom(ctx).tellBrowser([]*http.Cookie{cookie}, nil)
}

// tellBrowser adds to the response that the call, or the one that it is a part of, will get. The call may be nil.
func (c *activeCall) tellBrowser(set []*http.Cookie, clearSiteData []string) {
	if c == nil || set == nil && clearSiteData == nil {
		return
	}
	c.notes.update(func(n *notes) {
		n.cookies, n.clearSiteData = append(n.cookies, set...), append(n.clearSiteData, clearSiteData...)
	})
	if !c.hasOwnResponse {
		c.outer.tellBrowser(set, clearSiteData)
	}
}

// writeForBrowser adds the headers that tell a browser what to keep and what to drop.
func (r Result) writeForBrowser(header http.Header) {
	cookies.Write(header, r.Cookies)
	if r.clearSiteData != nil {
		header[headerClearSiteData] = append(header[headerClearSiteData], r.clearSiteData...)
	}
}
