package schema_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

var repairs = map[string]string{
	`{"int":"5812"}`:                      `{"int":5812}`,
	`{"int":"5.0"}`:                       `{"int":5}`,
	`{"int":"9007199254740993"}`:          `{"int":9007199254740993}`,
	`{"id":9007199254740993}`:             `{"id":"9007199254740993"}`,
	`{"float":"2.5","bool":"true"}`:       `{"float":2.5,"bool":true}`,
	`{"text":7319}`:                       `{"text":"7319"}`,
	`{"tags":"[\"C\",4]"}`:                `{"tags":["C","4"]}`,
	`{"item":"{\"qty\":\"2\"}"}`:          `{"item":{"qty":2,"unit":"each"}}`,
	`"{\"int\":1}"`:                       `{"int":1}`,
	`{"items":[{"qty":1,"unit":null}]}`:   `{"items":[{"qty":1,"unit":"each"}]}`,
	`{"int":"","status":"","date":""}`:    `{}`,
	`{"status":"In_Progress"}`:            `{"status":"in_progress"}`,
	`{"byId":{"-3":"DONE"}}`:              `{"byId":{"-3":"done"}}`,
	`{"tree":{"name":1,"kids":"[]"}}`:     `{"tree":{"name":"1","kids":[]}}`,
	`{"level":"HIGH","number":"1.10"}`:    `{"level":"high","number":1.10}`,
	`{"spans":[{"from":"1","to":" 2 "}]}`: `{"spans":[{"from":1,"to":2}]}`,
	``:                                    `{}`,
	`null`:                                `{}`,
}

func TestRepairsGiveWhatCleanInputGives(t *testing.T) {
	in, strict := input[Sink](t, schema.Options{}), input[Sink](t, schema.Options{Strict: true})
	for sent, clean := range repairs {
		got, err := in.Decode([]byte(sent))
		want, cleanErr := strict.Decode([]byte(clean))
		if err != nil || cleanErr != nil || !reflect.DeepEqual(got.Value, want.Value) || len(got.Repairs) == 0 {
			t.Errorf("%s: got %s %v %v, want %s %v", sent, got.JSON, got.Repairs, err, clean, cleanErr)
		}
		if _, err := strict.Decode([]byte(sent)); err == nil {
			t.Errorf("%s: accepted in strict mode", sent)
		}
	}
	for sent, want := range map[string]int{`5.0`: 5, `1e2`: 100, `-0`: 0, `9007199254740993`: 9007199254740993} {
		if got, err := strict.Decode([]byte(`{"int":` + sent + `}`)); err != nil || got.Value.Int != want {
			t.Errorf("%s: got %d, %v", sent, got.Value.Int, err)
		}
	}
}

