package schema

import (
	"reflect"
	"slices"
	"strings"
)

// A field is a struct field that encoding/json reads and writes.
type field struct {
	reflect.StructField // Index is the path from the outermost struct

	owner   reflect.Type // the struct that declares it
	name    string       // in JSON
	named   bool         // by its tag
	options []string
	via     []reflect.StructField // the embedded structs that promote it
}

func (f field) has(option string) bool { return slices.Contains(f.options, option) }

func (f field) viaPointer() bool {
	return slices.ContainsFunc(f.via, func(e reflect.StructField) bool { return e.Type.Kind() == reflect.Pointer })
}

// jsonFields lists t's fields in declared order by encoding/json's rules: of
// those with one name the shallowest wins, then the one named by a tag, and a tie
// hides them all.
func jsonFields(t reflect.Type) []field {
	all := collectFields(t, nil, nil)
	var visible []field
	for i, f := range all {
		wins := true
		for j, rival := range all {
			if i != j && rival.name == f.name {
				deeper := len(rival.Index) - len(f.Index)
				wins = wins && (deeper > 0 || deeper == 0 && f.named && !rival.named)
			}
		}
		if wins {
			visible = append(visible, f)
		}
	}
	return visible
}

func collectFields(t reflect.Type, index []int, via []reflect.StructField) []field {
	var fields []field
	for sf := range t.Fields() {
		tag := sf.Tag.Get("json")
		embedsStruct := sf.Anonymous && deref(sf.Type).Kind() == reflect.Struct
		if tag == "-" || !sf.IsExported() && !embedsStruct {
			continue
		}
		parts := strings.Split(tag, ",")
		sf.Index = slices.Concat(index, sf.Index)
		if embedsStruct && parts[0] == "" {
			again := func(e reflect.StructField) bool { return deref(e.Type) == deref(sf.Type) }
			if !slices.ContainsFunc(via, again) {
				fields = append(fields, collectFields(deref(sf.Type), sf.Index, append(slices.Clone(via), sf))...)
			}
			continue
		}
		f := field{StructField: sf, owner: t, name: parts[0], named: parts[0] != "", options: parts[1:], via: via}
		if !f.named {
			f.name = sf.Name
		}
		fields = append(fields, f)
	}
	return fields
}
