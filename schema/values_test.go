package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/gowebmcp/sdk/schema"
	"github.com/invopop/jsonschema"
)

// A reading is an input, and either the JSON that it is read as or the refusal that it gets.
type reading struct{ name, sent, want string }

func wantReadings[T any](t *testing.T, in *schema.Input[T], readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			decoded, err := in.Decode([]byte(r.sent))
			got := string(decoded.JSON)
			if err != nil {
				got = err.Error()
			}
			if got != r.want {
				t.Errorf("%.200s\ngot  %s\nwant %s", r.sent, got, r.want)
			}
		})
	}
}

func compiled(tb testing.TB, document string, opts schema.Options) *schema.Input[json.RawMessage] {
	tb.Helper()
	in, err := schema.Compile([]byte(document), opts)
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

func TestARuleHoldsForTheValueThatTheHandlerGets(t *testing.T) {
	wantReadings(t, input[struct {
		Price  float64              `json:"price,omitempty" jsonschema:"exclusiveMinimum=0"`
		Share  float32              `json:"share,omitempty" jsonschema:"exclusiveMaximum=1"`
		IDs    []uuid.UUID          `json:"ids,omitempty" jsonschema:"uniqueItems"`
		Sizes  []float32            `json:"sizes,omitempty" jsonschema:"uniqueItems"`
		Counts map[uuid.UUID]int    `json:"counts,omitempty"`
		Any    any                  `json:"any,omitempty"`
		Bag    map[string]any       `json:"bag,omitempty"`
		Maybe  schema.Nullable[any] `json:"maybe,omitzero"`
	}](t, schema.Options{}), []reading{
		{"a float that underflows", `{"price":1e-400}`, `price: 1e-400 is rounded to 0, and 0 must be above 0`},
		{"a float32 that rounds up", `{"share":0.99999999}`, `share: 0.99999999 is rounded to 1, and 1 must be below 1`},
		{"rounding that breaks no rule", `{"share":0.123456789}`, `{"share":0.123456789}`},
		{"one UUID twice in a list", `{"ids":["` + lowerID + `","` + upperID + `"]}`, `ids: items 0 and 1 are the same; each must be unique`},
		{"two numbers that are one float32", `{"sizes":[0.1,0.100000001]}`, `sizes: items 0 and 1 are the same; each must be unique`},
		{"one UUID twice as a key", `{"counts":{"` + lowerID + `":1,"` + upperID + `":2}}`, `counts.` + upperID + `: is another spelling of an earlier key; send each once`},
		{"a large integer with a fraction", `{"any":9007199254740993.0}`, `{"any":9007199254740993.0}`},
		{"a large integer with an exponent", `{"bag":{"n":[90071992547409930e-1]}}`, `{"bag":{"n":[90071992547409930e-1]}}`},
		{"a large integer that is nullable", `{"maybe":9007199254740993}`, `{"maybe":9007199254740993}`},
		{"a large integer that a float holds", `{"any":9007199254740992}`, `{"any":9007199254740992}`},
	})
}

const (
	lowerID = "123e4567-e89b-42d3-a456-426614174000"
	upperID = "123E4567-E89B-42D3-A456-426614174000"
)

func TestADefaultNeverSpoilsValidInput(t *testing.T) {
	wantReadings(t, input[struct {
		A int `json:"a,omitempty" jsonschema:"default=1,oneof_required=a"`
		B int `json:"b,omitempty" jsonschema:"oneof_required=b"`
		C int `json:"c,omitempty" jsonschema:"default=3"`
	}](t, schema.Options{}), []reading{
		{"the other field", `{"b":2}`, `{"b":2,"c":3}`},
		{"neither field", `{}`, `{"a":1,"c":3}`},
		{"both fields", `{"a":1,"b":2}`, `matches more than one of the alternatives; give exactly one`},
	})
	wantReadings(t, compiled(t, `{"properties":{"a":{"default":1},"b":{}},"dependentRequired":{"a":["b"]}}`, schema.Options{}), []reading{
		{"a default that needs another field", `{}`, `{}`},
		{"that field given", `{"b":2}`, `{"a":1,"b":2}`},
	})
}

func TestMoreInputWithOneReading(t *testing.T) {
	const noZone = ` is not a valid RFC 3339 date-time with a time zone, such as "2027-03-12T09:30:00Z"`
	wantReadings(t, input[struct {
		When  time.Time               `json:"when,omitzero"`
		Clock string                  `json:"clock,omitempty" jsonschema:"format=time"`
		Code  string                  `json:"code,omitempty" jsonschema:"pattern=^[A-Z]+$"`
		Name  string                  `json:"name,omitempty" jsonschema:"minLength=1"`
		Text  string                  `json:"text,omitempty"`
		Tags  []string                `json:"tags,omitempty"`
		IDs   []int                   `json:"ids,omitempty"`
		Span  *Span                   `json:"span,omitempty"`
		Count schema.Nullable[int]    `json:"count,omitzero"`
		Note  schema.Nullable[string] `json:"note,omitzero"`
	}](t, schema.Options{}), []reading{
		{"a space for the T", `{"when":"2027-03-12 09:30:00Z"}`, `{"when":"2027-03-12T09:30:00Z"}`},
		{"small letters", `{"when":"2027-03-12t09:30:00z"}`, `{"when":"2027-03-12T09:30:00Z"}`},
		{"a zone with no colon", `{"when":"2027-03-12T09:30:00+0100"}`, `{"when":"2027-03-12T09:30:00+01:00"}`},
		{"as PostgreSQL writes it", `{"when":"2027-03-12 09:30:00.5+01"}`, `{"when":"2027-03-12T09:30:00.5+01:00"}`},
		{"a time with no seconds", `{"clock":"09:30Z"}`, `{"clock":"09:30:00Z"}`},
		{"no zone", `{"when":"2027-03-12 09:30:00"}`, `when: "2027-03-12 09:30:00"` + noZone},
		{"blanks that are not valid", `{"code":"","name":"","tags":"","span":""}`, `{}`},
		{"a blank that is valid", `{"text":""}`, `{"text":""}`},
		{"null in quotes", `{"count":"null","ids":"null"}`, `{"count":null}`},
		{"null in quotes for text", `{"text":"null","note":"null"}`, `{"text":"null","note":"null"}`},
		{"one value for a list", `{"tags":"red","ids":"7"}`, `{"ids":[7],"tags":["red"]}`},
		{"what may be several values", `{"tags":"red, green"}`, `tags: expected an array, got "red, green"`},
		{"a broken list", `{"tags":"[\"red\""}`, `tags: expected an array, got "[\"red\""`},
	})
}

func TestUnknownKeysCanBeDropped(t *testing.T) {
	wantReadings(t, input[Sink](t, schema.Options{DropUnknown: true}), []reading{
		{"at any depth", `{"callId":"x","item":{"qty":1,"unit":"box","why":[]}}`, `{"item":{"qty":1,"unit":"box"}}`},
		{"but not a map's", `{"byId":{"1":"done"}}`, `{"byId":{"1":"done"}}`},
		{"nor a field in another style", `{"log_id":"x"}`, `log_id: unknown field; did you mean "logId"?`},
	})
}

func TestFormatsRefuseWhatTheValidatorOverlooks(t *testing.T) {
	for format, values := range map[string][]string{
		"email":         {"@example.com"},
		"uri":           {"https://example.com/a b", "https://example.com/<a>"},
		"uri-reference": {"a b"},
		"iri":           {"https://example.com/a b"},
		"ipv4":          {"+1.2.3.4"},
		"time":          {"+9:30:00Z"},
	} {
		in := compiled(t, `{"format":"`+format+`"}`, schema.Options{})
		for _, value := range values {
			if _, err := in.Decode(fmt.Appendf(nil, "%q", value)); err == nil {
				t.Errorf("%q passed for format %s", value, format)
			}
		}
	}
}

type Outline struct{ Tree }

func (Outline) JSONSchemaAlias() any { return Tree{} }

func TestAnAliasOfARecursiveType(t *testing.T) {
	in := input[Outline](t, schema.Options{})
	if got := in.Schema(); !json.Valid(got) || shapeOf(in).Kind() != "object" {
		t.Fatalf("got %s, want the schema of an object", got)
	}
	wantReadings(t, in, []reading{{"checked at depth", `{"name":"a","kids":[{}]}`, `kids[0].name: is required`}})
	wantReadings(t, input[map[string]Outline](t, schema.Options{}), []reading{{"as a member", `{"a":{}}`, `a.name: is required`}})
}

type Commented int

func (Commented) JSONSchemaExtend(s *jsonschema.Schema) { s.Comments += "mine" }

func TestAMethodHasTheCommentToItself(t *testing.T) {
	in := input[Commented](t, schema.Options{})
	if got, want := string(in.Schema()), `{"$comment":"mine","type":"integer"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err := in.Decode([]byte(`1e19`))
	wantContains(t, fmt.Sprint(err), "outside the range")
}

type Shout string

func (Shout) Enum() []Shout                  { return []Shout{"a"} }
func (s Shout) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(s))), nil }

func TestResultsAreWrittenAsEncodingJSONWritesThem(t *testing.T) {
	type result struct {
		Keys  map[Shout]Shout
		Inner any
		Raw   json.RawMessage
	}
	out, err := schema.NewOutput[result]()
	if err != nil {
		t.Fatal(err)
	}
	value := result{map[Shout]Shout{"a": "a"}, map[Shout]int{"a": 1}, json.RawMessage(`{"k":1,"k":2}`)}
	want, _ := json.Marshal(value)
	got, err := out.Encode(value)
	if err != nil || string(got) != string(want) {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if err := stock(t, out.Schema())(got); err != nil {
		t.Errorf("the result breaks its schema: %v", err)
	}
}

func TestPatternsMeanWhatJSONSchemaSays(t *testing.T) {
	for _, test := range []struct{ pattern, published, matches, differs string }{
		{`^[\u0020-\u007e]+$`, `^[\u0020-\u007e]+$`, "a b", "é"},
		{`^\S+$`, `^\S+$`, "ab", "a\u00a0b"},
		{`^.$`, `^.$`, "😀", "\r"},
		{`^\d{3}\-\d{4}$`, `^\d{3}-\d{4}$`, "555-0100", "5550100"},
		{`(?i)^ab$`, `^[Aa][Bb]$`, "aB", "ac"},
		{`\A[[:digit:]]\z`, `^[0-9]$`, "1", "a"},
	} {
		t.Run(test.pattern, func(t *testing.T) {
			document, _ := json.Marshal(map[string]string{"pattern": test.pattern})
			in := compiled(t, string(document), schema.Options{})
			var got struct{ Pattern string }
			if err := json.Unmarshal(in.Schema(), &got); err != nil || got.Pattern != test.published {
				t.Errorf("published as %s, want %s", got.Pattern, test.published)
			}
			for text, want := range map[string]bool{test.matches: true, test.differs: false} {
				quoted, _ := json.Marshal(text)
				if _, err := in.Decode(quoted); (err == nil) != want {
					t.Errorf("%q: got %v, want a match to be %v", text, err, want)
				}
			}
		})
	}
}

type Account struct {
	Email    string `json:"email,omitempty" jsonschema:"format=email"`
	Password string `json:"password" secret:"true"`
	Old      string `json:"old,omitempty" secret:"true"`
}

func (a Account) Validate() error {
	return schema.Fault{Path: "password", Message: fmt.Sprintf("%q is weak", a.Password)}
}

func TestASecretIsHiddenWhereverItIsEchoed(t *testing.T) {
	wantReadings(t, input[Account](t, schema.Options{}), []reading{
		{"in another field", `{"password":"hunter2","email":"hunter2"}`, `email: the value is not a valid email, such as "name@example.com"`},
		{"as a key", `{"password":"hunter2","hunter2":1}`, `["***"]: unknown field; the fields are email, old, password`},
		{"quoted", `{"password":"a\"b"}`, `password: "***" is weak`},
		{"with another as its prefix", `{"password":"hunter2x","old":"hunter2"}`, `password: "***" is weak`},
		{"a part of a field's name", `{"password":"pass"}`, `password: "***" is weak`},
	})
}
