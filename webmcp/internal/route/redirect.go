package route

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Redirect is what a response's redirect means.
type Redirect int

// The meanings of a redirect.
const (
	// NoRedirect is a response that leads nowhere else.
	NoRedirect Redirect = iota
	// WithinSite leads to another page of the site, as follows a form.
	WithinSite
	// ToSignIn leads to a page that the options name as a sign-in page.
	ToSignIn
	// LikeSignIn leads to a page whose address is like a sign-in page's.
	LikeSignIn
	// Unclear may have been sent before the route ran, as when it has moved or needs HTTPS.
	Unclear
)

var signInPath = regexp.MustCompile(`(?i)/((log|sign)[-_]?(in|on)|anmelden|connexion|sessions?/new|oauth2?)(/|\.|$)|/(auth|authenticate|authorize|sso)/?$`)

// Redirect says where a response leads, as the route wrote it, and what that means.
func (o *Options) Redirect(r *Response) (meaning Redirect, location string) {
	if r.Status >= 300 && r.Status < 400 {
		location = r.Header.Get("Location")
	} else if location = cmp.Or(r.Header.Get("Hx-Redirect"), htmxPath(r.Header.Get("Hx-Location"))); location == "" {
		return NoRedirect, "" // htmx follows those two in place of a 3xx
	}
	from := &r.Request.URL
	target, err := from.Parse(location)
	if err != nil || location == "" {
		return Unclear, location
	}
	origin := cmp.Or(r.Request.origin, &http.Request{})
	// A 307 or a 308 asks for the same request to be sent elsewhere, and a 301 says that the route is there.
	hasMoved := r.Status == http.StatusMovedPermanently || r.Status == http.StatusTemporaryRedirect || r.Status == http.StatusPermanentRedirect
	isSamePath := strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(from.Path, "/")
	asksForHTTPS := target.Scheme == "https" && origin.TLS == nil && origin.Header.Get("X-Forwarded-Proto") != "https"
	isOtherSite := target.Host != "" && target.Host != origin.Host && target.Host != origin.Header.Get("X-Forwarded-Host")
	switch {
	case slices.ContainsFunc(o.SignInPages, func(page string) bool { return leadsTo(target, page) }):
		return ToSignIn, location
	case o.SignInPages == nil && (signInPath.MatchString(target.Path) || leadsBackTo(target, from.Path)):
		return LikeSignIn, location
	case hasMoved || isOtherSite || isSamePath && asksForHTTPS:
		return Unclear, location
	}
	return WithinSite, location
}

// leadsBackTo reports whether target's query names a path to return to, as in ?next=/orders.
func leadsBackTo(target *url.URL, path string) bool {
	for _, values := range target.Query() {
		if back, err := url.Parse(values[0]); err == nil && back.Path == path {
			return true
		}
	}
	return false
}

// htmxPath returns where an HX-Location header leads. It holds a path, or JSON that has one.
func htmxPath(header string) string {
	if !strings.HasPrefix(header, "{") {
		return header
	}
	var options struct{ Path string }
	_ = json.Unmarshal([]byte(header), &options) // what cannot be read leads nowhere
	return cmp.Or(options.Path, header)
}

// Follow returns the request that a browser makes for a location within the site.
func (r *Response) Follow(location string, from Sender) *Request {
	target, _ := r.Request.URL.Parse(location) // Redirect has parsed it
	next := from.NewRequest(http.MethodGet, url.URL{Path: cmp.Or(target.Path, "/"), RawPath: target.RawPath, RawQuery: target.RawQuery})
	next.Header.Set("Accept", "text/html")
	return next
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
