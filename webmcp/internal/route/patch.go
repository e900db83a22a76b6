package route

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// IsPatch reports whether the agent's body names only what is to change, so that an absent
// field and a null one mean different things.
func (m *Mapping) IsPatch() bool {
	return m.Body != nil && (m.Merge != nil || m.Method == http.MethodPatch || m.HasMask || m.nullClears())
}

// nullClears reports whether the body is a JSON merge patch, in which null clears any optional field.
func (m *Mapping) nullClears() bool {
	return m.Merge != nil || strings.Contains(m.Body.MediaType, "merge-patch")
}

// MayResetFields reports whether the request replaces a whole record with a body that may lack some of its fields.
func (m *Mapping) MayResetFields(input *shape.Shape) bool {
	if m.Method != http.MethodPut || m.Body == nil || m.Body.isFile || m.IsPatch() {
		return false
	}
	body := m.Body.shapeIn(input)
	return slices.ContainsFunc(body.Fields, func(field shape.Field) bool {
		return m.inBody(within(m.Body.Field, field.Name)) && !slices.Contains(body.Required, field.Name)
	})
}

// Unread returns the paths of the fields that the body takes and that, by its document, the read does not give.
func (m *Mapping) Unread(input *shape.Shape) (paths []string) {
	var compare func(takes, gives *shape.Shape, path string)
	compare = func(takes, gives *shape.Shape, path string) {
		takes, _ = takes.NonNull() // and not through $ref, which may lead back here
		gives = valueOf(gives)
		for _, field := range takes.Fields {
			switch at, given := within(path, field.Name), gives.Field(field.Name); {
			case !m.inBody(at) || field.Shape.Secret || gives.Fields == nil:
			case given != nil:
				compare(field.Shape, given, at)
			case !slices.Contains(takes.Required, field.Name):
				paths = append(paths, at)
			}
		}
		if takes.Items != nil && gives.Items != nil {
			compare(takes.Items, gives.Items, path)
		}
	}
	if m.Merge != nil && m.Merge.Gives != nil {
		compare(m.Body.shapeIn(input), m.Merge.Gives, m.Body.Field)
	}
	return paths
}

// IsFromRecord reports whether the field at a dotted path is sent as it was read, if the agent does not give it.
func (m *Mapping) IsFromRecord(object *shape.Shape, path string) bool {
	name := path[strings.LastIndexByte(path, '.')+1:]
	return m.Merge != nil && m.inBody(path) && !m.Merge.isSecret(name, mask.At(object).Member(name))
}

// PatchSchema returns the schema of an input whose body is a patch. The body has no defaults,
// which would overwrite what the agent left alone. If it is merged into a record, nothing that
// the record can supply is required, and null clears a field that is optional.
func (m *Mapping) PatchSchema(input *shape.Shape) *shape.Shape {
	patch := input.Clone()
	m.makePatch(patch, "")
	return patch.Prune().Freeze()
}

// inBody reports whether the field at a dotted path is a part of the body, and of nothing else.
func (m *Mapping) inBody(path string) bool {
	top, _, _ := strings.Cut(path, ".")
	if slices.ContainsFunc(m.Parameters, func(p Parameter) bool { return p.Field == path || p.Field == top }) {
		return false
	}
	return m.Body.Field == "" || path == m.Body.Field || strings.HasPrefix(path, m.Body.Field+".")
}

// makePatch edits the shape of the value at a dotted path.
func (m *Mapping) makePatch(s *shape.Shape, path string) {
	if s.Ref != nil && path == m.Body.Field {
		s.Unshare()
		*s = *s.Ref
	}
	if files.Is(s) || path != "" && !m.inBody(path) {
		return
	}
	s.Default = nil
	for i, field := range s.Fields {
		at := within(path, field.Name)
		m.makePatch(field.Shape, at)
		if m.nullClears() && m.inBody(at) && at != m.Body.Field && !s.Requires(field.Name) && !wouldEraseHidden(field.Shape) {
			s.Fields[i].Shape = orNull(field.Shape)
		}
	}
	if inner, isNullable := s.NonNull(); isNullable {
		m.makePatch(inner, path)
	}
	for i := 0; i < len(s.Members) && m.Merge != nil; i++ {
		member := s.Members[i].Shape
		required := slices.Clone(member.Required) // it stays so, since the record may hold another member
		m.makePatch(member, path)
		member.Required = required
	}
	if s.Others != nil && !s.Others.Never && m.nullClears() {
		m.makePatch(s.Others, within(path, "*"))
		s.Others = orNull(s.Others)
	}
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool {
		at, field := within(path, name), s.Field(name)
		return m.IsFromRecord(s, at) && at != m.Body.Field && field != nil && !files.In(field)
	})
}

func orNull(s *shape.Shape) *shape.Shape {
	if s.IsUntyped() {
		return s
	}
	return s.OrNull()
}

func within(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// Uncleared returns a fault for each field of a patch that the agent tried to clear, and that
// cannot be. A repair has taken each for absent, which the route would read as "leave it".
// Both shapes describe the input: published, like the JSON, by the agent's names, and own, like the faults, by the route's.
func (m *Mapping) Uncleared(published, own *shape.Shape, sent, checked json.RawMessage) []schema.Fault {
	var faults []schema.Fault
	var compare func(s *shape.Shape, path string, sent, checked json.RawMessage)
	compare = func(s *shape.Shape, path string, sent, checked json.RawMessage) {
		kept := rawjson.Parse(checked)
		for _, member := range rawjson.Parse(sent) {
			fields := memberFor(sent, valueOf(s)).Fields
			i := slices.IndexFunc(fields, func(f shape.Field) bool { return f.Name == member.Name })
			if i < 0 {
				continue
			}
			switch at, field := within(path, cmp.Or(fields[i].Original, member.Name)), fields[i].Shape; {
			case !m.inBody(at):
			case rawjson.IsAbsent(member.Value) && wouldEraseHidden(fieldAt(own, at)):
				faults = append(faults, schema.Fault{Path: at, Message: "cannot be cleared, since it holds more than this tool shows; change its fields one by one"})
			case kept.Get(member.Name) == nil:
				faults = append(faults, schema.Fault{Path: at, Message: "cannot be cleared; give it a value, or leave it out to keep the one that it has"})
			default:
				compare(field, at, member.Value, kept.Get(member.Name))
			}
		}
	}
	compare(published, "", sent, checked)
	return faults
}

// wouldEraseHidden reports whether clearing an object would erase a field that a rule has left out.
func wouldEraseHidden(object *shape.Shape) bool {
	return object != nil && valueOf(object).Fields != nil && hidesFields(object)
}
