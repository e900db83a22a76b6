package fields

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A direction says which way a mapping leads.
type direction int

const (
	toAgent direction = iota
	toHandler
	// hiding is toAgent for JSON that may be of another shape, in which nothing is renamed.
	hiding
)

// A mapper builds the mappings of one direction from the edited tree and its marks.
type mapper struct {
	*editor
	direction direction
	built     map[string]*Mapping // by the addresses of their shapes
	// fallback builds the mappings for what a result's schema does not describe. It is nil for an input.
	fallback *mapper
	err      error
}

func newMapper(e *editor, d direction) *mapper {
	b := &mapper{editor: e, direction: d, built: map[string]*Mapping{}}
	if d == hiding {
		b.fallback = b
	} else if !e.input {
		b.fallback = newMapper(e, hiding)
	}
	return b
}

// mapping returns the mapping of a value that some of the shapes describe.
func (b *mapper) mapping(shapes ...*shape.Shape) *Mapping { return b.build(shapes, "", "") }

// build is mapping for a value whose tag is known to have a value, unless tag is "".
func (b *mapper) build(declared []*shape.Shape, tag, member string) *Mapping {
	var shapes []*shape.Shape
	var addresses []string
	for _, each := range declared {
		for _, s := range each.Alternatives(func(name string) string { return map[string]string{tag: member}[name] }) {
			if !slices.Contains(shapes, s) {
				shapes, addresses = append(shapes, s), append(addresses, fmt.Sprintf("%p", s))
			}
		}
	}
	if len(shapes) == 0 {
		return nil
	}
	slices.Sort(addresses)
	key := strings.Join(addresses, "") + member
	if known := b.built[key]; known != nil {
		return known
	}
	m := &Mapping{refuses: b.direction == toHandler && b.input, fields: map[string]renaming{}, reserved: map[string]bool{}, members: map[string]*Mapping{}}
	b.built[key] = m
	var rest []*shape.Shape
	for _, s := range shapes {
		m.closed = m.closed || b.exclusive[s] && b.direction != hiding
		rest = append(append(rest, s.Items, s.AdditionalProperties), s.Tuple...)
		for _, pattern := range s.Patterns {
			rest = append(rest, pattern.Shape)
		}
		if s.Tag != "" && tag == "" && m.tag == "" {
			m.tag, _ = b.names(step{shapes, s.Tag}.targets()[0])
			for _, each := range s.Members {
				m.members[each.Name] = b.build(declared, s.Tag, each.Name)
			}
		}
	}
	b.addFields(m, shapes)
	if m.rest = b.mapping(rest...); m.rest == nil && b.fallback != nil {
		// JSON from elsewhere may not fit its schema, and have the object in a list or a wrapper.
		m.rest = b.fallback.build(declared, tag, member)
	}
	m.items = m.rest
	if m.closed && b.fallback != nil && !slices.ContainsFunc(shapes, func(s *shape.Shape) bool { return s.Items != nil }) {
		m.items = m
	}
	return m
}

// names returns what a field is called before and after the mapping.
func (b *mapper) names(t target) (from, to string) {
	alias := cmp.Or(b.marks[t].alias, t.name)
	switch b.direction {
	case toAgent:
		return t.name, alias
	case toHandler:
		return alias, t.name
	default:
		return t.name, t.name
	}
}

func (b *mapper) addFields(m *Mapping, shapes []*shape.Shape) {
	done, taken := map[string]bool{}, map[string]string{}
	for _, s := range shapes {
		for _, field := range s.Fields {
			if done[field.Name] {
				continue
			}
			done[field.Name] = true
			same := step{shapes, field.Name}
			t := same.targets()[0]
			from, to := b.names(t)
			if b.direction == toHandler && m.tag == "" {
				b.supply(m, same)
			}
			if slices.ContainsFunc(same.targets(), func(t target) bool { return b.marks[t].hiddenBy != "" }) {
				m.reserved[strings.ToLower(t.name)] = true
				continue
			}
			if other, isTaken := taken[to]; isTaken && m.tag == "" {
				b.err = fmt.Errorf("in Rename: %q and %q would both be called %q; give one another name", other, t.name, to)
			}
			taken[to], m.reserved[strings.ToLower(to)] = t.name, m.reserved[strings.ToLower(to)] || from != to
			m.fields[from] = renaming{to, keyOf(to), b.mapping(same.fields()...)}
		}
	}
}

// supply has the mapping add a field's fixed value.
func (b *mapper) supply(m *Mapping, field step) {
	value := b.supplied(field.targets()[0])
	if value == nil {
		return
	}
	if slices.ContainsFunc(field.objects, func(s *shape.Shape) bool { return s.IsClosed() && s.Field(field.name) == nil }) {
		b.err = fmt.Errorf("in Fixed: only some members of a union have %q, and no tag says which one a value is; let the agent send it", field.name)
	}
	m.supplied = append(m.supplied, member{field.name, append(keyOf(field.name), value...)})
}

func keyOf(name string) []byte {
	key, _ := jsontext.AppendQuote(nil, name) // fails only on text that is not UTF-8
	return append(key, ':')
}
