package schema_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
)

func ruled[T any](t *testing.T, rules ...schema.Rule) (*schema.Input[T], *schema.Output[T]) {
	t.Helper()
	in, err := schema.NewInputWith[T](schema.Options{}, rules...)
	if err != nil {
		t.Fatal(err)
	}
	out, err := schema.NewOutputWith[T](rules...)
	if err != nil {
		t.Fatal(err)
	}
	return in, out
}

// wantRoundTrip reads sent and writes the value, which must be want and must fit the output's schema.
func wantRoundTrip[T any](t *testing.T, in *schema.Input[T], out *schema.Output[T], sent, want string) T {
	t.Helper()
	decoded, err := in.Decode([]byte(sent))
	if err != nil {
		t.Fatalf("%s: %v", sent, err)
	}
	written, err := out.Encode(decoded.Value)
	if err != nil || string(written) != want {
		t.Errorf("%s\ngot  %s, %v\nwant %s", sent, written, err, want)
	}
	if _, err := compiled(t, string(out.Schema()), schema.Options{Strict: true}).Decode(written); err != nil {
		t.Errorf("%s breaks its schema %s: %v", written, out.Schema(), err)
	}
	return decoded.Value
}

// A Pair is written as [x,y].
type Pair struct{ X, Y int }

func (p Pair) MarshalJSON() ([]byte, error) { return json.Marshal([]int{p.X, p.Y}) }

func (p *Pair) UnmarshalJSON(data []byte) error {
	var both []int
	if err := json.Unmarshal(data, &both); err != nil || len(both) != 2 {
		return errors.New("want two integers, as in [1,2]")
	}
	p.X, p.Y = both[0], both[1]
	return nil
}

func TestATypeWithItsOwnJSON(t *testing.T) {
	type Route struct {
		Stops []Pair `json:"stops"`
		Name  string `json:"name,omitempty"`
	}
	t.Run("is any value, with a warning", func(t *testing.T) {
		in, out := ruled[Route](t)
		wantContains(t, strings.Join(in.Warnings(), ""), "Pair has its own JSON form", "schema.Describe")
		wantRoundTrip(t, in, out, `{"stops":[[1,2]]}`, `{"stops":[[1,2]]}`)
		wantReadings(t, in, []reading{
			{"its method has the last word", `{"stops":[[1,2],"x"]}`, `stops[1]: "x" is not valid: want two integers, as in [1,2]`},
			{"its neighbours keep their rules", `{"stops":[],"name":[]}`, `name: expected a string, got an array`},
		})
	})
	t.Run("can be described", func(t *testing.T) {
		const pair = `{"type":"array","items":{"type":"integer"},"minItems":2,"maxItems":2}`
		in, out := ruled[Route](t, schema.Describe[Pair](pair))
		if warnings := append(in.Warnings(), out.Warnings()...); len(warnings) > 0 {
			t.Error(warnings)
		}
		wantContains(t, string(in.Schema()), `"maxItems":2`)
		wantRoundTrip(t, in, out, `{"stops":[["1",2]]}`, `{"stops":[[1,2]]}`)
	})
}

func TestTypesThatAreLearnt(t *testing.T) {
	type Stamp struct{ time.Time }
	in, out := ruled[struct {
		At    Stamp    `json:"at"`
		Count *big.Int `json:"count"`
	}](t)
	wantContains(t, string(in.Schema()), `"at":{"type":"string","format":"date-time"}`, `"count":{"type":"integer"}`)
	const value = `{"at":"2027-03-12T09:30:00Z","count":123456789012345678901234567890}`
	wantRoundTrip(t, in, out, value, value)
}

func TestConvert(t *testing.T) {
	links := schema.Convert(func(u url.URL) (string, error) { return u.String(), nil }, func(text string) (url.URL, error) {
		u, err := url.Parse(text)
		if err != nil || u.Host == "" {
			return url.URL{}, errors.New("must have a host")
		}
		return *u, nil
	})
	in, out := ruled[struct {
		Home  url.URL            `json:"home" jsonschema:"maxLength=20"`
		Other *url.URL           `json:"other,omitempty"`
		Named map[string]url.URL `json:"named,omitempty"`
	}](t, links)
	const value = `{"home":"https://a.test","other":"https://b.test","named":{"c":"https://c.test"}}`
	if got := wantRoundTrip(t, in, out, value, value); got.Other.Host != "b.test" {
		t.Errorf("got %v", got)
	}
	wantReadings(t, in, []reading{
		{"the function's error", `{"home":"https://a.test","named":{"c":"c"}}`, `named.c: "c" is not valid: must have a host`},
		{"the field's tag", `{"home":"https://a.test/long/path"}`, `home: has 24 characters; the maximum is 20`},
	})
}

func TestSQLNulls(t *testing.T) {
	type Row struct {
		Name sql.NullString  `json:"name"`
		Seen sql.NullTime    `json:"seen"`
		Rank sql.Null[int16] `json:"rank"`
	}
	in, out := ruled[Row](t)
	wantContains(t, string(in.Schema()), `"Valid"`)
	wantContains(t, strings.Join(out.Warnings(), ""), "schema.PlainNulls")

	in, out = ruled[Row](t, schema.PlainNulls())
	got := wantRoundTrip(t, in, out, `{"name":"","rank":null}`, `{"name":"","seen":null,"rank":null}`)
	if !got.Name.Valid || got.Rank.Valid {
		t.Errorf("got %+v", got)
	}
}

