package fields

import (
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A selection has the fields that Only keeps in one object, in order.
type selection []kept

type kept struct {
	name string
	// inner is nil if the field is kept whole.
	inner selection
}

// keepOnly hides every field that the paths neither name nor pass through.
func (e *editor) keepOnly(paths []string) error {
	chosen := selection{}
	for _, path := range paths {
		var steps []step
		for shapes, rest := []*shape.Shape{e.root}, path; len(steps) == 0 || rest != ""; {
			var next step
			next, rest = firstStep(e.held(shapes, Only), rest)
			if err := e.find(next, Only); err != nil {
				return fmt.Errorf("the path %q names no field; %w", path, err)
			}
			steps, shapes = append(steps, next), next.fields()
		}
		chosen = chosen.with(steps)
	}
	e.keep([]*shape.Shape{e.root}, chosen)
	return nil
}

func (s selection) with(steps []step) selection {
	if len(steps) == 0 {
		return nil
	}
	switch i := slices.IndexFunc(s, func(k kept) bool { return k.name == steps[0].name }); {
	case i < 0:
		return append(s, kept{steps[0].name, selection{}.with(steps[1:])})
	case s[i].inner != nil:
		s[i].inner = s[i].inner.with(steps[1:])
	}
	return s
}

func (e *editor) keep(shapes []*shape.Shape, chosen selection) {
	objects := slices.DeleteFunc(e.held(shapes, Only), func(s *shape.Shape) bool { return s.Fields == nil })
	var definitions []*shape.Shape
	for _, each := range chosen {
		fields := step{objects, each.name}.fields()
		if each.inner != nil {
			e.keep(fields, each.inner)
			continue
		}
		for _, field := range fields {
			definitions = append(definitions, definitionsLike(field, step{objects: objects})...)
		}
	}
	tags := e.tags()
	for _, object := range objects {
		e.exclusive[object] = true
		for _, field := range object.Fields {
			t := target{object, field.Name}
			if !slices.ContainsFunc(chosen, func(k kept) bool { return k.name == t.name }) && !tags[t] {
				e.hide(t, Only)
			}
		}
	}
	// Where a kept field holds the same type again, the same fields are kept in that.
	for _, definition := range definitions {
		if !slices.ContainsFunc(definition.Alternatives(nil), func(s *shape.Shape) bool { return e.exclusive[s] }) {
			e.keep([]*shape.Shape{definition}, chosen)
		}
	}
}
