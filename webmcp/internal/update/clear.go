package update

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// Uncleared returns a fault for each field of a patch that the agent tried to clear, and that
// cannot be. A repair has taken each for absent, which the route would read as "leave it".
// The shape and the JSON have the agent's names, and the faults the route's.
func (p *Plan) Uncleared(published *shape.Shape, sent, checked json.RawMessage) (faults []schema.Fault) {
	var compare func(s *shape.Shape, path string, sent, checked json.RawMessage)
	compare = func(s *shape.Shape, path string, sent, checked json.RawMessage) {
		s = branchFor(s.Resolve(), checked)
		kept := rawjson.Index(checked)
		for name, value := range rawjson.Members(sent) {
			i := slices.IndexFunc(s.Fields, func(f shape.Field) bool { return f.Name == string(name) })
			if i < 0 {
				if entry := kept[string(name)]; valuesOf(s) != nil && rawjson.Kind(entry) == '{' {
					compare(valuesOf(s), path+"."+string(name), value, entry)
				}
				continue
			}
			field := s.Fields[i]
			switch at := strings.TrimPrefix(path+"."+cmp.Or(field.Original, field.Name), "."); {
			case !p.inBody(at):
			case rawjson.IsAbsent(value) && slices.ContainsFunc(fieldsAt(p.Input, at), hidesFields):
				faults = append(faults, schema.Fault{Path: at, Message: "cannot be cleared, since it holds more than this tool shows; change its fields one by one"})
			case kept[field.Name] == nil:
				faults = append(faults, schema.Fault{Path: at, Message: "cannot be cleared; give it a value, or leave it out to keep the one that it has"})
			case rawjson.Kind(value) == '{':
				compare(field.Shape, at, value, kept[field.Name])
			}
		}
	}
	if p.IsPatch() && bytes.Contains(sent, []byte("null")) {
		compare(published, "", sent, checked)
	}
	return faults
}

// cleared returns what to send for a field that the agent has cleared. Leaving it out would not do for a
// route that decodes the body onto its row. Nor would null, which encoding/json ignores unless the field can be nil.
func cleared(field shape.Field) json.RawMessage {
	s, nullable := field.Shape.NonNull()
	t := field.Go.Type
	if t == nil || nullable || s.ConvertedFrom != nil || slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, t.Kind()) {
		return json.RawMessage("null")
	}
	if s = s.Resolve(); s.Fields != nil && s.GoType == nil {
		var members rawjson.Object
		for _, inner := range s.Fields {
			members = append(members, rawjson.Member{Name: inner.Name, Value: cleared(inner)})
		}
		return members.JSON()
	}
	zero, err := json.Marshal(reflect.New(t).Interface())
	switch {
	case err != nil:
		return json.RawMessage("null")
	case s.Kind() == "string" && zero[0] != '"' && zero[0] != 'n': // as with json:",string"
		return shape.JSON(string(zero))
	}
	return zero
}

// A removal is a value of the record that the agent has cleared or removed.
type removal struct {
	path []string
	old  json.RawMessage
}

// Kept returns the paths of the values that were to be cleared or removed, and that the write's reply still shows.
func (m Merged) Kept(reply json.RawMessage) (paths []string) {
	objects := map[string]map[string]json.RawMessage{} // each is indexed once
	var lookUp func(path []string) json.RawMessage
	lookUp = func(path []string) json.RawMessage {
		if len(path) == 0 {
			return reply
		}
		outer := path[:len(path)-1]
		key := strings.Join(outer, "\x00") + strconv.Itoa(len(outer))
		if objects[key] == nil {
			objects[key] = rawjson.Index(lookUp(outer))
		}
		return objects[key][path[len(path)-1]]
	}
	for _, each := range m.removals {
		if now := lookUp(each.path); !rawjson.IsBlank(now) && canonical(now) == canonical(each.old) {
			paths = append(paths, strings.Join(each.path, "."))
		}
	}
	return paths
}
