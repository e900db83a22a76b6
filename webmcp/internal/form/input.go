// Package form maps the controls of an HTML form to the fields of a schema.
package form

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"mime/multipart"
	"net/url"
	"reflect"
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
	// untickedControl holds the name of each field that an agent set to false, to "" or to an empty list.
	// Only the bundle adds it.
	untickedControl = "webmcp-unticked"
)

// maxNesting bounds the containers that one control's name can make, in a type that contains itself.
const maxNesting = 64

// Input returns the JSON object that a form's values and files stand for. A control that no field has,
// such as a CSRF token, is ignored. One that is named for a field is read, or else the error says why it cannot be.
func Input(object *shape.Shape, values url.Values, uploads *multipart.Form) (json.RawMessage, error) {
	r := &reader{}
	if name := values.Get(zoneControl); name != "" {
		var err error
		if r.zone, err = time.LoadLocation(name); err != nil {
			return nil, fmt.Errorf("the server knows no time zone %.60q; %s takes a name such as Europe/Paris", name, zoneControl)
		}
	}
	var posted []entry
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, text := range values[name] {
			if name == untickedControl {
				posted = append(posted, entry{name: text, rest: "." + text, unticked: true})
			} else {
				posted = append(posted, entry{name: name, rest: "." + name, text: text})
			}
		}
	}
	if uploads != nil {
		for _, name := range slices.Sorted(maps.Keys(uploads.File)) {
			for _, file := range uploads.File[name] {
				posted = append(posted, entry{name: name, rest: "." + name, file: file})
			}
		}
	}
	input := r.object(object, posted)
	if r.err != nil {
		return nil, r.err
	}
	return encode(input, r.fileSizes)
}

// An entry is one value that was posted.
type entry struct {
	// rest is the part of the name that has not been read yet.
	name, rest string
	text       string
	file       *multipart.FileHeader
	unticked   bool
}

func (e entry) isFilled() bool { return e.text != "" || e.file != nil || e.unticked }

func (e entry) isNested() bool { return e.rest != "" }

// A reader reads one form. It keeps the first reason why it cannot.
type reader struct {
	// zone is nil if the form names none.
	zone      *time.Location
	depth     int
	fileSizes []int64
	err       error
}

func (r *reader) refuse(e entry, format string, args ...any) any {
	if r.err == nil {
		r.err = fmt.Errorf("the control %.80q %s", e.name, fmt.Sprintf(format, args...))
	}
	return nil
}

// object reads an object's fields, and below the top of the input, the members of a map.
func (r *reader) object(s *shape.Shape, posted []entry) map[string]any {
	shapes := s.Alternatives(func(tag string) string { return textOf(tag, posted) })
	fields, isMap := fieldsOf(shapes), r.depth > 0 && !s.IsClosed() && (s.AdditionalProperties != nil || s.Tag == "" && len(fieldsOf(shapes)) == 0)
	values := cmp.Or(s.AdditionalProperties, &shape.Shape{})
	byField, byKey := make([][]entry, len(fields)), map[string][]entry{}
	var ignored []entry
	for _, e := range posted {
		i, rest := cutField(fields, e.rest)
		switch key, afterKey, ok := cutStep(e.rest); {
		case i >= 0:
			e.rest = rest
			byField[i] = append(byField[i], e)
		case !isMap:
			ignored = append(ignored, e)
		case !ok || key == "":
			r.refuse(e, "does not name a key; write it as in env[HOME]")
		default:
			if e.rest[0] == '.' && isScalar(values) { // so a dot can only be a part of the key
				key, afterKey = e.rest[1:], ""
			}
			e.rest = afterKey
			byKey[key] = append(byKey[key], e)
		}
	}
	for _, e := range ignored {
		if i := meantField(fields, e.rest); i >= 0 && byField[i] == nil && e.isFilled() {
			r.refuse(e, "would be ignored, though it seems to be meant for the field %q; use that name, as in lines[0].qty for a row, or give the field a form tag", fields[i].Name)
		}
	}
	members := map[string]any{}
	isOneObject := len(slices.DeleteFunc(slices.Clone(shapes), func(s *shape.Shape) bool { return s.Fields == nil })) == 1
	for i, field := range fields {
		required := isOneObject && slices.ContainsFunc(shapes, func(s *shape.Shape) bool { return s.Requires(field.Name) })
		if value, isGiven := r.field(field, required, byField[i]); isGiven {
			members[field.Name] = value
		}
	}
	for key, entries := range byKey {
		if value, isGiven := r.field(shape.Field{Shape: values}, takesBlank(values), entries); isGiven {
			members[key] = value
		}
	}
	return members
}

