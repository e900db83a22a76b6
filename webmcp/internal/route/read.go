package route

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Read is the request for the record that an update is merged into.
type Read struct {
	*Mapping
	// Record is what a document says that it gives, or nil.
	Record *shape.Shape
}

// Reads is what a document says of the reads that an update could use.
type Reads struct {
	// SamePath is the GET of the update's own path, or nil. It is used with no option if it shares a field with the body.
	SamePath    *Read
	SharesField bool
	// RecordAt returns what the GET of a path gives, or nil.
	RecordAt func(path string) *shape.Shape
}

// chooseRead sets the read that the options name, or else the one that the document has.
func (m *Mapping) chooseRead(o *Options, input *shape.Shape) (err error) {
	switch offered := m.Reads.SamePath; {
	case o.MergeFrom != "":
		m.Read, err = m.readOf(o.MergeFrom, input)
	case offered != nil && !o.AllSafeToOmit && !m.isListAction() && (m.Reads.SharesField || o.ReadReply != nil):
		m.Read = offered
	}
	if m.Read == nil {
		return err
	}
	if o.ReadReply != nil { // the document describes the envelope, and not what is taken out of it
		m.Read.Record = nil
	}
	m.Read.IgnoresOtherFields, m.Read.Protocol = true, m.Protocol
	m.Read.index(&Options{})
	return nil
}

// isListAction reports whether a PUT acts on a list, as one that adds a member does, and so replaces no record.
func (m *Mapping) isListAction() bool {
	offered := m.Reads.SamePath
	return offered != nil && offered.Record != nil && offered.Record.Resolve().Kind() == "array"
}

// readOf returns the read of a pattern, which names fields of the same input.
func (m *Mapping) readOf(pattern string, input *shape.Shape) (*Read, error) {
	read, _, err := parsePattern(pattern, input)
	isObject := func(s *shape.Shape) bool { return s.Kind() == "object" }
	switch {
	case err != nil:
		return nil, fmt.Errorf("MergeFrom: %w", err)
	case read.Method != http.MethodGet:
		return nil, fmt.Errorf(`MergeFrom: the route %q is not a read; write one as in "GET /api/tasks/{id}"`, pattern)
	case m.Body == nil || m.Body.isFile || !slices.ContainsFunc(m.Body.shapeIn(input).Alternatives(nil), isObject):
		return nil, errors.New("MergeFrom merges the fields of a body into a record, and this route's body is not an object; remove the option")
	}
	for _, p := range m.Parameters {
		if p.In == InHeader && !strings.HasPrefix(strings.ToLower(p.Name), "if-") {
			read.Parameters = append(read.Parameters, p)
		}
	}
	if m.Reads.RecordAt == nil {
		return &Read{Mapping: read}, nil
	}
	return &Read{read, m.Reads.RecordAt(read.Path)}, nil
}

// Template returns a path with {} for each parameter, so that it can be compared with another.
func Template(path string) string { return placeholder.ReplaceAllString(path, "{}") }

// isRecord reports whether a read's response is one that a change can be merged into. A reply that
// has none of the body's fields may be a failure, or have the record wrapped in another object.
// Merging into either would wipe it.
func (m *Mapping) isRecord(read *Response, input *shape.Shape) bool {
	whole, mustHaveField := &shape.Shape{}, false
	for _, body := range m.Body.shapeIn(input).Alternatives(nil) {
		whole.Role, whole.Fields = cmp.Or(whole.Role, body.Role), slices.Concat(whole.Fields, body.Fields, body.Hidden)
		mustHaveField = mustHaveField || slices.ContainsFunc(body.Fields, func(field shape.Field) bool {
			return body.Requires(field.Name) && !field.Shape.Secret && !files.In(field.Shape) && (m.Body.Field != "" || !m.placed[field.Name])
		})
	}
	showsFailure := signsIn(read.Body, &shape.Shape{}) != noSigns
	isWrapped := wraps(read.Body, whole, maxWrappers)
	for name := range rawjson.Members(read.Body) {
		// An envelope's status or message may share its name with a field of the record.
		mayBeEnvelope := showsFailure && isPartOfSigns(name) || isWrapped && memberKinds[fold(string(name))] != dataMember
		if !mayBeEnvelope && fieldFor(whole, name) >= 0 {
			return true
		}
	}
	isRespelled := slices.ContainsFunc(whole.Fields, func(field shape.Field) bool { return isElsewhere(field.Name, read.Body, true) })
	return rawjson.Kind(read.Body) == '{' && !showsFailure && !mustHaveField && !isWrapped && !isRespelled
}

// maxWrappers is how many objects an envelope is searched through, as in {"data":{"task":{…}}}.
const maxWrappers = 3

// wraps reports whether an object has a field of the record inside a member that is not one.
func wraps(object []byte, record *shape.Shape, depth int) bool {
	for name, member := range rawjson.Members(object) {
		if depth == 0 || fieldFor(record, name) >= 0 {
			continue
		}
		for inner := range rawjson.Members(member) {
			if fieldFor(record, inner) >= 0 {
				return true
			}
		}
		if wraps(member, record, depth-1) {
			return true
		}
	}
	return false
}
