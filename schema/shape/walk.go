package shape

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A step leads from a shape to one that is written directly within it.
type step struct {
	keyword string
	layout  layout
	name    string
	index   int
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// String returns the step as a part of a JSON Pointer.
func (at step) String() string {
	switch at.layout {
	case schemaList:
		return "/" + at.keyword + "/" + strconv.Itoa(at.index)
	case namedSchemas:
		return "/" + at.keyword + "/" + pointerEscapes.Replace(at.name)
	default:
		return "/" + at.keyword
	}
}

// eachChild calls visit with the address of each shape that is written directly within s.
func (s *Shape) eachChild(visit func(at step, child **Shape)) {
	one := func(keyword string, child **Shape) {
		if *child != nil {
			visit(step{keyword: keyword, layout: oneSchema}, child)
		}
	}
	list := func(keyword string, children []*Shape) {
		for i := range children {
			visit(step{keyword: keyword, layout: schemaList, index: i}, &children[i])
		}
	}
	several := func(keyword string, layout layout, children []Field) {
		for i := range children {
			visit(step{keyword, layout, children[i].Name, i}, &children[i].Shape)
		}
	}
	for i := range s.keywords {
		several(s.keywords[i].name, s.keywords[i].layout, s.keywords[i].children)
	}
	list("allOf", s.AllOf)
	list("anyOf", s.AnyOf)
	list("oneOf", s.OneOf)
	tuple, rest := s.arrayKeywords()
	list(tuple, s.Tuple)
	one(rest, &s.Items)
	several("properties", namedSchemas, s.Fields)
	several("patternProperties", namedSchemas, s.Patterns)
	one("additionalProperties", &s.AdditionalProperties)
	one("propertyNames", &s.Keys)
}

// eachWithin calls visit for s, which stands at pointer, and for each shape that is written within it.
func (s *Shape) eachWithin(pointer string, visit func(each *Shape, pointer string)) {
	visit(s, pointer)
	s.eachChild(func(at step, child **Shape) { (*child).eachWithin(pointer+at.String(), visit) })
}

// All yields s and every shape that it holds or refers to, each once.
func (s *Shape) All() iter.Seq[*Shape] {
	return func(yield func(*Shape) bool) {
		seen, more := map[*Shape]bool{}, true
		var visit func(*Shape)
		visit = func(s *Shape) {
			if s == nil || seen[s] || !more {
				return
			}
			seen[s], more = true, yield(s)
			s.eachChild(func(_ step, child **Shape) { visit(*child) })
			visit(s.Ref)
		}
		visit(s)
	}
}

// Walk yields each shape that describes the value of s or a part of it, once, with the path to
// that part. It passes through lists, maps, unions and references. The path is "" for the value
// itself, and otherwise as in .lines[].options.*, where * stands for any key of a map.
func (s *Shape) Walk() iter.Seq2[string, *Shape] {
	return func(yield func(string, *Shape) bool) {
		seen := map[*Shape]bool{}
		var visit func(string, *Shape) bool
		visit = func(path string, s *Shape) bool {
			if seen[s] {
				return true
			}
			seen[s] = true
			more := yield(path, s)
			for i := 0; more && i < len(s.Fields); i++ {
				more = visit(path+"."+s.Fields[i].Name, s.Fields[i].Shape)
			}
			visitEach := func(step string, shapes []*Shape) bool {
				return !slices.ContainsFunc(shapes, func(each *Shape) bool { return each != nil && !visit(path+step, each) })
			}
			return more && visitEach("[]", s.items()) && visitEach(".*", s.values()) && visitEach("", s.branches())
		}
		visit("", s)
	}
}

// Alternatives returns s, and every shape that may describe the same value: what it refers to,
// and the branches of its unions. If tagValue is not nil, it is asked for the value of each
// union's tag, and where that names a member the other members are left out.
func (s *Shape) Alternatives(tagValue func(tag string) string) []*Shape {
	return s.closure(func(s *Shape) []*Shape {
		if s.Tag != "" && tagValue != nil {
			if member := s.Member(tagValue(s.Tag)); member != nil {
				return append([]*Shape{s.Ref, member}, s.AllOf...)
			}
		}
		return s.branches()
	})
}

// Held is like [Shape.Alternatives], and also steps into lists and maps. So it returns the
// shapes of all the values that a field holds.
func (s *Shape) Held() []*Shape {
	return s.closure(func(s *Shape) []*Shape { return slices.Concat(s.branches(), s.items(), s.values()) })
}

func (s *Shape) closure(next func(*Shape) []*Shape) (all []*Shape) {
	for queue := []*Shape{s}; len(queue) > 0; queue = queue[1:] {
		if each := queue[0]; each != nil && !slices.Contains(all, each) {
			all, queue = append(all, each), append(queue, next(each)...)
		}
	}
	return all
}

// The lists of these three methods may hold nil.

func (s *Shape) branches() []*Shape { return slices.Concat([]*Shape{s.Ref}, s.AllOf, s.AnyOf, s.OneOf) }

func (s *Shape) items() []*Shape { return append(slices.Clip(s.Tuple), s.Items) }

func (s *Shape) values() []*Shape {
	values := []*Shape{s.AdditionalProperties}
	for _, pattern := range s.Patterns {
		values = append(values, pattern.Shape)
	}
	return values
}
