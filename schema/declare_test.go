package schema_test

import (
	"encoding/json"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/gowebmcp/sdk/schema"
)

// reflectField describes a struct with the one field F, as input and as output.
func reflectField[T any](tag string) (in, out string, err error) {
	t := reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[T](), Tag: reflect.StructTag(tag)}})
	dynamic, err := schema.NewDynamic(t)
	if err != nil {
		return "", "", err
	}
	property := func(document []byte) string {
		var s struct{ Properties map[string]json.RawMessage }
		_ = json.Unmarshal(document, &s)
		return string(s.Properties["F"])
	}
	return property(dynamic.InputSchema), property(dynamic.OutputSchema), nil
}

type fieldCase struct {
	reflect   func(string) (string, string, error)
	tag, want string
}

func TestInputSchemaOfField(t *testing.T) {
	for _, c := range []fieldCase{
		{reflectField[string], `jsonschema:"description=City, state or zip,minLength=1"`, `{"type":"string","minLength":1,"description":"City, state or zip"}`},
		{reflectField[string], `description:"a, b=c" jsonschema:"pattern=^[A-Z]{2,3}$,maxLength=3"`, `{"type":"string","maxLength":3,"pattern":"^[A-Z]{2,3}$","description":"a, b=c"}`},
		{reflectField[[][]string], `jsonschema:"pattern=^a=[x,y,z]$,minItems=1"`, `{"items":{"items":{"type":"string","pattern":"^a=[x,y,z]$"},"type":"array"},"type":"array","minItems":1}`},
		{reflectField[[]int], `jsonschema:"default=1,default=2,uniqueItems=false"`, `{"items":{"type":"integer"},"type":"array","default":[1,2]}`},
		{reflectField[uuid.UUID], ``, `{"type":"string","format":"uuid"}`},
		{reflectField[netip.Addr], ``, `{"type":"string","description":"An IPv4 or IPv6 address."}`},
		{reflectField[Level], ``, `{"type":"string","enum":["low","high"]}`},
		{reflectField[Decimal], ``, `{"type":"string"}`},
		{reflectField[json.Number], ``, `{"type":"number"}`},
		{reflectField[uint8], `jsonschema:"minimum=3"`, `{"type":"integer","maximum":255,"minimum":3}`},
		{reflectField[uint], ``, `{"type":"integer","minimum":0}`},
		{reflectField[*[]*string], ``, `{"items":{"type":"string"},"type":"array"}`},
		{reflectField[any], ``, `{"description":"Any JSON value."}`},
		{reflectField[json.RawMessage], `description:"Settings."`, `{"description":"Settings."}`},
		{reflectField[any], `jsonschema:"oneof_type=string;integer"`, `{"oneOf":[{"type":"string"},{"type":"integer"}]}`},
		{reflectField[struct{}], ``, `{"properties":{},"additionalProperties":false,"type":"object"}`},
		{reflectField[Slug], `jsonschema:"maxLength=9"`, `{"type":"string","maxLength":9,"description":"A slug."}`},
		{reflectField[Slug], ``, `{"type":"string","description":"A slug."}`},
		{reflectField[Note], ``, `{"type":"string","description":"A note."}`},
		{reflectField[time.Duration], `description:"Wait."`, `{"type":"integer","description":"Wait. In nanoseconds: 1 second is 1000000000."}`},
		{reflectField[[]Status], `jsonschema:"enum=todo,enum=done"`, `{"items":{"type":"string","enum":["todo","done"]},"type":"array"}`},
		{reflectField[map[Status]bool], ``, `{"additionalProperties":{"type":"boolean"},"propertyNames":{"type":"string","enum":["todo","in_progress","done"]},"type":"object"}`},
		{reflectField[uint64], `json:",string"`, `{"type":"string","pattern":"^(0|[1-9][0-9]*)$"}`},
		{reflectField[schema.Nullable[int]], `description:"N." jsonschema:"minimum=1"`, `{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}],"description":"N."}`},
	} {
		if got, _, err := c.reflect(c.tag); err != nil || got != c.want {
			t.Errorf("%s:\ngot  %s %v\nwant %s", c.tag, got, err, c.want)
		}
	}
}

