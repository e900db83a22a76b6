package fields

import (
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
		objects := objectsWithin(withDefinitionOf(root, shapes))
		// A name may itself have a dot or brackets in it.
		for _, whole := range []string{path, rest} {
			if found := fieldsNamed(objects, whole); found != nil && (whole == rest || shapes[0] == root) {
				return found, nil
			}
		}
		name, after, isInner := strings.Cut(rest, ".")
		found := fieldsNamed(objects, name)
		if found == nil || !isInner {
			return nil, namesNothing(path, name, objects)
		}
		shapes, rest = nil, after
		for _, t := range found {
			shapes = append(shapes, t.object.Field(t.name))
		}
	}
}

// withDefinitionOf adds to the root the definition that it was copied from, if it is of a
// recursive type, so that a rule for its field holds further down too.
func withDefinitionOf(root *shape.Shape, shapes []*shape.Shape) []*shape.Shape {
	if shapes[0] != root || root.Fields == nil {
		return shapes
	}
	for s := range root.All() {
		if s.Ref != nil && string(s.Ref.Keyword("properties")) == string(root.Keyword("properties")) {
			return append(slices.Clip(shapes), s.Ref)
		}
	}
	return shapes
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
