// Package format has what is known of the format keyword beyond the validator's own tests.
package format

import (
	"maps"
	"slices"
	"strings"
)

// Examples has a valid value for each format that is checked.
var Examples = map[string]string{
	"date":                  "2027-03-12",
	"date-time":             "2027-03-12T09:30:00Z",
	"time":                  "09:30:00Z",
	"duration":              "PT1H30M",
	"period":                "2027-03-12T09:30:00Z/PT1H",
	"email":                 "name@example.com",
	"hostname":              "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"uri":                   "https://example.com/page",
	"iri":                   "https://example.com/page",
	"uri-reference":         "/page",
	"iri-reference":         "/page",
	"uri-template":          "/users/{id}",
	"uuid":                  "123e4567-e89b-42d3-a456-426614174000",
	"json-pointer":          "/items/0",
	"relative-json-pointer": "0/items",
	"regex":                 "^[a-z]+$",
	"semver":                "1.2.3",
}

// Names lists the formats that are checked, in order.
func Names() []string { return slices.Sorted(maps.Keys(Examples)) }

// Overlooked reports whether text breaks its format in a way that the validator lets pass.
func Overlooked(format, text string) bool {
	switch format {
	case "email":
		return strings.HasPrefix(text, "@") || strings.HasSuffix(text, ".")
	case "uri", "uri-reference":
		return strings.ContainsFunc(text, func(c rune) bool { return c > '~' || neverInURL(c) })
	case "iri", "iri-reference":
		return strings.ContainsFunc(text, neverInURL)
	case "uri-template":
		return strings.ContainsFunc(text, func(c rune) bool { return neverInURL(c) && c != '{' && c != '}' })
	case "ipv4":
		return strings.ContainsAny(text, "+-")
	case "time":
		return hasStraySign(text)
	case "date-time":
		return hasStraySign(text[min(len(text), len("2027-03-12T")):])
	}
	return false
}

// neverInURL reports the characters that RFC 3986 and RFC 3987 allow only when percent-encoded.
func neverInURL(c rune) bool { return c <= ' ' || strings.ContainsRune("\"<>\\^`{|}\x7f", c) }

// hasStraySign finds a sign that does not begin the zone. The validator reads "+9" as an hour.
func hasStraySign(clock string) bool {
	sign := strings.IndexAny(clock, "+-")
	return sign >= 0 && (sign != len(clock)-len("+01:00") || strings.ContainsAny(clock[sign+1:], "+-zZ"))
}
