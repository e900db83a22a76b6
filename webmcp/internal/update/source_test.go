package update_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	_ "google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

// A source is one way to offer an app's update, as the tool "update".
type source struct {
	name  string
	kinds []string
	// body is the field of the input that holds the record, or "".
	body    string
	declare func(r *webmcp.Registry, a *app, options []webmcp.ToolOption) error
}

var (
	plainKinds = []string{"string", "string", "integer", "boolean", "object", "list", "list", "map", "secret"}
	jsonKinds  = append([]string{"union", "nullable"}, plainKinds...)
	named      = webmcp.Named("update", "Change the record.")
)

// Types cannot be made at run time for a generic function, so HandleRoute and NewRoute get theirs from a rule.
func described(a *app, options []webmcp.ToolOption) []webmcp.ToolOption {
	return append([]webmcp.ToolOption{
		webmcp.ForInput(schema.Describe[json.RawMessage](jsonOf(a.takes.schema()))),
		webmcp.ForResult(schema.Describe[any](jsonOf(withOptionalFields(a.gives.schema())))),
	}, options...)
}

func withOptionalFields(s object) object {
	delete(s, "required")
	return s
}

var sources = []source{
	{"HandleRoute", append([]string{"file"}, jsonKinds...), "", func(r *webmcp.Registry, a *app, options []webmcp.ToolOption) error {
		webmcp.HandleRoute[json.RawMessage, any](r, "PUT /record", a, append(described(a, options), named, webmcp.SendAs("application/json"))...)
		return nil
	}},
	{"NewRoute", jsonKinds, "", func(r *webmcp.Registry, a *app, options []webmcp.ToolOption) error {
		route := webmcp.NewRoute[json.RawMessage, any]("PUT /record", a, described(a, options)...)
		return webmcp.HandleJSON(r, webmcp.Definition{Name: "update", Description: "Change the record.", InputSchema: []byte(`{"type":"object"}`)},
			func(ctx context.Context, in json.RawMessage) (any, error) { return route.Call(ctx, in) })
	}},
	{"OpenAPI", jsonKinds, "", func(r *webmcp.Registry, a *app, options []webmcp.ToolOption) error {
		content := func(p *part) object {
			return object{"description": "", "content": object{"application/json": object{"schema": p.schema()}}}
		}
		api, err := openapi.Load([]byte(jsonOf(object{"openapi": "3.1.0", "paths": object{"/record": object{
			"get": object{"responses": object{"200": content(a.gives)}},
			"put": object{"requestBody": content(a.takes), "responses": object{"200": content(a.gives)}},
		}}})))
		if err != nil {
			panic(err)
		}
		return api.Handle(r, "PUT /record", a, append(options, named)...)
	}},
	{"protobuf", plainKinds, "record", func(r *webmcp.Registry, a *app, options []webmcp.ToolOption) error {
		return protobuf.Handle(r, registerService(a), a, append(options, named)...)
	}},
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

var services atomic.Int64

// registerService registers a service for an app as its generated package would, and returns the name of its method.
func registerService(a *app) string {
	file := &descriptorpb.FileDescriptorProto{Package: new(fmt.Sprint("app", services.Add(1))), Syntax: new("proto3"), Dependency: []string{"google/protobuf/field_mask.proto"}}
	file.Name = new(*file.Package + ".proto")
	request := &part{kind: "object", fields: []*part{{name: "record", kind: "object", fields: a.takes.fields}}}
	requestType := addMessage(file, request)
	message := file.MessageType[len(file.MessageType)-1]
	const put, patch, body, httpOption = 3, 6, 7, 72295728
	method := protowire.Number(put)
	if a.write == "mask" {
		method = patch
		message.Field = append(message.Field, &descriptorpb.FieldDescriptorProto{Name: new("update_mask"), Number: new(int32(9)), TypeName: new(".google.protobuf.FieldMask")})
	}
	options := &descriptorpb.MethodOptions{}
	options.ProtoReflect().SetUnknown(wire(httpOption, string(wire(method, "/record"))+string(wire(body, "record"))))
	file.Service = []*descriptorpb.ServiceDescriptorProto{{Name: new("Records"), Method: []*descriptorpb.MethodDescriptorProto{
		{Name: new("UpdateRecord"), InputType: &requestType, OutputType: message.Field[0].TypeName, Options: options},
	}}}
	built, err := protodesc.NewFile(file, protoregistry.GlobalFiles)
	if err == nil {
		err = protoregistry.GlobalFiles.RegisterFile(built)
	}
	if err != nil {
		panic(err)
	}
	return *file.Package + ".Records.UpdateRecord"
}

func wire(number protowire.Number, value string) []byte {
	return protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), value)
}

func addMessage(file *descriptorpb.FileDescriptorProto, p *part) (name string) {
	message := &descriptorpb.DescriptorProto{}
	describe := func(name string, number int, p *part) *descriptorpb.FieldDescriptorProto {
		field := &descriptorpb.FieldDescriptorProto{Name: &name, Number: new(int32(number)), Options: &descriptorpb.FieldOptions{DebugRedact: new(p.kind == "secret")}}
		types := map[string]descriptorpb.FieldDescriptorProto_Type{"integer": 5, "boolean": 8, "string": 9, "secret": 9}
		if p.kind == "object" {
			field.TypeName = new(addMessage(file, p))
		} else if known, isScalar := types[p.kind]; isScalar {
			field.Type = &known
		}
		return field
	}
	for i, each := range p.fields {
		field := describe(each.name, i+1, each)
		switch each.kind {
		case "list":
			field = describe(each.name, i+1, each.of)
		case "map":
			field.TypeName = new(strings.ToUpper(each.name[:1]) + each.name[1:] + "Entry")
			message.NestedType = append(message.NestedType, &descriptorpb.DescriptorProto{
				Name: field.TypeName, Options: &descriptorpb.MessageOptions{MapEntry: proto.Bool(true)},
				Field: []*descriptorpb.FieldDescriptorProto{describe("key", 1, &part{kind: "string"}), describe("value", 2, each.of)},
			})
		}
		if each.of != nil {
			field.Label = descriptorpb.FieldDescriptorProto_LABEL_REPEATED.Enum()
		}
		if behaviorOption, outputOnly := protowire.Number(1052), "\x03"; each.readOnly {
			field.Options.ProtoReflect().SetUnknown(wire(behaviorOption, outputOnly))
		}
		message.Field = append(message.Field, field)
	}
	message.Name = new(fmt.Sprint("Message", len(file.MessageType)))
	file.MessageType = append(file.MessageType, message)
	return "." + *file.Package + "." + *message.Name
}
