package idempotency

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// A write whose user is not known belongs to whoever sent its request. This file tells that
// from the request's headers, any of which may hold a credential.

// IsPageKey reports whether the bundle made a key. Such a key has 128 random bits and never
// leaves its page, so it names its sender better than cookies do, which may change in mid-call.
func IsPageKey(key string) bool {
	return len(key) == len("page-")+32 && strings.HasPrefix(key, "page-")
}

// isBrowserKey reports whether a key is the bundle's, or that of one rendering of a form.
func isBrowserKey(key string) bool { return IsPageKey(key) || strings.HasPrefix(key, "form-") }

// usualHeaders need no closer look. The first two are in every record's key, and the rest name no one.
var usualHeaders = []string{
	"Cookie", "Authorization",
	"Content-Type", "Content-Length", "Idempotency-Key", "Accept", "Accept-Encoding", "Accept-Language", "User-Agent", "Origin", "Referer",
}

var (
	// transitHeader matches the names that describe one attempt or its way to the server, and
	// so may differ in a repeat.
	transitHeader = regexp.MustCompile(`(?i)^(sec|webmcp|mcp|hx|turbo|x-turbo|x-b3|x-envoy|x-datadog|cdn|content|cloudfront|fly)-` +
		`|^(cache-control|pragma|priority|connection|keep-alive|te|expect|date|dnt|via|forwarded|baggage|b3|last-event-id|upgrade-insecure-requests)$` +
		`|^x-forwarded-(for|proto|port|scheme|server)$|^cf-(ray|visitor|ipcountry)$|^x-(requested-with|amz-cf-id|azure-ref|varnish)$` +
		`|-ip$|csrf|xsrf|trace|request-?(id|start)|correlation|attempt|retry`)
	credentialHeader = regexp.MustCompile(`(?i)key|token|auth|session|secret|cred|pass|cert|jwt|bearer|user|account|email|identity|login|client|customer|tenant|workspace|org`)
)

// senderHeaders returns the headers that may say who sent a request, as text. The credentials
// are those whose names say so. Of the unknown, it cannot be told whether they name a sender
// or an attempt.
func senderHeaders(header http.Header) (credentials, unknown []byte) {
	var names []string
	for name := range header {
		if !slices.Contains(usualHeaders, name) && !transitHeader.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		list := &unknown
		if credentialHeader.MatchString(name) {
			list = &credentials
		}
		*list = appendQuoted(*list, name, strings.Join(header[name], ", "))
	}
	return credentials, unknown
}

// SenderOf returns text that is the same for two requests only if nothing tells their senders apart.
func SenderOf(req *http.Request) []byte {
	id := (&Write{Request: req}).bind(req.URL.RequestURI())
	return append(id.key[:], id.Headers[:]...)
}
