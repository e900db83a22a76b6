package mask

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Fields holds the JSON names that a program has declared, and says which are secret.
// Any other name in a document is data, such as the key of a map.
type Fields struct {
	declared map[string]bool
	secret   map[string]bool // in lower case
}

// NewFields returns the fields of some shapes, of which those named in secrets are secret.
func NewFields(secrets []string, shapes ...*shape.Shape) *Fields {
	f := &Fields{declared: map[string]bool{}, secret: map[string]bool{}}
	for _, name := range secrets {
		f.secret[strings.ToLower(name)] = true
	}
	for _, root := range shapes {
		for s := range root.All() {
			for _, field := range s.Fields {
				f.declared[field.Name] = true
			}
		}
	}
	return f
}

// HoldsInterface reports whether a value of type t may have an interface in it. No schema
// can say which fields are behind one; see [Masker.DeclareIn].
func HoldsInterface(t reflect.Type) bool { return holdsInterface(t, map[reflect.Type]bool{}) }

func holdsInterface(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsInterface(t.Elem(), seen)
	case reflect.Struct:
		for _, i := range structOf(t).encoded {
			if holdsInterface(t.Field(i).Type, seen) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Interface
}

// DeclareIn declares the fields of every struct that value holds. Besides those that are tagged,
// the secret ones are those that secretsOf names for the type of a value behind an interface.
func (m *Masker) DeclareIn(value any, secretsOf func(reflect.Type) []string) {
	d := declarer{m, secretsOf, map[visit]bool{}}
	d.declareIn(reflect.ValueOf(&value).Elem())
}

type declarer struct {
	*Masker
	secretsOf func(reflect.Type) []string
	seen      map[visit]bool
}

// A visit identifies a pointer, map or slice, so that a cycle is followed only once. With a
// length of -1, it stands for a type that has been met behind an interface.
type visit struct {
	t       reflect.Type
	address uintptr
	length  int
}

func (d declarer) declareIn(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if v.IsNil() || isScalar(v.Elem().Type()) {
			return
		}
		if held := (visit{t: v.Elem().Type(), length: -1}); !d.seen[held] {
			d.seen[held] = true
			d.Declare(NewFields(d.secretsOf(held.t)))
		}
		d.declareIn(v.Elem())
	case reflect.Struct:
		info := structOf(v.Type())
		d.Declare(info.fields)
		for _, i := range info.encoded {
			d.declareIn(v.Field(i))
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		if isScalar(v.Type().Elem()) || !isFirstVisit(v, d.seen) {
			return
		}
		if v.Kind() == reflect.Pointer {
			d.declareIn(v.Elem())
			return
		}
		for _, item := range v.Seq2() {
			d.declareIn(item)
		}
	}
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

func isFirstVisit(v reflect.Value, seen map[visit]bool) bool {
	if v.Kind() == reflect.Array {
		return true
	}
	this := visit{t: v.Type(), address: v.Pointer()}
	if v.Kind() == reflect.Slice {
		this.length = v.Len()
	}
	first := !seen[this]
	seen[this] = true
	return first
}

type structInfo struct {
	fields  *Fields
	encoded []int // the indexes of the fields that JSON sees
}

var structs sync.Map // reflect.Type → *structInfo

func structOf(t reflect.Type) *structInfo {
	if known, ok := structs.Load(t); ok {
		return known.(*structInfo)
	}
	info := &structInfo{fields: NewFields(nil)}
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		if tag == "-" || !f.IsExported() && !f.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(tag, ",")
		name = cmp.Or(name, f.Name)
		info.encoded = append(info.encoded, f.Index[0])
		info.fields.declared[name] = true
		if f.Tag.Get("secret") == "true" || slices.Contains(strings.Split(f.Tag.Get("jsonschema"), ","), "writeOnly") {
			info.fields.secret[strings.ToLower(name)] = true
		}
	}
	known, _ := structs.LoadOrStore(t, info)
	return known.(*structInfo)
}