// textOf returns the value that was posted for a member of an object, or "".
func textOf(member string, posted []entry) string {
	for _, e := range posted {
		if (e.rest == "."+member || e.rest == "["+member+"]") && e.text != "" {
			return e.text
		}
	}
	return ""
}

// field returns the value of a field, or false if it is to be absent.
func (r *reader) field(field shape.Field, required bool, posted []entry) (value any, isGiven bool) {
	_, nullable := field.Shape.NonNull()
	s, isFilled := field.Shape.Resolve(), slices.ContainsFunc(posted, entry.isFilled)
	switch {
	case s.Kind() == "array":
		items := r.list(s, posted)
		return items, required || len(items) > 0 || slices.ContainsFunc(posted, func(e entry) bool { return e.unticked })
	case isFilled:
		return r.value(s, posted), true
	case files.Is(s):
		return nil, false
	case s.Kind() == "object" && (required || len(s.Required) == 0 && len(posted) > 0 && !nullable):
		members := r.value(s, posted) // an emptied control inside it may still say something
		return members, required || slices.ContainsFunc(slices.Collect(maps.Values(members.(map[string]any))), isCleared)
	case len(posted) == 0:
		// An unticked checkbox is not posted, so it looks like no control at all. It is taken
		// for false where leaving the field out would be refused, or would bring a default.
		return false, s.Kind() == "boolean" && !nullable && (required || field.Shape.Default != nil)
	case s.Kind() == "string" && (required || isStringPointer(field)):
		return "", true
	}
	return nil, nullable
}

func isCleared(value any) bool {
	members, _ := value.(map[string]any)
	return value == nil || value == "" || slices.ContainsFunc(slices.Collect(maps.Values(members)), isCleared)
}

// isStringPointer reports whether a field tells an empty text from one that was not sent.
func isStringPointer(field shape.Field) bool {
	t := field.Go.Type
	return t == reflect.TypeFor[*string]() || t != nil && t.Kind() == reflect.Pointer && takesBlank(field.Shape)
}

// value reads a value that is certainly there.
func (r *reader) value(s *shape.Shape, posted []entry) any {
	s = s.Resolve()
	nested := slices.IndexFunc(posted, entry.isNested)
	whole := slices.IndexFunc(posted, func(e entry) bool { return !e.isNested() && e.isFilled() })
	switch {
	case s.Kind() == "array" || s.IsUntyped() && nested >= 0 && posted[nested].rest == "[]":
		return r.list(s, posted)
	case files.Is(s) && nested < 0:
		return r.file(posted)
	case nested < 0 && (whole >= 0 || s.Kind() != "object"):
		return r.scalar(s, posted)
	case whole >= 0:
		return r.refuse(posted[whole], "has a value of its own, and so has %.80q within it", posted[nested].name)
	case isScalar(s) || files.Is(s):
		return r.refuse(posted[nested], "names a part of a field that has no parts")
	case r.depth >= maxNesting && nested >= 0:
		return r.refuse(posted[nested], "is nested more deeply than the limit of %d levels", maxNesting)
	case r.depth >= maxNesting:
		return map[string]any{}
	}
	r.depth++
	defer func() { r.depth-- }()
	return r.object(s, slices.DeleteFunc(slices.Clone(posted), func(e entry) bool { return !e.isNested() }))
}

func (r *reader) file(posted []entry) any {
	posted = slices.DeleteFunc(slices.Clone(posted), func(e entry) bool { return !e.isFilled() })
	switch {
	case len(posted) == 0:
		return ""
	case posted[0].file == nil: // Without the right encoding, a browser posts only the name of a chosen file.
		return r.refuse(posted[0], `is a file, so the form needs enctype="multipart/form-data" and a control of type="file"`)
	case len(posted) > 1:
		return r.refuse(posted[0], "has %d files, and its field takes one", len(posted))
	}
	r.fileSizes = append(r.fileSizes, posted[0].file.Size)
	return posted[0].file
}

func isScalar(s *shape.Shape) bool {
	return slices.Contains([]string{"string", "integer", "number", "boolean"}, s.Resolve().Kind())
}

// takesBlank reports whether the empty string is a value like any other.
func takesBlank(s *shape.Shape) bool {
	s = s.Resolve()
	isRule := func(keyword string) bool { return s.Keyword(keyword) != nil }
	return s.Kind() == "string" && s.GoType == nil && !slices.ContainsFunc(strings.Fields("enum format pattern minLength"), isRule)
}
