package form_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/form"
)

type (
	order struct {
		Title   *string           `json:"title"`
		Note    string            `json:"note,omitempty" form:"remark"`
		Names   []string          `json:"name,omitempty"`
		Diets   []string          `json:"diet,omitempty"`
		Sizes   []int             `json:"size,omitempty"`
		Lines   []line            `json:"lines,omitempty"`
		Env     map[string]string `json:"env,omitempty"`
		ByRoom  map[string]line   `json:"byRoom,omitempty"`
		Contact *struct {
			Phone *string `json:"phone"`
		} `json:"contact"`
		At time.Time `json:"at,omitzero"`
	}
	line struct {
		Item string   `json:"item"`
		Qty  int      `json:"qty,omitempty"`
		Gift bool     `json:"gift"`
		Tags []string `json:"tags,omitempty"`
	}
)

var orders = sync.OnceValue(func() *schema.Input[order] {
	input, _ := schema.NewInput[order](schema.Options{})
	return input
})

func read(values url.Values) (json.RawMessage, error) {
	return form.Input(schemaimpl.Input(orders()).AgentShape(), values, nil)
}

func TestRowsAndMaps(t *testing.T) {
	for posted, want := range map[string]string{
		"lines[0].item=a&lines[0].qty=2":                               `{"lines":[{"gift":false,"item":"a","qty":2}]}`,
		"lines[0].item=a&lines[1].item=&lines[1].qty=":                 `{"lines":[{"gift":false,"item":"a"}]}`,
		"lines[0].item=&lines[1].item=b":                               `{"lines":[{"gift":false,"item":""},{"gift":false,"item":"b"}]}`,
		"lines[][item]=a&lines[][qty]=&lines[][item]=b&lines[][qty]=2": `{"lines":[{"gift":false,"item":"a"},{"gift":false,"item":"b","qty":2}]}`,
		"name=Ada&diet=&name=Bea&diet=nuts":                            `{"diet":["","nuts"],"name":["Ada","Bea"]}`,
		"size=&size=2":                                                 `{"size":["",2]}`, // which validation refuses
		"size=&size=":                                                  `{}`,
		"title=&note=":                                                 `{"title":""}`,
		"contact.phone=":                                               `{"contact":{"phone":""}}`,
		"remark=a":                                                     `{"note":"a"}`,
		"env[a.b]=1&env.c.d=&csrf[x]=1":                                `{"env":{"a.b":"1","c.d":""}}`,
		"at=2027-03-12T09:30&webmcp-zone=UTC":                          `{"at":"2027-03-12T09:30:00Z"}`,
		"at=2027-03-12":                                                `{"at":"2027-03-12T00:00:00Z"}`,
		"at=2027-03-12T09:30":                                          `add <input type="hidden" name="webmcp-zone"`,
		"name[0]=Ada&name[1]=Bea&diet[1]=nuts":                         `"diet[1]" would move up, since its list has no item 0`,
		"lines[][item]=a&lines[][item]=b&lines[][gift]=on":             `does not come once for each item`,
		"name[0]=Ada&name=Bea":                                         `has no number`,
		"note=a&note=b":                                                `has several values`,
		"note[x]=a":                                                    `a field that has no parts`,
		"Note=a":                                                       `meant for the field "note"`,
		"by_room[a].item=b":                                            `meant for the field "byRoom"`,
		"lines[0].item=a&lines[0].Qty=2":                               `meant for the field "qty"`,
		"lines[new][qty]=2":                                            `meant for the field "qty"`,
		"user[note]=a":                                                 `meant for the field "note"`,
		"lines-0-qty=2":                                                `meant for the field "lines"`,
		"note=a&Note=b&_title=c&other[note]=d":                         `{"note":"a"}`,
		"env[]=a":                                                      `does not name a key`,
		"env=a&env[b]=c":                                               `has a value of its own`,
	} {
		values, _ := url.ParseQuery(posted)
		got, err := read(values)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", posted, got, err, want)
		}
	}
}

// However a form names its controls, the handler gets the value that the form showed.
func TestAValueSurvivesEachWayOfNamingControls(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		texts := func() (list []string) {
			for range random.IntN(4) {
				list = append(list, []string{"", "a", "b.c", "[0]"}[random.IntN(4)])
			}
			return list
		}
		newLine := func() line { return line{Item: "i", Qty: random.IntN(3), Gift: random.IntN(2) == 0, Tags: texts()} }
		want := order{Names: texts(), Diets: texts(), Env: map[string]string{"K": ""}, ByRoom: map[string]line{"r1": newLine()}}
		for range random.IntN(13) {
			want.Lines = append(want.Lines, newLine())
		}
		var tree any
		written, _ := json.Marshal(want)
		_ = json.Unmarshal(written, &tree)
		values := url.Values{}
		for name, member := range tree.(map[string]any) {
			addControls(values, name, member, int(seed%3))
		}
		input, err := read(values)
		if err != nil {
			t.Fatalf("seed %d: %v was refused: %v", seed, values, err)
		}
		if got, err := orders().Decode(input); err != nil || !reflect.DeepEqual(got.Value, want) {
			t.Fatalf("seed %d: %v was read as %s, %v; want %s", seed, values, input, err, written)
		}
	}
}

// addControls names a value as Spring and ASP.NET do, as PHP and Rails do, or as gorilla/schema does.
func addControls(values url.Values, name string, value any, style int) {
	switch value := value.(type) {
	case nil:
	case bool:
		if value {
			values.Add(name, "on")
		}
	case map[string]any:
		for key, member := range value {
			addControls(values, fmt.Sprintf([]string{"%s.%s", "%s[%s]", "%s.%s"}[style], name, key), member, style)
		}
	case []any:
		for i, item := range value {
			if _, isText := item.(string); isText && style > 0 {
				addControls(values, name+[]string{"", "[]", ""}[style], item, style)
			} else {
				addControls(values, fmt.Sprintf([]string{"%s[%d]", "%s[%d]", "%s.%d"}[style], name, i), item, style)
			}
		}
	default:
		values.Add(name, fmt.Sprint(value))
	}
}

func TestFindReachesIntoRows(t *testing.T) {
	for _, name := range []string{"lines[0].qty", "lines[][qty]", "byRoom[a].qty"} {
		if control, ok := form.Find(schemaimpl.Input(orders()).AgentShape(), name); !ok || control.Shape.Kind() != "integer" || control.Required {
			t.Errorf("%s is %+v; want an optional integer", name, control)
		}
	}
}
