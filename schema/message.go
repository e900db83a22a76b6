package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// describe says what came and what is wanted.
func (c *compiled) describe(e *jsonschema.ValidationError, shown string, value any) string {
	switch k := e.ErrorKind.(type) {
	case *kind.Type:
		return c.describeType(k.Want, shown, value)
	case *kind.Enum:
		return fmt.Sprintf("%s is not one of %s", shown, list(k.Want, show))
	case *kind.Const:
		return fmt.Sprintf("%s is not the required %s", shown, show(k.Want))
	case *kind.Format:
		return describeFormat(shown, k.Want)
	case *kind.Pattern:
		return fmt.Sprintf("%s does not match the pattern %s", shown, k.Want)
	case *kind.Minimum:
		return fmt.Sprintf("%s is below the minimum, %s", shown, decimal(k.Want))
	case *kind.Maximum:
		return fmt.Sprintf("%s is above the maximum, %s", shown, decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return fmt.Sprintf("%s must be above %s", shown, decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return fmt.Sprintf("%s must be below %s", shown, decimal(k.Want))
	case *kind.MultipleOf:
		return fmt.Sprintf("%s is not a multiple of %s", shown, decimal(k.Want))
	case *kind.MinLength:
		return describeCount("characters", k.Got, k.Want, shown)
	case *kind.MaxLength:
		return describeCount("characters", k.Got, k.Want, shown)
	case *kind.MinItems:
		return describeCount("items", k.Got, k.Want, shown)
	case *kind.MaxItems:
		return describeCount("items", k.Got, k.Want, shown)
	case *kind.MinProperties:
		return describeCount("fields", k.Got, k.Want, shown)
	case *kind.MaxProperties:
		return describeCount("fields", k.Got, k.Want, shown)
	case *kind.UniqueItems:
		return fmt.Sprintf("items %d and %d are the same; each must be unique", k.Duplicates[0], k.Duplicates[1])
	case *kind.Required:
		return "give " + strings.Join(k.Missing, " and ")
	case *kind.FalseSchema:
		return "is not allowed here"
	case *kind.AnyOf, *kind.OneOf:
		return c.describeUnion(e, shown, value)
	}
	return fmt.Sprintf("%s breaks the schema's %s rule", shown, cmp.Or(strings.Join(e.ErrorKind.KeywordPath(), "."), "not"))
}

func (c *compiled) describeType(want []string, shown string, value any) string {
	wanted := make([]string, len(want))
	for i, name := range want {
		wanted[i] = withArticle(name)
	}
	got := typeName(value)
	// Text sent for an object or array may have a secret field inside it.
	if shown == hiddenValue || len(c.secrets) > 0 && (slices.Contains(want, "object") || slices.Contains(want, "array")) {
		shown = withArticle(got)
	}
	message := fmt.Sprintf("expected %s, got %s", strings.Join(wanted, " or "), shown)
	if got == "number" && slices.Contains(want, "string") {
		message += "; put it in quotes, with every digit"
	}
	return message
}

func (c *compiled) describeUnion(e *jsonschema.ValidationError, shown string, value any) string {
	if len(e.Causes) == 0 {
		return "matches more than one of the alternatives; give exactly one"
	}
	var types, reasons []string
	for _, cause := range e.Causes {
		for len(cause.Causes) > 0 {
			cause = cause.Causes[0]
		}
		if k, ok := cause.ErrorKind.(*kind.Type); ok && len(cause.InstanceLocation) == len(e.InstanceLocation) {
			types = append(types, k.Want...)
			continue
		}
		inner := cause.InstanceLocation[min(len(e.InstanceLocation), len(cause.InstanceLocation)):]
		path, part, _ := c.locate(value, inner)
		if shown == hiddenValue {
			path = ""
		}
		reasons = append(reasons, Fault{path, c.describe(cause, hiddenValue, part)}.Error())
	}
	if len(reasons) == 0 {
		return c.describeType(types, shown, value)
	}
	return "matches none of the alternatives: " + shorten(strings.Join(reasons, ", or "), 400)
}

func (c *compiled) describeUnknown(name, location string) string {
	n := c.nodes[location]
	if n == nil || len(n.properties) == 0 {
		return "unknown field; leave it out"
	}
	names := slices.Sorted(maps.Keys(n.schema.Properties))
	if meant := closest(name, names); meant != "" {
		return fmt.Sprintf("unknown field; did you mean %q?", meant)
	}
	return "unknown field; the fields are " + list(names, func(name string) string { return name })
}

func describeFormat(shown, format string) string {
	return fmt.Sprintf("%s is not a valid %s, such as %q", shown, cmp.Or(formatForms[format], format), formatExamples[format])
}

func describeCount(unit string, got, bound int, shown string) string {
	rule := "the maximum is"
	if got < bound {
		rule = "the minimum is"
	}
	if shown == hiddenValue {
		return fmt.Sprintf("has the wrong number of %s; %s %d", unit, rule, bound)
	}
	return fmt.Sprintf("has %d %s; %s %d", got, unit, rule, bound)
}

func list[T any](items []T, format func(T) string) string {
	const most = 40
	parts := make([]string, min(len(items), most))
	for i := range parts {
		parts[i] = format(items[i])
	}
	if len(items) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(parts, ", ")
}

func show(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(shorten(value, 60))
	case json.Number:
		return shorten(string(value), 60)
	case bool:
		return strconv.FormatBool(value)
	}
	return withArticle(typeName(value))
}

func scalarText(value any) string {
	if number, ok := value.(json.Number); ok {
		return string(number)
	}
	text, _ := value.(string)
	return text
}

func typeName(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

func withArticle(name string) string {
	switch name {
	case "null":
		return name
	case "array", "object", "integer":
		return "an " + name
	}
	return "a " + name
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}
