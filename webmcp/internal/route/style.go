package route

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Style is a way to write a value as text. The values that OpenAPI has are its own.
type Style string

// The styles, each with how it writes the list id of 3 and 4, or the object id with a of 1.
const (
	Simple         Style = "simple"         // 3,4
	Label          Style = "label"          // .3,4
	Matrix         Style = "matrix"         // ;id=3,4
	Delimited      Style = "form"           // id=3,4
	SpaceDelimited Style = "spaceDelimited" // id=3%204
	PipeDelimited  Style = "pipeDelimited"  // id=3%7C4
	TabDelimited   Style = "tabDelimited"   // id=3%094
	Brackets       Style = "deepObject"     // id=3&id=4, id[a]=1
	Dotted         Style = "dotted"         // id=3&id=4, id.a=1
	Repeated       Style = "repeated"       // id=3&id=4, id={"a":1}
	AsJSON         Style = "json"           // id=[3,4]
	// FieldMask is for protobuf's type of that name. Its JSON has fieldName, and grpc-gateway
	// reads field_name from a query.
	FieldMask Style = "fieldMask"
)

var capital = regexp.MustCompile(`[A-Z]`)

// A pair is a name and its text, neither of them escaped.
type pair struct{ name, text string }

// partsOf returns the items of a list or the members of an object, without those that are
// null. Only members have names. Any other value is its own one part.
func partsOf(value json.RawMessage) (names []string, parts []json.RawMessage) {
	switch rawjson.Kind(value) {
	case 0, 'n':
	case '[':
		for item := range rawjson.Items(value) {
			if !rawjson.IsAbsent(item) {
				parts = append(parts, item)
			}
		}
	case '{':
		for _, member := range rawjson.Sorted(value) {
			if !rawjson.IsAbsent(member.Value) {
				names, parts = append(names, member.Name), append(parts, member.Value)
			}
		}
	default:
		parts = append(parts, value)
	}
	return names, parts
}

// delimiter is what stands between the parts of a value that is not exploded.
func (p Parameter) delimiter() string {
	switch p.Style {
	case SpaceDelimited:
		return " "
	case PipeDelimited:
		return "|"
	case TabDelimited:
		return "\t"
	}
	return ","
}

// Words returns the texts that delimiters will join: a list's items, or an object's names and values in turn.
func Words(value json.RawMessage) []string {
	var all []string
	names, parts := partsOf(value)
	for i, part := range parts {
		if names != nil {
			all = append(all, names[i])
		}
		all = append(all, rawjson.Text(part))
	}
	return all
}

// splitsWrongly reports whether a part of a list or an object holds the delimiter. A server
// removes escapes before it splits, so it would read that part as two.
func (p Parameter) splitsWrongly(value json.RawMessage) bool {
	hasOwnPairs := p.Style == Repeated || p.Style == Brackets || p.Style == Dotted || p.Explode && p.In != InPath && p.In != InHeader
	if p.Style == Matrix && slices.ContainsFunc(Words(value), func(word string) bool { return strings.Contains(word, ";") }) {
		return true
	}
	if rawjson.IsAbsent(value) || value[0] != '[' && value[0] != '{' || p.Style == AsJSON || hasOwnPairs {
		return false
	}
	return slices.ContainsFunc(Words(value), func(word string) bool { return strings.Contains(word, p.separator()) })
}

// separator is what stands between the parts of a value that is written as one text.
func (p Parameter) separator() string {
	switch {
	case p.Explode && p.Style == Label:
		return "."
	case p.Explode && p.Style == Matrix:
		return ";"
	}
	return p.delimiter()
}

// text writes a value for a path or a header, with no escapes.
func (p Parameter) text(value json.RawMessage) string {
	if p.Style == AsJSON {
		return jsonOf(value)
	}
	var written []string
	names, parts := partsOf(value)
	for i, part := range parts {
		text := rawjson.Text(part)
		switch {
		case names != nil && p.Explode:
			text = names[i] + "=" + text
		case names != nil:
			text = names[i] + p.delimiter() + text
		case p.Style == Matrix && p.Explode:
			text = p.Name + "=" + text
		}
		written = append(written, text)
	}
	joined := strings.Join(written, p.separator())
	switch {
	case p.Style == Label:
		return "." + joined
	case p.Style == Matrix && p.Explode:
		return ";" + joined
	case p.Style == Matrix:
		return ";" + p.Name + "=" + joined
	}
	return joined
}

// jsonOf writes a value as JSON on one line.
func jsonOf(value json.RawMessage) string {
	if kind := rawjson.Kind(value); kind == '{' || kind == '[' {
		return rawjson.Text(value)
	}
	return string(value)
}
