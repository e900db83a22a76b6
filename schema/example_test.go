package schema_test

import (
	"fmt"
	"log"

	"github.com/gowebmcp/sdk/schema"
)

func ExampleNewInput() {
	type Booking struct {
		City  string `json:"city" description:"City, state or zip."`
		Seats int    `json:"seats" jsonschema:"minimum=1,maximum=5,default=2"`
	}
	bookings, err := schema.NewInput[Booking](schema.Options{})
	if err != nil {
		log.Fatal(err)
	}

	got, _ := bookings.Decode([]byte(`{"city": 10115}`))
	fmt.Printf("%+v %q\n", got.Value, got.Repairs)

	_, err = bookings.Decode([]byte(`{"City": "Oslo", "seats": 9}`))
	fmt.Println(err)
	// Output:
	// {City:10115 Seats:2} ["city: read the number as a string"]
	// City: unknown field; did you mean "city"?; city: is required; seats: 9 is above the maximum, 5
}

func ExampleNewOutput() {
	type Page struct {
		Titles []string `json:"titles"`
	}
	pages, err := schema.NewOutput[Page]()
	if err != nil {
		log.Fatal(err)
	}
	data, _ := pages.Encode(Page{})
	fmt.Println(string(data))
	// Output: {"titles":[]}
}
