package defaults

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// Fill returns the text with its defaults, or nil if none is missing. It returns false if
// they would add more than the limit. Text that is not JSON stays so.
func (f *Filler) Fill(text scan.Text, place *merged.Position) (filled []byte, withinLimit bool) {
	p := pass{Filler: f, limit: len(text.Data) + f.maxAdded}
	source := source{Text: text}
	p.value(&source, text.Root(), place)
	if p.out == nil {
		return nil, true
	}
	p.copyTo(&source, len(text.Data))
	return p.out, len(p.out) <= p.limit
}

// A pass copies one input, with defaults. It copies nothing until it meets the first that is missing.
type pass struct {
	*Filler
	out   []byte
	limit int
	// writing holds the defaults that are being written, one within another. A recursive
	// type's default may lack itself, and is then left so.
	writing []*fallback
}

// A source is a text, and how much of it has been copied.
type source struct {
	scan.Text
	copied int
}

func (p *pass) copyTo(from *source, end int) {
	if p.out == nil {
		p.out = make([]byte, 0, len(from.Data)+len(from.Data)/2+64)
	}
	p.out = append(p.out, from.Data[from.copied:end]...)
	from.copied = end
}

// value reads a value, and returns its end.
func (p *pass) value(from *source, at int, place *merged.Position) int {
	if place != nil {
		place = place.Select(&from.Text, at)
	}
	switch first := from.Byte(at); {
	case place == nil || p.plans[place.ID] == nil || len(p.out) > p.limit:
	case first == '{':
		return p.object(from, at, place)
	case first == '[':
		item, more := from.First(at)
		for i := 0; more; i++ {
			item, more = from.Next(p.value(from, item, place.Item(i)))
		}
		return item
	}
	return from.End(at)
}

func (p *pass) object(from *source, object int, place *merged.Position) int {
	plan := p.plans[place.ID]
	missing := make([]*fallback, 0, 8)
	for i := range plan.defaults {
		if !slices.Contains(p.writing, &plan.defaults[i]) {
			missing = append(missing, &plan.defaults[i])
		}
	}
	at, more := from.First(object)
	isEmpty := !more
	for more {
		name, value := from.Member(at)
		var inner *merged.Position
		if field := place.FieldIndex(name); field >= 0 {
			inner = place.Fields[field].Position
			missing = slices.DeleteFunc(missing, func(d *fallback) bool { return d.field == field })
		} else {
			inner = place.Other(name)
		}
		at, more = from.Next(p.value(from, value, inner))
	}
	if len(missing) == 0 || from.Data[at-1] != '}' || at-1 < from.copied {
		return at
	}
	if plan.conditional {
		missing = p.harmless(missing, &from.Text, object, place)
	}
	for i, d := range missing {
		p.copyTo(from, at-1)
		if i > 0 || !isEmpty {
			p.out = append(p.out, ',')
		}
		p.write(d, place.Fields[d.field].Position)
	}
	return at
}

// write writes one default, with the defaults that it lacks in its turn.
func (p *pass) write(d *fallback, place *merged.Position) {
	p.out = append(p.out, d.key...)
	if p.plans[place.ID] == nil {
		p.out = append(p.out, d.value.Data...)
		return
	}
	value := &source{Text: *d.value}
	p.writing = append(p.writing, d)
	p.copyTo(value, p.value(value, 0, place))
	p.writing = p.writing[:len(p.writing)-1]
}

// harmless leaves out the defaults that would make a valid object invalid. The rules that
// matter are about which fields there are, so it validates a copy with empty arrays and objects.
func (p *pass) harmless(missing []*fallback, text *scan.Text, object int, place *merged.Position) []*fallback {
	sent := append(make([]byte, 0, 128), '{')
	for at, more := text.First(object); more; {
		_, value := text.Member(at)
		end := text.End(value)
		if first := text.Byte(value); scan.IsContainer(first) {
			sent = append(append(sent, text.Data[at:value]...), first, first+2) // [ and { are each two before their mates
		} else {
			sent = append(sent, text.Data[at:end]...)
		}
		sent = append(sent, ',')
		at, more = text.Next(end)
	}
	breaks := func(defaults []*fallback) bool {
		trial := sent
		for _, d := range defaults {
			trial = append(append(append(trial, d.key...), d.value.Data...), ',')
		}
		if len(trial) == 1 {
			return p.quick.Breaks(place.Shapes, []byte("{}"))
		}
		trial = append(slices.Clone(trial[:len(trial)-1]), '}')
		return p.quick.Breaks(place.Shapes, trial)
	}
	if !breaks(missing) {
		return missing
	}
	kept := slices.DeleteFunc(slices.Clone(missing), func(d *fallback) bool { return !place.Fields[d.field].Required })
	if breaks(kept) {
		return missing // the defaults are not at fault
	}
	for _, d := range missing {
		if !slices.Contains(kept, d) && !breaks(append(kept, d)) {
			kept = append(kept, d)
		}
	}
	return kept
}
