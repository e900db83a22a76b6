package schema_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"math/big"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
)

// These tests are of rules that meet other features.

func wantRefusal[T any](t *testing.T, in *schema.Input[T], sent, reason string) {
	t.Helper()
	if _, err := in.Decode([]byte(sent)); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("%.100s gave %v; want %q", sent, err, reason)
	}
}

type Member struct {
	Admin   bool     `json:"admin,omitempty"`
	Reports []Member `json:"reports,omitempty"`
}

func TestARuleHoldsThroughoutAnEmbeddedRecursiveType(t *testing.T) {
	type hire struct {
		Member
		Note string `json:"note,omitempty"`
	}
	in, out := ruled[hire](t, schema.Omit("admin"))
	wantRefusal(t, in, `{"reports":[{"admin":true}]}`, "reports[0].admin: unknown field")
	if written, _ := out.Encode(hire{Member: Member{Reports: []Member{{Admin: true}}}}); string(written) != `{"reports":[{}]}` {
		t.Errorf("wrote %s", written)
	}
}

func TestARuleDoesNotSpreadToADefinitionThatLooksAlike(t *testing.T) {
	in, _ := ruled[json.RawMessage](t, schema.Omit("id"), schema.Describe[json.RawMessage](`{
		"properties":{"id":{"type":"integer"},"author":{"$ref":"#/$defs/User"}},
		"$defs":{"User":{"properties":{"id":{"type":"integer"}}}}}`))
	if _, err := in.Decode([]byte(`{"author":{"id":1}}`)); err != nil {
		t.Error(err)
	}
}

func TestAConvertedPointerMayBeNil(t *testing.T) {
	type page struct {
		Link *url.URL `json:"link"`
	}
	in, out := ruled[page](t, schema.Convert(func(u *url.URL) (string, error) { return u.String(), nil }, url.Parse))
	wantRoundTrip(t, in, out, `{}`, `{"link":null}`)
	wantRoundTrip(t, in, out, `{"link":"/a"}`, `{"link":"/a"}`)
	if read, err := out.Decode([]byte(`{"link":null}`)); err != nil || read.Link != nil {
		t.Errorf("null was read as %v, %v", read.Link, err)
	}
}

func TestANumberInQuotesHasTheLimitsOfANumber(t *testing.T) {
	type amounts struct {
		Each []*big.Rat `json:"each"`
	}
	in, out := ruled[amounts](t)
	wantRoundTrip(t, in, out, `{"each":["1/3", "1e2"]}`, `{"each":["1/3","100"]}`)
	wantRefusal(t, in, `{"each":["1", "`+strings.Repeat("9", 101)+`"]}`, "limit of 100 characters")
	for _, number := range []string{"1e999999", `1\u0065-999999`, "0x1p9_999_999"} {
		wantRefusal(t, in, `{"each":["`+number+`"]}`, "limit of ±400")
	}
}

func TestAUnionsTagIsRepairedLikeAnyEnum(t *testing.T) {
	type animal any
	type cat struct {
		Lives int `json:"lives"`
	}
	type home struct {
		Pet animal `json:"pet"`
	}
	in, out := ruled[home](t, schema.Union("kind", map[string]animal{"cat": cat{}, "member": Member{}}))
	wantRoundTrip(t, in, out, `{"pet":{"kind":"Cat","lives":"9"}}`, `{"pet":{"kind":"cat","lives":9}}`)
}

func TestAnEnumTagReplacesATypesConstants(t *testing.T) {
	type state string
	type filter struct {
		State state `json:"state" jsonschema:"enum=open,enum=any"`
	}
	in, out := ruled[filter](t, schemaimpl.FromComments(func(reflect.Type) schema.Comments { return schema.Comments{Enum: []string{"open", "done"}} }))
	wantRoundTrip(t, in, out, `{"state":"any"}`, `{"state":"any"}`)
	wantRefusal(t, in, `{"state":"done"}`, "is not one of")
}

type postcode struct {
	Code string `json:"code"`
	PIN  string `json:"pin,omitempty" secret:"true"`
}

func (p postcode) Validate() error {
	if p.Code == "" {
		return errors.New("has no code")
	}
	return nil
}

func TestValidateIsNotCalledOnWhatWasNotSent(t *testing.T) {
	type parcel struct {
		From postcode           `json:"from"`
		To   postcode           `json:"to"`
		Via  sql.Null[postcode] `json:"via"`
	}
	in, out := ruled[parcel](t, schema.PlainNulls(), schema.Omit("from"), schema.Optional("to"))
	wantRoundTrip(t, in, out, `{}`, `{"to":{"code":""},"via":null}`)
	wantRefusal(t, in, `{"to":{"code":"","pin":"1234"}}`, "to: has no code")
	wantRefusal(t, in, `{"via":{"code":""}}`, "via: has no code")
}

func TestTheFormThatATypeTravelsAsKeepsItsMethodsAndSecrets(t *testing.T) {
	type place struct{ code postcode }
	convert := schema.Convert(func(p place) (postcode, error) { return p.code, nil }, func(p postcode) (place, error) { return place{p}, nil })
	in, _ := ruled[[]place](t, convert)
	wantRefusal(t, in, `[{"code":"a"},{"code":""}]`, "has no code")
	if _, out := ruled[any](t, convert); !slices.Equal(out.Secrets(), []string{"pin"}) {
		t.Errorf("the secrets behind an interface are %q", out.Secrets())
	}
}

func TestRulesLeaveAReplyAsEasyToReadAsEncodingJSONFindsIt(t *testing.T) {
	type row struct {
		Plain, Object sql.NullString
		Pair          [2]int
		Count         json.Number
	}
	_, out := ruled[row](t, schema.PlainNulls())
	got, err := out.Decode([]byte(`{"plain":"a","Object":{"String":"b","Valid":true},"Pair":[0],"Pair":[1],"Count":"5"}`))
	want := row{sql.NullString{String: "a", Valid: true}, sql.NullString{String: "b", Valid: true}, [2]int{1}, "5"}
	if err != nil || got != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
