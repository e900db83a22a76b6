package mask_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

// knowing returns a masker that has learnt a document, in which the field "key" is secret.
func knowing(document string) *mask.Masker {
	declared, _ := shape.Parse([]byte(`{"properties":{"key":{"writeOnly":true,"properties":{"user":{}}},"list":{},"note":{}}}`))
	m := &mask.Masker{}
	m.Declare(mask.NewFields([]string{"key"}, declared))
	m.Learn([]byte(document), declared)
	return m
}

func TestText(t *testing.T) {
	for _, test := range []struct{ name, document, text, want string }{
		{"as it is", `{"key":"hunter2"}`, "bad hunter2!", "bad [secret]!"},
		{"in another case", `{"Key":"Hunter2"}`, "HUNTER2", "[secret]"},
		{"quoted", `{"key":"a\"b<c"}`, `a\"b<c, a\"b\u003cc, a&#34;b&lt;c`, "[secret], [secret], [secret]"},
		{"in a URL", `{"key":"a b/c+"}`, "a+b%2Fc%2B a%20b%2fc+ a%20b/c+", "[secret] [secret] [secret]"},
		{"one is a prefix of another", `{"key":["hunter","hunter-two"]}`, "hunter-two", "[secret]"},
		{"two overlap", `{"key":["abcde","cdefg"]}`, "(abcdefg)", "([secret])"},
		{"it overlaps itself", `{"key":"abab"}`, "(ababab)", "([secret])"},
		{"a part of a long one", `{"key":"0123456789abcdefghij"}`, "(3456789abcdef)", "([secret])"},
		{"cut short", `{"key":"hunter-two"}`, "was hunte…", "was [secret]"},
		{"a short one is not found in words", `{"key":["e","12"]}`, "the e 123 pin12", "the [secret] 123 pin[secret]"},
		{"a number", `{"key":41111111}`, "41111111 4.1111111e+07", "[secret] [secret]"},
		{"bytes", `{"key":"aHVudGVyMg=="}`, "hunter2", "[secret]"},
		{"bytes as numbers", `{"key":"/wABAg=="}`, "{Key:[255 0 1 2]} FF000102", "{Key:[secret]} [secret]"},
		{"bytes, escaped", `{"key":"YSBiL2M="}`, "a+b%2Fc", "[secret]"},
		{"escaped in an unknown way", `{"key":"hunter!two"}`, `hunter\041two`, `[secret]\041two`},
		{"a map's keys, and not a struct's", `{"key":{"user":1,"sk-live":1}}`, "user sk-live", "user [secret]"},
		{"inside a string of JSON", `{"list":"[{\"key\":\"hunter2\"}]"}`, "hunter2", "[secret]"},
		{"in broken JSON", `{"key":"hunter2",`, "hunter2", "[secret]"},
		{"the placeholder is not searched", `{"key":["secret","[","t"]}`, "[secret] [secret]", "[secret] [secret]"},
		{"empty", `{"key":""}`, "text", "text"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := knowing(test.document).Text(test.text); got != test.want {
				t.Errorf("got %q; want %q", got, test.want)
			}
		})
	}
}

// manySecrets are documents that are hard on a search, each with a text that echoes all of it.
var manySecrets = []struct {
	name    string
	secrets func(bytes int) []string
}{
	{"huge", func(bytes int) []string { return []string{strings.Join(numbered(bytes/8), "<")} }},
	{"short", func(bytes int) []string { return numbered(bytes / 10) }},
	{"overlapping", func(bytes int) []string {
		return []string{strings.Repeat("a", bytes/2), strings.Repeat("a", bytes/2) + "b"}
	}},
}

func numbered(count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf("s%06d", i)
	}
	return texts
}

func echoed(secrets []string) (document, text string) {
	data, _ := json.Marshal(map[string]any{"key": secrets})
	return string(data), strings.Join(secrets, "")
}

func TestLargeSecretsAreCoveredWhole(t *testing.T) {
	for _, test := range manySecrets {
		t.Run(test.name, func(t *testing.T) {
			document, text := echoed(test.secrets(100_000))
			if got := knowing(document).Text("(" + text + ")"); got == "" || strings.Trim(strings.ReplaceAll(got, "[secret]", ""), "()") != "" {
				t.Errorf("got %.100s; want only placeholders", got)
			}
		})
	}
}

func BenchmarkCost(b *testing.B) {
	for _, test := range manySecrets {
		for _, times := range []int{1, 10} {
			document, text := echoed(test.secrets(times * 100_000))
			b.Run(fmt.Sprintf("input=%s/size=%dx", test.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					knowing(document).Text(text)
				}
			})
		}
	}
}

