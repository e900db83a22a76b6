// Package update makes a route that changes a record change only what its caller named.
//
// Each field that such a route takes has one source: the agent, a fresh read of the record, or the
// programmer's word that it is safe to omit. [NewPlan] decides which, on the schema tree, so the same
// rules hold for a Go type, an OpenAPI operation and a protobuf method.
package update

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
)

// A Style is what a route does with a field that its body lacks.
type Style int

// These are the styles.
const (
	// Replace resets it, as a PUT does.
	Replace Style = iota
	// Patch keeps it. What it does with the rest of a map that is sent is not known.
	Patch
	// MergePatch keeps it, and merges maps, by RFC 7396.
	MergePatch
	// Mask keeps what the update mask does not name, and replaces a map that it does.
	Mask
)

// A Declaration is what is known of an update at start-up. Its shapes and paths have the route's own names.
type Declaration struct {
	// Route and Read are the methods and paths of the write and of the read before it, which may be empty.
	Route, Read string
	Style       Style
	Input       *shape.Shape
	// Body names the field that is the whole body. If it is empty, the body is all that is not among Parameters.
	Body string
	// Parameters are the paths of the fields that go into the write's URL or headers, and Keys of those
	// that the read's path needs.
	Parameters, Keys []string
	// Documented reports that Input comes from a document, and so lists all that the route takes.
	Documented bool
	// Record is what the read gives, by a document, or nil. Result is the write's own reply.
	Record, Result *shape.Shape
	// SafeToOmit has the paths that the programmer has declared. AllSafeToOmit stands for every field.
	SafeToOmit    []string
	AllSafeToOmit bool
}

// A Plan says where each field of an update comes from. It is safe for concurrent use.
type Plan struct {
	Declaration
	// These have the shapes of fields. Any field that is in neither comes from the agent if the
	// agent names it, and otherwise from the read.
	safeToOmit, fromAgent map[*shape.Shape]bool
	// unread has those of fromAgent that a document says the read does not give, so that there is nothing to merge them into.
	unread map[*shape.Shape]bool
}

// NewPlan fails if some field has no source, so that a call could reset it.
func NewPlan(d Declaration) (*Plan, error) {
	p := &Plan{Declaration: d, safeToOmit: map[*shape.Shape]bool{}, fromAgent: map[*shape.Shape]bool{}, unread: map[*shape.Shape]bool{}}
	for _, path := range d.SafeToOmit {
		inResult := strings.TrimPrefix(path, d.Body+".")
		named := slices.Concat(fieldsAt(d.Input, path), fieldsAt(d.Result, inResult), fieldsAt(d.Record, inResult))
		if len(named) == 0 {
			return nil, fmt.Errorf("SafeToOmit: the path %q names no field%s", path, suggestion(d.Input, path))
		}
		for _, field := range named {
			p.safeToOmit[field] = true
		}
	}
	c := checker{Plan: p, seen: map[visit]bool{}}
	c.checkBody()
	return p, c.error()
}

// IsPatch reports whether the agent names only what is to change, so that an absent field and a null one differ.
func (p *Plan) IsPatch() bool { return p.Style != Replace || p.reads() }

func (p *Plan) reads() bool { return p.Read != "" }

// body returns the shape of the body, or nil if a rule has left it out.
func (p *Plan) body() *shape.Shape {
	if p.Body == "" {
		return p.Input
	}
	return p.Input.Field(p.Body)
}

// inBody reports whether the field at a path is a part of the body, and of nothing else.
func (p *Plan) inBody(path string) bool {
	top, _, _ := strings.Cut(path, ".")
	if slices.Contains(p.Parameters, path) || slices.Contains(p.Parameters, top) {
		return false
	}
	return p.Body == "" || path == p.Body || strings.HasPrefix(path, p.Body+".")
}

// isNamedSafeToOmit reports whether the programmer has named this very path, and not only a field around it.
func (p *Plan) isNamedSafeToOmit(path string) bool {
	return slices.ContainsFunc(p.SafeToOmit, func(named string) bool {
		named = strings.ReplaceAll(named, "[].", ".")
		return named == path || p.Body+"."+named == path
	})
}

// IsFromRecord reports whether the field at a path is sent as it was read, if the agent does not give it.
func (p *Plan) IsFromRecord(path string) bool { return p != nil && p.reads() && p.inBody(path) }

// fieldsAt returns the shapes of the fields that a path names, hidden or not. As in a rule, a path passes through lists, maps and unions.
func fieldsAt(s *shape.Shape, path string) (found []*shape.Shape) {
	if s == nil {
		return nil
	}
	path = strings.ReplaceAll(path, "[].", ".")
	for _, object := range s.Held() {
		for _, field := range allFields(object) {
			if rest, isWithin := strings.CutPrefix(path, field.Name+"."); isWithin {
				found = append(found, fieldsAt(field.Shape, rest)...)
			} else if field.Name == path {
				found = append(found, field.Shape)
			}
		}
	}
	return found
}

func suggestion(input *shape.Shape, path string) string {
	var paths []string
	for at, object := range input.Walk() {
		for _, field := range allFields(object) {
			paths = append(paths, fieldpath.Of(at, field.Name))
		}
	}
	if meant := schemaimpl.Closest(path, paths); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return "; use its JSON name in the route's own input"
}
