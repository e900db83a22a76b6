package schema_test

import (
	"fmt"
	"log"
	"net/url"

	"github.com/gowebmcp/sdk/schema"
)

func ExampleConvert() {
	links := schema.Convert(func(u *url.URL) (string, error) { return u.String(), nil }, url.Parse)

	in, err := schema.NewInputWith[struct{ Home *url.URL }](schema.Options{}, links)
	if err != nil {
		log.Fatal(err)
	}
	got, _ := in.Decode([]byte(`{"Home":"https://example.com/a"}`))
	fmt.Println(got.Value.Home.Host)
	// Output: example.com
}

func ExampleUnion() {
	figures := schema.Union("kind", map[string]Figure{"circle": Circle{}, "group": &Group{}})

	in, err := schema.NewInputWith[[]Figure](schema.Options{}, figures)
	if err != nil {
		log.Fatal(err)
	}
	got, _ := in.Decode([]byte(`[{"kind":"circle","radius":2}]`))
	fmt.Printf("%T\n", got.Value[0])
	// Output: schema_test.Circle
}
