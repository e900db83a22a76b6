// Package explain puts findings into words that a model can act on: where the fault is,
// what came, and what is wanted. It never shows a secret.
package explain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/format"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/internal/suggest"
)

// hidden stands in a message for a value that may not be shown.
const hidden = "the value"

// Fault returns the path and the message of a finding.
func (e *Explainer) Fault(f finding.Finding) (path, message string) {
	path, secret := e.Path(f.Path)
	shown := hidden
	switch {
	case secret || e.holdsSecret(f.Value):
	case f.OfKey:
		shown = "the key"
	case f.Value != nil:
		shown = show(f.Value)
	}
	return path, e.describe(f, shown)
}

func (e *Explainer) describe(f finding.Finding, shown string) string {
	switch f.Rule {
	case finding.Worded:
		return f.Text
	case finding.Missing:
		if f.Members != nil {
			return "is required; give one of " + list(f.Members, showMember)
		}
		if f.Text == "" {
			return "is required"
		}
		return "is required when " + f.Text + " is given"
	case finding.Unknown:
		return describeUnknown(f)
	case finding.Never:
		return "is not allowed here"
	case finding.SameKey:
		return "is another spelling of an earlier key; send each once"
	case finding.Unreadable:
		return e.Mask(describeUnreadable(f, shown))
	case finding.Refused:
		return e.Mask(shown + " is not valid" + ownReason(f.Err, shown))
	case finding.Rounded:
		if shown == hidden {
			return e.describe(f.Causes[0], "the value, once rounded,")
		}
		return fmt.Sprintf("%s is rounded to %s, and %s", shown, f.Text, e.describe(f.Causes[0], f.Text))
	case "type":
		return e.describeType(f.Names, f.Value, shown)
	case "enum":
		return fmt.Sprintf("%s is not one of %s", shown, list(f.Members, showMember))
	case "const":
		return fmt.Sprintf("%s is not the required %s", shown, showMember(f.Members[0]))
	case "format":
		return describeFormat(shown, f.Text)
	case "pattern":
		return fmt.Sprintf("%s does not match the pattern %s", shown, f.Text)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return shown + boundPhrases[f.Rule] + showBound(f.Bound)
	case "minLength", "maxLength":
		return describeCount("characters", f, shown)
	case "minItems", "maxItems":
		return describeCount("items", f, shown)
	case "minProperties", "maxProperties":
		return describeCount("fields", f, shown)
	case "uniqueItems":
		return fmt.Sprintf("items %d and %d are the same; each must be unique", f.Got, f.Want)
	case "required":
		return "give " + strings.Join(f.Names, " and ")
	case "anyOf", "oneOf":
		return e.describeUnion(f, shown)
	}
	return fmt.Sprintf("%s breaks the schema's %s rule", shown, f.Rule)
}

var boundPhrases = map[string]string{
	"minimum": " is below the minimum, ", "exclusiveMinimum": " must be above ",
	"maximum": " is above the maximum, ", "exclusiveMaximum": " must be below ",
	"multipleOf": " is not a multiple of ",
}

func (e *Explainer) describeType(want []string, value []byte, shown string) string {
	wanted := make([]string, len(want))
	for i, name := range want {
		wanted[i] = withArticle(name)
	}
	got := scan.TypeName(value[0])
	// Text sent for an object or array may have a secret field inside it.
	if shown == hidden || len(e.secretNames) > 0 && (slices.Contains(want, "object") || slices.Contains(want, "array")) {
		shown = withArticle(got)
	}
	message := fmt.Sprintf("expected %s, got %s", strings.Join(wanted, " or "), shown)
	if got == "number" && slices.Contains(want, "string") {
		message += "; put it in quotes, with every digit"
	}
	return message
}

