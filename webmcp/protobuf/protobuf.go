// Package protobuf makes tools of protobuf services. [Handle] offers a method of a grpc-gateway or
// a Connect server in one line. [WithMessages] lets any tool's input or result hold generated messages.
//
// Fields have their JSON names, enums go by name, 64-bit integers are strings, and the
// well-known types have their own forms. A field with the option debug_redact is secret.
package protobuf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

// WithMessages makes every message and enum in the registry's tools follow protojson. A
// struct that embeds a message beside [webmcp.Tool] is that message.
func WithMessages() webmcp.Option { return webmcp.WithTypes(messageRules...) }

var messageRules = []schema.Rule{
	schemaimpl.Implementers(describeMessageType, writeMessage, readMessage),
	schemaimpl.Implementers(describeEnumType, writeEnum, readEnum),
}

func describeMessageType(t reflect.Type, input bool) (*shape.Shape, error) {
	if err := checkEmbedding(t); err != nil {
		return nil, err
	}
	message := reflect.New(t).Interface().(proto.Message)
	allocateEmbedded(message)
	descriptor := message.ProtoReflect().Descriptor()
	if descriptor == nil {
		return nil, fmt.Errorf("%s has no descriptor until it is made; use a generated message", t)
	}
	return newDescriber(input).message(descriptor), nil
}

var messageType = reflect.TypeFor[proto.Message]()

func isEmbeddedMessage(f reflect.StructField) bool {
	return f.Anonymous && (f.Type.Implements(messageType) || reflect.PointerTo(f.Type).Implements(messageType))
}

// checkEmbedding refuses a struct that has fields of its own beside a message that it embeds,
// since protojson would neither read nor write them.
func checkEmbedding(t reflect.Type) error {
	if t.Kind() != reflect.Struct {
		return nil
	}
	embeds, other := false, ""
	for f := range t.Fields() {
		switch {
		case isEmbeddedMessage(f) && f.Type.Kind() == reflect.Interface:
			return fmt.Errorf("%s embeds an interface, so its message is not known; embed a generated message", t)
		case isEmbeddedMessage(f):
			embeds = true
		case f.IsExported() && f.Type != reflect.TypeFor[webmcp.Tool]() && f.Tag.Get("json") != "-":
			other = f.Name
		}
	}
	if embeds && other != "" {
		return fmt.Errorf("%s embeds a protobuf message, which hides its field %s; give the message a field with a name", t, other)
	}
	return nil
}

// allocateEmbedded gives a struct the message that it embeds by pointer, if it has none yet.
func allocateEmbedded(message proto.Message) {
	value := reflect.ValueOf(message).Elem()
	if value.Kind() != reflect.Struct {
		return
	}
	for f, field := range value.Fields() {
		if !isEmbeddedMessage(f) || !field.CanSet() {
			continue
		}
		if field.Kind() != reflect.Pointer {
			field = field.Addr()
		} else if field.IsNil() {
			field.Set(reflect.New(f.Type.Elem()))
		}
		allocateEmbedded(field.Interface().(proto.Message))
	}
}

// writeMessage writes zeros too, so that an agent can tell a count of 0 from one that is not known.
func writeMessage(message proto.Message) ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
}

// errorPosition matches the start of protojson's errors, whose spaces vary on purpose.
var errorPosition = regexp.MustCompile(`^proto:[\s\x{a0}]*(\(line \d+:\d+\):[\s\x{a0}]*)?`)

// readMessage passes over unknown fields, which a route's reply may have. An input's have been
// refused by its schema already.
func readMessage(data []byte, message proto.Message) error {
	if anyDepth(data) > maxAnyDepth {
		return errAnyTooDeep
	}
	allocateEmbedded(message)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, message); err != nil {
		return errors.New(errorPosition.ReplaceAllString(err.Error(), ""))
	}
	return nil
}

// maxAnyDepth bounds the cost of a message, since protojson reads all that an Any holds once more for each.
const maxAnyDepth = 8

var errAnyTooDeep = fmt.Errorf("it has an Any inside an Any past the limit of %d levels", maxAnyDepth)

// anyDepth returns how many objects with a @type lie one within another in some JSON.
func anyDepth(data []byte) int {
	type level struct{ own, within int }
	levels := []level{{}}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil { // at the end, or at a mistake that protojson will report
			return levels[0].within
		}
		last := len(levels) - 1
		switch container, length := decoder.StackIndex(decoder.StackDepth()); {
		case token.Kind() == '{':
			levels = append(levels, level{})
		case token.Kind() == '}':
			levels[last-1].within = max(levels[last-1].within, levels[last].own+levels[last].within)
			levels = levels[:last]
		case token.Kind() == '"' && container == '{' && length%2 == 1 && token.String() == "@type":
			levels[last].own = 1
		}
	}
}

func describeEnumType(t reflect.Type, _ bool) (*shape.Shape, error) {
	if t.Kind() != reflect.Int32 {
		return nil, fmt.Errorf("%s embeds a protobuf enum; give the enum a field with a name", t)
	}
	return describeEnum(reflect.New(t).Interface().(protoreflect.Enum).Descriptor(), false), nil
}

func writeEnum(enum protoreflect.Enum) ([]byte, error) {
	if enum.Descriptor().FullName() == nullValue {
		return []byte("null"), nil
	}
	if value := enum.Descriptor().Values().ByNumber(enum.Number()); value != nil {
		return json.Marshal(value.Name())
	}
	return json.Marshal(enum.Number()) // as protojson writes a value that has no name
}

func readEnum(data []byte, enum protoreflect.Enum) error {
	var name protoreflect.Name
	var number protoreflect.EnumNumber
	if json.Unmarshal(data, &number) != nil {
		_ = json.Unmarshal(data, &name) // any other value has no name
		value := enum.Descriptor().Values().ByName(name)
		if value == nil {
			return fmt.Errorf("is not a value of %s", enum.Descriptor().Name())
		}
		number = value.Number()
	}
	reflect.ValueOf(enum).Elem().SetInt(int64(number))
	return nil
}
