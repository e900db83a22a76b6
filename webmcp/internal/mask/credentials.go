package mask

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// This file hides the cookies and headers of raw requests and replies. No tag has declared
// them, so it guesses, and is used only to hide more.

const credentialWords = `(?:cookies?|passw(?:or)?d(?:.?(?:hash|digest))?|secret|token|credentials?|(?:api|private|secret|access).?key|(?:webhook|proxy).?urls?|share.?code)`

var (
	credentialName = regexp.MustCompile(`(?i)` + credentialWords + `$`)
	// A token for the next page is one that the agent is meant to send back.
	pageToken = regexp.MustCompile(`(?i)(page|next|prev(ious)?|continuation|cursor|sync).?token$`)
)

// IsCredentialName reports whether a field's name suggests that it holds a credential.
func IsCredentialName(name string) bool {
	return credentialName.MatchString(name) && !pageToken.MatchString(name)
}

// plainHeaders have a published meaning that holds no credential.
var plainHeaders = strings.Fields(`Accept Accept-Encoding Accept-Language Allow Cache-Control Connect-Protocol-Version Connection Content-Disposition
	Content-Encoding Content-Length Content-Type Date Etag Hx-Location Hx-Redirect If-Match Last-Modified Link Location Origin Pragma Priority
	Referer Retry-After User-Agent Vary Webmcp-Source Www-Authenticate X-Content-Type-Options`)

func isPlainHeader(name string) bool {
	return slices.Contains(plainHeaders, name) || strings.HasPrefix(name, "Sec-Ch-") || strings.HasPrefix(name, "Sec-Fetch-")
}

// minCredential is the length below which a header's value, such as "dark" or "DENY", is not searched for.
const minCredential = 8

// Credentials hides cookies, and the value of each header that could be a credential, wherever they appear.
type Credentials struct{ values *strings.Replacer }

// CredentialsIn learns the values in some headers.
func CredentialsIn(headers ...http.Header) Credentials {
	var values []string
	for _, header := range headers {
		for name, lines := range header {
			for _, line := range lines {
				values = append(values, credentialsInLine(name, line)...)
			}
		}
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may begin another
	var pairs []string
	for _, value := range values {
		if len(value) >= minCredential {
			pairs = append(pairs, value, Placeholder, url.QueryEscape(value), Placeholder)
		}
	}
	return Credentials{strings.NewReplacer(pairs...)}
}

func credentialsInLine(name, line string) (values []string) {
	switch name {
	case "Set-Cookie":
		line, _, _ = strings.Cut(line, ";")
		fallthrough
	case "Cookie":
		for cookie := range strings.SplitSeq(line, ";") {
			_, value, _ := strings.Cut(cookie, "=")
			values = append(values, strings.Trim(value, `" `))
		}
	default:
		if !isPlainHeader(name) {
			values = append(values, line[strings.LastIndexByte(line, ' ')+1:]) // without a scheme, such as Bearer
		}
	}
	return values
}

// Text hides the known values, and whatever else seems to be a credential. JSON stays valid.
func (c Credentials) Text(text string) string { return hideLikelyCredentials(c.values.Replace(text)) }

// Header returns a copy in which only the plain headers keep their values, as mask leaves them.
func (c Credentials) Header(header http.Header, mask func(string) string) http.Header {
	shown := http.Header{}
	for name, lines := range header {
		if shown[name] = []string{Placeholder}; isPlainHeader(name) {
			shown[name] = []string{c.Text(mask(strings.Join(lines, ", ")))}
		}
	}
	return shown
}

// ReplyHeader is like Header, and also keeps a short number, such as a count of rows or a rate limit.
func (c Credentials) ReplyHeader(header http.Header, mask func(string) string) http.Header {
	shown := c.Header(header, mask)
	for name, lines := range header {
		if value := strings.Join(lines, ", "); len(value) < minCredential && strings.Trim(value, "0123456789") == "" && !IsCredentialName(name) {
			shown[name] = []string{mask(value)}
		}
	}
	return shown
}
