package advisor

import (
	"testing"
	"time"
)

func TestAMonthEndsWithinTheNextMonth(t *testing.T) {
	for from, want := range map[string]string{"2027-01-31": "2027-02-28", "2028-01-30": "2028-02-29", "2027-12-31": "2028-01-31", "2027-03-15": "2027-04-15"} {
		date, _ := time.Parse(time.DateOnly, from)
		if got := addMonths(date, 1).Format(time.DateOnly); got != want {
			t.Errorf("a month after %s is %s; want %s", from, got, want)
		}
	}
}
