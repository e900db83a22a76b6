package schema_test

import (
	"fmt"
	"time"

	"github.com/gowebmcp/sdk/schema"
)

type Priority string

type Trip struct {
	Leave    time.Time `json:"leave"`
	Return   time.Time `json:"return"`
	Priority Priority  `json:"priority"`
}

func (Priority) Enum() []Priority { return []Priority{"low", "high"} }

func (t Trip) Validate() error {
	if t.Return.Before(t.Leave) {
		return schema.Fault{Path: "return", Message: "must not be before leave"}
	}
	return nil
}

func ExampleInput_Decode() {
	trips, _ := schema.NewInput[Trip](schema.Options{})
	_, err := trips.Decode([]byte(`{"leave":"2027-03-12T09:00:00Z","return":"2027-03-11T09:00:00Z","priority":"LOW"}`))
	fmt.Println(err)
	// Output: return: must not be before leave
}
