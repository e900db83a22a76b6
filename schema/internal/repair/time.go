package repair

import (
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// time rewrites a date-time or a time that is RFC 3339 but for its spelling, as databases
// and other languages write them. One with no zone has no one reading.
func (p *pass) time(value []byte, place *merged.Position) bool {
	format := p.wants[place.ID].format
	if format != "date-time" && format != "time" {
		return false
	}
	text := string(scan.Unquote(value))
	date, clock := "", strings.TrimSpace(text)
	if format == "date-time" {
		if len(clock) <= len(time.DateOnly) || !strings.ContainsAny(clock[len(time.DateOnly):][:1], "Tt ") {
			return false
		}
		date, clock = clock[:len(time.DateOnly)]+"T", clock[len(time.DateOnly)+1:]
	}
	respelt := date + respellClock(clock)
	// A small t or z is valid, so it is changed only for a Go type, since time.Time refuses it.
	isValid := strings.EqualFold(respelt, text)
	if respelt == text || isValid && place.Holder == nil || !isValid && p.Strict {
		return false
	}
	layout := time.RFC3339
	if format == "time" {
		layout = "15:04:05Z07:00"
	}
	_, err := time.Parse(layout, respelt)
	return err == nil && p.writeString("corrected the spelling of the "+format, respelt)
}

// respellClock adds the seconds and the zone's minutes where they are left out.
func respellClock(text string) string {
	start := strings.IndexAny(text, "Zz+-")
	if start < 0 {
		return text
	}
	clock, zone := strings.TrimRight(text[:start], " "), strings.ToUpper(text[start:])
	if len(clock) == len("09:30") {
		clock += ":00"
	}
	switch len(zone) {
	case len("+01"):
		zone += ":00"
	case len("+0100"):
		zone = zone[:3] + ":" + zone[3:]
	}
	return clock + zone
}
