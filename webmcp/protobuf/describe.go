package protobuf

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// A describer builds the schema of one message's protojson.
type describer struct {
	input bool
	// followsAnnotations is for a method's messages, whose google.api.field_behavior says which way each field travels.
	followsAnnotations bool
	// definitions holds the messages that contain themselves, by their full names.
	definitions map[string]*shape.Shape
}

func newDescriber(input bool) describer {
	return describer{input: input, definitions: map[string]*shape.Shape{}}
}

// message inlines a message, unless it contains itself.
func (d describer) message(message protoreflect.MessageDescriptor) *shape.Shape {
	if own := d.wellKnown(message); own != nil {
		return own
	}
	if !isRecursive(message) {
		return d.object(message)
	}
	name := string(message.FullName())
	if d.definitions[name] == nil {
		definition := &shape.Shape{} // which the message refers to while it is described
		d.definitions[name] = definition
		*definition = *d.object(message)
		definition.Name = name
	}
	return &shape.Shape{Ref: d.definitions[name]}
}

// reaches reports whether a message holds the one with a name, at any depth.
func reaches(message protoreflect.MessageDescriptor, name protoreflect.FullName, seen map[protoreflect.FullName]bool) bool {
	for i := range message.Fields().Len() {
		inner := message.Fields().Get(i).Message()
		if inner == nil || seen[inner.FullName()] {
			continue
		}
		seen[inner.FullName()] = true
		if inner.FullName() == name || reaches(inner, name, seen) {
			return true
		}
	}
	return false
}

func isRecursive(message protoreflect.MessageDescriptor) bool {
	return reaches(message, message.FullName(), map[protoreflect.FullName]bool{})
}

func fieldsOf(message protoreflect.MessageDescriptor) iter.Seq[protoreflect.FieldDescriptor] {
	return func(yield func(protoreflect.FieldDescriptor) bool) {
		for i := range message.Fields().Len() {
			if !yield(message.Fields().Get(i)) {
				return
			}
		}
	}
}

func isWellKnown(message protoreflect.MessageDescriptor) bool {
	return message.FullName().Parent() == "google.protobuf"
}

// hasFields reports whether a field is one message, which JSON writes as an object of its fields.
func hasFields(field protoreflect.FieldDescriptor) bool {
	return field.Message() != nil && !field.IsList() && !field.IsMap() && !isWellKnown(field.Message())
}

func isRequiredField(field protoreflect.FieldDescriptor) bool {
	return field.Cardinality() == protoreflect.Required || has(field, required)
}

func (d describer) object(message protoreflect.MessageDescriptor) *shape.Shape {
	return d.objectOf(message, func(field protoreflect.FieldDescriptor) (_ *shape.Shape, isRequired bool) {
		switch {
		case !d.followsAnnotations:
		case d.input && has(field, outputOnly):
			return nil, false
		case d.input:
			return d.field(field), isRequiredField(field)
		case has(field, inputOnly):
			return new(shape.Shape).Set("writeOnly", true), false
		}
		return d.field(field), field.Cardinality() == protoreflect.Required || !d.input && !field.HasPresence()
	})
}

// objectOf describes a message by a function that describes each field, or returns nil to leave it out.
func (d describer) objectOf(message protoreflect.MessageDescriptor, describe func(protoreflect.FieldDescriptor) (_ *shape.Shape, isRequired bool)) *shape.Shape {
	object := shape.Object()
	object.Role = shape.Message
	for field := range fieldsOf(message) {
		if described, isRequired := describe(field); described != nil {
			object.AddField(field.JSONName(), described, isRequired)
		} else if has(field, outputOnly, immutable) {
			object.Hidden = append(object.Hidden, shape.Field{Name: field.JSONName(), Shape: d.readOnly(field), HiddenBy: "readOnly"})
		}
	}
	if !d.input && message.ExtensionRanges().Len() > 0 { // extensions are written under names of their own
		object.AdditionalProperties = nil
	}
	return object
}

func (d describer) field(field protoreflect.FieldDescriptor) *shape.Shape {
	var s *shape.Shape
	switch {
	case field.IsMap():
		s = shape.Map(d.value(field.MapValue()))
		s.Keys = keysOf(field.MapKey().Kind())
	case field.IsList():
		s = shape.List(d.value(field))
	default:
		s = d.value(field)
	}
	description := []string{toldBehavior.ReplaceAllString(commentOn(field), ""), s.Description}
	// Models reject oneOf, so the choice is told here and checked when the message is read.
	if oneof := field.ContainingOneof(); oneof != nil && oneof.Fields().Len() > 1 {
		var names []string
		for i := range oneof.Fields().Len() {
			names = append(names, oneof.Fields().Get(i).JSONName())
		}
		description = append(description, "At most one of "+strings.Join(names, ", ")+" is set.")
	}
	s.Description = strings.Join(slices.DeleteFunc(description, func(part string) bool { return part == "" }), " ")
	// Either keyword makes it secret, but a result would lose a field that is writeOnly.
	if isRedacted(field) && d.input {
		s.Set("writeOnly", true)
	} else if isRedacted(field) {
		s.Set("format", "password")
	}
	return s
}

