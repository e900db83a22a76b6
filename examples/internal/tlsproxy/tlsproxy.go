// Package tlsproxy runs an example, for its tests, as the manual says to deploy it: behind a
// proxy that ends TLS, passes Host and sets X-Forwarded-Proto.
package tlsproxy

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// host leads to loopback, but a browser does not trust it as it does localhost.
const host = "site.test"

// Open loads a path of the site in a browser, over HTTPS.
func Open(t *testing.T, site http.Handler, path string) *webmcptest.Page {
	t.Helper()
	backend := httptest.NewServer(site)
	t.Cleanup(backend.Close)
	target, _ := url.Parse(backend.URL)
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}})
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	return webmcptest.Open(t, strings.Replace(proxy.URL, "127.0.0.1", host, 1)+path,
		"--ignore-certificate-errors", "--no-proxy-server", "--host-resolver-rules=MAP "+host+" 127.0.0.1")
}

// WantSecureCookie fails the test unless the page has the cookie, and it travels only over HTTPS.
func WantSecureCookie(t *testing.T, page *webmcptest.Page, name string) {
	t.Helper()
	found, err := chromedp.Call(page.Context(), network.GetCookies, network.GetCookiesParams{})
	if err != nil {
		t.Fatal(err)
	}
	for _, cookie := range found.Cookies {
		if cookie.Name == name && cookie.Secure && cookie.HTTPOnly {
			return
		}
	}
	t.Errorf("there is no secure cookie named %s", name)
}
