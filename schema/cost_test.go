package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

// A costCase is an input that could cost far more than its size suggests.
type costCase struct {
	name string
	// decoder returns the function that reads the input.
	decoder func(testing.TB) func([]byte) error
	// input returns about 100 KB times the scale, unless the fault needs less.
	input func(scale int) string
	// refusal is a part of the error, and "" if the input is accepted.
	refusal string
	// plain is what encoding/json reads the input into, for comparison.
	plain func() any
}

func decoderOf[T any](tb testing.TB) func([]byte) error {
	tb.Helper()
	in := input[T](tb, schema.Options{})
	return func(data []byte) error { _, err := in.Decode(data); return err }
}

// filterDecoder reads a union that contains itself. With tagged, a constant tells its branches apart.
func filterDecoder(tagged bool) func(testing.TB) func([]byte) error {
	branch := func(op, args string) string {
		if !tagged {
			return `{"type":"object","properties":{"args":` + args + `},"required":["` + op + `"]}`
		}
		return `{"type":"object","properties":{"args":` + args + `,"op":{"const":"` + op + `"}},"required":["op"]}`
	}
	const nested = `{"type":"array","items":{"$ref":"#"}}`
	document := `{"oneOf":[` + branch("and", nested) + `,` + branch("or", nested) + `,` + branch("eq", `{"type":"array","items":{"type":"integer"}}`) + `]}`
	return func(tb testing.TB) func([]byte) error {
		tb.Helper()
		in := compiled(tb, document, schema.Options{})
		return func(data []byte) error { _, err := in.Decode(data); return err }
	}
}

// filter returns chains of filters, nested 30 deep, that end in leaf.
func filter(leaf string) func(int) string {
	const open = `{"op":"and","and":1,"args":[`
	chain := repeat(open, 29) + `{"op":"eq","eq":1,"args":[` + leaf + `]}` + repeat("]}", 29)
	return list(open, chain, "]}")
}

func listOf(open string, item func(i int) string, closing string) func(int) string {
	return func(scale int) string {
		var items []string
		for size := 0; size < 100_000*scale; size += len(items[len(items)-1]) + 1 {
			items = append(items, item(len(items)))
		}
		return open + strings.Join(items, ",") + closing
	}
}

func list(open, item, closing string) func(int) string {
	return listOf(open, func(int) string { return item }, closing)
}

// namelessTree is 20 wide, and each of its nodes lacks a required field.
func namelessTree(nodes int) string {
	var kids []string
	for i := range min(nodes-1, 20) {
		kids = append(kids, namelessTree((nodes-1+i)/20))
	}
	return `{"kids":[` + strings.Join(kids, ",") + `]}`
}

type Wordy struct {
	Text string `json:"text" jsonschema:"default=a default of some length that is added to each of very many objects in a list"`
}

type Costly struct {
	Ints     []int    `json:"ints,omitempty"`
	Defaults []Padded `json:"defaults,omitempty"`
	Wordy    []Wordy  `json:"wordy,omitempty"`
	Regex    string   `json:"regex,omitempty" jsonschema:"format=regex,maxLength=100"`
	Regexes  []string `json:"regexes,omitempty" jsonschema:"format=regex"`
}

type Padded struct {
	N int `json:"n" jsonschema:"default=1"`
}

func sink() any { return new(Sink) }

var signs = strings.NewReplacer("0", "1,", "1", "-1,")

