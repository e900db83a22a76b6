package route

import (
	"regexp"
	"slices"
	"strings"
)

// unforwardedHeaders describe the call's own body and reply, and would be untrue of the route's.
var unforwardedHeaders = []string{
	"Accept-Encoding", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Range", "If-None-Match", "If-Modified-Since",
}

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
	plain := strings.ReplaceAll(strings.ToLower(name), "_", "-") // some servers take one for the other
	return headerName.MatchString(name) && !slices.Contains(reservedHeaders, plain) &&
		!slices.ContainsFunc(reservedPrefixes, func(prefix string) bool { return strings.HasPrefix(plain, prefix) }) &&
		!slices.ContainsFunc(reservedWords, func(word string) bool { return strings.Contains(plain, word) })
}

func isControl(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }
