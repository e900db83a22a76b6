package protobuf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
	"github.com/gowebmcp/sdk/webmcp/internal/register"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// Handle adds a unary method as a tool, by its full name. The program must import the package that
// was generated from its file. Each call becomes a request to handler, by the method's
// google.api.http rule, or by the Connect protocol if it has none.
//
//	err := protobuf.Handle(r, "memos.api.v1.MemoService.UpdateMemo", gateway) // the tool update_memo
//
// The input is the request message, by JSON names. A path template is a pattern on its field,
// google.api.field_behavior says what is required and what is not input, and an enum's
// UNSPECIFIED value is not offered. An update mask is not shown: it is made from the fields
// that the agent sent. A GET, or a method with no side effects, is read-only.
//
// The options are those of [webmcp.HandleRoute]. The error names the method and why it cannot
// be offered; the registry is then unchanged.
func Handle(r *webmcp.Registry, method string, handler http.Handler, options ...webmcp.ToolOption) error {
	if err := handle(r, method, handler, options); err != nil {
		return fmt.Errorf("protobuf: method %q: %w", method, err)
	}
	return nil
}

func handle(r *webmcp.Registry, name string, handler http.Handler, options []webmcp.ToolOption) error {
	method, err := findMethod(protoreflect.FullName(name))
	if err != nil {
		return err
	}
	request, err := newRequest(method)
	if err != nil {
		return err
	}
	op := route.Operation{Input: request.schema(), Mapping: request.mapping, Prepare: request.prepare}
	if u := request.update; u != nil && !request.isInQuery(u.mask) {
		op.Check = u.checkMaskNames
	}
	if u := request.update; u != nil && u.resource == method.Output() && request.rule.responseBody == "" {
		op.Ignored = u.ignoredIn
	}
	describeResult(&op, method.Output(), request.rule.responseBody)
	methodOptions, _ := method.Options().(*descriptorpb.MethodOptions)
	words := strings.ToLower(wordBreak.ReplaceAllString(string(method.Name()), "$1$3 $2$4"))
	return register.Operation(r, webmcp.Definition{
		Name:        strings.ReplaceAll(words, " ", "_"),
		Description: cmp.Or(commentOnMethod(method), strings.ToUpper(words[:1])+words[1:]+"."),
		Hints:       webmcp.Hints{ReadOnly: request.mapping.IsRead() || methodOptions.GetIdempotencyLevel() == descriptorpb.MethodOptions_NO_SIDE_EFFECTS},
	}, op, handler, append(options[:len(options):len(options)], webmcp.ForInput(messageRules...))...) // so that ConfirmWith can take the message
}

// wordBreak matches the two sides of each break in a name such as GetURLPreview.
var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

func findMethod(name protoreflect.FullName) (protoreflect.MethodDescriptor, error) {
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(name.Parent())
	service, isService := found.(protoreflect.ServiceDescriptor)
	if !isService {
		return nil, fmt.Errorf("the program has no service %q; write the name as in package.Service.Method, and import its generated package", name.Parent())
	}
	method := service.Methods().ByName(name.Name())
	switch {
	case method == nil:
		var names []protoreflect.Name
		for i := range service.Methods().Len() {
			names = append(names, service.Methods().Get(i).Name())
		}
		return nil, fmt.Errorf("the service has no such method; use one of %q", names)
	case method.IsStreamingClient() || method.IsStreamingServer():
		return nil, errors.New("it streams, and a tool has one input and one result")
	case method.Input().FullName() == httpBody || method.Output().FullName() == httpBody:
		return nil, errors.New("its body is raw bytes; offer it with webmcp.HandleRoute and a webmcp.File")
	}
	return method, nil
}

const httpBody = "google.api.HttpBody"

// describeResult gives op the schema of a method's result, and has it read responses. If only is
// not empty, a response is that field of the message.
func describeResult(op *route.Operation, message protoreflect.MessageDescriptor, only string) {
	d := newDescriber(false)
	d.followsAnnotations = true
	root := d.message(message)
	field := message.Fields().ByName(protoreflect.Name(only))
	if field != nil {
		root = d.field(field)
	}
	op.Output = root.Freeze()
	op.Response = op.Output
	op.Result = func(response *route.Response) (json.RawMessage, error) {
		body := response.Body
		if field != nil {
			body = rawjson.Object{{Name: field.JSONName(), Value: body}}.JSON()
		} else if len(body) == 0 {
			body = []byte("{}")
		}
		read := dynamicpb.NewMessage(message)
		if err := readMessage(body, read); err != nil {
			return nil, err
		}
		written, err := writeMessage(read)
		if field != nil {
			written = rawjson.Parse(written).Get(field.JSONName())
		}
		return written, err
	}
}

// checkMessage holds an input to the rules that its schema leaves out, such as a oneof's.
func checkMessage(input json.RawMessage, message protoreflect.MessageDescriptor) error {
	if anyDepth(input) > maxAnyDepth {
		return schema.Fault{Message: errAnyTooDeep.Error()}
	}
	if err := (protojson.UnmarshalOptions{AllowPartial: true}).Unmarshal(input, dynamicpb.NewMessage(message)); err != nil {
		return schema.Fault{Message: errorPosition.ReplaceAllString(err.Error(), "")}
	}
	return nil
}
