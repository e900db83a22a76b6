package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Pruner takes fields out of the JSON of one place in a result, and of the places below it.
// A nil Pruner takes out nothing.
type Pruner struct {
	omitted map[string]bool
	fields  map[string]*Pruner
	// rest is for an array's items, and for the members that are not among fields.
	rest *Pruner
}

func newPruner(root *shape.Shape, omitted map[target]bool) *Pruner {
	if len(omitted) == 0 {
		return nil
	}
	b := prunerBuilder{omitted, map[string]*Pruner{}}
	return b.build([]*shape.Shape{root})
}

type prunerBuilder struct {
	omitted map[target]bool
	built   map[string]*Pruner // by the pointers of their shapes
}

func (b prunerBuilder) build(shapes []*shape.Shape) *Pruner {
	shapes = alternatives(shapes)
	if len(shapes) == 0 {
		return nil
	}
	var pointers []string
	for _, s := range shapes {
		pointers = append(pointers, s.Pointer())
	}
	slices.Sort(pointers)
	key := strings.Join(pointers, "\x00")
	if known := b.built[key]; known != nil {
		return known
	}
	p := &Pruner{omitted: map[string]bool{}, fields: map[string]*Pruner{}}
	b.built[key] = p
	var rest []*shape.Shape
	fields := map[string][]*shape.Shape{}
	for _, s := range shapes {
		rest = append(append(rest, s.Items, s.Others), s.Tuple...)
		for i := range s.Fields {
			name := s.Fields[i].Name
			fields[name] = append(fields[name], s.Fields[i].Shape)
			p.omitted[name] = p.omitted[name] || b.omitted[target{s, name}]
		}
	}
	for name, inner := range fields {
		p.fields[name] = b.build(inner)
	}
	// JSON from elsewhere may not fit its schema, and have the object in a list or a wrapper.
	p.rest = cmp.Or(b.build(rest), p)
	return p
}

// Prune returns valid JSON without the fields that were left out.
func (p *Pruner) Prune(data []byte) []byte {
	if p == nil {
		return data
	}
	text := scan.Trusted(data)
	return p.append(make([]byte, 0, len(data)), text, text.Root())
}

func (p *Pruner) append(out []byte, text *scan.Text, at int) []byte {
	switch first := text.Byte(at); {
	case p == nil || !scan.IsContainer(first):
		return append(out, text.Value(at)...)
	case first == '{':
		return p.appendObject(out, text, at)
	}
	out = append(out, '[')
	for i, item := range text.Items(at) {
		if i > 0 {
			out = append(out, ',')
		}
		out = p.rest.append(out, text, item)
	}
	return append(out, ']')
}

func (p *Pruner) appendObject(out []byte, text *scan.Text, object int) []byte {
	out = append(out, '{')
	opened := len(out)
	for at, more := text.First(object); more; {
		name, value := text.Member(at)
		if !p.omitted[string(name)] {
			if len(out) > opened {
				out = append(out, ',')
			}
			inner, isField := p.fields[string(name)]
			if !isField {
				inner = p.rest
			}
			out = inner.append(append(out, text.Data[at:value]...), text, value)
		}
		at, more = text.Next(text.End(value))
	}
	return append(out, '}')
}
