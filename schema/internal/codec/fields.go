package codec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Field is a struct field that encoding/json reads and writes.
type Field struct {
	// StructField's Index is the path from the outermost struct.
	reflect.StructField
	// Owner is the struct that declares the field.
	Owner    reflect.Type
	JSONName string
	// Via lists the embedded structs that promote the field, outermost first.
	Via []reflect.StructField

	namedByTag bool
	options    []string
}

// Has reports whether the field's json tag has an option, such as "string".
func (f Field) Has(option string) bool { return slices.Contains(f.options, option) }

// Omittable reports whether the field is left out when it is empty or zero.
func (f Field) Omittable() bool { return f.Has("omitempty") || f.Has("omitzero") }

// ViaPointer reports whether the field is promoted from an embedded pointer.
func (f Field) ViaPointer() bool {
	return slices.ContainsFunc(f.Via, func(e reflect.StructField) bool { return e.Type.Kind() == reflect.Pointer })
}

var fieldsByType sync.Map // reflect.Type → []Field

// Fields lists a struct's fields in declared order, by encoding/json's rules: of those with
// one name the shallowest wins, then the one named by a tag, and a tie hides them all.
// The list is shared, and must not be changed.
func Fields(t reflect.Type) []Field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]Field)
	}
	all := collectFields(t, nil, nil)
	var visible []Field
	for i, f := range all {
		wins := true
		for j := range all {
			if other := &all[j]; i != j && other.JSONName == f.JSONName {
				deeper := len(other.Index) - len(f.Index)
				wins = wins && (deeper > 0 || deeper == 0 && f.namedByTag && !other.namedByTag)
			}
		}
		if wins {
			visible = append(visible, f)
		}
	}
	fieldsByType.Store(t, visible)
	return visible
}

func collectFields(t reflect.Type, index []int, via []reflect.StructField) []Field {
	var fields []Field
	for sf := range t.Fields() {
		tag := sf.Tag.Get("json")
		embedsStruct := sf.Anonymous && Deref(sf.Type).Kind() == reflect.Struct
		if tag == "-" || !sf.IsExported() && !embedsStruct {
			continue
		}
		parts := strings.Split(tag, ",")
		sf.Index = slices.Concat(index, sf.Index)
		if !embedsStruct || parts[0] != "" {
			fields = append(fields, Field{
				StructField: sf, Owner: t, JSONName: cmp.Or(parts[0], sf.Name), Via: via,
				namedByTag: parts[0] != "", options: parts[1:],
			})
			continue
		}
		embedsItself := slices.ContainsFunc(via, func(e reflect.StructField) bool { return Deref(e.Type) == Deref(sf.Type) })
		if !embedsItself {
			fields = append(fields, collectFields(Deref(sf.Type), sf.Index, append(slices.Clone(via), sf))...)
		}
	}
	return fields
}

// IsSameField reports whether two struct fields are declared alike, however each was reached.
func IsSameField(a, b reflect.StructField) bool {
	return a.Name == b.Name && a.Type == b.Type && a.Tag == b.Tag && a.Offset == b.Offset
}
