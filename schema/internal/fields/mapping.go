package fields

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/explain"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// A Mapping rewrites the JSON of one value, and of the values within it. A nil Mapping changes nothing.
type Mapping struct {
	// fields are by the name that they come with.
	fields map[string]renaming
	// Any other member is unwanted if the object is closed, or if its name is reserved, since a
	// hidden or renamed field has it in some letter case. It is refused or else dropped.
	closed, refuses bool
	reserved        map[string]bool
	// supplied are added to an object that lacks them.
	supplied []member
	// items is for an array's items, and rest for the members that are not among fields.
	items, rest *Mapping
	// members has the mapping for each value of a union's tag.
	tag     string
	members map[string]*Mapping
}

type renaming struct {
	name  string
	key   []byte // as "name":
	value *Mapping
}

type member struct {
	name string
	text []byte // as "name":value
}

// Apply rewrites valid JSON. If it refuses a member, it returns the path to that.
func (m *Mapping) Apply(data []byte) (mapped []byte, refused finding.Path) {
	if m == nil {
		return data, nil
	}
	p := pass{text: scan.Trusted(data), out: make([]byte, 0, len(data)+64)}
	p.value(m, p.text.Root())
	return p.out, p.refused
}

// A pass copies one text.
type pass struct {
	text    *scan.Text
	out     []byte
	refused finding.Path
}

// value copies a value, and returns its end.
func (p *pass) value(m *Mapping, at int) int {
	switch first := p.text.Byte(at); {
	case m == nil || !scan.IsContainer(first):
		value := p.text.Value(at)
		p.out = append(p.out, value...)
		return at + len(value)
	case first == '[':
		return p.array(m, at)
	case m.tag != "":
		m = cmp.Or(m.members[string(codec.TagValue(p.text, at, m.tag))], m)
	}
	return p.object(m, at)
}

func (p *pass) array(m *Mapping, array int) int {
	p.out = append(p.out, '[')
	at, more := p.text.First(array)
	for i := 0; more; i++ {
		p.separate()
		if at, more = p.text.Next(p.value(m.items, at)); p.refused != nil {
			return p.refuse(finding.Item(i))
		}
	}
	p.out = append(p.out, ']')
	return at
}

func (p *pass) object(m *Mapping, object int) int {
	p.out = append(p.out, '{')
	lacking := slices.Clone(m.supplied)
	at, more := p.text.First(object)
	for more {
		name, value := p.text.Member(at)
		field, isField := m.fields[string(name)]
		if !isField {
			field = renaming{key: p.text.Data[at:value], value: m.rest}
		}
		switch isWanted := isField || !m.closed && !m.reserved[strings.ToLower(string(name))]; {
		case isWanted:
			p.separate()
			p.out = append(p.out, field.key...)
			at, more = p.text.Next(p.value(field.value, value))
			lacking = slices.DeleteFunc(lacking, func(each member) bool { return isField && each.name == field.name })
		case m.refuses:
			p.refused = finding.Path{}
		default:
			at, more = p.text.Next(p.text.End(value))
		}
		if p.refused != nil {
			return p.refuse(finding.Member(string(name)))
		}
	}
	for _, each := range lacking {
		p.separate()
		p.out = append(p.out, each.text...)
	}
	p.out = append(p.out, '}')
	return at
}

// separate writes a comma, unless the container has just been opened.
func (p *pass) separate() {
	if last := p.out[len(p.out)-1]; !scan.IsContainer(last) {
		p.out = append(p.out, ',')
	}
}

// refuse ends the pass, on the way out of a container that holds a refused member.
func (p *pass) refuse(step finding.Step) int {
	p.refused = slices.Insert(p.refused, 0, step)
	return len(p.text.Data)
}

// Path rewrites the path of a fault, such as items[2].qty. A name in it may be quoted in
// brackets, or be written as it is. What the mapping does not know is left alone.
func (m *Mapping) Path(path string) string {
	var out strings.Builder
	for m != nil && path != "" {
		name, rest := m.cutStep(path)
		switch field, isField := m.fields[name]; {
		case isField && field.name != name:
			explain.WriteKey(&out, field.name)
			m = field.value
		case isField:
			out.WriteString(path[:len(path)-len(rest)])
			m = field.value
		default:
			out.WriteString(path[:len(path)-len(rest)])
			m = m.rest
		}
		path = rest
	}
	return out.String() + path
}

// cutStep returns the first name or index of a path, and the rest.
func (m *Mapping) cutStep(path string) (name, rest string) {
	if quoted, err := strconv.QuotedPrefix(path[1:]); path[0] == '[' && err == nil {
		name, _ = strconv.Unquote(quoted) // it has just been found
		return name, strings.TrimPrefix(path[1+len(quoted):], "]")
	}
	path = strings.TrimPrefix(path, ".")
	end := len(path)
	if i := strings.IndexAny(path[min(1, end):], ".["); i >= 0 {
		end = i + 1
	}
	for field := range m.fields { // a name may have dots or brackets in it
		if after, found := strings.CutPrefix(path, field); found && len(field) > end && (after == "" || after[0] == '.' || after[0] == '[') {
			end = len(field)
		}
	}
	return path[:end], path[end:]
}
