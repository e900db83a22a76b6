package schema

import (
	"maps"
	"slices"
)

// formatExamples has a valid value for each format that the validator checks.
var formatExamples = map[string]string{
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

var formatForms = map[string]string{
	"date":      "date in the form YYYY-MM-DD",
	"date-time": "RFC 3339 date-time with a time zone",
	"time":      "time with a time zone",
}

func formatNames() []string { return slices.Sorted(maps.Keys(formatExamples)) }
