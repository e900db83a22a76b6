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
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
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
	s = s.Resolve()
	if v.Kind() == reflect.Struct && v.Type().PkgPath() == reflect.TypeFor[schema.Fault]().PkgPath() {
		v = v.FieldByName("Value") // of a Nullable
	}
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case (kind == reflect.Slice || kind == reflect.Array) && s.Items != nil && rawjson.Kind(data) == '[':
		i := -1
		return rawjson.MapItems(data, func(item json.RawMessage) json.RawMessage {
			if i++; i >= v.Len() { // the type has written itself
				return item
			}
			return d.within(s.Items, v.Index(i), item)
		})
	case rawjson.Kind(data) != '{':
	case kind == reflect.Struct:
		members := rawjson.Parse(data)
		return d.dropFields(cmp.Or(s.Member(rawjson.Text(members.Get(s.Tag))), s), v, members).JSON()
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String && s.AdditionalProperties != nil:
		members := rawjson.Parse(data)
		for i, member := range members {
			members[i].Value = d.within(s.AdditionalProperties, v.MapIndex(reflect.ValueOf(member.Name).Convert(v.Type().Key())), member.Value)
		}
		return members.JSON()
	}
	return data
}

func (d dropper) dropFields(s *shape.Shape, v reflect.Value, members rawjson.Object) rawjson.Object {
	visible := reflect.VisibleFields(v.Type())
	for _, field := range s.Fields {
		i := slices.IndexFunc(visible, func(f reflect.StructField) bool { return f.Name == field.Go.Name && f.Type == field.Go.Type })
		member := members.Get(field.Name)
		if i < 0 || member == nil {
			continue
		}
		switch value, err := v.FieldByIndexErr(visible[i].Index); {
		case err != nil:
		case value.IsZero() && (!d.onlyNulls || string(member) == "null") && !slices.Contains(s.Required, field.Name):
			members = members.With(field.Name, nil)
		default:
			members[slices.IndexFunc(members, func(m rawjson.Member) bool { return m.Name == field.Name })].Value = d.within(field.Shape, value, member)
		}
	}
	return members
}
