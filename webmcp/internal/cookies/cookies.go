// Package cookies carries the cookies that a route sets to the browser, and to the later
// requests of the same call, as if the browser had asked the route itself.
package cookies

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
)

// SetBy returns the cookies that a response sets, each with the path that a browser would file
// it under. The browser gets them in the reply to another URL, so the path has to be spelt out.
func SetBy(response http.Header, escapedPath string) []*http.Cookie {
	var set []*http.Cookie
	for _, line := range response["Set-Cookie"] {
		cookie := Parse(line)
		if !strings.HasPrefix(cookie.Path, "/") {
			cookie = Parse(line + "; Path=" + defaultPath(escapedPath))
		}
		set = append(set, cookie)
	}
	return set
}

// defaultPath is that of RFC 6265, section 5.1.4. An attribute ends at a semicolon, and so does the path.
func defaultPath(path string) string {
	path, _, _ = strings.Cut(path, ";")
	return path[:max(strings.LastIndexByte(path, '/'), 1)]
}

// Parse reads a Set-Cookie line. A browser takes names and values that net/http refuses, such
// as JSON, so only the attributes are left to net/http.
func Parse(line string) *http.Cookie {
	pair, attributes, _ := strings.Cut(line, ";")
	cookie, _ := http.ParseSetCookie("name=;" + attributes) // fails only on a name or a value
	name, value, hasName := strings.Cut(pair, "=")
	if !hasName {
		name, value = "", name
	}
	cookie.Name, cookie.Value, cookie.Raw = strings.TrimSpace(name), strings.TrimSpace(value), line
	return cookie
}

// Write adds cookies to a response. One that has not been changed since [Parse] keeps its own text.
func Write(response http.Header, set []*http.Cookie) {
	for _, cookie := range set {
		if cookie != nil && cookie.Raw != "" && reflect.DeepEqual(cookie, Parse(cookie.Raw)) {
			response.Add("Set-Cookie", cookie.Raw)
		} else if line := cookie.String(); line != "" {
			response.Add("Set-Cookie", line)
		}
	}
}

// Apply changes a request's cookies as a browser would have, once it had been sent those that are set.
func Apply(request http.Header, escapedPath string, set []*http.Cookie) {
	if len(set) == 0 {
		return
	}
	var pairs []string
	for pair := range strings.SplitSeq(strings.Join(request["Cookie"], ";"), ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range set {
		if !IsSentTo(cookie, escapedPath) {
			continue
		}
		pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, cookie.Name+"=") })
		if !IsExpired(cookie) {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	request.Del("Cookie")
	if len(pairs) > 0 {
		request.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// IsSentTo reports whether a cookie's path covers a request's.
func IsSentTo(cookie *http.Cookie, escapedPath string) bool {
	return escapedPath == cookie.Path || strings.HasPrefix(escapedPath, strings.TrimSuffix(cookie.Path, "/")+"/")
}

// IsExpired reports whether setting a cookie removes it.
func IsExpired(cookie *http.Cookie) bool {
	return cookie.MaxAge < 0 || cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now())
}
