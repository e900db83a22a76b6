package route

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
)

// The members of a JSON error, each list in order of preference. They cover RFC 9457, Connect,
// grpc-gateway, JSON:API, OAuth, and what huma, echo and most hand-written handlers send.
var (
	messageKeys  = []string{"detail", "message", "errordescription", "errormessage", "description", "msg", "error", "reason", "title"}
	locationKeys = []string{"location", "field", "pointer", "path", "param", "parameter", "name", "loc", "source"}
	listKeys     = []string{"errors", "invalidparams", "violations", "fieldviolations", "details", "fields"}
)

// Message returns what the body of a failed response says. For JSON that is its message,
// followed by those of the faults that it lists. For a page it is empty.
func Message(body []byte) string {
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
	return sentenceOf(value)
}

func sentenceOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		var sentences []string
		for _, item := range value {
			sentences = append(sentences, sentenceOf(item))
		}
		return joinNonEmpty(sentences, "; ")
	case map[string]any:
		return sentenceOfObject(value)
	}
	return fmt.Sprint(value)
}

func sentenceOfObject(object map[string]any) string {
	names := slices.Sorted(maps.Keys(object))
	first := func(keys []string, read func(any) string) string {
		for _, key := range keys {
			for _, name := range names {
				if fold(name) != key {
					continue
				}
				if text := read(object[name]); text != "" {
					return text
				}
			}
		}
		return ""
	}
	message, faults := first(messageKeys, messageOf), first(listKeys, faultsOf)
	switch {
	case message != "":
		return joinNonEmpty([]string{first(locationKeys, locationOf), message, faults}, ": ")
	case faults != "":
		return faults
	}
	return membersAsText(object)
}

// locationOf reads the place of a fault: a name, a list of steps, or an object that has either.
func locationOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		var steps []string
		for _, step := range value {
			steps = append(steps, sentenceOf(step))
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
func messageOf(value any) string {
	switch value.(type) {
	case bool, json.Number:
		return ""
	}
	return sentenceOf(value)
}

// faultsOf reads a list of faults, or an object that has them by the names of their fields.
func faultsOf(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return membersAsText(value)
	case []any:
		return sentenceOf(slices.DeleteFunc(slices.Clone(value), isEncodedDetail))
	}
	return messageOf(value)
}

// isEncodedDetail recognises a detail of a Connect error, whose value is protobuf in base64.
func isEncodedDetail(item any) bool {
	detail, _ := item.(map[string]any)
	return detail["type"] != nil && detail["value"] != nil && detail["message"] == nil
}

func membersAsText(object map[string]any) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if text := sentenceOf(object[name]); text != "" {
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

// maxComplaints bounds the work on a page that a pattern matches very often.
const maxComplaints = 20

// Complaints reports whether the options' Refusal matches a body, and returns the text of
// the first group that took part in each match.
func (o *Options) Complaints(body []byte) (text string, found bool) {
	if o.Refusal == nil {
		return "", false
	}
	var complaints []string
	for _, match := range o.Refusal.FindAllSubmatchIndex(body, maxComplaints) {
		found = true
		if slices.ContainsFunc(match[2:], func(bound int) bool { return bound >= 0 }) {
			start, end := firstGroup(match)
			complaints = append(complaints, strings.TrimSpace(html.UnescapeString(string(body[start:end]))))
		}
	}
	return joinNonEmpty(complaints, " "), found
}
