package codec

import (
	"reflect"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
)

// TryWrite returns the JSON of an addressable value, or "" if its methods fail or panic, as
// they may on a value that was made up to learn the type's form.
func TryWrite(value reflect.Value) string {
	defer func() { _ = recover() }()
	data, err := jsonv2.Marshal(value.Addr().Interface(), WriteAny)
	if err != nil {
		return ""
	}
	return string(data)
}

// TryRead reads JSON into a new value of type t, and reports whether that worked.
func TryRead(t reflect.Type, data string) (value reflect.Value, ok bool) {
	defer func() { _ = recover() }()
	value = reflect.New(t).Elem()
	return value, jsonv2.Unmarshal([]byte(data), value.Addr().Interface(), ReadAny) == nil
}

var decimals sync.Map // reflect.Type → bool

// IsDecimal reports whether t is a decimal number that reads itself from text. It is known
// by how it behaves, since no library's type can be imported.
func IsDecimal(t reflect.Type) bool {
	if known, ok := decimals.Load(t); ok {
		return known.(bool)
	}
	isNumber := func(value reflect.Value, digits string) bool {
		written := TryWrite(value)
		return written == digits || written == `"`+digits+`"`
	}
	price, readsPrice := TryRead(t, `"-19.99"`)
	_, readsWord := TryRead(t, `"word"`)
	is := ReadsText(t) && readsPrice && !readsWord && isNumber(price, "-19.99")
	decimals.Store(t, is)
	return is
}
