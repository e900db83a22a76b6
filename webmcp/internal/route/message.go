package route

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// The members of a JSON error, each list in order of preference. They cover RFC 9457, Connect,
// grpc-gateway, JSON:API, OAuth, and what huma, echo and most hand-written handlers send.
var (
	messageKeys  = []string{"detail", "message", "errordescription", "errormessage", "description", "msg", "error", "reason", "title"}
	locationKeys = []string{"location", "field", "pointer", "path", "param", "parameter", "name", "loc", "source"}
	listKeys     = []string{"errors", "invalidparams", "violations", "fieldviolations", "details", "fields"}
	codeKeys     = []string{"code", "errorcode"}
	// plainKeys are those of them that a record seldom has for a field of its own.
	plainKeys = []string{"detail", "message", "errordescription", "errormessage", "msg", "error", "errors", "invalidparams", "violations", "fieldviolations"}
	// flagKeys say that there was a failure, and nothing about it.
	flagKeys = slices.Concat(successFlags, []string{"status", "statuscode", "type"})
)

// An ErrorReader finds what a failed response says. Many come with a record, such as the one that a
// change conflicts with, and that is never passed on: it has not been through the tool's rules.
type ErrorReader struct {
	// These hold the folded names of fields at any depth: the input's, the record's, and those
	// that are secret or that a rule keeps out of the result.
	inputs, recorded, hidden map[string]bool
}

// NewErrorReader returns the reader for a tool's route.
func NewErrorReader(input, result *shape.Shape, secrets []string) *ErrorReader {
	r := &ErrorReader{inputs: map[string]bool{}, recorded: map[string]bool{}, hidden: map[string]bool{}}
	note := func(names map[string]bool, fields []shape.Field) {
		for _, field := range fields {
			names[fold(field.Name)] = true
		}
	}
	for s := range input.All() {
		note(r.inputs, s.Fields)
	}
	for s := range result.All() {
		note(r.recorded, slices.Concat(s.Fields, s.Withheld))
		note(r.hidden, s.Withheld)
	}
	for _, name := range secrets {
		r.hidden[fold(name)] = true
	}
	return r
}

// Message returns what the body of a failed response says. For JSON that is its message,
// followed by those of the faults that it lists. For a page it is empty.
func (r *ErrorReader) Message(body []byte) string {
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("<")) {
		return ""
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber() // so that a secret number keeps the spelling by which it is masked
	var value any
	if !json.Valid(body) || decoder.Decode(&value) != nil {
		return string(body)
	}
	return r.sentenceOf(value)
}

func (r *ErrorReader) sentenceOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		var sentences []string
		for _, item := range value {
			sentences = append(sentences, r.sentenceOf(item))
		}
		return joinNonEmpty(sentences, "; ")
	case map[string]any:
		return r.sentenceOfObject(value)
	}
	return fmt.Sprint(value)
}

func (r *ErrorReader) sentenceOfObject(object map[string]any) string {
	names := slices.Sorted(maps.Keys(object))
	isRecord := slices.ContainsFunc(names, r.isSignOfRecord)
	first := func(keys []string, read func(any) string) string {
		for _, key := range keys {
			for _, name := range names {
				if fold(name) != key || isRecord && (r.hidden[key] || !slices.Contains(plainKeys, key)) {
					continue
				}
				if text := read(object[name]); text != "" {
					return text
				}
			}
		}
		return ""
	}
	message, faults := first(messageKeys, r.messageOf), first(listKeys, r.faultsOf)
	switch {
	case message != "":
		return joinNonEmpty([]string{first(locationKeys, locationOf), message, faults}, ": ")
	case faults != "":
		return faults
	case r.isFaults("", object, false):
		return r.membersAsText(object)
	}
	return first(codeKeys, r.sentenceOf)
}

// isSignOfRecord reports whether a member is a field of the result, and no usual part of an error.
func (r *ErrorReader) isSignOfRecord(name string) bool {
	name = fold(name)
	return r.recorded[name] && !slices.Contains(slices.Concat(messageKeys, locationKeys, listKeys, codeKeys, flagKeys), name)
}

// isFaults reports whether a value is a complaint, a list of them, or an object that has them by the
// names of fields. One text alone looks the same as a record's value, so it must be under the name of
// an input, or if the route has called the whole its faults, under one that the record lacks.
func (r *ErrorReader) isFaults(name string, value any, isCalledFaults bool) bool {
	switch value := value.(type) {
	case string:
		if r.hidden[name] { // "is too short" is a complaint about a password, and not the password
			return r.inputs[name] && strings.Contains(value, " ")
		}
		return r.inputs[name] || isCalledFaults && !r.recorded[name] || name == "message" || slices.Contains(codeKeys, name)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool {
			_, isText := item.(string)
			return !isText && !r.isFaults(name, item, isCalledFaults)
		})
	case map[string]any:
		for name, member := range value {
			if name = fold(name); !slices.Contains(flagKeys, name) && !r.isFaults(name, member, isCalledFaults) {
				return false
			}
		}
		return true
	}
	return value == nil
}

// locationOf reads the place of a fault: a name, a list of steps, or an object that has either.
func locationOf(value any) string {
	switch value := value.(type) {
	case string, json.Number:
		return fmt.Sprint(value)
	case []any:
		var steps []string
		for _, step := range value {
			steps = append(steps, locationOf(step))
		}
		return joinNonEmpty(steps, ".")
	case map[string]any:
		for _, key := range locationKeys {
			if location := locationOf(value[key]); location != "" {
				return location
			}
		}
	}
	return ""
}

// messageOf passes over a flag or a number, as in "error": true.
func (r *ErrorReader) messageOf(value any) string {
	switch value.(type) {
	case bool, json.Number:
		return ""
	}
	return r.sentenceOf(value)
}

// faultsOf reads a list of faults, or an object that has them by the names of their fields.
func (r *ErrorReader) faultsOf(value any) string {
	switch value := value.(type) {
	case map[string]any:
		if r.isFaults("", value, true) {
			return r.membersAsText(value)
		}
	case []any:
		return r.sentenceOf(slices.DeleteFunc(slices.Clone(value), isEncodedDetail))
	}
	return r.messageOf(value)
}

// isEncodedDetail recognises a detail of a Connect error, whose value is protobuf in base64.
func isEncodedDetail(item any) bool {
	detail, _ := item.(map[string]any)
	return detail["type"] != nil && detail["value"] != nil && detail["message"] == nil
}

func (r *ErrorReader) membersAsText(object map[string]any) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if text := r.messageOf(object[name]); text != "" {
			members = append(members, name+": "+text)
		}
	}
	return strings.Join(members, "; ")
}

func joinNonEmpty(texts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

var wordBreaks = strings.NewReplacer("_", "", "-", "")

// fold gives a name the same spelling in every style, such as due_date and dueDate.
func fold(name string) string { return strings.ToLower(wordBreaks.Replace(name)) }