const (
	signedPattern   = `^(0|-?[1-9][0-9]*)$`
	unsignedPattern = `^(0|[1-9][0-9]*)$`
)

// value describes one value of a field, which for a list is one item.
func (d describer) value(field protoreflect.FieldDescriptor) *shape.Shape {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return shape.Of("boolean")
	case protoreflect.StringKind:
		return shape.Of("string")
	case protoreflect.BytesKind:
		return shape.Of("string").Set("contentEncoding", "base64")
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		if d.followsAnnotations { // The bounds would cost every turn their bytes, and protojson checks them.
			return shape.Of("integer")
		}
		return shape.Of("integer").Set("minimum", math.MinInt32).Set("maximum", math.MaxInt32)
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return shape.Of("integer").Set("minimum", 0).Set("maximum", uint32(math.MaxUint32))
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		if d.input {
			return shape.Of("number")
		}
		return &shape.Shape{AnyOf: []*shape.Shape{shape.Of("number"), shape.Of("string").Set("enum", []string{"NaN", "Infinity", "-Infinity"})}}
	case protoreflect.EnumKind:
		return describeEnum(field.Enum(), d.input && d.followsAnnotations)
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return d.message(field.Message())
	}
	return keysOf(field.Kind()) // a 64-bit integer is a string, as any integer is when it is a key
}

// keysOf describes the keys of a map, and returns nil if any string will do.
func keysOf(kind protoreflect.Kind) *shape.Shape {
	switch kind {
	case protoreflect.StringKind:
		return nil
	case protoreflect.BoolKind:
		return shape.Of("string").Set("enum", []string{"true", "false"})
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind, protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return shape.Of("string").Set("pattern", unsignedPattern)
	}
	return shape.Of("string").Set("pattern", signedPattern)
}

const nullValue = "google.protobuf.NullValue"

func describeEnum(enum protoreflect.EnumDescriptor, hidesUnspecified bool) *shape.Shape {
	if enum.FullName() == nullValue {
		return shape.Of("null")
	}
	var names []protoreflect.Name
	for i := range enum.Values().Len() {
		value := enum.Values().Get(i)
		if isUnspecified := value.Number() == 0 && strings.HasSuffix(string(value.Name()), "UNSPECIFIED"); !isUnspecified || !hidesUnspecified || enum.Values().Len() == 1 {
			names = append(names, value.Name())
		}
	}
	return shape.Of("string").Set("enum", names)
}

// wellKnown returns the schema of a message that protojson has a special form for, or nil.
func (d describer) wellKnown(message protoreflect.MessageDescriptor) *shape.Shape {
	if !isWellKnown(message) {
		return nil
	}
	switch message.Name() {
	case "Timestamp":
		return shape.Of("string").Set("format", "date-time")
	case "Duration":
		return shape.Of("string").Set("pattern", `^-?[0-9]+(\.[0-9]{1,9})?s$`).Set("description", "Seconds followed by s, as in 90s or 1.5s.")
	case "FieldMask":
		mask := shape.Of("string").Set("description", "Field names with commas between them, as in title,author.displayName.")
		mask.Role = shape.FieldMask
		return mask
	case "Struct":
		return &shape.Shape{Types: []string{"object"}, Role: shape.Struct}
	case "Value":
		return &shape.Shape{Description: shape.AnyDescription, Role: shape.Struct}
	case "ListValue":
		return shape.List(shape.Any())
	case "Any":
		return d.anyMessage()
	case "BoolValue", "BytesValue", "DoubleValue", "FloatValue", "Int32Value", "Int64Value", "StringValue", "UInt32Value", "UInt64Value":
		return d.value(message.Fields().ByName("value"))
	}
	return nil
}

func (d describer) anyMessage() *shape.Shape {
	s := shape.Of("object").Set("description", "A message's fields, and its @type.")
	isRequired := d.input // without its type, the message's fields would be dropped in silence
	s.AddField("@type", shape.Of("string").Set("description", "As in type.googleapis.com/package.Message."), isRequired)
	return s
}

func isRedacted(field protoreflect.FieldDescriptor) bool {
	options, _ := field.Options().(*descriptorpb.FieldOptions)
	return options.GetDebugRedact()
}

// readOnly says as much of a field that is not input as an update needs, to take it as the ID of an item.
func (d describer) readOnly(field protoreflect.FieldDescriptor) *shape.Shape {
	if field.Message() != nil || field.IsList() {
		return &shape.Shape{}
	}
	return d.field(field)
}
