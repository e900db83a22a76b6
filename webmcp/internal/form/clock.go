package form

import (
	"fmt"
	"regexp"
	"time"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A ZoneError names a time zone that the server does not know.
type ZoneError struct{ Name string }

func (e ZoneError) Error() string {
	return fmt.Sprintf("the server knows no time zone %.60q; %s takes a name such as Europe/Paris", e.Name, zoneControl)
}

// inZone completes the value of a datetime-local, date or time control, which has no offset
// and may have no seconds, for a field that needs both. Any other text comes back as it is.
func inZone(field *shape.Shape, text string, zone *time.Location) string {
	switch string(field.Keyword("format")) {
	case `"date-time"`:
		for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.DateOnly} {
			wall, err := time.Parse(layout, text)
			if err == nil {
				return momentOf(wall, zone).Format(time.RFC3339Nano)
			}
		}
	case `"time"`:
		for _, layout := range []string{"15:04", time.TimeOnly} {
			clock, err := time.Parse(layout, text)
			if err == nil {
				// With no date to go by, the offset is the one that the zone has now.
				return clock.Format("15:04:05.999999999") + time.Now().In(zone).Format("Z07:00")
			}
		}
		// With spaces, a span of hours cannot be repaired into a time with an offset.
		return hoursSpan.ReplaceAllString(text, "$1 - $2")
	}
	return text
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
