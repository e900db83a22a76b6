package schema_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
)

func described(document string, rules ...schema.Rule) []schema.Rule {
	return append(rules, schema.Describe[json.RawMessage](document))
}

// wantMapped reads each input, and compares what the handler gets, or else the refusal.
func wantMapped[T any](t *testing.T, rules []schema.Rule, cases map[string]string) *schema.Input[T] {
	t.Helper()
	in, err := schema.NewInputWith[T](schema.Options{}, rules...)
	if err != nil {
		t.Fatal(err)
	}
	for sent, want := range cases {
		decoded, err := in.Decode([]byte(sent))
		got := string(decoded.JSON)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", sent, got, want)
		}
	}
	return in
}

func wantWritten[T any](t *testing.T, rules []schema.Rule, value T, want string) *schema.Output[T] {
	t.Helper()
	out, err := schema.NewOutputWith[T](rules...)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := out.Encode(value); string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	return out
}

type search struct {
	Query  string `json:"q"`
	Size   int    `json:"page[size],omitempty"`
	Key    string `json:"key,omitempty" secret:"true"`
	Spans  []Span `json:"spans,omitempty"`
	Filter *struct {
		State string `json:"state" jsonschema:"enum=open,enum=shut"`
		Owner string `json:"owner,omitempty"`
	} `json:"filter,omitempty"`
}

func TestRenameFixedAndAnnotate(t *testing.T) {
	in := wantMapped[search](t, []schema.Rule{
		schema.Rename("q", "text"), schema.Rename("page[size]", "limit"), schema.Rename("key", "pin"),
		schema.Rename("spans.from", "to"), schema.Rename("spans.to", "from"),
		schema.Annotate("page[size]", `jsonschema:"default=10,maximum=50"`), schema.Fixed("filter.state", "open"),
	}, map[string]string{
		`{"text":"a"}`:                             `{"q":"a","page[size]":10,"filter":{"state":"open"}}`,
		`{"limit":"5","text":"a"}`:                 `{"page[size]":5,"q":"a","filter":{"state":"open"}}`,
		`{"text":"a","filter":{"owner":"bo"}}`:     `{"q":"a","filter":{"owner":"bo","state":"open"},"page[size]":10}`,
		`{"text":"a","limit":51}`:                  `limit: 51 is above the maximum, 50`,
		`{"text":"a","filter":{"state":"shut"}}`:   `filter.state: unknown field; the fields are owner`,
		`{"text":"a","spans":[{"to":2,"from":1}]}`: `spans[0].from: must not be before from`,
		`{"text":"a","pin":["hunter2"]}`:           `pin: expected a string, got an array`,
		`{"q":"a"}`:                                `q: unknown field; the fields are filter, limit, pin, spans, text; text: is required`,
	})
	if !slices.Equal(in.Secrets(), []string{"key", "pin"}) {
		t.Errorf("the secrets are %q", in.Secrets())
	}
	for own, want := range map[string]string{
		"page[size]": "limit", `["page[size]"]`: "limit", "spans[3].to": "spans[3].from", "filter.owner": "filter.owner", "other.q": "other.q", "": "",
	} {
		if got := in.Path(own); got != want {
			t.Errorf("the path %s is %s, want %s", own, got, want)
		}
	}
	own, mapping := schemaimpl.Input(in).Unmapped()
	again := wantMapped[json.RawMessage](t, described(string(own.Schema()), mapping), nil)
	if shapeOf(own).Field("q") == nil || string(again.Schema()) != string(in.Schema()) {
		t.Errorf("the handler's schema is %s, and mapped it is %s", own.Schema(), again.Schema())
	}
	if got, _ := in.Encode(search{Query: "a", Size: 2}); string(got) != `{"text":"a","limit":2}` {
		t.Errorf("it is sent as %s", got)
	}
	if _, err := in.Decode([]byte(`{"text":"a"} {`)); err == nil {
		t.Error("text that is not JSON was accepted")
	}
}

