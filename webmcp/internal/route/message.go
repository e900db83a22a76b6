package route

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// The members of a JSON error, by their folded names and in order of preference. They are the plain message
// and error, and those of the published formats: RFC 9457 and 7807, JSON:API, OAuth, GraphQL,
// google.rpc.Status, Connect, and the validation errors of huma and FastAPI. Any other needs ReadReply.
var (
	messageMembers = []string{"detail", "errordescription", "message", "msg", "error", "title"}
	listMembers    = []string{"errors", "invalidparams", "details", "fieldviolations"}
	// An item of such a list has its place in one of these, and may have its message in one of two more.
	locationMembers = []string{"location", "field", "pointer", "parameter", "source", "path", "loc", "name"}
	itemMembers     = append(slices.Clip(messageMembers), "description", "reason")
)

// An ErrorReader finds what a failed response says. Many come with a record, such as the one that a
// change conflicts with, and that is never passed on: it has not been through the tool's rules.
type ErrorReader struct {
	// These hold the folded names of the result's fields at any depth, and of those that are secret or
	// that a rule keeps out of it.
	recorded, hidden map[string]bool
}

// NewErrorReader returns the reader for a tool's route.
func NewErrorReader(result *shape.Shape, secrets []string) *ErrorReader {
	r := &ErrorReader{recorded: map[string]bool{}, hidden: map[string]bool{}}
	for s := range result.All() {
		for i, field := range slices.Concat(s.Fields, s.Hidden) {
			name := fold(field.Name)
			r.recorded[name], r.hidden[name] = true, r.hidden[name] || i >= len(s.Fields)
		}
	}
	for _, name := range secrets {
		r.hidden[fold(name)] = true
	}
	return r
}

// Message returns what the body of a failed response says. For JSON that is its message,
// followed by those of the faults that it lists. For a page it is empty.
func (r *ErrorReader) Message(body []byte) string {
	switch body = bytes.TrimSpace(body); {
	case bytes.HasPrefix(body, []byte("<")):
		return ""
	case !json.Valid(body) || string(body) == "false":
		return string(body)
	}
	return r.textOf(body, messageMembers, 0)
}

// maxErrorDepth is more than any of the formats needs, and bounds the work on a hostile one.
const maxErrorDepth = 8

// textOf reads a string, a list of errors or one error, whose message is in one of the given members.
func (r *ErrorReader) textOf(value []byte, members []string, depth int) string {
	switch kind := rawjson.Kind(value); {
	case depth > maxErrorDepth:
	case kind == '"':
		return rawjson.Text(value)
	case kind == '[':
		var texts []string
		for item := range rawjson.Items(value) {
			texts = append(texts, r.textOf(item, itemMembers, depth+1))
		}
		return joinNonEmpty(texts, "; ")
	case kind == '{':
		return r.textOfError(rawjson.Parse(value), members, depth)
	}
	return ""
}

func (r *ErrorReader) textOfError(object rawjson.Object, members []string, depth int) string {
	isRecord := slices.ContainsFunc(object, func(m rawjson.Member) bool {
		name := fold(m.Name)
		return r.recorded[name] && memberKinds[name] == dataMember && !slices.Contains(slices.Concat(itemMembers, locationMembers), name)
	})
	first := func(names []string, read func([]byte) string) string {
		for _, name := range names {
			i := slices.IndexFunc(object, func(m rawjson.Member) bool { return fold(m.Name) == name })
			// Beside a record, only a plain message or error is not taken for one of its fields.
			isPlain := name != "title" && slices.Contains(messageMembers, name) || name == "errors"
			if i < 0 || isRecord && (r.hidden[name] || !isPlain) {
				continue
			}
			if text := read(object[i].Value); text != "" {
				return text
			}
		}
		return ""
	}
	message := first(members, func(value []byte) string { return r.textOf(value, messageMembers, depth+1) })
	faults := first(listMembers, func(value []byte) string {
		if rawjson.Kind(value) == '{' {
			return ""
		}
		return r.textOf(value, itemMembers, depth+1)
	})
	if faults == "" {
		faults = first(listMembers[:1], func(value []byte) string { return r.faultsByField(value, depth+1) })
	}
	switch {
	case message != "" && depth > 0:
		return joinNonEmpty([]string{first(locationMembers, locationOf), message, faults}, ": ")
	case message != "" || faults != "":
		return joinNonEmpty([]string{message, faults}, ": ")
	}
	return r.textOf(object.Get("code"), nil, depth+1)
}

// faultsByField reads errors that are an object with the messages for each field, as in ASP.NET's problem details.
func (r *ErrorReader) faultsByField(errors []byte, depth int) string {
	var faults []string
	for _, member := range rawjson.Sorted(errors) {
		isHiddenValue := r.hidden[fold(member.Name)] && rawjson.Kind(member.Value) != '['
		if text := r.textOf(member.Value, messageMembers, depth); text != "" && !isHiddenValue {
			faults = append(faults, member.Name+": "+text)
		}
	}
	return strings.Join(faults, "; ")
}

// locationOf reads the place of a fault: a name, a list of steps, or JSON:API's object that has a name.
func locationOf(value []byte) string {
	switch rawjson.Kind(value) {
	case '[':
		var steps []string
		for step := range rawjson.Items(value) {
			steps = append(steps, rawjson.Text(step))
		}
		return joinNonEmpty(steps, ".")
	case '{':
		source := rawjson.Parse(value)
		return rawjson.Text(source.Get("pointer")) + rawjson.Text(source.Get("parameter"))
	}
	return rawjson.Text(value)
}

func joinNonEmpty(texts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

var wordBreaks = strings.NewReplacer("_", "", "-", "")

// fold gives a name the same spelling in every style, such as due_date and dueDate.
func fold(name string) string { return strings.ToLower(wordBreaks.Replace(name)) }
