package inspector

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// isLocal reports whether a request comes from this machine. A loopback peer may be a proxy, which the
// headers give away, or a page whose own host name resolves to this machine, which the Host gives away.
func isLocal(req *http.Request) bool {
	for name := range req.Header {
		if name == "Via" || strings.Contains(name, "Forwarded") || strings.HasSuffix(name, "-Ip") {
			return false
		}
	}
	peer, err := netip.ParseAddrPort(req.RemoteAddr)
	host := strings.ToLower((&url.URL{Host: req.Host}).Hostname())
	named, _ := netip.ParseAddr(host)
	return err == nil && peer.Addr().IsLoopback() && (named.IsLoopback() || strings.HasSuffix("."+host, ".localhost"))
}

// isFromOtherOrigin reports whether another site's page made the request. The application's CORS middleware could let it read the reply.
func isFromOtherOrigin(req *http.Request) bool {
	if site := req.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin, err := url.Parse(req.Header.Get("Origin"))
	return err != nil || origin.String() != "" && origin.Host != req.Host
}