func TestBadDeclarationsNameFieldAndRemedy(t *testing.T) {
	for _, c := range []fieldCase{
		{reflectField[int], `jsonschema:"minimun=1"`, `did you mean "minimum"`},
		{reflectField[int], `jsonschema:"maximum=abc"`, `not a number`},
		{reflectField[int], `jsonschema:"minLength=2"`, `use minimum or maximum`},
		{reflectField[int], `jsonschema:"the number of seats"`, `description:`},
		{reflectField[int], `jsonschema:"description=x,minimun=1"`, `did you mean "minimum"`},
		{reflectField[int], `jsonschema:"minimum=5,maximum=1"`, `nothing is valid`},
		{reflectField[int], `jsonschema:"default=10,maximum=5"`, `default breaks`},
		{reflectField[int], `jsonschema:"enum=1.5"`, `not of type integer`},
		{reflectField[int], `descripton:"x"`, `did you mean "description"`},
		{reflectField[int], `json:"n,omitEmpty"`, `use omitempty`},
		{reflectField[int], `json:"n",description:"x"`, `did you mean "description"`},
		{reflectField[int], `json:",string" jsonschema:"minimum=1"`, `Validate method`},
		{reflectField[int], `jsonschema:"type=string"`, `disagrees`},
		{reflectField[uint8], `jsonschema:"maximum=300"`, `0 to 255`},
		{reflectField[string], `jsonschema:"pattern=^\d+$"`, `double each backslash`},
		{reflectField[string], `jsonschema:"pattern=^(?!x)"`, `no lookaround`},
		{reflectField[string], `jsonschema:"format=emial"`, `unknown format`},
		{reflectField[time.Time], `jsonschema:"format=date"`, `always a date-time`},
		{reflectField[[]*time.Time], `jsonschema:"format=time"`, `always a date-time`},
		{reflectField[string], `jsonschema:"enum=a,b"`, `enum=a,enum=b`},
		{reflectField[string], `jsonschema:"-"`, `json:"-"`},
		{reflectField[string], `secret:"yes"`, `secret:"true"`},
		{reflectField[Status], `jsonschema:"default=later"`, `default breaks`},
		{reflectField[netip.Addr], `jsonschema:"default=nowhere"`, `default breaks`},
		{reflectField[any], `jsonschema:"oneof_ref=https://example.com/s"`, `nothing is ever loaded`},
		{reflectField[url.URL], ``, `format=uri`},
		{reflectField[Liar], ``, `correct the method`},
		{reflectField[chan int], ``, `json:"-"`},
		{reflectField[map[string]func()], ``, `json:"-"`},
		{reflectField[complex128], ``, `no JSON form`},
		{reflectField[map[float64]int], ``, `JSON key`},
		{reflectField[error], ``, `concrete type`},
	} {
		_, _, err := c.reflect(c.tag)
		if err == nil {
			t.Errorf("%s: no error, want %s", c.tag, c.want)
			continue
		}
		wantContains(t, err.Error(), ".F: ", c.want)
	}
	if _, _, err := reflectField[Remote](""); err == nil || !strings.Contains(err.Error(), "nothing is ever loaded") {
		t.Errorf("a $ref to a file: %v", err)
	}
}

type (
	Inner struct {
		Name int `json:"name"`
		Twin string
		Kept string `json:"kept"`
	}
	Other    struct{ Twin string }
	Optional struct {
		Extra string `json:"extra"`
	}
	Embedding struct {
		Inner
		Other
		*Optional
		Name string `json:"name,omitempty"`
		Dash int    `json:"-,"` //nolint:staticcheck // the name "-" is under test
		Gone int    `json:"-"`
	}
)

func TestFieldsFollowEncodingJSON(t *testing.T) {
	const want = `{"properties":{"kept":{"type":"string"},"extra":{"type":"string"},"name":{"type":"string"},"-":{"type":"integer"}},"additionalProperties":false,"type":"object","required":["kept","-"]}`
	in := input[Embedding](t, schema.Options{})
	out, err := schema.NewOutput[Embedding]()
	if err != nil || string(in.Schema()) != want || string(out.Schema()) != want {
		t.Fatalf("input %s, error %v", in.Schema(), err)
	}
	got, err := in.Decode([]byte(`{"kept":"k","extra":"e","name":"n","-":4}`))
	if err != nil {
		t.Fatal(err)
	}
	ours, _ := out.Encode(got.Value)
	theirs, _ := json.Marshal(got.Value)
	if string(ours) != `{"kept":"k","extra":"e","name":"n","-":4}` || string(ours) != string(theirs) {
		t.Errorf("wrote %s, encoding/json wrote %s", ours, theirs)
	}
}

func TestOnlyRecursiveTypesGetDefinitions(t *testing.T) {
	in := input[struct {
		Tree Tree
		Span Span
	}](t, schema.Options{})
	wantContains(t, string(in.Schema()), `{"$defs":{"Tree":{`, `"Tree":{"$ref":"#/$defs/Tree"}`, `"Span":{"properties"`)
	wantContains(t, string(input[Tree](t, schema.Options{}).Schema()), `}},"properties":{"name"`)
}

func TestNilInOutput(t *testing.T) {
	type result struct {
		List    []int
		Map     map[string]int
		Pointer *int
		Any     any
	}
	out, err := schema.NewOutput[result]()
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := out.Encode(result{Any: json.Number("1.50")}); string(data) != `{"List":[],"Map":{},"Pointer":null,"Any":1.50}` {
		t.Errorf("wrote %s", data)
	}
	wantContains(t, string(out.Schema()), `"Pointer":{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `"required":["List","Map","Pointer","Any"]`)
}

func TestCompile(t *testing.T) {
	in, err := schema.Compile([]byte(`{"type":"object","properties":{
		"n":{"$ref":"#/$defs/n"},"clear":{"type":["integer","null"]},"key":{"type":"string","writeOnly":true},
		"list":{"type":"array","items":{"allOf":[{"type":"boolean"}]}}},"$defs":{"n":{"type":"integer","default":3}}}`), schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := in.Decode([]byte(`{"clear":null,"list":["true"]}`))
	if string(got.Value) != `{"clear":null,"list":[true],"n":3}` || in.Secrets()[0] != "key" {
		t.Errorf("got %s, %v", got.Value, err)
	}
	for document, want := range map[string]string{
		`{"$ref":"other.json"}`: "nothing is ever loaded",
		`{"pattern":"^(?!x)"}`:  "no lookaround",
		`{"minLength":"two"}`:   "minLength: expected an integer",
		`{"$ref":"#"}`:          "back to itself",
		`{`:                     "invalid JSON",
	} {
		if _, err := schema.Compile([]byte(document), schema.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", document, err, want)
		}
	}
}