func TestJSON(t *testing.T) {
	for _, test := range []struct{ name, document, masked, allMasked string }{
		{"fields and echoes", `{"key":["hunter2",null,true],"note":"is hunter2","list":[1,false]}`,
			`{"key":["[secret]",null,"[secret]"],"note":"is [secret]","list":[1,false]}`,
			`{"key":["[secret]",null,"[secret]"],"note":"[secret]","list":["[secret]","[secret]"]}`},
		{"keys and numbers", `{"key":{"sk-live":4111},"note":{"sk-live":4111}}`,
			`{"key":"[secret]","note":{"[secret]":"[secret]"}}`, `{"key":"[secret]","note":{"[secret]":"[secret]"}}`},
		{"a misspelt name", `{"kye":{"sk-live":1}}`, `{"kye":{"sk-live":1}}`, `{"kye":"[secret]"}`},
		{"not JSON", `{"key":`, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := knowing(test.document)
			if got := string(m.JSON([]byte(test.document), nil)); got != test.masked {
				t.Errorf("JSON gave %s; want %s", got, test.masked)
			}
			if got := string(m.AllValues([]byte(test.document))); got != test.allMasked {
				t.Errorf("AllValues gave %s; want %s", got, test.allMasked)
			}
		})
	}
}

func TestPath(t *testing.T) {
	m := knowing(`{"key":["note","hunter2"]}`)
	for path, want := range map[string]string{"list[3].note": "list[3].note", "list.hunter2": "list.[secret]"} {
		if got := m.Path(path, m.Text); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestFieldsBehindAnInterface(t *testing.T) {
	type account struct {
		Token string `json:"token" secret:"true"`
		Owner *account
	}
	looped := &account{}
	looped.Owner = looped
	var m mask.Masker
	m.DeclareIn(map[string]any{"accounts": []any{nil, 1, looped}}, func(reflect.Type) []string { return nil })
	if got, want := string(m.JSON([]byte(`{"token":"x"}`), nil)), `{"token":"[secret]"}`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestALongSecretDoesNotCostAShortOneItsPieces(t *testing.T) {
	const token = "tok_9fK2mQ7xLp4Rv8Zs1Wd6Hy3Bn5Cj0Ta"
	for _, keyBytes := range []int{3300, 200_000} {
		document, _ := echoed([]string{strings.Join(numbered(keyBytes/8), "+"), token})
		m := knowing(document)
		for at := 0; at+16 <= len(token); at++ {
			if got := m.Text("refused " + token[at:at+16] + "."); got != "refused [secret]." {
				t.Errorf("after a key of %d bytes, got %q", keyBytes, got)
			}
		}
	}
}

func TestAFieldIsMaskedByItsPlace(t *testing.T) {
	s, _ := shape.Parse([]byte(`{"properties":{"code":{"writeOnly":true},"country":{"properties":{"code":{"type":"string"}}}}}`))
	const document = `{"code":"hunter2","country":{"code":"NO"},"extra":{"code":"1"}}`
	var m mask.Masker
	m.Declare(mask.NewFields([]string{"code"}, s))
	m.Learn([]byte(document), s)
	if got, want := string(m.JSON([]byte(document), s)), `{"code":"[secret]","country":{"code":"NO"},"extra":{"code":"[secret]"}}`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestThePersonsValues(t *testing.T) {
	var m mask.Masker
	m.LearnPersons([]byte(`{"pin":2027,"colour":"blue","email":"ada@example.com","trip":"Oslo"}`), []string{"pin", "colour", "email"})
	for data, want := range map[string]string{
		`["2027-01-02","blue sky",20270,"Oslo"]`: `["2027-01-02","blue sky",20270,"Oslo"]`,
		`[2027,"2027"," BLUE"]`:                  `["*","*","*"]`,
		`["to ada@example.com.","ada@exampl"]`:   `["to *.","*"]`,
		`{"blue":1,"2027":2}`:                    `{"*":1,"* 2":2}`,
	} {
		if got, want := string(m.PersonJSON([]byte(data), nil)), strings.ReplaceAll(want, "*", mask.PersonPlaceholder); got != want {
			t.Errorf("the data %s became %s; want %s", data, got, want)
		}
	}
	if got, want := m.PersonText("no blueprint is blue"), "no blueprint is [from the person]"; got != want {
		t.Errorf("the message became %q; want %q", got, want)
	}
}
