// Package form maps the controls of an HTML form to the fields of a schema.
package form

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Input returns the JSON object that a form's values stand for. The controls of a nested
// object are named outer.inner. A control that no field has, such as a CSRF token, is ignored.
func Input(object *shape.Shape, values url.Values) json.RawMessage {
	input, _ := json.Marshal(members(object, values, "")) // scalar makes only values that encode
	return input
}

func members(object *shape.Shape, form url.Values, prefix string) map[string]any {
	found := map[string]any{}
	for _, each := range object.Fields {
		name := each.Name
		field, nullable := each.Shape.NonNull()
		values, required := form[prefix+name], slices.Contains(object.Required, name)
		switch {
		case field.Fields != nil:
			if required || anyFilled(form, prefix+name+".") {
				found[name] = members(field, form, prefix+name+".")
			}
		case field.Kind() == "array" && field.Items != nil:
			items := list(field.Items, values)
			if required || len(items) > 0 {
				found[name] = items
			}
		case len(values) == 0:
			if field.Kind() == "boolean" && !nullable { // an unticked checkbox is not posted
				found[name] = false
			}
		case values[len(values)-1] != "" || required && field.Kind() == "string":
			// The last value wins, so that a checkbox can follow a hidden control of the same name.
			found[name] = scalar(field, values[len(values)-1])
		case nullable:
			found[name] = nil
		}
	}
	return found
}

func anyFilled(form url.Values, prefix string) bool {
	for name, values := range form {
		if strings.HasPrefix(name, prefix) && strings.Join(values, "") != "" {
			return true
		}
	}
	return false
}

func list(item *shape.Shape, values []string) []any {
	items := []any{}
	for _, text := range values {
		if text != "" {
			items = append(items, scalar(item, text))
		}
	}
	return items
}

var (
	// htmlNumber is HTML's syntax for a number, which allows 007 and .5 where JSON does not.
	htmlNumber = regexp.MustCompile(`^(-?)0*(\d+|\B)(\.\d+)?([eE][-+]?\d+)?$`)
	booleans   = map[string]bool{"on": true, "true": true, "1": true, "off": false, "false": false, "0": false}
)

// scalar leaves text that does not fit the field's type as it is, for validation to explain.
func scalar(field *shape.Shape, text string) any {
	switch field.Kind() {
	case "boolean":
		if value, known := booleans[text]; known {
			return value
		}
	case "integer", "number":
		if m := htmlNumber.FindStringSubmatch(text); m != nil && m[2]+m[3] != "" {
			return json.Number(m[1] + cmp.Or(m[2], "0") + m[3] + m[4])
		}
	}
	// A textarea counts a line break as one character, and posts it as two.
	return strings.ReplaceAll(text, "\r\n", "\n")
}
