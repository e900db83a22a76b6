// Package codec says how Go values are read from JSON and written to it: by json/v2, with
// the meaning that encoding/json gives to users' types.
package codec

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// common is json/v2 (exact keys, nil slices as []) with encoding/json's reading of struct tags.
var common = jsonv2.JoinOptions(
	jsonv1.OmitEmptyWithLegacySemantics(true),
	jsonv1.StringifyWithLegacySemantics(true),
	jsonv1.FormatDurationAsNano(true),
	jsonv1.FormatByteArrayAsArray(true),
	jsonv1.FormatBytesWithLegacySemantics(true),
	jsonv1.ReportErrorsWithLegacySemantics(true), // accepts json:"-," and clashing names
)

// writing mends or passes on what encoding/json would, so that a result is not lost.
var writing = jsonv2.JoinOptions(common,
	jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// WriteAny and ReadAny are right for every type. They have hooks that slow every value,
// so [Custom.Writer] and [Custom.Reader] leave those out where they can.
var (
	WriteAny = jsonv2.JoinOptions(writing, jsonv2.WithMarshalers(usualHooks.write))
	ReadAny  = jsonv2.JoinOptions(common, jsonv2.WithUnmarshalers(usualHooks.read))
)

var usualHooks = hooks{
	write: jsonv2.JoinMarshalers(jsonv2.MarshalToFunc(writeNumber), jsonv2.MarshalToFunc(writeKey)),
	read:  jsonv2.JoinUnmarshalers(jsonv2.UnmarshalFromFunc(readNumber), jsonv2.UnmarshalFromFunc(readAny)),
}

func writeNumber(enc *jsontext.Encoder, n json.Number) error {
	if isAtKey(enc) {
		return errors.ErrUnsupported
	}
	return enc.WriteValue(jsontext.Value(cmp.Or(n, "0")))
}

func readNumber(dec *jsontext.Decoder, n *json.Number) error {
	raw, err := dec.ReadValue()
	if raw.Kind() == '0' {
		*n = json.Number(raw)
	} else if raw.Kind() == '"' && err == nil {
		return json.Unmarshal(raw, n) // a route's reply may have it in quotes
	}
	return err
}

// writeKey writes a map key of a string kind as it is, where json/v2 would call its method.
func writeKey(enc *jsontext.Encoder, key encoding.TextMarshaler) error {
	value := reflect.Indirect(reflect.ValueOf(key))
	if value.Kind() != reflect.String || !isAtKey(enc) {
		return errors.ErrUnsupported // json/v2 then writes it in its own way
	}
	return enc.WriteToken(jsontext.String(value.String()))
}

func isAtKey(enc *jsontext.Encoder) bool {
	container, length := enc.StackIndex(enc.StackDepth())
	return container == '{' && length%2 == 0
}

var numberType = reflect.TypeFor[json.Number]()

// Writer returns the options for writing a value of type t.
func (c *Custom) Writer(t reflect.Type) jsonv2.Options {
	if c.appliesTo(t, true) {
		return jsonv2.JoinOptions(writing, jsonv2.WithMarshalers(c.joinedHooks().write))
	}
	needsHooks := Contains(t, func(t reflect.Type) bool {
		return t == numberType || t.Kind() == reflect.Interface ||
			t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && WritesText(t.Key())
	})
	if needsHooks {
		return WriteAny
	}
	return writing
}

// Reader returns the options for reading a value of type t. They refuse duplicate keys and
// text that is not UTF-8.
func (c *Custom) Reader(t reflect.Type, maxNumberLength int) jsonv2.Options {
	options := c.reader(t)
	if !c.appliesTo(t, false) && !Contains(t, isBigNumber) { // a custom type may hold one too
		return options
	}
	others, _ := jsonv2.GetOption(options, jsonv2.WithUnmarshalers)
	return jsonv2.JoinOptions(options, jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(others, limitBigNumbers(maxNumberLength))))
}

func (c *Custom) reader(t reflect.Type) jsonv2.Options {
	if c.appliesTo(t, false) {
		return jsonv2.JoinOptions(common, jsonv2.WithUnmarshalers(c.joinedHooks().read))
	}
	options := common
	if HoldsAny(t) || Contains(t, func(t reflect.Type) bool { return t == numberType }) {
		options = ReadAny
	}
	// Legacy errors cost a whole pass over the input, so they stay only for a struct that
	// json/v2 would refuse or read otherwise.
	modern := jsonv2.JoinOptions(options, jsonv1.ReportErrorsWithLegacySemantics(false))
	needsLegacy := Contains(t, func(t reflect.Type) bool {
		if t.Kind() != reflect.Struct || ReadsJSON(t) || ReadsText(t) {
			return false
		}
		return slices.ContainsFunc(Fields(t), func(f Field) bool { return f.Has("string") }) ||
			jsonv2.Unmarshal([]byte("{}"), reflect.New(t).Interface(), modern) != nil
	})
	if needsLegacy {
		return options
	}
	return modern
}

// LaxReader returns the options for reading a value of type t as encoding/json would, but
// for the custom types and the interfaces within it. It returns nil if there are none.
func (c *Custom) LaxReader(t reflect.Type) jsonv2.Options {
	if !c.appliesTo(t, false) && !HoldsAny(t) {
		return nil
	}
	return jsonv2.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv2.WithUnmarshalers(c.joinedHooks().read))
}

// Locate returns where and why a value's own code refused to read data, given the error that
// reading it into a t gave. It returns nil if that is not known.
func Locate(err error, data []byte, t reflect.Type, options jsonv2.Options) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	// Only json/v2's own errors say where they arose.
	err = jsonv2.Unmarshal(data, reflect.New(t).Interface(), options, jsonv1.ReportErrorsWithLegacySemantics(false))
	if located, ok := errors.AsType[*jsonv2.SemanticError](err); ok && located.Err != nil {
		return &Refusal{located.JSONPointer, located.Err}
	}
	return nil
}
