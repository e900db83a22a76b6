package repair

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// scalar writes the repair of a string, a number or a boolean, and reports whether there is one.
// So do the methods that it calls.
func (p *pass) scalar(value []byte, place *merged.Position) bool {
	switch first := value[0]; {
	case first == 'n':
		return false
	case scan.IsNumber(first) && place.Kind == "integer":
		return p.plainInteger(value)
	case first == '"' && place.Kind == "string" && p.time(value, place):
		return true
	case p.Strict:
		return false
	case p.meansNull(value, place):
		return p.wants[place.ID].null() && p.write("read the string as null", []byte("null"))
	case first == '"':
		return p.fromString(value, place)
	case place.Kind == "string":
		return p.toString(value, place)
	}
	return place.Kind == "array" && p.toList(value, place)
}

func (p *pass) write(note string, value []byte) bool {
	p.note(note)
	p.out = append(p.out, value...)
	return true
}

func (p *pass) writeString(note, text string) bool {
	p.note(note)
	p.out, _ = jsontext.AppendQuote(p.out, text) // fails only on text that is not UTF-8
	return true
}

// plainInteger rewrites 5.0 and 1e2, which JSON Schema calls integers and Go does not.
func (p *pass) plainInteger(number []byte) bool {
	if decimal.IsPlain(number) {
		return false
	}
	exact := decimal.Parse(number)
	if !exact.HasPlainForm() {
		return false
	}
	p.note("read the number as an integer")
	p.out = exact.AppendPlain(p.out)
	return true
}

func (p *pass) fromString(value []byte, place *merged.Position) bool {
	switch place.Kind {
	case "integer", "number":
		return p.toNumber(content(value), place)
	case "boolean":
		word := bytes.ToLower(content(value))
		return (string(word) == "true" || string(word) == "false") && p.write("read the string as a boolean", word)
	case "object":
		return p.unwrap(content(value), '{', place)
	case "array":
		return p.unwrap(content(value), '[', place) || p.toList(value, place)
	}
	return p.respell(value, place) || p.addSeconds(value, place)
}

func content(quoted []byte) []byte { return bytes.TrimSpace(scan.Unquote(quoted)) }

func (p *pass) toNumber(text []byte, place *merged.Position) bool {
	if len(text) == 0 || !scan.IsNumber(text[0]) || len(text) > p.Limits.NumberLength || !jsontext.Value(text).IsValid() || !scan.ExponentInRange(text) {
		return false
	}
	exact := decimal.Parse(text)
	if place.Kind == "integer" && (!exact.IsInteger() || mayHaveThousands(text)) {
		return false
	}
	p.note("read the string as a number")
	if place.Kind != "integer" || !p.plainInteger(text) {
		p.out = append(p.out, text...)
	}
	return true
}

// mayHaveThousands finds text such as 1.000, which is 1 in JSON and 1000 in much of the world.
func mayHaveThousands(number []byte) bool {
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(number, []byte("-")), []byte("."))
	return len(fraction) == 3 && len(whole) <= 3 && whole[0] != '0' && !bytes.ContainsAny(fraction, "eE")
}

// maxSafeInteger is the largest integer that JavaScript never rounds to.
const maxSafeInteger = 1<<53 - 1

func (p *pass) toString(value []byte, place *merged.Position) bool {
	quoted := place.Holder != nil && place.Holder.Quoted
	if !scan.IsNumber(value[0]) {
		return quoted && place.Holder.Type.Kind() == reflect.Bool && p.writeString("read the boolean as a string", string(value))
	}
	// A browser has already rounded a longer number, and dropped the zero of 1.10, which
	// matters to text but not to a number that merely travels as text.
	isNumber := quoted || place.Holder != nil && place.Holder.ReadsItself && codec.IsDecimal(place.Holder.Type)
	return (isNumber || isSafeInteger(value)) && p.writeString("read the number as a string", string(value))
}

func isSafeInteger(number []byte) bool {
	if !decimal.IsPlain(number) {
		return false
	}
	n, err := strconv.ParseInt(string(number), 10, 64)
	return err == nil && -maxSafeInteger <= n && n <= maxSafeInteger
}

// maxUnwrapped limits how often JSON inside a string may itself hold JSON inside a string,
// since each level is read again.
const maxUnwrapped = 3

// unwrap reads a string that holds an array or an object.
func (p *pass) unwrap(inner []byte, opening byte, place *merged.Position) bool {
	limits := scan.Limits{Depth: p.Limits.Depth - len(p.path), NumberLength: p.Limits.NumberLength}
	if len(inner) == 0 || inner[0] != opening || p.unwrapped >= maxUnwrapped || !scan.IsValid(inner, limits) {
		return false
	}
	p.note("read the string as JSON")
	p.unwrapped++
	p.value(scan.Trusted(inner), 0, place)
	p.unwrapped--
	return true
}

// toList makes a list of one value that fits the list's items. Text that might be several
// items, or broken JSON, has no one reading.
func (p *pass) toList(value []byte, place *merged.Position) bool {
	item := place.Item(0)
	if item == nil || !slices.Contains([]string{"string", "integer", "number", "boolean"}, item.Kind) || len(p.path) >= p.Limits.Depth {
		return false
	}
	if value[0] == '"' {
		text := content(value)
		if len(text) == 0 || bytes.ContainsAny(text, ",;\n") || bytes.ContainsAny(text[:1], `[{"`) {
			return false
		}
	}
	start, notes := len(p.out), len(p.notes)
	p.write("read the value as a list of one", []byte("["))
	if !p.scalar(value, item) {
		p.out = append(p.out, value...)
	}
	if got := scan.TypeName(p.out[start+1]); got != item.Kind && (got != "number" || item.Kind != "integer") {
		p.out, p.notes = p.out[:start], p.notes[:notes]
		return false
	}
	p.out = append(p.out, ']')
	return true
}

var minutesWithNoZone = regexp.MustCompile(`^"\d{4}-\d\d-\d\dT\d\d:\d\d"$`)

// addSeconds completes what a datetime-local control gives, for pgx's timestamp with no zone.
func (p *pass) addSeconds(value []byte, place *merged.Position) bool {
	isTimestamp := place.Holder != nil && place.Holder.Type.String() == "pgtype.Timestamp"
	return isTimestamp && minutesWithNoZone.Match(value) && p.writeString("added the seconds", string(scan.Unquote(value))+":00")
}

// respell corrects the case of an enum member, when only one member matches.
func (p *pass) respell(value []byte, place *merged.Position) bool {
	spellings := p.wants[place.ID].spellings
	if spellings == nil {
		return false
	}
	text := string(scan.Unquote(value))
	members := spellings[oneCase(text)]
	return len(members) == 1 && members[0] != text && p.writeString("corrected the spelling of the enum member", members[0])
}
