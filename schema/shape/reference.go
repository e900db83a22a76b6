package shape

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// references collects what $ref keywords ask for and what they may point to.
type references struct {
	// named holds the document and each schema with an $id or an anchor, by absolute URL.
	named      map[string]*Shape
	unresolved []reference
	// outlying holds schemas that stand under no known keyword, by pointer.
	outlying map[string]*Shape
}

type reference struct {
	from *Shape
	in   scope
}

func (r *references) name(url string, s *Shape) {
	if r.named == nil {
		r.named, r.outlying = map[string]*Shape{}, map[string]*Shape{}
	}
	r.named[url] = s
}

// noteReferences records the names and the $ref of s, and returns the scope inside it.
func (r *references) noteReferences(s *Shape, in scope) scope {
	id, hasRef := s.text("$id"), s.Keyword("$ref") != nil
	if in.draft == 4 {
		id = s.text("id")
	}
	anchors := []string{s.text("$anchor"), s.text("$dynamicAnchor")}
	if id != "" && (in.draft >= 2019 || !hasRef) {
		resource, anchor := resolveURL(in.base, id) // older drafts write an anchor as "$id": "#name"
		if resource != in.base {
			in.base = resource
			r.name(resource, s)
		}
		anchors = append(anchors, anchor)
	}
	for _, anchor := range anchors {
		if anchor != "" {
			r.name(in.base+"#"+anchor, s)
		}
	}
	if hasRef {
		r.unresolved = append(r.unresolved, reference{s, in})
	}
	return in
}

// resolveURL makes ref absolute, and splits off its fragment.
func resolveURL(base, ref string) (resource, fragment string) {
	ref, fragment, _ = strings.Cut(ref, "#")
	fragment, err := url.PathUnescape(fragment)
	if err != nil {
		return "", ""
	}
	if ref == "" {
		return base, fragment
	}
	from, err := url.Parse(base)
	if err != nil {
		return "", ""
	}
	to, err := from.Parse(ref)
	if err != nil {
		return "", ""
	}
	return to.String(), fragment
}

func (p *parser) resolveAll() {
	for i := 0; i < len(p.unresolved); i++ { // the list grows when an outlying schema is read
		ref := p.unresolved[i]
		resource, fragment := resolveURL(ref.in.base, ref.from.text("$ref"))
		switch target := p.named[resource]; {
		case fragment != "" && fragment[0] != '/':
			ref.from.Ref = p.named[resource+"#"+fragment]
		case target != nil:
			ref.from.Ref = p.follow(target, target.pointer+fragment, scope{resource, ref.in.draft})
		}
	}
}

// follow returns the schema at pointer, which lies within s, or nil if there is none.
func (p *parser) follow(s *Shape, pointer string, in scope) *Shape {
	if s.pointer == pointer {
		return s
	}
	for _, k := range s.keywords {
		for i := range k.children {
			child := k.children[i].Shape
			if rest, ok := strings.CutPrefix(pointer, child.pointer); ok && (rest == "" || rest[0] == '/') {
				return p.follow(child, pointer, in)
			}
		}
	}
	if p.outlying[pointer] == nil {
		target, err := p.parse(lookUp(s.source, pointer[len(s.pointer):]), pointer)
		if err != nil {
			return nil
		}
		p.outlying[pointer] = target
		p.interpret(target, in)
	}
	return p.outlying[pointer]
}

// lookUp returns the JSON at pointer within value, or nil.
func lookUp(value json.RawMessage, pointer string) json.RawMessage {
	for token := range jsontext.Pointer(pointer).Tokens() {
		var members map[string]json.RawMessage
		var items []json.RawMessage
		index, err := strconv.Atoi(token)
		switch {
		case json.Unmarshal(value, &members) == nil:
			value = members[token]
		case err == nil && json.Unmarshal(value, &items) == nil && 0 <= index && index < len(items):
			value = items[index]
		default:
			return nil
		}
	}
	return value
}
