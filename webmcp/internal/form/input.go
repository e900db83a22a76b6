// Package form maps the controls of an HTML form to the fields of a schema. The bundle
// follows the same rules, in jsgen/runtime/form-input.ts, for a form that has no handler.
package form

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// These controls say how the others are to be read.
const (
	// zoneControl holds the name of the time zone of dates and times that have none.
	zoneControl = "webmcp-zone"
	// untickedControl holds the name of each checkbox that an agent set to false. Only the bundle adds it.
	untickedControl = "webmcp-unticked"
)

// Input returns the JSON object that a form's values stand for. The controls of a nested
// object are named outer.inner. A control that no field has, such as a CSRF token, is ignored.
// The error is a [ZoneError], or says that a file could not be read.
func Input(object *shape.Shape, values url.Values, uploads Uploads) (json.RawMessage, error) {
	zone, err := time.LoadLocation(values.Get(zoneControl))
	if err != nil {
		return nil, ZoneError{values.Get(zoneControl)}
	}
	return uploads.encode(reader{values, uploads, filledObjects(values, uploads), zone}.members(object, ""))
}

type reader struct {
	form    url.Values
	uploads Uploads
	// filled has the name of each object that has a control with a value, followed by a dot.
	filled map[string]bool
	zone   *time.Location
}

func (r reader) members(object *shape.Shape, prefix string) map[string]any {
	found := map[string]any{}
	for _, each := range object.Fields {
		name := each.Name
		field, nullable := each.Shape.NonNull()
		values, required := r.form[prefix+name], slices.Contains(object.Required, name)
		objects := objectsOf(field)
		switch {
		case files.Is(field):
			if chosen := r.uploads[prefix+name]; len(chosen) > 0 {
				found[name] = chosen[len(chosen)-1]
			}
		case field.Items != nil && files.Held(field) != nil:
			if chosen := r.uploads[prefix+name]; required || len(chosen) > 0 {
				found[name] = chosen
			}
		case len(objects) > 0:
			// A type that contains itself is entered only as far as its controls go.
			if required && field.Fields != nil || r.filled[prefix+name+"."] {
				found[name] = r.members(r.chosen(field, prefix+name+"."), prefix+name+".")
			}
		case field.Kind() == "array" && field.Items != nil:
			items := r.list(field.Items, values)
			if required || len(items) > 0 {
				found[name] = items
			}
		case len(values) == 0:
			// An unticked checkbox is not posted, so it looks like no control at all. It is taken
			// for false where leaving the field out would be refused, or would bring a default.
			mustBeSaid := !nullable && (required || field.Default != nil)
			if field.Kind() == "boolean" && (mustBeSaid || slices.Contains(r.form[untickedControl], prefix+name)) {
				found[name] = false
			}
		case values[len(values)-1] != "" || required && field.Kind() == "string":
			// The last value wins, so that a checkbox can follow a hidden control of the same name.
			found[name] = r.scalar(field, values[len(values)-1])
		case nullable:
			found[name] = nil
		}
	}
	return found
}

func (r reader) list(item *shape.Shape, values []string) []any {
	item, _ = item.NonNull()
	items := []any{}
	for _, text := range values {
		if text != "" {
			items = append(items, r.scalar(item, text))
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
func (r reader) scalar(field *shape.Shape, text string) any {
	switch field.Kind() {
	case "boolean":
		if value, known := booleans[text]; known {
			return value
		}
	case "integer", "number":
		m := htmlNumber.FindStringSubmatch(text)
		// In much of the world, 25.000 is twenty-five thousand.
		mayBeThousands := m != nil && field.Kind() == "integer" && len(m[3]) == len(".000") && m[4] == ""
		if m != nil && m[2]+m[3] != "" && !mayBeThousands {
			return json.Number(m[1] + cmp.Or(m[2], "0") + m[3] + m[4])
		}
	case "string":
		text = inZone(field, text, r.zone)
	}
	// A textarea counts a line break as one character, and posts it as two.
	return strings.ReplaceAll(text, "\r\n", "\n")
}
