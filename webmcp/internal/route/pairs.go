package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A query or a form repeats an object's name for each value inside it, so a long key over a
// long list would make a request far larger than its input. The names may take this much room.
const (
	nameBytesPerInputByte = 16
	spareNameBytes        = 64 << 10
)

// pairs writes a value for a query or a form.
func (d *draft) pairs(p Parameter, value json.RawMessage) []pair {
	names, parts := partsOf(value)
	switch {
	case rawjson.IsAbsent(value):
		return nil
	case p.Style == AsJSON:
		return []pair{{p.Name, jsonOf(value)}}
	case p.Style == FieldMask:
		return []pair{{p.Name, strings.ToLower(capital.ReplaceAllString(rawjson.Text(value), "_$0"))}}
	case p.Style == Brackets || p.Style == Dotted:
		return d.nestedPairs(p, value)
	case p.Style == Repeated && value[0] != '[':
		return []pair{{p.Name, rawjson.Text(value)}}
	case p.Style == Repeated:
		var all []pair
		for _, part := range parts {
			all = append(all, d.pairs(p, part)...)
		}
		return all
	case !p.Explode:
		return []pair{{p.Name, strings.Join(Words(value), p.delimiter())}}
	}
	var all []pair
	for i, part := range parts {
		if names == nil {
			all = append(all, pair{p.Name, rawjson.Text(part)})
		} else {
			all = append(all, d.nestedPairs(Parameter{Field: p.Field, Name: names[i]}, part)...)
		}
	}
	return all
}

func (d *draft) nestedPairs(p Parameter, value json.RawMessage) []pair {
	d.nameRoom -= len(p.Name)
	if d.nameRoom < 0 {
		d.refuse(p.Field, fmt.Sprintf("has keys so long that the request would pass the limit of %d times the input's size; use shorter ones", nameBytesPerInputByte))
		return nil
	}
	container := cmp.Or(p.shape, &shape.Shape{}).Resolve()
	if container.Role == shape.Struct { // grpc-gateway reads it as one JSON value, and ignores names below it
		return []pair{{p.Name, jsonOf(value)}}
	}
	if value[0] != '[' && value[0] != '{' {
		return []pair{{p.Name, rawjson.Text(value)}}
	}
	var all []pair
	names, parts := partsOf(value)
	for i := 0; i < len(parts) && d.nameRoom >= 0; i++ {
		inner, part := p, parts[i]
		inner.shape = cmp.Or(container.Items, container.AdditionalProperties)
		switch {
		case names != nil:
			field := fieldIn(container, names[i])
			if isCheckbox(field) && d.omitsFalse(p.Field) && string(part) == "false" {
				continue
			}
			inner.shape = cmp.Or(field.Shape, inner.shape)
			isMap := container.Fields == nil && container.AdditionalProperties != nil
			if p.Style == Dotted && !isMap {
				inner.Name += "." + names[i]
			} else {
				inner.Name += "[" + cmp.Or(tagName(field, "form"), names[i]) + "]"
			}
		case part[0] == '[' || part[0] == '{':
			inner.Name += "[" + strconv.Itoa(i) + "]"
		}
		all = append(all, d.nestedPairs(inner, part)...)
	}
	return all
}

// fieldIn returns a field of an object, or of one of a union's members. It is zero if there is none.
func fieldIn(object *shape.Shape, name string) shape.Field {
	for _, each := range append([]*shape.Shape{object}, object.AnyOf...) {
		for _, field := range slices.Concat(each.Fields, each.Hidden) {
			if field.Name == name {
				return field
			}
		}
	}
	return shape.Field{}
}

// tagName returns the name that a tag of gin's or echo's gives a field, or "".
func tagName(field shape.Field, key string) string {
	name, _, _ := strings.Cut(field.Tag.Get(key), ",")
	if name == "-" {
		return ""
	}
	return name
}

func isCheckbox(field shape.Field) bool {
	return field.Go.Type != nil && field.Go.Type.Kind() == reflect.Bool
}
