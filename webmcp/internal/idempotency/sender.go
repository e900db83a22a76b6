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

// isSecretKey reports whether a key is the bundle's, or that of one rendering of a form. Either
// proves its caller, whatever happens to their cookies and headers.
func isSecretKey(key string) bool {
	return IsPageKey(key) || len(key) == len("form-")+32 && strings.HasPrefix(key, "form-")
}

// randomUUID matches versions 4 and 7, which no two callers choose by chance. Such a key names its
// write, but a proxy or a log may have seen it, so it proves nothing.
var randomUUID = regexp.MustCompile(`^"?[[:xdigit:]]{8}-[[:xdigit:]]{4}-[47][[:xdigit:]]{3}-[89abAB][[:xdigit:]]{3}-[[:xdigit:]]{12}"?$`)

// anonymousHeaders have a published meaning that names no caller, so they may differ in a repeat.
// They are listed whole, because Content-Api-Key begins as Content-Type does.
var anonymousHeaders = canonicalSet(`
	Accept Accept-Encoding Accept-Language Cache-Control Connection Content-Encoding Content-Length Content-Type Date DNT Expect
	Idempotency-Key Keep-Alive Last-Event-ID Origin Pragma Priority Referer TE Upgrade-Insecure-Requests User-Agent X-Requested-With
	Sec-CH-UA Sec-CH-UA-Mobile Sec-CH-UA-Platform Sec-Fetch-Dest Sec-Fetch-Mode Sec-Fetch-Site Sec-Fetch-User Sec-GPC

	Webmcp-Approval Webmcp-Confirm Webmcp-Form Webmcp-Made Webmcp-Output-Version Webmcp-Source Webmcp-Version
	Mcp-Method Mcp-Name Mcp-Protocol-Version
	HX-Boosted HX-Current-URL HX-Request HX-Target HX-Trigger HX-Trigger-Name Turbo-Frame X-Turbo-Request-Id
	X-CSRF-Token X-CSRFToken X-XSRF-Token

	Via Forwarded CDN-Loop X-Forwarded-For X-Forwarded-Port X-Forwarded-Proto X-Forwarded-Scheme X-Forwarded-Server X-Real-IP
	CF-Connecting-IP CF-IPCountry CF-Ray CF-Visitor Fly-Client-IP Fly-Request-Id True-Client-IP X-Amz-Cf-Id X-Azure-Ref X-Varnish
	X-Envoy-Attempt-Count X-Envoy-Expected-Rq-Timeout-Ms X-Envoy-External-Address

	Traceparent Tracestate Baggage B3 X-B3-TraceId X-B3-SpanId X-B3-ParentSpanId X-B3-Sampled Sentry-Trace Uber-Trace-Id
	X-Amzn-Trace-Id X-Cloud-Trace-Context X-Datadog-Trace-Id X-Datadog-Parent-Id X-Datadog-Sampling-Priority X-Datadog-Tags
	Request-Id X-Request-Id X-Request-Start X-Correlation-Id`)

func canonicalSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[http.CanonicalHeaderKey(name)] = true
	}
	return set
}

// A header is part of a record's key if credentialName matches its name and notInKey does not.
// Stored records are found by that key, so neither expression can change. They decide only whether
// another sender's call is run as new or refused; it never gets the first one's result.
var (
	credentialName = regexp.MustCompile(`(?i)key|token|auth|session|secret|cred|pass|cert|jwt|bearer|user|account|email|identity|login|client|customer|tenant|workspace|org`)
	notInKey       = regexp.MustCompile(`(?i)^(sec|webmcp|mcp|hx|turbo|x-turbo|x-b3|x-envoy|x-datadog|cdn|content|cloudfront|fly)-` +
		`|-ip$|csrf|xsrf|trace|request-?(id|start)|correlation|attempt|retry`)
)

// senderHeaders returns, as text, the headers besides Cookie and Authorization that may say who
// sent a request. The credentials go into the record's key, and the others into its fingerprint.
func senderHeaders(header http.Header) (credentials, others []byte) {
	var names []string
	for name := range header {
		if !anonymousHeaders[name] && name != "Cookie" && name != "Authorization" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		list := &others
		if credentialName.MatchString(name) && !notInKey.MatchString(name) {
			list = &credentials
		}
		*list = appendQuoted(*list, name, strings.Join(header[name], ", "))
	}
	return credentials, others
}