var refusals = map[string]string{
	`{"log_id":"x"}`:                    `log_id: unknown field; did you mean "logId"?`,
	`{"LOGID":"x"}`:                     `LOGID: unknown field; did you mean "logId"?`,
	`{"item":{"qty":1,"colour":1}}`:     `item.colour: unknown field; the fields are qty, unit`,
	`{"status":"finished"}`:             `status: "finished" is not one of "todo", "in_progress", "done"`,
	`{"int":5.5}`:                       `int: expected an integer, got 5.5`,
	`{"int":"1,000"}`:                   `int: expected an integer, got "1,000"`,
	`{"int":"1.000"}`:                   `int: expected an integer, got "1.000"`,
	`{"int":true,"text":true}`:          `int: expected an integer, got true; text: expected a string, got true`,
	`{"text":1.10}`:                     `text: expected a string, got 1.10; put it in quotes, with every digit`,
	`{"text":9007199254740992}`:         `text: expected a string, got 9007199254740992; put it in quotes, with every digit`,
	`{"date":"12/03/2027"}`:             `date: "12/03/2027" is not a valid date in the form YYYY-MM-DD, such as "2027-03-12"`,
	`{"when":"2027-03-12T09:30:00"}`:    `when: "2027-03-12T09:30:00" is not a valid RFC 3339 date-time with a time zone, such as "2027-03-12T09:30:00Z"`,
	`{"due":""}`:                        `due: "" is not a valid date in the form YYYY-MM-DD, such as "2027-03-12"; if it is to have no value, leave the field out`,
	`{"email":"x"}`:                     `email: "x" is not a valid email, such as "name@example.com"`,
	`{"items":[{},{"qty":null}]}`:       `items[0].qty: is required; items[1].qty: expected an integer, got null`,
	`{"items":[{"qty":1},{"qty":9}]}`:   `items[1].qty: 9 is above the maximum, 5`,
	`{"small":256}`:                     `small: 256 is above the maximum, 255`,
	`{"int":1e19,"bool":2}`:             `bool: expected a boolean, got 2; int: 10000000000000000000 is outside the range -9223372036854775808 to 9223372036854775807`,
	`{"single":1e39}`:                   `single: 1e39 holds a number that is too large`,
	`{"byId":{"x":"done"}}`:             `byId.x: the key does not match the pattern ^(0|-?[1-9][0-9]*)$`,
	`{"byId":{"200":"done"}}`:           `byId.200: the key is outside the range -128 to 127`,
	`{"addr":"x","bytes":"!"}`:          `addr: "x" is not valid: ParseAddr("x"): unable to parse IP; bytes: "!" is not valid base64`,
	`{"unique":[[1,2],[-1],[1.0,2]]}`:   `unique: items 0 and 2 are the same; each must be unique`,
	`{"spans":[{"from":-1,"to":-2}]}`:   `spans[0].to: must not be before from; spans[0]: starts too early`,
	`{"login":{"pin":"hunter2"}}`:       `login.pin: the value does not match the pattern ^[0-9]{4}$`,
	`{"login":{"pin":"1234"}}`:          `login: *** is too common`,
	`{"login":"{\"pin\":\"hunter2\""}`:  `login: expected an object, got a string`,
	`{"items":[{"qty":99,"qty":1}]}`:    `items[0].qty: duplicate key; send each field once`,
	`{} x`:                              `there is text after the JSON value, from byte 2 on; send one value only`,
	`[1]`:                               `expected an object, got an array`,
	`{"int":`:                           `invalid JSON: the text ends before the value does`,
	`{int:1}`:                           `invalid JSON at byte 1: invalid character 'i' at start of value`,
	`{"floats":[1e9999999]}`:            `floats[0]: the number's exponent is beyond the limit of ±400`,
	`{"floats":[0,1e-999999]}`:          `floats[1]: the number's exponent is beyond the limit of ±400`,
	`{"floats":["1e999999"]}`:           `floats[0]: expected a number, got "1e999999"`,
	`{"int":` + repeat("1", 101) + `}`:  `int: the number is longer than the limit of 100 characters`,
	`{"any":` + repeat("[", 100_000):    `the input is nested deeper than the limit of 64 levels`,
	`{"text":"` + repeat("x", 1<<20+10): `the input is larger than the limit of 1048576 bytes`,
}

var repeat = strings.Repeat

