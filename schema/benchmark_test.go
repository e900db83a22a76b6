package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

// BenchmarkGrowth decodes each shape at 100 KB and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	in := input[Sink](b, schema.Options{})
	for _, shape := range []struct {
		name, field string
		valid       bool
		item        func(i int) string
	}{
		{"objects", "items", true, func(int) string { return `{"qty":3,"unit":"box"}` }},
		{"repaired", "items", true, func(int) string { return `{"qty":"3"}` }},
		{"wrong", "tags", false, func(int) string { return `true` }},
		{"unique", "unique", true, func(i int) string { // all of these collide in the stock validator's hash
			return "[" + strings.NewReplacer("0", "1,", "1", "-1,").Replace(fmt.Sprintf("%016b", i)) + "1]"
		}},
	} {
		for _, times := range []int{1, 10} {
			data := []byte(`{"` + shape.field + `":[`)
			for i := 0; len(data) < 100_000*times; i++ {
				data = append(append(data, shape.item(i)...), ',')
			}
			data = append(data[:len(data)-1], "]}"...)
			b.Run(fmt.Sprintf("shape=%s/size=%dx", shape.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := in.Decode(data); (err == nil) != shape.valid {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	in := input[Sink](b, schema.Options{})
	for name, text := range map[string]string{
		"exponents": `{"floats":[` + repeat("1e999999,", 98) + `1e999999]}`,
		"items":     `{"tags":[` + repeat("1,", 399_999) + `1]}`,
		"depth":     repeat("[", 100_000),
	} {
		data := []byte(text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := in.Decode(data); err == nil {
					b.Fatal("accepted")
				}
			}
		})
	}
}
