// Package merged indexes a shape for the stages that rewrite an input as they read it. At each
// place in the input it merges the shapes that certainly apply: a shape, its $ref, its allOf, and
// the one branch of a nullable value. It enters a union only if its tag says which member a value is.
package merged

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Position is what is known of a value at one position. A nil Position means that nothing is.
type Position struct {
	// ID is the place's index in what [Build] returns, so that a stage can keep its own facts beside it.
	ID int
	// Declared are the shapes that the value's container gives it. Shapes has those and all
	// that they bring along.
	Declared, Shapes []*shape.Shape
	// Kind is the one JSON Schema type that is wanted besides null, or "".
	Kind   string
	Holder *codec.Holder

	Fields []Field
	byName map[string]int
	// Patterns and AdditionalProperties are for the members that are not among Fields.
	Patterns             []PatternPlace
	AdditionalProperties *Position

	Tuple []*Position
	Items *Position

	// tag is set for a union, whose members are by the tag's value.
	tag     string
	members map[string]*Position
}

// A Field is a named member of an object.
type Field struct {
	Name     string
	Position *Position
	Required bool
}

// A PatternPlace is the place of the members whose names match a pattern.
type PatternPlace struct {
	Pattern  *pattern.Pattern
	Position *Position
}

// FieldIndex returns the position of a name in Fields, or -1.
func (p *Position) FieldIndex(name []byte) int {
	if i, ok := p.byName[string(name)]; ok {
		return i
	}
	return -1
}

// Other returns the place of a member that is not among Fields.
func (p *Position) Other(name []byte) *Position {
	for _, each := range p.Patterns {
		if each.Pattern.Match(name) {
			return each.Position
		}
	}
	return p.AdditionalProperties
}

// Select returns the place of the member that an object's tag names, if p is a union, and otherwise p.
func (p *Position) Select(text *scan.Text, object int) *Position {
	if p.tag == "" {
		return p
	}
	return cmp.Or(p.members[string(codec.TagValue(text, object, p.tag))], p)
}

// SelectMisspelt is like Select, for a tag that is one member's name in another letter case.
func (p *Position) SelectMisspelt(text *scan.Text, object int) *Position {
	if p.tag == "" {
		return p
	}
	var matches []*Position
	sent := strings.TrimSpace(string(codec.TagValue(text, object, p.tag)))
	for name, member := range p.members {
		if strings.EqualFold(name, sent) {
			matches = append(matches, member)
		}
	}
	if len(matches) != 1 {
		return p
	}
	return matches[0]
}

// Item returns the place of an array's i'th item.
func (p *Position) Item(i int) *Position {
	if i < len(p.Tuple) {
		return p.Tuple[i]
	}
	return p.Items
}

// Children returns the places of the items and members, some of which are nil.
func (p *Position) Children() []*Position {
	children := append([]*Position{p.Items, p.AdditionalProperties}, p.Tuple...)
	for _, field := range p.Fields {
		children = append(children, field.Position)
	}
	for _, each := range p.Patterns {
		children = append(children, each.Position)
	}
	return slices.AppendSeq(children, maps.Values(p.members))
}

// Has reports whether test holds for any of the place's shapes.
func (p *Position) Has(test func(*shape.Shape) bool) bool { return slices.ContainsFunc(p.Shapes, test) }

// Build returns the places of a schema, the root first.
func Build(root *shape.Shape) ([]*Position, error) {
	b := builder{places: map[string]*Position{}, patterns: map[string]*pattern.Pattern{}}
	for s := range root.All() {
		// A definition that nothing refers to does no harm. The others are checked as places.
		isDefinition := strings.Contains(s.Pointer(), "/$defs/") || strings.Contains(s.Pointer(), "/definitions/")
		if !isDefinition && leadsBack(s, nil) {
			return nil, endless(s)
		}
		for _, p := range s.Patterns {
			compiled, err := pattern.Compile(p.Name)
			if err != nil {
				return nil, err
			}
			b.patterns[p.Name] = compiled
		}
	}
	b.place([]*shape.Shape{root})
	for _, p := range b.all {
		if i := slices.IndexFunc(p.Declared, func(s *shape.Shape) bool { return leadsBack(s, nil) }); i >= 0 {
			return nil, endless(p.Declared[i])
		}
	}
	return b.all, nil
}

func endless(s *shape.Shape) error {
	return fmt.Errorf("the $ref at #%s leads only back to itself; point it at a real schema", s.Pointer())
}