type (
	Figure interface{ area() float64 }
	Circle struct {
		Radius float64 `json:"radius" jsonschema:"exclusiveMinimum=0"`
		Key    string  `json:"key,omitempty" secret:"true"`
	}
	Group struct {
		Parts []Figure `json:"parts"`
	}
	Blob struct{}
)

func (Circle) area() float64 { return 0 }
func (*Group) area() float64 { return 0 }
func (Blob) area() float64   { return 0 }

func (c Circle) Validate() error {
	if c.Radius == 13 {
		return schema.Fault{Path: "radius", Message: "is unlucky"}
	}
	return nil
}

var figures = schema.Union("kind", map[string]Figure{"circle": Circle{}, "group": &Group{}})

func TestUnion(t *testing.T) {
	type Drawing struct {
		Figure Figure `json:"figure"`
	}
	in, out := ruled[Drawing](t, figures)
	const value = `{"figure":{"kind":"group","parts":[{"kind":"circle","radius":2}]}}`
	got := wantRoundTrip(t, in, out, `{"figure":{"parts":[{"radius":"2","kind":"circle"}],"kind":"group"}}`, value)
	if want := (Drawing{&Group{Parts: []Figure{Circle{Radius: 2}}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
	wantReadings(t, in, []reading{
		{"an unknown tag", `{"figure":{"kind":"star"}}`, `figure.kind: "star" is not one of "circle", "group"`},
		{"no tag", `{"figure":{"radius":1}}`, `figure.kind: is required; give one of "circle", "group"`},
		{"a member's rule", `{"figure":{"kind":"circle","radius":0}}`, `figure.radius: 0 must be above 0`},
		{"a member's method", `{"figure":{"kind":"group","parts":[{"kind":"circle","radius":13}]}}`, `figure.parts[0].radius: is unlucky`},
	})
	if fmt.Sprint(in.Secrets()) != "[key]" {
		t.Errorf("the secrets are %q", in.Secrets())
	}
	if _, err := out.Encode(Drawing{Blob{}}); err == nil || !strings.Contains(err.Error(), "Blob") {
		t.Errorf("a stranger to the union gave %v", err)
	}
	written, _ := out.Encode(Drawing{})
	if _, err := compiled(t, string(out.Schema()), schema.Options{Strict: true}).Decode(written); err != nil {
		t.Errorf("%s: %v", written, err)
	}
}

type Team struct {
	ID      int    `json:"id"`
	Name    string `json:"name"`
	Token   string `json:"token,omitempty"`
	Members []struct {
		Email string `json:"email,omitempty"`
		Admin bool   `json:"admin" jsonschema:"default=true"`
	} `json:"members,omitempty"`
	Parent *Team `json:"parent,omitempty"`
}

func TestRulesForFields(t *testing.T) {
	in, out := ruled[Team](t, schema.Omit("id", "members.admin"), schema.Optional("name"), schema.Required("members.email"),
		schema.Secret("token"), schema.Description("members.email", "Where to write."))
	wantContains(t, string(in.Schema()), "Where to write.")
	wantReadings(t, in, []reading{
		{"an optional field", `{}`, `{}`},
		{"a field that is left out", `{"id":1}`, `id: unknown field; the fields are members, name, parent, token`},
		{"in another case", `{"ID":1}`, `ID: unknown field; the fields are members, name, parent, token`},
		{"within a list", `{"members":[{"email":"a","admin":true}]}`, `members[0].admin: unknown field; the fields are email`},
		{"at any depth", `{"parent":{"parent":{"id":1}}}`, `parent.parent.id: unknown field; the fields are members, name, parent, token`},
		{"inside a string", `{"parent":"{\"id\":1}"}`, `parent.id: unknown field; the fields are members, name, parent, token`},
		{"a required field", `{"members":[{}]}`, `members[0].email: is required`},
	})
	wantRoundTrip(t, in, out, `{"members":[{"email":"a"}],"parent":{"name":"p"}}`, `{"name":"","members":[{"email":"a"}],"parent":{"name":"p"}}`)
	if fmt.Sprint(in.Secrets(), out.Secrets()) != "[token] [token]" {
		t.Errorf("the secrets are %q and %q", in.Secrets(), out.Secrets())
	}
}

func TestAFieldRuleLeavesOtherUsesOfTheTypeAlone(t *testing.T) {
	in, out := ruled[struct{ From, To Span }](t, schema.Omit("From.from"))
	const value = `{"From":{"to":1},"To":{"from":1,"to":2}}`
	wantRoundTrip(t, in, out, value, value)
}

func TestMistakesInRules(t *testing.T) {
	for want, rule := range map[string]schema.Rule{
		`"members.emial"`:    schema.Omit("members.emial"),
		`"name.first"`:       schema.Description("name.first", "x"),
		`"gin" are not`:      schema.Tags("gin"),
		"Describe[int]":      schema.Describe[int](`{`),
		"as itself":          schema.Convert[int, int](nil, nil),
		"needs an interface": schema.Union("kind", map[string]Circle{"circle": {}}),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := schema.NewInputWith[Team](schema.Options{}, rule)
			wantContains(t, fmt.Sprint(err), want)
		})
	}
}
