package shape

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Freeze returns a copy of s that is a whole document. Each Ref has its $ref keyword and each $ref
// keyword its Ref, a target that stood nowhere is in $defs, and
// each union has its tag. The copy must not be changed; s itself still may be.
func (s *Shape) Freeze() *Shape {
	root := s.Clone()
	root.writeReferences()
	root.link()
	return root
}

// writeReferences defines each target that is not in the document, and writes each $ref whose
// target is new or has moved. Any other keeps its text, which may be an anchor or a URL.
func (s *Shape) writeReferences() {
	pointers := map[*Shape]string{}
	var placed []*Shape
	place := func(each *Shape, pointer string) { pointers[each], placed = pointer, append(placed, each) }
	s.eachWithin("", place)
	var definitions []Field
	if own := find(s.keywords, "$defs"); own != nil {
		definitions = own.children
	}
	existing := len(definitions)
	for i := 0; i < len(placed); i++ { // the list grows with each new definition
		from, target := placed[i], placed[i].Ref
		if target == nil {
			continue
		}
		if _, isPlaced := pointers[target]; !isPlaced {
			name := target.freeName(definitions)
			definitions = append(definitions, Field{Name: name, Shape: target})
			target.eachWithin("/$defs/"+pointerEscapes.Replace(name), place)
		}
		if pointers[target] != target.pointer || from.Keyword("$ref") == nil {
			from.Set("$ref", "#"+(&url.URL{Fragment: pointers[target]}).EscapedFragment())
		}
	}
	if len(definitions) > existing {
		slices.SortFunc(definitions[existing:], func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
		s.put(keyword{name: "$defs", layout: namedSchemas, children: definitions})
	}
}

var notInName = regexp.MustCompile(`\W`)

// freeName returns a name for s that none of the definitions has.
func (s *Shape) freeName(definitions []Field) string {
	base := cmp.Or(s.Name, notInName.ReplaceAllString(path.Base(s.pointer), ""), "root")
	name := base
	for i := 2; named(definitions, name) != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	return name
}

// Prune removes the definitions that nothing in a clone uses any longer, and returns s.
func (s *Shape) Prune() *Shape {
	for _, name := range []string{"$defs", "definitions"} {
		if k := find(s.keywords, name); k != nil && k.layout == namedSchemas {
			used := s.usedDefinitions(*k)
			s.put(keyword{name: name, layout: namedSchemas, children: used})
		}
	}
	return s
}

// usedDefinitions returns those of the root's definitions that the rest of it leads into, or nil.
func (s *Shape) usedDefinitions(definitions keyword) (used []Field) {
	holders := map[*Shape]*Shape{} // the definition that each shape is in
	for _, definition := range definitions.children {
		definition.Shape.eachWithin("", func(each *Shape, _ string) { holders[each] = definition.Shape })
	}
	reached, isDynamic := map[*Shape]bool{}, false
	var visit func(*Shape)
	visit = func(each *Shape) {
		if each == nil || reached[each] {
			return
		}
		reached[each] = true
		isDynamic = isDynamic || each.Keyword("$dynamicRef") != nil || each.Keyword("$recursiveRef") != nil
		each.eachChild(func(at step, child **Shape) {
			if each != s || at.keyword != definitions.name {
				visit(*child)
			}
		})
		visit(each.Ref)
		visit(holders[each])
	}
	visit(s)
	for _, definition := range definitions.children {
		if reached[definition.Shape] || isDynamic { // what a dynamic reference leads to depends on the value
			used = append(used, definition)
		}
	}
	return used
}
