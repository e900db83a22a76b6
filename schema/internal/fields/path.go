package fields

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/suggest"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A target is one field of one object.
type target struct {
	object *shape.Shape
	name   string
}

// resolve returns the fields that a path names. There are several where it passes through a union.
func resolve(root *shape.Shape, path string) ([]target, error) {
	shapes, rest := []*shape.Shape{root}, strings.ReplaceAll(path, "[]", "")
	for {
		objects := objectsWithin(shapes)
		// A name may itself have a dot or brackets in it.
		for _, whole := range []string{path, rest} {
			if found := fieldsNamed(objects, whole); found != nil && (whole == rest || shapes[0] == root) {
				return withDefinitions(root, found), nil
			}
		}
		name, after, isInner := strings.Cut(rest, ".")
		found := fieldsNamed(objects, name)
		if found == nil || !isInner {
			return nil, namesNothing(path, name, objects)
		}
		shapes, rest = nil, after
		for _, t := range withDefinitions(root, found) {
			shapes = append(shapes, t.object.Field(t.name))
		}
	}
}

// withDefinitions adds the same field of each recursive type that a target's object is a copy
// of, or embeds beside fields of its own, so that a rule holds further down too.
func withDefinitions(root *shape.Shape, targets []target) []target {
	all := slices.Clone(targets)
	for s := range root.All() {
		for _, t := range targets {
			same := target{s.Ref, t.name}
			if s.Ref != nil && !slices.Contains(all, same) && isWithin(same, t) && isRecursive(s.Ref) {
				all = append(all, same)
			}
		}
	}
	return all
}

func isRecursive(definition *shape.Shape) bool {
	for s := range definition.All() {
		if s.Ref == definition {
			return true
		}
	}
	return false
}

// isWithin reports whether two targets have the same schema, and outer's object has all the fields of inner's.
func isWithin(inner, outer target) bool {
	field := inner.object.Field(inner.name)
	if field == nil || slices.ContainsFunc(inner.object.Fields, func(f shape.Field) bool { return outer.object.Field(f.Name) == nil }) {
		return false
	}
	innerText, _ := field.MarshalJSON() // never fails
	outerText, _ := outer.object.Field(outer.name).MarshalJSON()
	return bytes.Equal(innerText, outerText)
}

// alternatives returns the shapes, and all that may describe the same value as one of them.
func alternatives(shapes []*shape.Shape) []*shape.Shape {
	return closure(shapes, func(s *shape.Shape) []*shape.Shape {
		return slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*shape.Shape{s.Ref})
	})
}

// objectsWithin is like alternatives, and also steps into lists and maps.
func objectsWithin(shapes []*shape.Shape) []*shape.Shape {
	return closure(shapes, func(s *shape.Shape) []*shape.Shape {
		return slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.Tuple, []*shape.Shape{s.Ref, s.Items, s.Others})
	})
}

func closure(shapes []*shape.Shape, next func(*shape.Shape) []*shape.Shape) []*shape.Shape {
	var all []*shape.Shape
	for queue := slices.Clone(shapes); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; s != nil && !slices.Contains(all, s) {
			all, queue = append(all, s), append(queue, next(s)...)
		}
	}
	return all
}

func fieldsNamed(objects []*shape.Shape, name string) []target {
	var found []target
	for _, object := range objects {
		if object.Field(name) != nil {
			found = append(found, target{object, name})
		}
	}
	return found
}

func namesNothing(path, step string, objects []*shape.Shape) error {
	var names []string
	for _, object := range objects {
		for i := range object.Fields {
			names = append(names, object.Fields[i].Name)
		}
	}
	slices.Sort(names)
	advice := "the fields there are " + strings.Join(slices.Compact(names), ", ")
	if meant := suggest.Closest(step, names); meant != "" {
		advice = fmt.Sprintf("did you mean %q for %q?", meant, step)
	} else if len(names) == 0 {
		advice = fmt.Sprintf("the schema knows of no fields where %q is", step)
	}
	return fmt.Errorf("the path %q names no field; %s", path, advice)
}
