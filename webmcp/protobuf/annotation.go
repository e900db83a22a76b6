package protobuf

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Google's annotations are read from their wire format, so that a program need not have their
// Go package. These are their numbers in google/api/annotations.proto, field_behavior.proto and resource.proto.
const (
	httpOption     = 72295728
	behaviorOption = 1052
	resourceOption = 1053
)

// A behavior is a value of google.api.FieldBehavior.
type behavior uint64

const (
	required   behavior = 2
	outputOnly behavior = 3
	inputOnly  behavior = 4
	immutable  behavior = 5
	identifier behavior = 8
)

// wireFields yields the fields of an encoded message. A value is without its length, if it has one.
func wireFields(encoded []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for len(encoded) > 0 {
			number, kind, length := protowire.ConsumeField(encoded)
			if length < 0 {
				return
			}
			value := encoded[protowire.SizeTag(number):length]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if encoded = encoded[length:]; !yield(number, value) {
				return
			}
		}
	}
}

// option returns the values that a descriptor has for an option, one after another.
func option(of protoreflect.Descriptor, wanted protowire.Number) (values []byte) {
	encoded, _ := proto.Marshal(of.Options()) // they came from an encoded descriptor
	for number, value := range wireFields(encoded) {
		if number == wanted {
			values = append(values, value...)
		}
	}
	return values
}

// has reports whether a field has any of the behaviors. Each is one byte on the wire.
func has(field protoreflect.FieldDescriptor, behaviors ...behavior) bool {
	return slices.ContainsFunc(option(field, behaviorOption), func(value byte) bool { return slices.Contains(behaviors, behavior(value)) })
}

// An httpRule is a google.api.HttpRule. Its names are those of the .proto file.
type httpRule struct {
	method, path, body, responseBody string
	others                           []httpRule
}

// ruleOf returns a method's rule, whose path is empty if it has none.
func ruleOf(method protoreflect.MethodDescriptor) httpRule {
	return readRule(option(method, httpOption))
}

func readRule(encoded []byte) (rule httpRule) {
	methods := map[protowire.Number]string{2: "GET", 3: "PUT", 4: "POST", 5: "DELETE", 6: "PATCH"}
	const body, custom, additionalBindings, responseBody = 7, 8, 11, 12
	for number, value := range wireFields(encoded) {
		switch number {
		case body:
			rule.body = string(value)
		case responseBody:
			rule.responseBody = string(value)
		case additionalBindings:
			rule.others = append(rule.others, readRule(value))
		case custom:
			for number, value := range wireFields(value) {
				if number == 1 {
					rule.method = string(value)
				} else {
					rule.path = string(value)
				}
			}
		default:
			if methods[number] != "" {
				rule.method, rule.path = methods[number], string(value)
			}
		}
	}
	return rule
}
