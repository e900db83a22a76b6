// Package repair rewrites input that has exactly one reading, such as "5" for an integer.
// It never changes valid input, and whatever it leaves wrong, the validator refuses.
package repair

import (
	"bytes"

	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// Options say which repairs are made.
type Options struct {
	// Strict makes only those that a valid value needs in order to be read into its Go type.
	Strict bool
	// KeepBlanks never takes "" for an absent field.
	KeepBlanks bool
	// DropUnknown leaves out the keys that a closed object does not have.
	DropUnknown bool
	Limits      scan.Limits
	MaxNotes    int
	// Accepts reports whether a JSON value is valid at a place.
	Accepts func(place *merged.Position, value string) bool
}

// A Repairer repairs the inputs of one schema. It is safe for concurrent use.
type Repairer struct {
	Options
	wants []*wants // by the place's ID
}

// New returns a repairer for the places of a schema.
func New(places []*merged.Position, options Options) *Repairer {
	r := &Repairer{Options: options}
	for _, place := range places {
		r.wants = append(r.wants, wantsOf(place, options))
	}
	return r
}

// Repair returns verified JSON as it should be for a place, and a note of each of the first
// repairs. With no notes, it returns data itself. Empty data stands for no input.
func (r *Repairer) Repair(place *merged.Position, data []byte) ([]byte, []finding.Finding) {
	p := pass{Repairer: r, out: make([]byte, 0, len(data)+64)}
	text := scan.Trusted(data)
	isNothing := len(data) == 0 || text.Byte(text.Root()) == 'n' && !r.wants[place.ID].null()
	if isNothing && !r.Strict && place.Kind == "object" {
		p.note("read no input as {}")
		return []byte("{}"), p.notes
	}
	p.value(text, text.Root(), place)
	if len(p.notes) == 0 {
		return data, nil
	}
	finding.Sort(p.notes)
	return p.out, p.notes
}

// A pass copies one input, with repairs.
type pass struct {
	*Repairer
	out   []byte
	notes []finding.Finding
	path  []step
	// unwrapped counts the strings of JSON that the current value lies within.
	unwrapped int
}

// A step is a [finding.Step] whose name has not been copied out of the input.
type step struct {
	name  []byte
	index int
}

func (p *pass) note(what string) {
	if len(p.notes) >= p.MaxNotes {
		return
	}
	path := make(finding.Path, len(p.path))
	for i, s := range p.path {
		path[i] = finding.Step{Name: string(s.name), Index: s.index}
	}
	p.notes = append(p.notes, finding.Finding{Path: path, Rule: finding.Worded, Text: what})
}

// value copies a value, and returns its end.
func (p *pass) value(text *scan.Text, at int, place *merged.Position) int {
	switch first := text.Byte(at); {
	case place != nil && first == '{':
		return p.object(text, at, p.memberOf(place, text, at))
	case place != nil && first == '[':
		return p.array(text, at, place)
	}
	value := text.Value(at)
	if place == nil || !p.scalar(value, place) {
		p.out = append(p.out, value...)
	}
	return at + len(value)
}

// memberOf returns the place of an object, which in a union is that of the member that its tag names.
func (p *pass) memberOf(place *merged.Position, text *scan.Text, object int) *merged.Position {
	member := place.Select(text, object)
	if member != place || p.Strict {
		return member
	}
	return place.SelectMisspelt(text, object)
}

func (p *pass) array(text *scan.Text, array int, place *merged.Position) int {
	p.out = append(p.out, '[')
	at, more := text.First(array)
	for i := 0; more; i++ {
		if i > 0 {
			p.out = append(p.out, ',')
		}
		p.path = append(p.path, step{index: i})
		at, more = text.Next(p.value(text, at, place.Item(i)))
		p.path = p.path[:len(p.path)-1]
	}
	p.out = append(p.out, ']')
	return at
}

func (p *pass) object(text *scan.Text, object int, place *merged.Position) int {
	p.out = append(p.out, '{')
	opened := len(p.out)
	at, more := text.First(object)
	for more {
		name, value := text.Member(at)
		p.path = append(p.path, step{name, -1})
		inner, keep := p.member(place, name, text, value)
		if keep {
			if len(p.out) > opened {
				p.out = append(p.out, ',')
			}
			p.out = append(p.out, text.Data[at:value]...)
			at, more = text.Next(p.value(text, value, inner))
		} else {
			at, more = text.Next(text.End(value))
		}
		p.path = p.path[:len(p.path)-1]
	}
	p.out = append(p.out, '}')
	return at
}

// member returns the place of an object's member, or false if the member is to be left out.
func (p *pass) member(object *merged.Position, name []byte, text *scan.Text, value int) (_ *merged.Position, keep bool) {
	i := object.FieldIndex(name)
	if i < 0 {
		place := object.Other(name)
		if p.DropUnknown && place != nil && p.wants[place.ID].nothing && !p.wants[object.ID].resemblesField(name) {
			p.note("dropped the unknown field")
			return nil, false
		}
		return place, true
	}
	field := &object.Fields[i]
	if first := text.Byte(value); !p.Strict && !field.Required && (first == 'n' || first == '"') && p.meansAbsent(text.Value(value), field.Position) {
		p.note("read an empty value as absent")
		return nil, false
	}
	return field.Position, true
}

// meansAbsent reports whether null, "null" or "" can only mean that an optional field is not
// given. In a nullable field, "" could mean "leave it" or "clear it", and is refused.
func (p *pass) meansAbsent(value []byte, place *merged.Position) bool {
	w := p.wants[place.ID]
	switch {
	case value[0] == 'n', p.meansNull(value, place):
		return !w.null()
	case bytes.Equal(value, []byte(`""`)):
		return !p.KeepBlanks && !w.null() && !w.blank()
	}
	return false
}

// meansNull reports whether a value is the text "null", where that is no text to be had.
func (p *pass) meansNull(value []byte, place *merged.Position) bool {
	w := p.wants[place.ID]
	return string(value) == `"null"` && !w.freeText && w.spellings["null"] == nil && !w.nullText()
}
