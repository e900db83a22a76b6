package route

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// isAboutTheCall reports whether a header describes the call's own body or reply, and would be untrue of a route's.
func isAboutTheCall(name string) bool {
	switch name {
	case "Accept", "Accept-Encoding", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Range", "If-None-Match", "If-Modified-Since", "Idempotency-Key":
		return true
	}
	return strings.HasPrefix(name, "Webmcp-") && name != "Webmcp-Source"
}

// replaceable headers are added by the browser or the bundle, and say nothing of what the person may do.
var replaceable = []string{"accept-language", "cache-control", "pragma", "priority", "user-agent", "idempotency-key"}

// setBySite returns the value that the page or a proxy gave a header, if either did.
func setBySite(header http.Header, name string) (value string, isSet bool) {
	for other, values := range header {
		if plainName(other) == plainName(name) {
			return strings.Join(values, ", "), true
		}
	}
	return "", false
}

// plainName spells a header's name in one way. Some servers take an underscore for a hyphen.
func plainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// Reserved headers say who is calling and from where, or how the request is framed and routed.
var (
	reservedHeaders = []string{
		"accept", "accept-encoding", "connection", "content-encoding", "content-length", "content-type", "expect", "keep-alive",
		"te", "trailer", "transfer-encoding", "upgrade", "via",
		"forwarded", "host", "origin", "referer", "x-host", "x-requested-with", "x-rewrite-url",
		"x-http-method", "x-http-method-override", "x-method-override",
	}
	reservedPrefixes = []string{"proxy-", "sec-", "webmcp-", "remote-", "x-remote-", "x-forwarded-", "x-original-", "x-auth-", "x-webauth-"}
	reservedWords    = []string{"authorization", "authenticat", "cookie", "csrf", "xsrf", "api-key", "apikey", "access-token", "real-ip", "client-ip", "connecting-ip"}
)

var headerName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// IsAgentHeader reports whether name is a header's, and one that a tool's input may set.
func IsAgentHeader(name string) bool {
	plain := plainName(name)
	return headerName.MatchString(name) && !slices.Contains(reservedHeaders, plain) &&
		!slices.ContainsFunc(reservedPrefixes, func(prefix string) bool { return strings.HasPrefix(plain, prefix) }) &&
		!slices.ContainsFunc(reservedWords, func(word string) bool { return strings.Contains(plain, word) })
}

func isControl(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }
