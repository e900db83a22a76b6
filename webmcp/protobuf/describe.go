package protobuf

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"
	"slices"
	"strings"

	orderedmap "github.com/pb33f/ordered-map/v2"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// keywords are a JSON Schema.
type keywords map[string]any

// A describer writes the schema of one message's protojson.
type describer struct {
	input bool
	// followsAnnotations is for a method's messages, whose google.api.field_behavior says which way each field travels.
	followsAnnotations bool
	// definitions holds the messages that contain themselves, by their full names.
	definitions keywords
}

func newDescriber(input bool) describer { return describer{input: input, definitions: keywords{}} }

func describe(message protoreflect.MessageDescriptor, input bool) (string, error) {
	d := newDescriber(input)
	document, err := d.document(d.message(message))
	return string(document), err
}

// document returns a whole schema, with the definitions that it refers to.
func (d describer) document(root keywords) (json.RawMessage, error) {
	document, err := json.Marshal(root)
	if bytes.Contains(document, []byte(`"$ref":`)) {
		root["$defs"] = d.definitions
		document, err = json.Marshal(root)
	}
	return document, err
}

// message inlines a message, unless it contains itself.
func (d describer) message(message protoreflect.MessageDescriptor) keywords {
	if own := d.wellKnown(message); own != nil {
		return own
	}
	if !isRecursive(message) {
		return d.object(message)
	}
	name := string(message.FullName())
	if d.definitions[name] == nil {
		d.definitions[name] = true // holds the name until the message is described
		d.definitions[name] = d.object(message)
	}
	return keywords{"$ref": "#/$defs/" + name}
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

// orNull lets a value be null too. Its description stays outside, where a reader looks for it.
func orNull(s keywords) keywords {
	outer := keywords{"anyOf": []keywords{s, {"type": "null"}}}
	for _, name := range []string{"description", "writeOnly"} {
		if value, isSet := s[name]; isSet {
			outer[name] = value
			delete(s, name)
		}
	}
	return outer
}

func (d describer) object(message protoreflect.MessageDescriptor) keywords {
	return d.objectOf(message, func(field protoreflect.FieldDescriptor) (_ keywords, isRequired bool) {
		switch {
		case !d.followsAnnotations:
		case d.input && has(field, outputOnly):
			return nil, false
		case d.input:
			return d.field(field), isRequiredField(field)
		case has(field, inputOnly):
			return keywords{"writeOnly": true}, false
		}
		return d.field(field), field.Cardinality() == protoreflect.Required || !d.input && !field.HasPresence()
	})
}

// objectOf describes a message by a function that describes each field, or returns nil to leave it out.
func (d describer) objectOf(message protoreflect.MessageDescriptor, describe func(protoreflect.FieldDescriptor) (_ keywords, isRequired bool)) keywords {
	properties := orderedmap.New[string, keywords]()
	var required []string
	for field := range fieldsOf(message) {
		described, isRequired := describe(field)
		if described != nil {
			properties.Set(field.JSONName(), described)
		}
		if isRequired {
			required = append(required, field.JSONName())
		}
	}
	object := keywords{"type": "object", "properties": properties}
	if d.input || message.ExtensionRanges().Len() == 0 { // extensions are written under names of their own
		object["additionalProperties"] = false
	}
	if required != nil {
		object["required"] = required
	}
	return object
}

func (d describer) field(field protoreflect.FieldDescriptor) keywords {
	var s keywords
	switch {
	case field.IsMap():
		s = keywords{"type": "object", "additionalProperties": d.value(field.MapValue())}
		if keys := keysOf(field.MapKey().Kind()); keys != nil {
			s["propertyNames"] = keys
		}
	case field.IsList():
		s = keywords{"type": "array", "items": d.value(field)}
	default:
		s = d.value(field)
	}
	form, _ := s["description"].(string)
	description := []string{toldBehavior.ReplaceAllString(commentOn(field), ""), form}
	// Models reject oneOf, so the choice is told here and checked when the message is read.
	if oneof := field.ContainingOneof(); oneof != nil && oneof.Fields().Len() > 1 {
		var names []string
		for i := range oneof.Fields().Len() {
			names = append(names, oneof.Fields().Get(i).JSONName())
		}
		description = append(description, "At most one of "+strings.Join(names, ", ")+" is set.")
	}
	if description = slices.DeleteFunc(description, func(part string) bool { return part == "" }); len(description) > 0 {
		s["description"] = strings.Join(description, " ")
	}
	// Either keyword makes it secret, but a result would lose a field that is writeOnly.
	if isRedacted(field) && d.input {
		s["writeOnly"] = true
	} else if isRedacted(field) {
		s["format"] = "password"
	}
	return s
}

const (
	signedPattern   = `^(0|-?[1-9][0-9]*)$`
	unsignedPattern = `^(0|[1-9][0-9]*)$`
)

// value describes one value of a field, which for a list is one item.
func (d describer) value(field protoreflect.FieldDescriptor) keywords {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return keywords{"type": "boolean"}
	case protoreflect.StringKind:
		return keywords{"type": "string"}
	case protoreflect.BytesKind:
		return keywords{"type": "string", "contentEncoding": "base64"}
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		if d.followsAnnotations { // The bounds would cost every turn their bytes, and protojson checks them.
			return keywords{"type": "integer"}
		}
		return keywords{"type": "integer", "minimum": math.MinInt32, "maximum": math.MaxInt32}
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return keywords{"type": "integer", "minimum": 0, "maximum": uint32(math.MaxUint32)}
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		if d.input {
			return keywords{"type": "number"}
		}
		return keywords{"anyOf": []keywords{{"type": "number"}, {"type": "string", "enum": []string{"NaN", "Infinity", "-Infinity"}}}}
	case protoreflect.EnumKind:
		return describeEnum(field.Enum(), d.input && d.followsAnnotations)
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return d.message(field.Message())
	}
	return keysOf(field.Kind()) // a 64-bit integer is a string, as any integer is when it is a key
}

// keysOf describes the keys of a map, and returns nil if any string will do.
func keysOf(kind protoreflect.Kind) keywords {
	switch kind {
	case protoreflect.StringKind:
		return nil
	case protoreflect.BoolKind:
		return keywords{"type": "string", "enum": []string{"true", "false"}}
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind, protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return keywords{"type": "string", "pattern": unsignedPattern}
	}
	return keywords{"type": "string", "pattern": signedPattern}
}

const nullValue = "google.protobuf.NullValue"

func describeEnum(enum protoreflect.EnumDescriptor, hidesUnspecified bool) keywords {
	if enum.FullName() == nullValue {
		return keywords{"type": "null"}
	}
	var names []protoreflect.Name
	for i := range enum.Values().Len() {
		value := enum.Values().Get(i)
		if isUnspecified := value.Number() == 0 && strings.HasSuffix(string(value.Name()), "UNSPECIFIED"); !isUnspecified || !hidesUnspecified || enum.Values().Len() == 1 {
			names = append(names, value.Name())
		}
	}
	return keywords{"type": "string", "enum": names}
}

// wellKnown returns the schema of a message that protojson has a special form for, or nil.
func (d describer) wellKnown(message protoreflect.MessageDescriptor) keywords {
	if !isWellKnown(message) {
		return nil
	}
	switch message.Name() {
	case "Timestamp":
		return keywords{"type": "string", "format": "date-time"}
	case "Duration":
		return keywords{"type": "string", "pattern": `^-?[0-9]+(\.[0-9]{1,9})?s$`, "description": "Seconds followed by s, as in 90s or 1.5s."}
	case "FieldMask":
		return keywords{"type": "string", "title": route.FieldMaskTitle, "description": "Field names with commas between them, as in title,author.displayName."}
	case "Struct":
		return keywords{"type": "object"}
	case "Value":
		return keywords{"description": "Any JSON value."}
	case "ListValue":
		return keywords{"type": "array", "items": keywords{"description": "Any JSON value."}}
	case "Any":
		return d.anyMessage()
	case "BoolValue", "BytesValue", "DoubleValue", "FloatValue", "Int32Value", "Int64Value", "StringValue", "UInt32Value", "UInt64Value":
		return d.value(message.Fields().ByName("value"))
	}
	return nil
}

func (d describer) anyMessage() keywords {
	s := keywords{"type": "object", "description": "A message's fields, and its @type.", "properties": keywords{
		"@type": keywords{"type": "string", "description": "As in type.googleapis.com/package.Message."},
	}}
	if d.input { // without its type, the message's fields would be dropped in silence
		s["required"] = []string{"@type"}
	}
	return s
}

func isRedacted(field protoreflect.FieldDescriptor) bool {
	options, _ := field.Options().(*descriptorpb.FieldOptions)
	return options.GetDebugRedact()
}