// companions returns the shapes that a value must also fit if it fits s and is not null.
func companions(s *shape.Shape) []*shape.Shape {
	all := slices.Clone(s.AllOf)
	if s.Ref != nil {
		all = slices.Insert(all, 0, s.Ref)
	}
	for _, union := range [][]*shape.Shape{s.AnyOf, s.OneOf} {
		branches := slices.DeleteFunc(slices.Clone(union), (*shape.Shape).IsNull)
		if len(branches) == 1 {
			all = append(all, branches[0])
		}
	}
	return all
}

func leadsBack(s *shape.Shape, path []*shape.Shape) bool {
	return slices.Contains(path, s) ||
		slices.ContainsFunc(companions(s), func(next *shape.Shape) bool { return leadsBack(next, append(path, s)) })
}

type builder struct {
	places   map[string]*Position // by the pointers of their declared shapes
	all      []*Position
	patterns map[string]*pattern.Pattern
}

func (b *builder) place(declared []*shape.Shape) *Position {
	if len(declared) == 0 {
		return nil
	}
	pointers := make([]string, len(declared))
	for i, s := range declared {
		pointers[i] = s.Pointer()
	}
	slices.Sort(pointers)
	key := strings.Join(pointers, "\x00")
	if known := b.places[key]; known != nil {
		return known
	}
	p := &Position{ID: len(b.all), Declared: declared}
	b.places[key], b.all = p, append(b.all, p)
	for _, s := range declared {
		p.add(s)
	}
	b.fillObject(p)
	b.fillArray(p)
	b.fillUnion(p)
	return p
}

func (b *builder) fillUnion(p *Position) {
	for _, s := range p.Shapes {
		// With fields beside the union, a member's own shape would not be all that applies.
		if s.Tag != "" && len(p.Fields) == 0 && p.AdditionalProperties == nil {
			p.Kind, p.tag, p.members = "object", s.Tag, map[string]*Position{}
			for _, member := range s.Members {
				p.members[member.Name] = b.place([]*shape.Shape{member.Shape})
			}
		}
	}
}

func (p *Position) add(s *shape.Shape) {
	if slices.Contains(p.Shapes, s) {
		return
	}
	p.Shapes = append(p.Shapes, s)
	if kind := s.Kind(); p.Kind == "" || p.Kind == "number" && kind == "integer" {
		p.Kind = kind
	}
	if p.Holder == nil {
		p.Holder = codec.HolderOf(s)
	}
	for _, companion := range companions(s) {
		p.add(companion)
	}
}

// child returns the place of the shapes that pick finds in p's.
func (b *builder) child(p *Position, pick func(*shape.Shape) *shape.Shape) *Position {
	var declared []*shape.Shape
	for _, s := range p.Shapes {
		if picked := pick(s); picked != nil {
			declared = append(declared, picked)
		}
	}
	return b.place(declared)
}

func (b *builder) fillObject(p *Position) {
	for _, s := range p.Shapes {
		for i := range s.Fields {
			name := s.Fields[i].Name
			if _, known := p.byName[name]; known {
				continue
			}
			if p.byName == nil {
				p.byName = make(map[string]int, len(s.Fields))
			}
			p.byName[name] = len(p.Fields)
			p.Fields = append(p.Fields, Field{
				Name:     name,
				Position: b.child(p, func(s *shape.Shape) *shape.Shape { return b.member(s, name) }),
				Required: p.Has(func(s *shape.Shape) bool { return s.Requires(name) }),
			})
		}
		for _, each := range s.Patterns {
			p.Patterns = append(p.Patterns, PatternPlace{b.patterns[each.Name], b.place([]*shape.Shape{each.Shape})})
		}
	}
	p.AdditionalProperties = b.child(p, func(s *shape.Shape) *shape.Shape { return s.AdditionalProperties })
}

func (b *builder) member(s *shape.Shape, name string) *shape.Shape {
	if field := s.Field(name); field != nil {
		return field
	}
	for _, each := range s.Patterns {
		if b.patterns[each.Name].MatchString(name) {
			return each.Shape
		}
	}
	return s.AdditionalProperties
}

func (b *builder) fillArray(p *Position) {
	for i := 0; p.Has(func(s *shape.Shape) bool { return i < len(s.Tuple) }); i++ {
		p.Tuple = append(p.Tuple, b.child(p, func(s *shape.Shape) *shape.Shape {
			if i < len(s.Tuple) {
				return s.Tuple[i]
			}
			return s.Items
		}))
	}
	p.Items = b.child(p, func(s *shape.Shape) *shape.Shape { return s.Items })
}