var costCases = []costCase{
	{"valid", decoderOf[Sink], list(`{"items":[`, `{"qty":3,"unit":"box"}`, `]}`), "", sink},
	{"valid-text", decoderOf[Sink], func(scale int) string { return `{"text":"` + repeat("some text ", 10_000*scale) + `"}` }, "", sink},
	{"valid-numbers", decoderOf[Sink], list(`{"floats":[`, `1.25`, `]}`), "", sink},
	{"repaired", decoderOf[Sink], list(`{"items":[`, `{"qty":"3"}`, `]}`), "", nil},
	{"last-item-wrong", decoderOf[Sink], list(`{"items":[`, `{"qty":3}`, `,{"qty":9}]}`), "above the maximum", nil},
	{"wrong-items", decoderOf[Sink], list(`{"tags":[`, `true`, `]}`), "expected a string", nil},
	{"unknown-keys", decoderOf[Sink], listOf(`{`, func(i int) string { return `"k` + strconv.Itoa(i) + `":1` }, `}`), "unknown field", nil},
	{"colliding-items", decoderOf[Sink], listOf(`{"unique":[`, func(i int) string { return "[" + signs.Replace(fmt.Sprintf("%016b", i)) + "1]" }, `]}`), "", nil},
	{"secret-stars", decoderOf[Codes], list(`{"codes":["e",`, `"*"`, `]}`), "r***fus***d", nil},
	{"tagged-filter", filterDecoder(true), filter("1"), "", nil},
	{"tagged-filter-wrong", filterDecoder(true), filter("true"), "matches none", nil},
	{"untagged-filter", filterDecoder(false), filter("1"), "", nil},
	{"untagged-filter-wrong", filterDecoder(false), filter("true"), "matches none", nil},
	{"nameless-tree", decoderOf[Tree], func(scale int) string { return namelessTree(8_500 * scale) }, "name: is required", nil},
	{"huge-integers", decoderOf[Costly], list(`{"ints":[`, `1e400`, `]}`), "outside the range", nil},
	{"defaults", decoderOf[Costly], list(`{"defaults":[`, `{}`, `]}`), "", nil},
	{"long-regex", decoderOf[Costly], func(scale int) string { return `{"regex":"` + repeat(`(?i)[\\pL]`, 90*scale) + `"}` }, "the maximum is 100", nil},
	{"many-regexes", decoderOf[Costly], list(`{"regexes":[`, `"(?i)[\\pL]"`, `]}`), "limit of 10000 bytes", nil},
	{"huge-exponents", decoderOf[Sink], list(`{"floats":[`, `1e999999`, `]}`), "beyond the limit", nil},
	{"deep", decoderOf[Sink], func(scale int) string { return repeat("[", 100_000*scale) }, "nested deeper", nil},
}

func (c costCase) verify(tb testing.TB, err error) {
	tb.Helper()
	refusal, _ := errors.AsType[*schema.Error](err)
	if (err == nil) != (c.refusal == "") || err != nil && (refusal == nil || !strings.Contains(err.Error(), c.refusal) || len(err.Error()) > 20_000) {
		tb.Fatalf("got %.500v, want %q", err, c.refusal)
	}
}

// An input whose cost were exponential would not let this test end.
func TestCostlyInputsGetTheRightAnswer(t *testing.T) {
	for _, c := range costCases {
		t.Run(c.name, func(t *testing.T) { c.verify(t, c.decoder(t)([]byte(c.input(1)))) })
	}
}

func TestWhatDefaultsAddIsLimited(t *testing.T) {
	err := decoderOf[Costly](t)([]byte(list(`{"wordy":[`, `{}`, `]}`)(4)))
	wantContains(t, fmt.Sprint(err), "defaults would add more to the input than the limit of 8388608 bytes")
}

// BenchmarkCost reads each input at two sizes, beside encoding/json reading the same bytes.
func BenchmarkCost(b *testing.B) {
	for _, c := range costCases {
		for _, scale := range []int{1, 10} {
			name, data := fmt.Sprintf("input=%s/size=%dx/side=", c.name, scale), []byte(c.input(scale))
			b.Run(name+"json", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					var target any = new(any)
					if c.plain != nil {
						target = c.plain()
					}
					_ = json.Unmarshal(data, target) // it refuses some of the inputs too
				}
			})
			b.Run(name+"schema", func(b *testing.B) {
				decode := c.decoder(b)
				c.verify(b, decode(data))
				b.ReportAllocs()
				for b.Loop() {
					_ = decode(data)
				}
			})
		}
	}
}
