package codec

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
)

// Implements reports whether t has the methods of I, with a value or a pointer receiver.
func Implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// ReadsJSON reports whether t reads its own JSON.
func ReadsJSON(t reflect.Type) bool {
	return Implements[json.Unmarshaler](t) || Implements[jsonv2.UnmarshalerFrom](t)
}

// WritesJSON reports whether t writes its own JSON.
func WritesJSON(t reflect.Type) bool {
	return Implements[json.Marshaler](t) || Implements[jsonv2.MarshalerTo](t)
}

// ReadsText reports whether t reads itself from a string.
func ReadsText(t reflect.Type) bool { return Implements[encoding.TextUnmarshaler](t) }

// WritesText reports whether t writes itself as a string.
func WritesText(t reflect.Type) bool {
	return Implements[encoding.TextMarshaler](t) || Implements[encoding.TextAppender](t)
}

// NullableElem returns T for schema.Nullable[T], and nil for any other type. It goes by
// name, because package schema imports this one.
func NullableElem(t reflect.Type) reflect.Type {
	if t.PkgPath() != schemaPackage || !strings.HasPrefix(t.Name(), "Nullable[") {
		return nil
	}
	value, _ := t.FieldByName("Value")
	return value.Type.Elem()
}

var schemaPackage = strings.TrimSuffix(reflect.TypeFor[Field]().PkgPath(), "/internal/codec")

// MaxIndirections ends the search through a type that only ever points to itself.
const MaxIndirections = 16

// Deref looks through pointers.
func Deref(t reflect.Type) reflect.Type {
	for i := 0; t.Kind() == reflect.Pointer && i < MaxIndirections; i++ {
		t = t.Elem()
	}
	return t
}

// ValueType looks through pointers and Nullable.
func ValueType(t reflect.Type) reflect.Type {
	t = Deref(t)
	if elem := NullableElem(t); elem != nil {
		return ValueType(elem)
	}
	return t
}

// Contains reports whether test holds for t, or for the type of any value in its JSON.
func Contains(t reflect.Type, test func(reflect.Type) bool) bool {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type) bool
	visit = func(t reflect.Type) bool {
		t = ValueType(t)
		if seen[t] {
			return false
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Slice, reflect.Array, reflect.Map:
			return test(t) || visit(t.Elem())
		case reflect.Struct:
			return test(t) || slices.ContainsFunc(Fields(t), func(f Field) bool { return visit(f.Type) })
		default:
			return test(t)
		}
	}
	return visit(t)
}

// IsInteger reports whether t is of an integer kind.
func IsInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uint64 }

// IsFloat reports whether t is of a floating-point kind.
func IsFloat(t reflect.Type) bool { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }

// IntegerRange returns the least and the greatest value of an integer type.
func IntegerRange(t reflect.Type) (low, high json.Number) {
	unused := 64 - t.Bits()
	if t.Kind() >= reflect.Uint {
		return "0", json.Number(strconv.FormatUint(math.MaxUint64>>unused, 10))
	}
	return json.Number(strconv.FormatInt(math.MinInt64>>unused, 10)), json.Number(strconv.FormatInt(math.MaxInt64>>unused, 10))
}
