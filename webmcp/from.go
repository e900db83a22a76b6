package webmcp

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

const misplacedFrom = `field %s: from:%q works on the tool's own JSON fields only; move the field there`

// readFromTags finds the fields that a scope or the person fills in, which must be at the top of the input.
func (t *tool) readFromTags() error {
	for path, object := range t.input.Walk() {
		for _, field := range object.Fields {
			isSame := func(top shape.Field) bool { return top.Name == field.Name && top.Tag == field.Tag } // as in a type that holds itself
			name := cmp.Or(field.Go.Name, fieldpath.Of(path, field.Name))
			switch from, tagged := field.Tag.Lookup("from"); {
			case !tagged:
			case from != "scope" && from != "person":
				return fmt.Errorf(`field %s: write from:"scope" or from:"person", or remove the tag`, name)
			case object != t.input && (from == "person" || !slices.ContainsFunc(t.input.Fields, isSame)):
				return fmt.Errorf(misplacedFrom, name, from)
			case object != t.input:
			case from == "scope":
				t.ScopeFields = append(t.ScopeFields, field.Name)
			case !hasControl(field.Shape):
				return fmt.Errorf("field %s: the dialog has no control for it; make it a text, a number, a boolean or a file, or a list of files or of an enum's values", name)
			default:
				t.PersonFields = append(t.PersonFields, field.Name)
			}
		}
	}
	if t.Form != "" && len(t.PersonFields) > 0 {
		t.Form = "review" // The person has a part of it to fill in.
	}
	return checkFromIsInJSON(t.inputType)
}

func hasControl(field *shape.Shape) bool {
	field, _ = field.NonNull()
	if field.Items != nil {
		item, _ := field.Items.NonNull()
		return files.Is(item) || item.Keyword("enum") != nil
	}
	return files.Is(field) || field.Kind() != "object" && field.Kind() != "array" && field.Ref == nil
}

// checkFromIsInJSON looks at the input's type, if there is one, since a shape has only what JSON sees.
func checkFromIsInJSON(t reflect.Type) error {
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		if from, tagged := f.Tag.Lookup("from"); tagged && (!f.IsExported() || f.Tag.Get("json") == "-" || f.Tag.Get("jsonschema") == "-") {
			return fmt.Errorf(misplacedFrom, f.Name, from)
		}
	}
	return nil
}
