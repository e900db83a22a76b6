package form_test

import (
	"net/url"
	"testing"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/form"
)

func booking(t *testing.T) *shape.Shape {
	t.Helper()
	s, err := shape.Parse([]byte(`{"type":"object","required":["name"],"properties":{
		"name":{"type":"string"},
		"seats":{"type":"integer"},
		"extras":{"type":"array","items":{"type":"number"}},
		"note":{"description":"A note.","anyOf":[{"type":"string"},{"type":"null"}]},
		"guest":{"type":"object","required":["adult"],"properties":{"adult":{"type":"boolean"},"name":true}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestInput(t *testing.T) {
	for _, test := range []struct{ name, posted, want string }{
		{"only a required string may be empty", "name=&seats=&guest.name=", `{"name":""}`},
		{"unknown controls are ignored", "csrf=x", `{}`},
		{"numbers have HTML's syntax", "seats=007&extras=.5&extras=-1e3", `{"extras":[0.5,-1e3],"seats":7}`},
		{"text that does not fit is kept", "seats=many", `{"seats":"many"}`},
		{"a checkbox may follow a hidden control", "guest.adult=0&guest.adult=on", `{"guest":{"adult":true}}`},
		{"or come before one", "guest.adult=true&guest.adult=false", `{"guest":{"adult":true}}`},
		{"an unticked checkbox is false", "guest.name=Bo", `{"guest":{"adult":false,"name":"Bo"}}`},
		{"an empty nullable is null", "note=", `{"note":null}`},
		{"a line break is one character", "name=a%0D%0Ab", `{"name":"a\nb"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			values, _ := url.ParseQuery(test.posted)
			got, err := form.Input(booking(t), values, nil)
			if err != nil || string(got) != test.want {
				t.Errorf("got %s, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestFind(t *testing.T) {
	if note, _ := form.Find(booking(t), "note"); note.Description != "A note." || note.Shape.Kind() != "string" {
		t.Errorf("note is %+v; want a described string", note)
	}
	if adult, ok := form.Find(booking(t), "guest.adult"); !ok || adult.Required {
		t.Errorf("guest.adult is %+v; want it optional, as guest is", adult)
	}
	if _, ok := form.Find(booking(t), "guest.age"); ok {
		t.Error("found guest.age; want no such control")
	}
}
