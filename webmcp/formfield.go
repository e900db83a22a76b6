package webmcp

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A formField is the part of a schema that bears on a form control.
type formField struct {
	Type, Description    any // a schema made at run time may have a list of types
	Minimum, Maximum     json.Number
	MinLength, MaxLength json.Number
	Properties           map[string]*formField
	Required             []string
	Items                *formField
	AnyOf                []*formField
}

// formFields parses the schema once, since templates ask for it at each control they write.
func (t *tool) formFields() (*formField, error) {
	t.fields.once.Do(func() {
		whole := t.InputSchema
		if t.CallSchema != nil {
			whole = t.CallSchema
		}
		t.fields.err = json.Unmarshal(whole, &t.fields.root)
	})
	return &t.fields.root, t.fields.err
}

// plain returns the field without its choice of null, and whether it had one.
func (f *formField) plain() (_ *formField, nullable bool) {
	if len(f.AnyOf) == 2 && f.AnyOf[1].Type == "null" {
		inner := *f.AnyOf[0]
		inner.Description = cmp.Or(f.Description, inner.Description)
		return &inner, true
	}
	return f, false
}

// object reads the controls of an object's fields; those of a nested one are named
// outer.inner. Controls that no field has, such as a CSRF token, are ignored.
func (f *formField) object(form url.Values, prefix string) map[string]any {
	members := map[string]any{}
	for name, field := range f.Properties {
		field, nullable := field.plain()
		values, required := form[prefix+name], slices.Contains(f.Required, name)
		switch {
		case field.Properties != nil:
			if required || anyFilled(form, prefix+name+".") {
				members[name] = field.object(form, prefix+name+".")
			}
		case field.Type == "array" && field.Items != nil:
			items := []any{}
			for _, text := range values {
				if text != "" {
					items = append(items, field.Items.scalar(text))
				}
			}
			if required || len(items) > 0 {
				members[name] = items
			}
		case len(values) == 0:
			if field.Type == "boolean" && !nullable { // an unticked checkbox is not posted
				members[name] = false
			}
		case values[len(values)-1] != "" || required && field.Type == "string":
			members[name] = field.scalar(values[len(values)-1]) // the last wins, as after a hidden fallback
		case nullable:
			members[name] = nil
		}
	}
	return members
}

func anyFilled(form url.Values, prefix string) bool {
	for name, values := range form {
		if strings.HasPrefix(name, prefix) && strings.Join(values, "") != "" {
			return true
		}
	}
	return false
}

// formNumber is HTML's syntax, which allows 007 and .5 where JSON does not.
var formNumber = regexp.MustCompile(`^(-?)0*(\d+|\B)(\.\d+)?([eE][-+]?\d+)?$`)

// scalar leaves text that does not fit its type as it is, for validation to explain.
func (f *formField) scalar(text string) any {
	switch f.Type {
	case "boolean":
		if value, known := map[string]bool{"on": true, "true": true, "1": true, "off": false, "false": false, "0": false}[text]; known {
			return value
		}
	case "integer", "number":
		if m := formNumber.FindStringSubmatch(text); m != nil && m[2]+m[3] != "" {
			return json.Number(m[1] + cmp.Or(m[2], "0") + m[3] + m[4])
		}
	}
	return strings.ReplaceAll(text, "\r\n", "\n") // a textarea counts one character and posts two
}
