package golden

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"time"

	"github.com/invopop/jsonschema"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	_ "google.golang.org/protobuf/types/known/fieldmaskpb"
	_ "google.golang.org/protobuf/types/known/structpb" // which shelf.proto imports

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

type Status string

func (Status) Enum() []Status { return []Status{"open", "done"} }

type Scalars struct {
	Title  string                  `json:"title" jsonschema:"minLength=1,maxLength=8" description:"A <short> name."`
	Count  uint8                   `json:"count,omitempty" jsonschema:"default=3"`
	ID     int64                   `json:"id,string"`
	Ratio  *float32                `json:"ratio" jsonschema:"exclusiveMaximum=1"`
	Status Status                  `json:"status,omitempty"`
	Due    schema.Nullable[string] `json:"due,omitzero" jsonschema:"format=date"`
	At     time.Time               `json:"at,omitzero"`
	Host   netip.Addr              `json:"host,omitzero"`
	Note   sql.NullString          `json:"note,omitzero"`
	Key    string                  `json:"key,omitempty" jsonschema:"writeOnly,pattern=(?i)^k"`
}

type Containers struct {
	Tags   []Status       `json:"tags,omitempty" jsonschema:"uniqueItems,maxItems=2"`
	Point  [2]float64     `json:"point,omitzero"`
	Counts map[Status]int `json:"counts,omitempty"`
	Any    any            `json:"any,omitempty"`
	Tree   *Tree          `json:"tree"`
	Figure Figure         `json:"figure,omitempty"`
	Range  Range          `json:"range,omitzero"`
	Scan   *webmcp.File   `json:"scan" maxBytes:"10" accept:"text/plain"`
}

type Tree struct {
	Name     string `json:"name"`
	Children []Tree `json:"children,omitempty"`
}

type (
	Figure interface{ isFigure() }
	Circle struct {
		Radius float64 `json:"radius" jsonschema:"exclusiveMinimum=0"`
	}
	Square struct {
		Side int `json:"side" jsonschema:"default=1"`
	}
)

func (Circle) isFigure() {}
func (Square) isFigure() {}

type Range struct {
	From int8   `json:"from"`
	Pin  string `json:"pin,omitempty" secret:"true"`
}

func (Range) JSONSchemaExtend(s *jsonschema.Schema) {
	s.Properties.Value("from").MultipleOf = "2"
	s.Description = "From an even number."
}

type Validated struct {
	Email string   `json:"email" validate:"required,email"`
	Age   int      `json:"age" validate:"omitempty,gte=18,lte=120"`
	Roles []string `json:"roles" validate:"max=2,dive,oneof=reader writer"`
	Code  string   `json:"code" validate:"omitempty,startswith=A,endswith=Z,ne=AZ"`
}

const handwritten = `{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","required":["pair"],
	"properties":{"pair":{"type":"array","items":[{"type":"string"},{"$ref":"#/definitions/n"}],"additionalItems":false},
	"mode":{"enum":["a","b"],"default":"a"},"size":{"allOf":[{"$ref":"#/definitions/n"},{"maximum":9}]}},
	"if":{"properties":{"mode":{"const":"b"}}},"then":{"required":["size"]},"definitions":{"n":{"type":"integer","minimum":1}}}`

// samples has a valid input of each tool that is called.
var samples = map[string]string{
	"scalars":     `{"title":"a","count":2,"id":"7","ratio":0.5,"status":"open","due":"2027-03-12","at":"2027-03-12T09:30:00Z","host":"::1","note":"n","key":"K1"}`,
	"containers":  `{"tags":["open"],"point":[1,2],"counts":{"done":1},"any":[1],"tree":{"name":"a","children":[{"name":"b"}]},"figure":{"kind":"square"},"range":{"from":2,"pin":"1234"},"scan":{"name":"a.txt","text":"hi"}}`,
	"ruled":       `{"labels":["open"],"tree":{"name":"a","children":[{"name":"b"}]},"range":{"from":4}}`,
	"validated":   `{"email":"a@example.com","age":20,"roles":["reader"],"code":"ABZ"}`,
	"handwritten": `{"pair":["a",1],"mode":"b","size":3}`,
}

func echo[T any](r *webmcp.Registry, name string, options ...webmcp.ToolOption) {
	webmcp.Handle(r, func(_ context.Context, in T) (T, error) { return in, nil }, append(options, webmcp.Named(name, "Echo."), webmcp.ReadOnly())...)
}

func tools() *webmcp.Registry {
	figures := schema.Union("kind", map[string]Figure{"circle": Circle{}, "square": Square{}})
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)), webmcp.WithTags("validate"), webmcp.WithTypes(figures, schema.PlainNulls()))
	echo[Scalars](r, "scalars")
	echo[Containers](r, "containers")
	echo[Validated](r, "validated")
	echo[Containers](r, "ruled",
		webmcp.ForInput(schema.Only("tags", "tree", "range"), schema.Rename("tags", "labels"), schema.Fixed("point", [2]int{1, 2}),
			schema.Annotate("tree.name", `jsonschema:"maxLength=3"`), schema.Omit("range.pin")),
		webmcp.ForResult(schema.Only("tree.name", "point", "tags"), schema.Description("point", "Where.")))
	check(webmcp.HandleJSON(r, webmcp.Definition{Name: "handwritten", Description: "Echo.", Hints: webmcp.Hints{ReadOnly: true}, InputSchema: []byte(handwritten)},
		func(_ context.Context, in json.RawMessage) (any, error) { return in, nil }))

	backend := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") })
	api := must(openapi.Load(must(os.ReadFile("../../../openapi/testdata/shop.yaml"))))
	for _, operation := range api.Operations() {
		if api.Handle(r, operation, backend) != nil {
			_ = api.Handle(r, operation, backend, webmcp.SafeToOmit()) // the records show which can be offered at all
		}
	}
	for _, name := range []string{"annotations", "shelf"} {
		var described descriptorpb.FileDescriptorProto
		text := must(os.ReadFile("../../../protobuf/testdata/" + name + ".txtpb"))
		check(prototext.UnmarshalOptions{Resolver: dynamicpb.NewTypes(protoregistry.GlobalFiles)}.Unmarshal(text, &described))
		file := must(protodesc.NewFile(&described, protoregistry.GlobalFiles))
		check(protoregistry.GlobalFiles.RegisterFile(file))
		for i := 0; file.Services().Len() > 0 && i < file.Services().Get(0).Methods().Len(); i++ {
			if name := string(file.Services().Get(0).Methods().Get(i).FullName()); protobuf.Handle(r, name, backend) != nil {
				_ = protobuf.Handle(r, name, backend, webmcp.SafeToOmit())
			}
		}
	}
	return r
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
