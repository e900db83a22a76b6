package fields

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/suggest"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A step is one name of a path, with all the shapes that may describe the object which has it.
type step struct {
	objects []*shape.Shape
	name    string
}

// targets returns the fields of that name. There are several where the path passes through a union.
func (s step) targets() (found []target) {
	for _, object := range s.objects {
		if object.Field(s.name) != nil {
			found = append(found, target{object, s.name})
		}
	}
	return found
}

func (s step) fields() (shapes []*shape.Shape) {
	for _, t := range s.targets() {
		shapes = append(shapes, t.field())
	}
	return shapes
}

// resolve returns the steps of a path, each of which has a target.
func (e *editor) resolve(change Change, path string) (steps []step, err error) {
	for shapes, rest := []*shape.Shape{e.root}, path; ; {
		var next step
		next, rest = firstStep(e.held(shapes, change), rest)
		// A rule for a recursive type holds further down too.
		next.objects = append(next.objects, e.held(definitionsLike(e.root, next), change)...)
		if err := e.find(next, change); err != nil {
			return nil, fmt.Errorf("the path %q names no field; %w", path, err)
		}
		if steps, shapes = append(steps, next), next.fields(); rest == "" {
			return steps, nil
		}
	}
}

// firstStep splits a path. A name may itself have a dot or brackets in it.
func firstStep(objects []*shape.Shape, path string) (_ step, rest string) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		for _, name := range []string{path[:end], strings.ReplaceAll(path[:end], "[]", "")} {
			if found := (step{objects, name}); found.targets() != nil {
				return found, strings.TrimPrefix(path[end:], ".")
			}
		}
	}
	name, rest, _ := strings.Cut(path, ".")
	return step{objects, strings.ReplaceAll(name, "[]", "")}, rest
}

// held returns the shapes of the values that some fields hold. For a local change, it first
// gives them copies of the definitions that they share with other fields.
func (e *editor) held(fields []*shape.Shape, change Change) (all []*shape.Shape) {
	for _, field := range fields {
		held, unrolled := field.Held(), map[string]bool{} // by pointer, which a copy shares with its original
		for i := 0; i < len(held) && change.isLocal(); i++ {
			definition := held[i].Ref
			if definition == nil || unrolled[definition.Pointer()] || !e.isShared(definition) || isRecursive(definition) && change != Only {
				continue
			}
			unrolled[definition.Pointer()] = isRecursive(definition)
			e.copyMarks(held[i].Unshare())
			held = field.Held()
		}
		all = append(all, slices.DeleteFunc(held, func(s *shape.Shape) bool { return slices.Contains(all, s) })...)
	}
	return all
}

func (e *editor) isShared(definition *shape.Shape) bool {
	uses := 0
	for s := range e.root.All() {
		if s.Ref == definition {
			uses++
		}
	}
	return uses > 1 || definition == e.root
}

func (e *editor) copyMarks(copies map[*shape.Shape]*shape.Shape) {
	for t, m := range e.marks {
		if object := copies[t.object]; object != nil {
			e.marks[target{object, t.name}] = m
		}
	}
	for original, object := range copies {
		if e.exclusive[original] {
			e.exclusive[object] = true
		}
	}
}

func isRecursive(definition *shape.Shape) bool {
	for s := range definition.All() {
		if s.Ref == definition {
			return true
		}
	}
	return false
}

// definitionsLike returns the recursive types under root that one of a step's objects is a copy
// of, or embeds beside fields of its own.
func definitionsLike(root *shape.Shape, at step) (found []*shape.Shape) {
	isCopied := func(inner *shape.Shape) bool {
		return slices.ContainsFunc(at.objects, func(outer *shape.Shape) bool { return isWithin(inner, outer, at.name) })
	}
	for s := range root.All() {
		if d := s.Ref; d != nil && !slices.Contains(found, d) && !slices.Contains(at.objects, d) && slices.ContainsFunc(d.Alternatives(nil), isCopied) && isRecursive(d) {
			found = append(found, d)
		}
	}
	return found
}

// isWithin reports whether outer has all the fields of inner, and the same schema for the named
// one. If outer has none of that name, they must agree on all.
func isWithin(inner, outer *shape.Shape, name string) bool {
	isNamed := outer.Field(name) != nil
	if len(inner.Fields) == 0 || isNamed && inner.Field(name) == nil {
		return false
	}
	return !slices.ContainsFunc(inner.Fields, func(f shape.Field) bool {
		other := outer.Field(f.Name)
		return other == nil || (f.Name == name || !isNamed) && !bytes.Equal(f.Shape.Document(), other.Document())
	})
}

// find makes sure that a step has a target. A result may hold fields that its schema does not
// list, so Omit may name one in an open object, and Only in an object that lists none.
func (e *editor) find(at step, change Change) error {
	if at.targets() != nil {
		return nil
	}
	var names []string
	for _, object := range at.objects {
		for _, field := range object.Fields {
			if !e.marks[target{object, field.Name}].unlisted {
				names = append(names, field.Name)
			}
		}
	}
	if meant := suggest.Closest(at.name, names); meant != "" {
		return fmt.Errorf("did you mean %q for %q?", meant, at.name) //nolint:staticcheck // a question
	}
	for _, object := range at.objects {
		isOpen := !object.Never && (object.Types == nil || slices.Contains(object.Types, "object")) && !object.IsClosed()
		isUnknown := len(names) == 0 && len(object.Alternatives(nil)) == 1
		if !e.input && at.name != "" && isOpen && (change == Omit && object.Fields != nil || isUnknown && (change == Omit || change == Only)) {
			object.Fields = append(object.Fields, shape.Field{Name: at.name, Shape: &shape.Shape{}})
			e.marks[target{object, at.name}] = mark{unlisted: true}
		}
	}
	switch slices.Sort(names); {
	case at.targets() != nil:
		return nil
	case len(names) == 0:
		return fmt.Errorf("the schema knows of no fields where %q is", at.name)
	}
	return fmt.Errorf("the fields there are %s", strings.Join(slices.Compact(names), ", "))
}

// withConditions returns some objects, with the schemas that put conditions on them.
func withConditions(objects []*shape.Shape) []*shape.Shape {
	all := slices.Clone(objects)
	for i := 0; i < len(all); i++ {
		for _, keyword := range []string{"not", "if", "then", "else"} {
			if condition := all[i].Subschema(keyword); condition != nil && !slices.Contains(all, condition) {
				all = append(all, condition.Alternatives(nil)...)
			}
		}
	}
	return all
}
