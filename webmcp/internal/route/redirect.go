package route

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
)

// A Redirect is what a response's redirect means.
type Redirect int

// The meanings of a redirect.
const (
	// NoRedirect is a response that leads nowhere else.
	NoRedirect Redirect = iota
	// AfterSuccess leads to the page that follows a form.
	AfterSuccess
	// ToSignIn leads to a page that the options name as a sign-in page.
	ToSignIn
	// Unexpected comes from a route whose redirects the options do not accept.
	Unexpected
	// Unclear may have been sent before the route ran, as when it has moved or needs HTTPS.
	Unclear
)

// Redirect says where a response to req leads, and what that means.
func (o *Options) Redirect(req *http.Request, response *recorder.Response) (meaning Redirect, location string) {
	status, header := response.Status(), response.Header()
	switch {
	case status >= 300 && status < 400:
		location = header.Get("Location")
	case status < 300 && o.AcceptsRedirect && header.Get("Hx-Redirect")+header.Get("Hx-Location") != "":
		location = cmp.Or(header.Get("Hx-Redirect"), htmxPath(header.Get("Hx-Location"))) // htmx follows these in place of a 3xx
	default:
		return NoRedirect, ""
	}
	if !o.AcceptsRedirect {
		return Unexpected, location
	}
	target, err := req.URL.Parse(location)
	if err != nil || location == "" {
		return Unclear, location
	}
	// A 307 or a 308 asks for the same request to be sent elsewhere, and a 301 says that the route is there.
	hasMoved := status == http.StatusMovedPermanently || status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
	isSamePath := strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(req.URL.Path, "/")
	asksForHTTPS := target.Scheme == "https" && req.TLS == nil && req.Header.Get("X-Forwarded-Proto") != "https"
	isOtherSite := target.Host != "" && target.Host != req.Host && target.Host != req.Header.Get("X-Forwarded-Host")
	switch {
	case slices.ContainsFunc(o.SignInPages, func(page string) bool { return leadsTo(target, page) }):
		return ToSignIn, location
	case hasMoved || isOtherSite || isSamePath && asksForHTTPS:
		return Unclear, location
	}
	return AfterSuccess, location
}

// htmxPath returns where an HX-Location header leads. It holds a path, or JSON that has one.
func htmxPath(header string) string {
	var options struct{ Path string }
	if json.Unmarshal([]byte(header), &options) != nil {
		return header
	}
	return options.Path
}

// leadsTo reports whether target is a page, which is a path or a whole URL, or lies below it.
func leadsTo(target *url.URL, page string) bool {
	wanted, err := url.Parse(page)
	if err != nil || wanted.Host != "" && wanted.Host != target.Host {
		return false
	}
	path := strings.TrimSuffix(wanted.Path, "/")
	if path == "" && wanted.Host == "" {
		return target.Path == "/" || target.Path == "" // every page lies below the home page
	}
	return target.Path == path || strings.HasPrefix(target.Path, path+"/")
}
