package form

import (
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
	return withFields(s.Alternatives(nil))
}

func withFields(shapes []*shape.Shape) []*shape.Shape {
	return slices.DeleteFunc(shapes, func(s *shape.Shape) bool { return s.Fields == nil })
}

// chosen returns the member of a union that the posted value of its tag names. Failing that it
// returns the first, for validation to explain.
func (r reader) chosen(s *shape.Shape, prefix string) *shape.Shape {
	return withFields(s.Alternatives(func(tag string) string { return r.form.Get(prefix + tag) }))[0]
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
