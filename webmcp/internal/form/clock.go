package form

import (
	"regexp"
	"time"

	"github.com/gowebmcp/sdk/schema/shape"
)

// inZone completes the value of a datetime-local, date or time control, which has no offset
// and may have no seconds, for a field that needs both. Any other text comes back as it is.
// A time of day means nothing without its zone, where a date alone is taken as midnight in UTC.
func inZone(field *shape.Shape, text string, zone *time.Location) (_ string, isTimeOfDay bool) {
	switch string(field.Keyword("format")) {
	case `"date-time"`:
		for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.DateOnly} {
			wall, err := time.Parse(layout, text)
			if err == nil {
				return momentOf(wall, zone).Format(time.RFC3339Nano), layout != time.DateOnly
			}
		}
	case `"time"`:
		for _, layout := range []string{"15:04", time.TimeOnly} {
			clock, err := time.Parse(layout, text)
			if err == nil {
				// With no date to go by, the offset is the one that the zone has now.
				return clock.Format("15:04:05.999999999") + time.Now().In(zone).Format("Z07:00"), true
			}
		}
		// With spaces, a span of hours cannot be repaired into a time with an offset.
		return hoursSpan.ReplaceAllString(text, "$1 - $2"), false
	}
	return text, false
}

var hoursSpan = regexp.MustCompile(`^(\d\d:\d\d)-(\d\d:\d\d)$`)

// momentOf returns the first moment at which a zone's clocks show what wall does in UTC. A time
// that the clocks skip is moved on by as much as they are, where [time.Date] may go either way.
func momentOf(wall time.Time, zone *time.Location) time.Time {
	withOffsetOf := func(day time.Time) (moment time.Time, fits bool) {
		_, offset := day.In(zone).Zone()
		moment = wall.Add(-time.Duration(offset) * time.Second).In(zone)
		_, actual := moment.Zone()
		return moment, actual == offset
	}
	before, fitsBefore := withOffsetOf(wall.AddDate(0, 0, -1))
	if after, fitsAfter := withOffsetOf(wall.AddDate(0, 0, 1)); fitsAfter && !fitsBefore {
		return after
	}
	return before
}
