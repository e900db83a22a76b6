package protobuf_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// The messages here are those that come with protobuf. Package internal/interop/apis has generated ones, with oneofs.

var asEcho = webmcp.Define(func(d *webmcp.Definition) { d.Name, d.Description = "echo", "Return the input." })

func echo[T any](options ...webmcp.ToolOption) *webmcp.Registry {
	r := webmcp.New(protobuf.WithMessages())
	webmcp.Handle(r, func(_ context.Context, in T) (T, error) { return in, nil }, append(options, asEcho)...)
	return r
}

// want checks that the data of a call, or else its error, has a text in it.
func want(t *testing.T, r *webmcp.Registry, input, text string) {
	t.Helper()
	result := webmcptest.CallJSON(t, r, "echo", input)
	got := string(result.Data)
	if result.Error != nil {
		got = result.Error.Error()
	}
	if !strings.Contains(got, text) {
		t.Errorf("%s gave %s; want %s", input, got, text)
	}
}

func TestWellKnownTypes(t *testing.T) {
	type known struct {
		At     *timestamppb.Timestamp            `json:"at,omitempty"`
		For    *durationpb.Duration              `json:"for,omitempty"`
		Mask   *fieldmaskpb.FieldMask            `json:"mask,omitempty"`
		Extra  *structpb.Struct                  `json:"extra,omitempty"`
		Values []*structpb.Value                 `json:"values,omitempty"`
		Big    map[string]*wrapperspb.Int64Value `json:"big,omitempty"`
		Bytes  *wrapperspb.BytesValue            `json:"bytes,omitempty"`
		Any    *anypb.Any                        `json:"any,omitempty"`
		Empty  *emptypb.Empty                    `json:"empty,omitempty"`
		Syntax typepb.Syntax                     `json:"syntax,omitempty"`
	}
	r := echo[known]()
	for _, input := range []string{
		`{"at":"2027-03-12T09:30:00Z"}`, `{"for":"1.500s"}`, `{"mask":"title,author.displayName"}`, `{"extra":{"a":[1,null]}}`,
		`{"values":["x",2]}`, `{"big":{"n":"9007199254740993"}}`, `{"bytes":"AP8="}`, `{"empty":{}}`, `{"syntax":"SYNTAX_PROTO3"}`,
		`{"any":{"@type":"type.googleapis.com/google.protobuf.Duration","value":"2s"}}`,
	} {
		want(t, r, input, input)
	}
	want(t, r, `{"big":{"n":7}}`, `"n":"7"`)
	want(t, r, `{"big":{"n":"99999999999999999999"}}`, `INVALID_INPUT: big.n: `)
	want(t, r, `{"for":"soon"}`, `INVALID_INPUT: for: `)
	want(t, r, `{"syntax":"PROTO4"}`, `SYNTAX_PROTO3`)
	want(t, r, `{"any":{"value":"2s"}}`, `@type`)
}

func TestAMessageIsTheWholeInput(t *testing.T) {
	r := echo[*typepb.Field]()
	want(t, r, `{"kind":"TYPE_BOOL","typeUrl":"u"}`, `{"kind":"TYPE_BOOL","cardinality":"CARDINALITY_UNKNOWN","number":0,"name":"","typeUrl":"u",`)
	want(t, r, `{"colour":1}`, `INVALID_INPUT`)
	if tool := r.Manifest().Tools[0]; bytes.Contains(tool.InputSchema, []byte(`"required":["kind"`)) || bytes.Contains(tool.InputSchema, []byte("$ref")) {
		t.Errorf("got %s; want an inlined schema with nothing required", tool.InputSchema)
	}
}

func TestRulesForFieldsReachEveryDepthOfARecursiveMessage(t *testing.T) {
	r := echo[*descriptorpb.DescriptorProto](webmcp.ForInput(schema.Omit("reservedName")), webmcp.ForResult(schema.Omit("name")))
	want(t, r, `{"name":"a","nestedType":[{"name":"b"}]}`, `"nestedType":[{"field":[]`)
	want(t, r, `{"nestedType":[{"reservedName":["x"]}]}`, `INVALID_INPUT`)
	want(t, r, `{"reserved_name":["x"]}`, `INVALID_INPUT`)
}

func TestAToolMayEmbedAMessage(t *testing.T) {
	type call struct {
		webmcp.Tool `name:"echo" description:"Return the input."`
		*apipb.Mixin
	}
	want(t, echo[call](), `{"root":"r"}`, `{"name":"","root":"r"}`)

	type mixed struct {
		*apipb.Mixin
		Note string
	}
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "hides its field Note") {
			t.Errorf("got the panic %q; want one that names the hidden field", text)
		}
	}()
	echo[mixed]()
}

func TestARouteSpeaksProtojson(t *testing.T) {
	for _, reply := range []string{`{"requestTypeUrl":"u","newField":1}`, `{"request_type_url":"u"}`} {
		r, target := webmcp.New(protobuf.WithMessages()), ""
		webmcp.HandleRoute[*apipb.Api, *apipb.Method](r, "GET /apis/{name}", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			target = req.RequestURI
			_, _ = io.WriteString(w, reply)
		}), asEcho, webmcp.ForInput(schema.Omit("methods", "options", "mixins")))
		want(t, r, `{"name":"a","sourceContext":{"fileName":"f"},"syntax":"SYNTAX_PROTO3"}`, `"requestTypeUrl":"u"`)
		if want := "/apis/a?sourceContext.fileName=f&syntax=SYNTAX_PROTO3"; target != want {
			t.Errorf("the route got %s; want %s", target, want)
		}
	}
}

func TestAFieldMaskInAQueryHasProtoNames(t *testing.T) {
	type update struct {
		Mask *fieldmaskpb.FieldMask `json:"mask"`
	}
	r := webmcp.New(protobuf.WithMessages())
	webmcp.HandleRoute[update, string](r, "GET /a", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.WriteString(w, req.FormValue("mask"))
	}), asEcho)
	want(t, r, `{"mask":"pageCount,author.displayName"}`, `"page_count,author.display_name"`)
}

func TestAMessageWithoutTheRulesIsWarnedOf(t *testing.T) {
	var log bytes.Buffer
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	webmcp.Handle(r, func(context.Context, *apipb.Mixin) (proto.Message, error) { return nil, nil }, asEcho)
	if !strings.Contains(log.String(), "package webmcp/protobuf") {
		t.Errorf("the log has %q; want a warning that names the remedy", &log)
	}
}

func TestAnyNestsOnlySoDeep(t *testing.T) {
	type held struct {
		Any *anypb.Any `json:"any"`
	}
	nested := func(levels int) string {
		return `{"any":` + strings.Repeat(`{"value":`, levels-1) + `{"@type":"t/google.protobuf.Duration","value":"2s"}` +
			strings.Repeat(`,"@type":"t/google.protobuf.Any"}`, levels-1) + `}`
	}
	want(t, echo[held](), nested(8), `"2s"`)
	want(t, echo[held](), nested(9), "limit of 8 levels")
}