func (e *Explainer) describeUnion(f finding.Finding, shown string) string {
	if len(f.Causes) == 0 {
		return "matches more than one of the alternatives; give exactly one"
	}
	var types, reasons []string
	for _, cause := range f.Causes {
		if !cause.IsParticular() {
			types = append(types, cause.Names...)
			continue
		}
		reason := e.describe(cause, hidden)
		if path, _ := e.Path(cause.Path); path != "" && shown != hidden {
			reason = shortenFront(path, 120) + ": " + reason
		}
		reasons = append(reasons, reason)
	}
	if len(reasons) == 0 {
		return e.describeType(types, f.Value, shown)
	}
	return "matches none of the alternatives: " + Shorten(strings.Join(reasons, ", or "), 400)
}

func describeUnknown(f finding.Finding) string {
	var names []string
	for i := range f.Shape.Fields {
		names = append(names, f.Shape.Fields[i].Name)
	}
	if len(names) == 0 {
		return "unknown field; leave it out"
	}
	slices.Sort(names)
	if meant := suggest.Closest(f.Path[len(f.Path)-1].Name, names); meant != "" {
		return fmt.Sprintf("unknown field; did you mean %q?", meant)
	}
	return "unknown field; the fields are " + list(names, strings.Clone)
}

var formatForms = map[string]string{
	"date":      "date in the form YYYY-MM-DD",
	"date-time": "RFC 3339 date-time with a time zone",
	"time":      "time with a time zone",
}

func describeFormat(shown, name string) string {
	return fmt.Sprintf("%s is not a valid %s, such as %q", shown, cmp.Or(formatForms[name], name), format.Examples[name])
}

func describeCount(unit string, f finding.Finding, shown string) string {
	rule := "the maximum is"
	if f.Got < f.Want {
		rule = "the minimum is"
	}
	if shown == hidden {
		return fmt.Sprintf("has the wrong number of %s; %s %d", unit, rule, f.Want)
	}
	return fmt.Sprintf("has %d %s; %s %d", f.Got, unit, rule, f.Want)
}

// describeUnreadable says why a Go type refuses a value that its schema accepts.
func describeUnreadable(f finding.Finding, shown string) string {
	holder, isString := codec.HolderOf(f.Shape), f.Shape.Kind() == "string"
	switch formatName := string(scan.Unquote(f.Shape.Keyword("format"))); {
	case format.Examples[formatName] != "":
		return describeFormat(shown, formatName)
	case isString && holder.Type.Kind() == reflect.Slice && !holder.ReadsItself:
		return shown + " is not valid base64"
	case holder.ReadsItself || isString && !holder.Quoted:
		return shown + " is not valid" + ownReason(f.Err, shown)
	case codec.IsInteger(holder.Type):
		low, high := codec.IntegerRange(holder.Type)
		return fmt.Sprintf("%s is outside the range %s to %s", shown, low, high)
	}
	return shown + " holds a number that is too large"
}

// ownReason passes on what a type's own method said, unless it speaks of Go or may echo a secret.
func ownReason(err error, shown string) string {
	if inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(err.Error(), "json:") {
		err = inner
	}
	if reason := err.Error(); shown != hidden && !strings.Contains(reason, "Go ") {
		return ": " + Shorten(reason, 200)
	}
	return ""
}

func list[T any](items []T, write func(T) string) string {
	const most = 40
	parts := make([]string, min(len(items), most))
	for i := range parts {
		parts[i] = write(items[i])
	}
	if len(items) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(parts, ", ")
}

// show writes the start of a scalar, or the type of any other value.
func show(value []byte) string {
	switch {
	case value[0] == '"':
		return strconv.Quote(Shorten(string(scan.Unquote(value)), 60))
	case scan.IsContainer(value[0]):
		return withArticle(scan.TypeName(value[0]))
	}
	return Shorten(string(value), 60)
}

func showMember(member any) string {
	value, _ := json.Marshal(member) // it was parsed from JSON
	return show(value)
}

func showBound(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

func withArticle(typeName string) string {
	switch typeName {
	case "null":
		return typeName
	case "array", "object", "integer":
		return "an " + typeName
	}
	return "a " + typeName
}
