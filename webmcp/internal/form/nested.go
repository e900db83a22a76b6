package form

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// maxNesting bounds the objects that one control's name can make, in a type that contains itself.
const maxNesting = 64

// objectsOf returns the objects with fields that a value may be: itself, the one that it refers
// to, or the members of a union.
func objectsOf(s *shape.Shape) []*shape.Shape {
	var objects []*shape.Shape
	for all, i := []*shape.Shape{s}, 0; i < len(all); i++ {
		if all[i].Fields != nil {
			objects = append(objects, all[i])
			continue
		}
		for _, next := range append([]*shape.Shape{all[i].Ref}, all[i].AnyOf...) {
			if next != nil && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return objects
}

// chosen returns the member of a union whose first field, its tag, has the value that was
// posted. Failing that it returns the first, for validation to explain.
func (r reader) chosen(objects []*shape.Shape, prefix string) *shape.Shape {
	for _, object := range objects {
		if len(objects) == 1 || len(object.Fields) == 0 {
			continue
		}
		var names []string
		tag := object.Fields[0]
		if json.Unmarshal(tag.Shape.Keyword("enum"), &names) == nil && slices.Contains(names, r.form.Get(prefix+tag.Name)) {
			return object
		}
	}
	return objects[0]
}

func filledObjects(form url.Values, uploads Uploads) map[string]bool {
	filled := map[string]bool{}
	mark := func(control string) {
		for at, depth := 0, 0; at < len(control) && depth < maxNesting; at++ {
			if control[at] == '.' {
				filled[control[:at+1]] = true
				depth++
			}
		}
	}
	for control, values := range form {
		if strings.Join(values, "") != "" {
			mark(control)
		}
	}
	for control := range uploads {
		mark(control)
	}
	return filled
}
