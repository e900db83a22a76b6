package shape

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// link works out what follows from a whole document: each shape's pointer, the target of each $ref
// that has none yet, and the tags of the unions.
func (s *Shape) link() {
	top := scope{base: "memory:///schema.json", draft: newestDraft}
	l := linker{named: map[string]*Shape{top.base: s}, outlying: map[string]*Shape{}}
	l.note(s, "", top)
	l.resolveAll()
	for each := range s.All() {
		each.findTag()
	}
}

// A linker collects what $ref keywords ask for, and what they may point to.
type linker struct {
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

// A scope is what a schema inherits from those around it.
type scope struct {
	// base is the URL against which references are resolved.
	base  string
	draft int
}

// note records the place, the names and the $ref of s, and of each shape within it.
func (l *linker) note(s *Shape, pointer string, in scope) {
	s.pointer, in.draft = pointer, s.draftWithin(in.draft)
	id, hasRef := s.Text("$id"), s.Keyword("$ref") != nil
	if in.draft == 4 {
		id = s.Text("id")
	}
	anchors := []string{s.Text("$anchor"), s.Text("$dynamicAnchor")}
	if id != "" && (in.draft >= 2019 || !hasRef) {
		resource, anchor := resolveURL(in.base, id) // older drafts write an anchor as "$id": "#name"
		if resource != in.base {
			in.base, l.named[resource] = resource, s
		}
		anchors = append(anchors, anchor)
	}
	for _, anchor := range anchors {
		if anchor != "" {
			l.named[in.base+"#"+anchor] = s
		}
	}
	if hasRef && s.Ref == nil {
		l.unresolved = append(l.unresolved, reference{s, in})
	}
	s.eachChild(func(at step, child **Shape) { l.note(*child, pointer+at.String(), in) })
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

func (l *linker) resolveAll() {
	for i := 0; i < len(l.unresolved); i++ { // the list grows when an outlying schema is read
		ref := l.unresolved[i]
		resource, fragment := resolveURL(ref.in.base, ref.from.Text("$ref"))
		switch target := l.named[resource]; {
		case fragment != "" && fragment[0] != '/':
			ref.from.Ref = l.named[resource+"#"+fragment]
		case target != nil:
			ref.from.Ref = l.follow(target, target.pointer+fragment, scope{resource, ref.in.draft})
		}
	}
}

// follow returns the schema at pointer, which lies within s, or nil if there is none.
func (l *linker) follow(s *Shape, pointer string, in scope) *Shape {
	if s.pointer == pointer {
		return s
	}
	var next *Shape
	s.eachChild(func(_ step, child **Shape) {
		if rest, ok := strings.CutPrefix(pointer, (*child).pointer); ok && (rest == "" || rest[0] == '/') {
			next = *child
		}
	})
	if next != nil {
		return l.follow(next, pointer, in)
	}
	if l.outlying[pointer] == nil {
		target, err := parse(lookUp(s.Document(), pointer[len(s.pointer):]), in.draft)
		if err != nil {
			return nil
		}
		l.outlying[pointer] = target
		l.note(target, pointer, in)
	}
	return l.outlying[pointer]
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
