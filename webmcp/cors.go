package webmcp

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// serveCORS sets the headers that let a page on another origin read the reply, if it may,
// and reports whether it has answered a preflight. An entry point calls it first, and
// then refuseCrossOrigin before it runs anything.
func (r *Registry) serveCORS(w http.ResponseWriter, req *http.Request) (answered bool) {
	h, origin := w.Header(), header(req, "Origin")
	readable := origin != "" && (slices.Contains(r.trustedOrigins, origin) || r.mayReadRefusal(req))
	if readable || len(r.trustedOrigins) > 0 {
		h.Add("Vary", "Origin")
	}
	if !readable {
		return false
	}
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Allow-Credentials", "true")
	if req.Method != http.MethodOptions {
		h.Set("Access-Control-Expose-Headers", headerReplayed+", "+headerLocation+", "+headerRunning+", "+headerStale)
		return false
	}
	h.Set("Access-Control-Allow-Headers", req.Header.Get("Access-Control-Request-Headers"))
	h.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// mayReadRefusal reports whether req is a bundle's post, or the preflight for one, that will
// be refused for an origin which the developer has probably forgotten to list. A browser that
// hid the refusal would leave the page to think that a write's reply had been lost.
//
// An unrelated site is told nothing, because it could learn from the difference between this
// refusal and the session middleware's whether its visitor is signed in.
func (r *Registry) mayReadRefusal(req *http.Request) bool {
	post := req
	switch {
	case header(req, "Sec-Fetch-Site") == "same-origin":
		return false
	case req.Method == http.MethodOptions && strings.Contains(strings.ToLower(header(req, "Access-Control-Request-Headers")), "webmcp-"):
		post = req.WithContext(req.Context())
		post.Method = http.MethodPost
	case req.Method != http.MethodPost || cmp.Or(header(req, headerVersion), header(req, headerSource)) == "":
		return false
	}
	return isNeighbour(req) && r.origins.Check(post) != nil
}

// isNeighbour reports whether the request's origin is on the same site or host as the
// server, or on the person's own machine.
func isNeighbour(req *http.Request) bool {
	origin, err := url.Parse(header(req, "Origin"))
	if err != nil || origin.Host == "" {
		return false
	}
	host := origin.Hostname()
	addr, _ := netip.ParseAddr(host)
	return header(req, "Sec-Fetch-Site") == "same-site" || host == (&url.URL{Host: req.Host}).Hostname() ||
		host == "localhost" || addr.IsLoopback()
}

// refuseCrossOrigin answers a post from an origin that is not trusted, and reports whether it did.
func (r *Registry) refuseCrossOrigin(w http.ResponseWriter, req *http.Request) (refused bool) {
	if r.origins.Check(req) == nil {
		return false
	}
	origin := cmp.Or(header(req, "Origin"), "unknown")
	writeResult(w, Result{Error: Errorf(CodeForbidden,
		"A page on another origin (%.200s) may not call this tool, and the call was not run. The site can allow it with WithTrustedOrigins.", origin)})
	return true
}