func TestRefusals(t *testing.T) {
	in := input[Sink](t, schema.Options{})
	for sent, want := range refusals {
		if _, err := in.Decode([]byte(sent)); fmt.Sprint(err) != want {
			t.Errorf("%.80s:\ngot  %v\nwant %s", sent, err, want)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	in := input[Sink](t, schema.Options{MaxFaults: 3})
	_, err := in.Decode([]byte(`{"tags":[` + repeat("[],", 300_000) + `[]]}`))
	refusal, _ := errors.AsType[*schema.Error](err)
	if refusal == nil || len(refusal.Faults) != 3 || !refusal.Truncated {
		t.Fatalf("got %.300v", err)
	}
	wantContains(t, err.Error(), "tags: has 300001 items; the maximum is 3; tags[0]", "only the first 3 faults")
}

func TestLimitsAreAdjustable(t *testing.T) {
	in := input[any](t, schema.Options{MaxDepth: 2, MaxNumberLength: 3, MaxBytes: 10})
	for sent, want := range map[string]string{`[[123]]`: "<nil>", `[[[]]]`: "2 levels", `1234`: "3 characters", `"123456789"`: "10 bytes"} {
		_, err := in.Decode([]byte(sent))
		wantContains(t, fmt.Sprint(err), want)
	}
}

func TestDefaults(t *testing.T) {
	type Paging struct {
		Limit int `json:"limit" jsonschema:"default=10"`
	}
	in := input[struct {
		Paging Paging `json:"paging,omitzero"`
	}](t, schema.Options{})
	for sent, want := range map[string]int{`{}`: 10, `{"paging":{}}`: 10, `{"paging":{"limit":null}}`: 10, `{"paging":{"limit":0}}`: 0} {
		if got, err := in.Decode([]byte(sent)); err != nil || got.Value.Paging.Limit != want {
			t.Errorf("%s: got %+v, %v", sent, got.Value, err)
		}
	}
}

func TestNullableTellsClearFromLeave(t *testing.T) {
	in := input[Sink](t, schema.Options{})
	for sent, want := range map[string]schema.Nullable[string]{
		`{}`:                   {},
		`{"due":null}`:         {Present: true},
		`{"due":"2027-01-02"}`: {Present: true, Value: new("2027-01-02")},
	} {
		if got, err := in.Decode([]byte(sent)); err != nil || !reflect.DeepEqual(got.Value.Due, want) {
			t.Errorf("%s: got %+v, %v", sent, got.Value.Due, err)
		}
	}
}

func TestExactlyOneOfTwoFields(t *testing.T) {
	in := input[struct {
		ID   int    `json:"id,omitempty" jsonschema:"oneof_required=byID"`
		Name string `json:"name,omitempty" jsonschema:"oneof_required=byName"`
	}](t, schema.Options{})
	for sent, want := range map[string]string{`{"id":"1"}`: "<nil>", `{}`: "give id, or give name", `{"id":1,"name":"x"}`: "exactly one"} {
		_, err := in.Decode([]byte(sent))
		wantContains(t, fmt.Sprint(err), want)
	}
}

// FuzzDecode checks that nothing panics, that refusals stay short, and that what
// is accepted is a fixed point. The fuzzer itself fails an input that hangs.
func FuzzDecode(f *testing.F) {
	for _, cases := range []map[string]string{repairs, refusals} {
		for sent := range cases {
			f.Add([]byte(sent[:min(len(sent), 300)]))
		}
	}
	in, strict := input[Sink](f, schema.Options{}), input[Sink](f, schema.Options{Strict: true})
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := in.Decode(data)
		if err != nil {
			if _, ok := errors.AsType[*schema.Error](err); !ok || len(err.Error()) > 20_000+4*len(data) {
				t.Fatalf("bad refusal: %.200v", err)
			}
			return
		}
		again, err := strict.Decode(got.JSON)
		if err != nil || !reflect.DeepEqual(again.Value, got.Value) {
			t.Fatalf("%s became %s, which gives %+v, %v", data, got.JSON, again.Value, err)
		}
	})
}

type Codes struct {
	Codes []string `json:"codes" secret:"true"`
}

func (Codes) Validate() error { return errors.New("refused") }

func TestAMaskIsNotMaskedAgain(t *testing.T) {
	_, err := input[Codes](t, schema.Options{}).Decode([]byte(`{"codes":["e"` + repeat(`,"*"`, 24) + `]}`))
	if got, want := fmt.Sprint(err), "r***fus***d"; got != want {
		t.Errorf("got %.100s, want %s", got, want)
	}
}
