package schema_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

// Schemas and values draw on the same few names and scalars, so that they often meet.
var (
	randomNames   = []string{`"a"`, `"b"`, `"ab"`, `"\u0061b"`}
	randomNumbers = []string{"0", "-0", "1", "1.0", "2", "3", "-1", "2.5", "0.1", "0.3", "1e1", "10", "25e-1", "9007199254740993", "1e-400", "1e400"}
	randomStrings = []string{`""`, `"a"`, `"\u0061"`, `"ab"`, `"é😀"`, `"1"`, `"true"`, `"null"`, `"[1]"`, `"2027-03-12"`, `"a\\"`, `"a\"]"`}
)

func (g generator) several(least, most int, item func() string) string {
	items := make([]string, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, pick(g, ",", " ,\n"))
}

// members writes some of the given keys, each once, with a value for each.
func (g generator) members(keys []string, value func(key string) string) string {
	var members []string
	for _, i := range g.Perm(len(keys))[:g.IntN(min(len(keys), 3)+1)] {
		members = append(members, keys[i]+pick(g, ":", " : ")+value(keys[i]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) value(depth int) string {
	switch kind := g.IntN(8); {
	case depth > 0 && kind < 3:
		return g.members([]string{`"a"`, `"b"`, pick(g, randomNames[2:]...), `"c"`}, func(string) string { return g.value(depth - 1) })
	case depth > 0 && kind < 5:
		return "[" + g.several(0, 3, func() string { return g.value(depth - 1) }) + "]"
	}
	return pick(g, pick(g, randomNumbers...), pick(g, randomStrings...), pick(g, "true", "false", "null"))
}

var (
	plainKeywords = strings.Fields(`"type" "type" "enum" "const" "minimum" "maximum" "exclusiveMinimum" "exclusiveMaximum" "multipleOf"
		"minLength" "maxLength" "minItems" "maxItems" "minProperties" "maxProperties" "pattern" "format" "uniqueItems" "required"
		"dependentRequired" "default" "x-other"`)
	nestingKeywords = strings.Fields(`"properties" "properties" "properties" "items" "items" "additionalProperties" "patternProperties"
		"propertyNames" "prefixItems" "allOf" "anyOf" "oneOf" "not" "if" "then" "else" "$ref" "contains" "dependentSchemas"
		"unevaluatedProperties" "unevaluatedItems"`)
)

func (g generator) schema(depth int, defaults bool) string {
	if g.IntN(15) == 0 {
		return pick(g, "true", "false")
	}
	chosen := map[string]bool{}
	var members []string
	for range 1 + g.IntN(3) {
		keyword := pick(g, plainKeywords...)
		if depth > 0 && g.IntN(3) > 0 {
			keyword = pick(g, nestingKeywords...)
		}
		if !chosen[keyword] && (defaults || keyword != `"default"`) {
			chosen[keyword] = true
			members = append(members, keyword+":"+g.keywordValue(keyword, func() string { return g.schema(depth-1, defaults) }))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) keywordValue(keyword string, inner func() string) string {
	switch keyword = strings.Trim(keyword, `"`); keyword {
	case "type":
		return pick(g, `"object"`, `"array"`, `"string"`, `"integer"`, `"number"`, `"boolean"`, `"null"`, `["integer","null"]`, `["string","number"]`)
	case "enum":
		return "[" + g.several(1, 4, func() string { return g.value(g.IntN(2)) }) + "]"
	case "const", "default", "x-other":
		return g.value(g.IntN(2))
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return pick(g, randomNumbers...)
	case "multipleOf":
		return pick(g, "1", "2", "0.1", "2.5", "3e-1")
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return pick(g, "0", "1", "2", "2.0")
	case "pattern":
		return pick(g, `"^a"`, `"b$"`, `"^.{2}$"`)
	case "format":
		return pick(g, `"date"`, `"regex"`, `"unheard-of"`)
	case "uniqueItems":
		return pick(g, "true", "true", "false")
	case "required":
		return pick(g, `["a"]`, `["b"]`, `["a","ab"]`)
	case "dependentRequired":
		return `{"a":["b"]}`
	case "$ref":
		return pick(g, `"#/$defs/other"`, `"#/$defs/other"`, `"#"`)
	case "properties", "dependentSchemas":
		return g.members(randomNames[:3], func(string) string { return inner() })
	case "patternProperties":
		return g.members([]string{`"^a"`, `"b$"`}, func(string) string { return inner() })
	case "prefixItems", "allOf", "anyOf", "oneOf":
		return "[" + g.several(1, 3, inner) + "]"
	}
	return inner()
}

// A subject is one schema, as this package compiles it and as the stock validator does.
type subject struct {
	document []byte
	ways     schema.Ways
	stock    func([]byte) error
}

// randomSubject returns nil for a schema that is refused, as one with a wrong default is.
func randomSubject(tb testing.TB, seed uint64, opts schema.Options) *subject {
	tb.Helper()
	g := generator{Rand: rand.New(rand.NewPCG(seed, 2))}
	dialect := pick(g, "", "", "", `"$schema":"http://json-schema.org/draft-07/schema#",`)
	document := []byte(`{` + dialect + `"$defs":{"other":` + g.schema(1, !opts.Strict) + `},"allOf":[` + g.schema(3, !opts.Strict) + `]}`)
	in, err := schema.Compile(document, opts)
	if err != nil {
		return nil
	}
	return &subject{document, schema.WaysOf(in), stock(tb, document)}
}

func typeSubject(tb testing.TB, t reflect.Type) *subject {
	tb.Helper()
	d, err := schema.NewDynamic(t)
	if err != nil {
		tb.Fatal(err)
	}
	return &subject{d.InputSchema, d.Ways, stock(tb, d.InputSchema)}
}

// compare fails if the short way accepts what the stock validator refuses, or gives another
// value than the long way does. It reports whether the short way accepted the input.
func (s *subject) compare(t *testing.T, data []byte) bool {
	t.Helper()
	short, accepted := s.ways.Short(bytes.Clone(data))
	long, longErr := s.ways.Long(bytes.Clone(data))
	if longErr == nil {
		if err := s.stock(long.JSON); err != nil {
			t.Fatalf("schema %s\nthe long way accepts %s as %s, which the stock validator refuses: %v", s.document, data, long.JSON, err)
		}
	}
	if !accepted {
		return false
	}
	if err := s.stock(short.JSON); err != nil || !json.Valid(data) {
		t.Fatalf("schema %s\nthe check accepts %s as %s, which the stock validator refuses: %v", s.document, data, short.JSON, err)
	}
	if longErr != nil || len(long.Repairs) > 0 || !reflect.DeepEqual(short.Value, long.Value) {
		t.Fatalf("schema %s\n%s is %s the short way, but %s the long way: %v %v", s.document, data, short.JSON, long.JSON, long.Repairs, longErr)
	}
	return true
}

func wantBothWaysTried(t *testing.T, accepted, tried int) {
	t.Helper()
	t.Logf("the check accepted %d of %d inputs", accepted, tried)
	if accepted < tried/10 || accepted > tried*9/10 {
		t.Error("the inputs are too one-sided to show anything")
	}
}

func TestTheCheckOnlySaysYesToValidInput(t *testing.T) {
	accepted, tried := 0, 0
	for seed := range uint64(400) {
		s, g := randomSubject(t, seed, schema.Options{}), generator{Rand: rand.New(rand.NewPCG(seed, 3))}
		for i := 0; s != nil && i < 40; i++ {
			tried++
			if s.compare(t, []byte(g.value(3))) {
				accepted++
			}
		}
	}
	wantBothWaysTried(t, accepted, tried)
}

// The validator shows the validator one level at a time, which must not change any verdict.
func TestWithNoRepairsEveryVerdictIsTheStockValidators(t *testing.T) {
	for seed := range uint64(400) {
		s, g := randomSubject(t, seed, schema.Options{Strict: true}), generator{Rand: rand.New(rand.NewPCG(seed, 4))}
		for i := 0; s != nil && i < 40; i++ {
			data := []byte(g.value(3))
			_, err := s.ways.Long(data)
			if want := s.stock(data); (err == nil) != (want == nil) {
				t.Fatalf("schema %s\ninput %s: got %v, and the stock validator says %v", s.document, data, err, want)
			}
		}
	}
}

var jsonToken = regexp.MustCompile(`"(\\.|[^"\\])*"|[-+.\w]+|.`)

// mutate replaces, drops or repeats one token.
func (g generator) mutate(data []byte) []byte {
	span := pick(g, jsonToken.FindAllIndex(data, -1)...)
	token := string(data[span[0]:span[1]])
	return []byte(string(data[:span[0]]) + pick(g, g.value(0), g.value(1), `"`+token+`"`, strings.ToUpper(token), token+token, "") + string(data[span[1]:]))
}

func TestBothWaysGiveTheHandlerTheSameValue(t *testing.T) {
	accepted, tried := 0, 0
	for seed := range uint64(150) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 5))}
		typ := g.structType(2)
		s := typeSubject(t, typ)
		for i := range 30 {
			value := reflect.New(typ)
			g.fill(value.Elem(), 0)
			data, _ := json.Marshal(value.Interface())
			if i%3 > 0 {
				data = g.mutate(data)
			}
			tried++
			if s.compare(t, data) {
				accepted++
			}
		}
	}
	wantBothWaysTried(t, accepted, tried)
}

// FuzzBothWays tries any bytes against a type with a field of every kind, and against random schemas.
func FuzzBothWays(f *testing.F) {
	for _, cases := range []map[string]string{repairs, refusals} {
		for sent := range cases {
			f.Add(uint16(0), []byte(sent[:min(len(sent), 300)]))
		}
	}
	g := generator{Rand: rand.New(rand.NewPCG(1, 6))}
	for seed := range uint16(50) {
		f.Add(seed+1, []byte(g.value(3)))
	}
	sink := typeSubject(f, reflect.TypeFor[Sink]())
	var subjects sync.Map
	f.Fuzz(func(t *testing.T, seed uint16, data []byte) {
		sink.compare(t, data)
		s, ok := subjects.Load(seed % 2048)
		if !ok {
			s = randomSubject(t, uint64(seed%2048), schema.Options{})
			subjects.Store(seed%2048, s)
		}
		if s := s.(*subject); s != nil {
			s.compare(t, data)
		}
	})
}

// A rule writes the whole schema anew, with each $ref following its target.
func TestARuleThatOnlyDescribesChangesNoVerdict(t *testing.T) {
	tried := 0
	for seed := range uint64(500) {
		s, g := randomSubject(t, seed, schema.Options{Strict: true}), generator{Rand: rand.New(rand.NewPCG(seed, 5))}
		if s == nil {
			continue
		}
		path := pick(g, "a", "b", "a.a", "a.b")
		in, err := schema.NewInputWith[json.RawMessage](schema.Options{Strict: true}, described(string(s.document), schema.Annotate(path, `jsonschema:"title=A"`))...)
		if err != nil {
			if !strings.Contains(err.Error(), "names no field") && !strings.Contains(err.Error(), "nothing is valid") {
				t.Errorf("schema %s: %v", s.document, err)
			}
			continue
		}
		for range 40 {
			data := []byte(g.value(3))
			if _, err := in.Decode(data); (err == nil) != (s.stock(data) == nil) {
				t.Fatalf("schema %s\nbecame %s\ninput %s: got %v", s.document, in.Schema(), data, err)
			}
		}
		tried++
	}
	if tried < 20 {
		t.Errorf("only %d schemas had the field", tried)
	}
}

// Whatever a schema says, a rule is refused at start-up or else holds.
func TestNoInputGetsRoundARule(t *testing.T) {
	for seed := range uint64(200) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 6))}
		document := `{"type":"object","properties":{"a":{},"b":` + g.schema(2, false) + `},"$defs":{"other":` + g.schema(1, false) + `},"allOf":[` + g.schema(2, false) + `]}`
		rule, want := schema.Fixed("a", 1), "1"
		if seed%3 > 0 {
			rule, want = pick(g, schema.Omit("a"), schema.Only("b"), schema.Rename("a", "z")), ""
		}
		in, err := schema.NewInputWith[json.RawMessage](schema.Options{}, described(document, rule)...)
		for i := 0; err == nil && i < 30; i++ {
			data := g.value(2)
			var got map[string]json.RawMessage
			if decoded, err := in.Decode([]byte(data)); err == nil && (json.Unmarshal(decoded.JSON, &got) != nil || string(got["a"]) != want) {
				t.Fatalf("seed %d: schema %s\n%s reached the handler as %s", seed, document, data, decoded.JSON)
			}
		}
		if out, err := schema.NewOutputWith[json.RawMessage](described(document, rule)...); err == nil {
			var got map[string]any
			if written, _ := out.Encode([]byte(`{"a":1,"b":` + g.value(2) + `}`)); json.Unmarshal(written, &got) == nil && got["a"] != nil || !json.Valid(written) {
				t.Fatalf("seed %d: schema %s\ngave %s", seed, document, written)
			}
		}
	}
}
