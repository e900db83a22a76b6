package reflector

import (
	"reflect"
	"time"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

var sampleTime = time.Date(2027, 3, 12, 9, 30, 45, 0, time.UTC)

// sampleOf returns a value of t whose scalars are not zero, for trying out the type's methods.
func sampleOf(t reflect.Type) reflect.Value {
	value := reflect.New(t).Elem()
	fillSample(value, 7)
	return value
}

func fillSample(v reflect.Value, number int64) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct && v.Type().ConvertibleTo(timeType) && v.CanSet():
		v.Set(reflect.ValueOf(sampleTime).Convert(v.Type()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fillSample(field, number)
		}
	case !v.CanSet():
	case kind == reflect.Array:
		for i := range v.Len() {
			fillSample(v.Index(i), number)
		}
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString("sample")
	case v.CanInt():
		v.SetInt(number)
	case v.CanUint():
		v.SetUint(uint64(number))
	case v.CanFloat():
		v.SetFloat(float64(number) + 0.5)
	}
}

// scalarSamples returns the zero value and some others of a boolean, number or string type,
// and nil for any other type.
func scalarSamples(t reflect.Type) []reflect.Value {
	if !codec.IsInteger(t) && !codec.IsFloat(t) && t.Kind() != reflect.Bool && t.Kind() != reflect.String {
		return nil
	}
	samples := []reflect.Value{reflect.New(t).Elem()}
	for _, number := range []int64{1, 2, 100} {
		sample := reflect.New(t).Elem()
		fillSample(sample, number)
		samples = append(samples, sample)
	}
	return samples
}