func TestAnOpenObjectCannotBeUsedToGetRoundARule(t *testing.T) {
	const open = `{"type":"object","properties":{"q":{},"role":{}},"oneOf":[{"required":["q"]},{"required":["x"]}]}`
	wantMapped[json.RawMessage](t, described(open, schema.Rename("q", "text"), schema.Fixed("role", "guest")), map[string]string{
		`{"text":1,"more":2}`:       `{"q":1,"more":2,"role":"guest"}`,
		`{"text":1,"q":2}`:          `q: unknown field; leave it out`,
		`{"text":1,"role":"admin"}`: `role: unknown field; leave it out`,
		`{"text":1,"ROLE":"admin"}`: `ROLE: unknown field; leave it out`,
	})
	const joined = `{"type":"object","allOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]}`
	wantMapped[json.RawMessage](t, described(joined, schema.Only("a")), map[string]string{
		`{"a":1}`: `{"a":1}`, `{"b":1}`: `b: unknown field; leave it out`, `{"c":1}`: `c: unknown field; leave it out`,
	})
}

func TestARuleChangesASharedDefinitionOnlyWhereItsPathLeads(t *testing.T) {
	const document = `{"type":"object","properties":{"from":{"$ref":"#/$defs/user"},"to":{"$ref":"#/$defs/user"},"note":{"$ref":"#/$defs/long"}},
		"$defs":{"long":{"description":"Much text."},"user":{"type":"object","properties":{"name":{},"role":{}}}}}`
	in := wantMapped[json.RawMessage](t, described(document, schema.Only("from", "to"), schema.Fixed("from.role", "me"), schema.Rename("to.name", "who")), map[string]string{
		`{"from":{"name":1},"to":{"who":2,"role":3}}`: `{"from":{"name":1,"role":"me"},"to":{"name":2,"role":3}}`,
	})
	if strings.Contains(string(in.Schema()), "Much text.") {
		t.Errorf("a definition that nothing uses is still in %s", in.Schema())
	}
}

func TestRulesPassThroughUnionsAndRecursion(t *testing.T) {
	type drawing struct {
		Figures map[string]Figure `json:"figures"`
	}
	rules := []schema.Rule{figures, schema.Rename("figures.kind", "type"), schema.Rename("figures.radius", "size"), schema.Rename("figures.parts", "size")}
	wantMapped[drawing](t, append(rules, schema.Fixed("figures.key", "k")), map[string]string{
		`{"figures":{"a":{"size":[{"size":1,"type":"circle"}],"type":"group"}}}`: `{"figures":{"a":{"parts":[{"radius":1,"kind":"circle","key":"k"}],"kind":"group"}}}`,
	})
	value := drawing{map[string]Figure{"a": &Group{[]Figure{Circle{1, "k"}}}}}
	wantWritten(t, append(rules, schema.Only("figures.radius", "figures.parts")), value, `{"figures":{"a":{"type":"group","size":[{"type":"circle","size":1}]}}}`)

	team := Team{ID: 1, Name: "a", Token: "t", Parent: &Team{ID: 2, Name: "b", Token: "u", Parent: &Team{ID: 3, Name: "c"}}}
	wantWritten(t, []schema.Rule{schema.Only("name", "parent"), schema.Rename("name", "n")}, team, `{"n":"a","parent":{"n":"b","parent":{"n":"c"}}}`)
	wantWritten(t, []schema.Rule{schema.Only("id", "parent.name")}, team, `{"id":1,"parent":{"name":"b"}}`)
}

func TestAResultLosesWhatItsSchemaDoesNotList(t *testing.T) {
	const user = `{"type":"object","properties":{"name":{},"password":{"writeOnly":true},"pin":{"format":"password"},"boss":{"$ref":"#"}}}`
	reply := json.RawMessage(`{"name":"a","password":"p","pin":"1","passwordHash":"h","boss":{"password":"q","passwordHash":"i","age":3}}`)
	out := wantWritten(t, described(user, schema.Omit("passwordHash")), reply, `{"name":"a","pin":"1","boss":{"age":3}}`)
	if strings.Contains(string(out.Schema()), `"password":`) || strings.Contains(string(out.Schema()), "Hash") || fmt.Sprint(out.Secrets()) != "[password pin]" {
		t.Errorf("got %s with the secrets %q", out.Schema(), out.Secrets())
	}
	wantWritten(t, described(user, schema.Only("name", "boss")), reply, `{"name":"a","boss":{}}`)
	wantWritten[any](t, []schema.Rule{schema.Only("name", "boss.age")}, reply, `{"name":"a","boss":{"age":3}}`)
	wantWritten[any](t, []schema.Rule{schema.Only("name")}, []any{reply}, `[{"name":"a"}]`)
	_, err := schema.NewOutputWith[json.RawMessage](described(user, schema.Omit("pasword"))...)
	wantContains(t, fmt.Sprint(err), `did you mean "password"`)

	type account struct {
		Name     string `json:"name"`
		Password string `json:"password" jsonschema:"writeOnly"`
	}
	wantWritten(t, nil, []account{{"a", "p"}}, `[{"name":"a"}]`)
	wantWritten[any](t, nil, map[string]any{"all": []*account{{"a", "p"}}}, `{"all":[{"name":"a"}]}`)
}

