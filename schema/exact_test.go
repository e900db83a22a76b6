package schema_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

func TestANumberInAnAnyStaysExact(t *testing.T) {
	type open struct {
		Value  any                  `json:"value"`
		Map    map[string]any       `json:"map"`
		Either schema.Nullable[any] `json:"either"`
	}
	in, out := ruled[open](t)
	for text, number := range map[string]any{
		"7": 7.0, "0.1": 0.1, "9007199254740994": 9007199254740994.0,
		"9007199254740993":       json.Number("9007199254740993"),
		"1234567890123456789":    json.Number("1234567890123456789"),
		"0.12345678901234567891": json.Number("0.12345678901234567891"),
		"1e400":                  json.Number("1e400"),
	} {
		sent := `{"value":` + text + `,"map":{"list":[` + text + `,"a",true,null,{}]},"either":` + text + `}`
		want := open{number, map[string]any{"list": []any{number, "a", true, nil, map[string]any{}}}, schema.Nullable[any]{Present: true, Value: &number}}
		if got := wantRoundTrip(t, in, out, sent, sent); !reflect.DeepEqual(got, want) {
			t.Errorf("the input %s is read as %#v", text, got)
		}
		if got, err := out.Decode([]byte(sent)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the reply %s is read as %#v, %v", text, got, err)
		}
	}
}

func TestAFaultSaysItsKeywordAndLimit(t *testing.T) {
	in := input[struct {
		Name  string               `json:"name" jsonschema:"minLength=1"`
		Price float64              `json:"price,omitempty" jsonschema:"maximum=9.5"`
		Email string               `json:"email,omitempty" jsonschema:"format=email"`
		Size  string               `json:"size,omitempty" jsonschema:"enum=S,enum=M"`
		Count schema.Nullable[int] `json:"count" jsonschema:"minimum=2"`
	}](t, schema.Options{})
	for sent, want := range map[string][2]string{
		`{}`:                       {"required", ""},
		`{"name":""}`:              {"minLength", "1"},
		`{"name":"a","price":10}`:  {"maximum", "9.5"},
		`{"name":"a","price":"x"}`: {"type", "number"},
		`{"name":"a","email":"a"}`: {"format", "email"},
		`{"name":"a","size":"L"}`:  {"enum", "S, M"},
		`{"name":"a","count":1}`:   {"minimum", "2"},
		`{"name":"a","other":1}`:   {"additionalProperties", ""},
	} {
		_, err := in.Decode([]byte(sent))
		refusal, _ := errors.AsType[*schema.Error](err)
		if refusal == nil || [2]string{refusal.Faults[0].Keyword, refusal.Faults[0].Limit} != want {
			t.Errorf("%s: got %#v, want %q", sent, refusal, want)
		}
	}
}
