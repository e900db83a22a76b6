package form

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A control's name is a path. Each step after the first is written as .step or as [step], so
// lines[0].qty, lines[0][qty] and lines.0.qty are one name. The functions here take what is left of
// a name, which begins with a dot or a bracket.

// cutStep splits off the first step. It reports false if a bracket is not closed, or if text follows it.
func cutStep(name string) (step, rest string, ok bool) {
	if inner, isBracket := strings.CutPrefix(name, "["); isBracket {
		step, rest, ok = strings.Cut(inner, "]")
		return step, rest, ok && startsStep(rest)
	}
	if end := strings.IndexAny(name[1:], ".["); end >= 0 {
		return name[1 : 1+end], name[1+end:], true
	}
	return name[1:], "", true
}

func startsStep(rest string) bool { return rest == "" || rest[0] == '.' || rest[0] == '[' }

// cutField returns the index of the field that a name begins with, or -1. A field's own name may have dots
// or brackets in it. It also goes by its form tag, and by the name that it had before a rule renamed it.
func cutField(fields []shape.Field, name string) (index int, rest string) {
	for _, nameOf := range []func(*shape.Field) string{
		func(f *shape.Field) string { return f.Name },
		func(f *shape.Field) string { return f.Original },
		func(f *shape.Field) string { return strings.Split(f.Tag.Get("form"), ",")[0] },
	} {
		index, rest = -1, name
		for i := range fields {
			own := nameOf(&fields[i])
			after, found := strings.CutPrefix(name[1:], own)
			if found && name[0] == '[' {
				after, found = strings.CutPrefix(after, "]")
			}
			if own != "" && found && startsStep(after) && len(after) < len(rest) {
				index, rest = i, after
			}
		}
		if index >= 0 {
			break
		}
	}
	return index, rest
}

// meantField returns the index of a field that a name resembles, or -1. The name may differ in letter case and
// word breaks, as first_name does from firstName. It may also have a step too many, as user[name] has, or hyphens
// between its steps, as lines-0-qty has.
func meantField(fields []shape.Field, name string) int {
	step, rest, ok := cutStep(name)
	if strings.HasPrefix(step, "_") { // a framework's own, such as _method or _token
		return -1
	}
	step = wordBreaks.Replace(rowSuffix.ReplaceAllString(step, ""))
	i := slices.IndexFunc(fields, func(f shape.Field) bool { return strings.EqualFold(wordBreaks.Replace(f.Name), step) })
	if i < 0 && ok && rest != "" {
		return meantField(fields, rest)
	}
	return i
}

var rowSuffix = regexp.MustCompile(`-\d+(-.*)?$`)

var wordBreaks = strings.NewReplacer("_", "", "-", "")

// fieldsOf returns the fields of some shapes that describe one value, each name once.
func fieldsOf(shapes []*shape.Shape) (fields []shape.Field) {
	for _, s := range shapes {
		for _, field := range s.Fields {
			if !slices.ContainsFunc(fields, func(f shape.Field) bool { return f.Name == field.Name }) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// A Control is what a schema says of one control in a form.
type Control struct {
	// Shape describes the control's value, without any choice of null.
	Shape       *shape.Shape
	Description string
	// Required reports that the field is required, and so is each object around it.
	Required bool
}

// Find returns the control that has a name such as title, guest.name or lines[0].qty.
func Find(object *shape.Shape, name string) (control Control, ok bool) {
	control = Control{Shape: object, Required: true}
	for name = "." + name; name != ""; {
		outer := control.Shape.Resolve()
		fields := fieldsOf(outer.Alternatives(nil))
		inner := cmp.Or(outer.Items, outer.AdditionalProperties)
		if i, rest := cutField(fields, name); i >= 0 {
			inner, name = fields[i].Shape, rest
			control.Required = control.Required && outer.Requires(fields[i].Name)
		} else if _, name, ok = cutStep(name); !ok || inner == nil || inner.Never || outer == object {
			return Control{}, false
		} else {
			control.Required = false
		}
		control.Shape, _ = inner.NonNull()
		control.Description = cmp.Or(inner.Description, control.Shape.Description)
	}
	return control, true
}