func TestASecretSurvivesAConversion(t *testing.T) {
	type card struct {
		Number string `json:"number" secret:"true"`
	}
	type wire struct{ Digits string }
	type payment struct{ Card card }
	asStruct := schema.Convert(func(c card) (wire, error) { return wire{c.Number}, nil }, func(w wire) (card, error) { return card{w.Digits}, nil })
	asText := schema.Convert(func(c card) (string, error) { return c.Number, nil }, func(s string) (card, error) { return card{s}, nil })
	for want, rule := range map[string]schema.Rule{"Digits": asStruct, "Card": asText} {
		if in, out := ruled[payment](t, rule); !slices.Contains(in.Secrets(), want) || !slices.Contains(out.Secrets(), want) {
			t.Errorf("the secrets are %q and %q, want %s", in.Secrets(), out.Secrets(), want)
		}
	}
	_, err := schema.NewOutputWith[card](asText)
	wantContains(t, fmt.Sprint(err), "could not tell which part is secret")
}

func TestRulesThatCannotHold(t *testing.T) {
	for want, rules := range map[string][]schema.Rule{
		`did you mean "spans"`:          {schema.Only("spnas.to")},
		`would both be called "key"`:    {schema.Rename("q", "key")},
		`give it one name`:              {schema.Rename("q", "a"), schema.Rename("q", "b")},
		`Omit hides "spans.to"`:         {schema.Rename("spans.to", "end"), schema.Omit("spans")},
		`Omit hides "q"`:                {schema.Only("q"), schema.Omit("q")},
		`Fixed hides "q"`:               {schema.Only("q"), schema.Fixed("q", "a")},
		`Only leaves out "key"`:         {schema.Only("q"), schema.Rename("key", "pin")},
		`remove it from Omit`:           {schema.Fixed("q", "a"), schema.Omit("q")},
		`another value`:                 {schema.Fixed("q", "a"), schema.Fixed("q", "b")},
		`"ajar" is not one of`:          {schema.Fixed("filter.state", "ajar")},
		`expected an integer`:           {schema.Fixed("page[size]", "5")},
		`never moves a field`:           {schema.Rename("q", "q")},
		`the validate tag cannot`:       {schema.Annotate("q", `validate:"min=1"`)},
		`use minLength or maxLength`:    {schema.Annotate("q", `jsonschema:"maximum=5"`)},
		`did you mean "maximum"`:        {schema.Annotate("page[size]", `jsonschema:"maximun=5"`)},
		`the default breaks`:            {schema.Annotate("page[size]", `jsonschema:"default=9,maximum=5"`)},
		`not among the members`:         {schema.Annotate("filter.state", `jsonschema:"enum=ajar"`)},
		`write key:"value" pairs`:       {schema.Annotate("q", `minLength=1`)},
		`"name" names no field; the fi`: {schema.Rename("q", "name"), schema.Secret("name")},
	} {
		_, err := schema.NewInputWith[search](schema.Options{}, rules...)
		wantContains(t, fmt.Sprint(err), want)
	}
	_, err := schema.NewOutputWith[search](schema.Fixed("q", "a"))
	wantContains(t, fmt.Sprint(err), "give the rule to the input")
}

func TestADescriptionDoesNotContradictARule(t *testing.T) {
	type list struct {
		Size int `json:"size" description:"The maximum number to return. If unspecified, at most 50 are returned. The maximum value is 1000; more is coerced to 1000."`
	}
	input, err := schema.NewInputWith[list](schema.Options{}, schema.Annotate("size", `jsonschema:"default=5,maximum=20"`))
	if err != nil {
		t.Fatal(err)
	}
	if got := shapeOf(input).Field("size").Description; got != "The maximum number to return." {
		t.Errorf("the description is %q", got)
	}
}
