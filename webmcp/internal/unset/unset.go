// Package unset leaves out of a Go value's JSON the optional fields that the program did not set, at any depth.
package unset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// DropZeros drops each optional field whose Go value is zero, so that a handler gets its default, or a
// Nullable that is not present. The data is the JSON of value.
func DropZeros(s *shape.Shape, value any, data json.RawMessage) json.RawMessage {
	return dropper{}.within(s, reflect.ValueOf(value), data)
}

// DropNulls is like [DropZeros], but drops only the fields that were written as null, which a route would read as "clear it".
func DropNulls(s *shape.Shape, value any, data json.RawMessage) json.RawMessage {
	if !bytes.Contains(data, []byte("null")) {
		return data
	}
	return dropper{onlyNulls: true}.within(s, reflect.ValueOf(value), data)
}

type dropper struct{ onlyNulls bool }

func (d dropper) within(s *shape.Shape, v reflect.Value, data json.RawMessage) json.RawMessage {
	s, _ = s.NonNull()
	for s.Ref != nil {
		s = s.Ref
	}
	if v.Kind() == reflect.Struct && v.Type().PkgPath() == reflect.TypeFor[schema.Fault]().PkgPath() {
		v = v.FieldByName("Value") // of a Nullable
	}
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	var items []json.RawMessage
	var members map[string]json.RawMessage
	switch kind := v.Kind(); {
	case (kind == reflect.Slice || kind == reflect.Array) && s.Items != nil && json.Unmarshal(data, &items) == nil && len(items) == v.Len():
		for i := range items {
			items[i] = d.within(s.Items, v.Index(i), items[i])
		}
		data, _ = json.Marshal(items) // they came from JSON
	case kind == reflect.Struct && json.Unmarshal(data, &members) == nil && members != nil:
		d.dropFields(branchOf(s, members), v, members)
		data, _ = json.Marshal(members)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String && s.Others != nil && json.Unmarshal(data, &members) == nil:
		for key, value := range v.Seq2() {
			if member, written := members[key.String()]; written {
				members[key.String()] = d.within(s.Others, value, member)
			}
		}
		data, _ = json.Marshal(members)
	}
	return data
}

// branchOf returns the member of a union whose tag the object has, or else s.
func branchOf(s *shape.Shape, members map[string]json.RawMessage) *shape.Shape {
	var name string
	_ = json.Unmarshal(members[s.Tag], &name) // there may be no tag
	return cmp.Or(s.Member(name), s)
}

func (d dropper) dropFields(s *shape.Shape, v reflect.Value, members map[string]json.RawMessage) {
	visible := reflect.VisibleFields(v.Type())
	for _, field := range s.Fields {
		i := slices.IndexFunc(visible, func(f reflect.StructField) bool { return f.Name == field.Go.Name && f.Type == field.Go.Type })
		member, written := members[field.Name]
		if i < 0 || !written {
			continue
		}
		switch value, err := v.FieldByIndexErr(visible[i].Index); {
		case err != nil:
		case value.IsZero() && (!d.onlyNulls || string(member) == "null") && !slices.Contains(s.Required, field.Name):
			delete(members, field.Name)
		default:
			members[field.Name] = d.within(field.Shape, value, member)
		}
	}
}
