package form

import (
	"fmt"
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
			moment, err := time.ParseInLocation(layout, text, zone)
			if err == nil {
				return moment.Format(time.RFC3339Nano)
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
	}
	return text
}
