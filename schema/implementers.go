package schema

import (
	"fmt"
	"reflect"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

// Implementers gives one JSON form to every type that implements the interface I, itself or
// through a pointer. It is for a family of generated types, such as protobuf messages.
//
// The function describe returns the JSON Schema of one such type, as an input or else as a
// result. That may have $defs at its top, where one name must always mean one schema. The
// functions write and read are given a pointer to the value, and an error from read is shown to
// the sender as a fault. [Convert] for a single type takes precedence.
func Implementers[I any](describe func(t reflect.Type, input bool) (string, error), write func(I) ([]byte, error), read func([]byte, I) error) Rule {
	return Rule{func(set *ruleSet) error {
		t := reflect.TypeFor[I]()
		if t.Kind() != reflect.Interface || t.NumMethod() == 0 || describe == nil || write == nil || read == nil {
			return fmt.Errorf("the rule Implementers[%s] needs an interface that has methods, and all three functions", t)
		}
		set.Custom.Families = append([]codec.Family{codec.NewFamily(describe, write, read)}, set.Custom.Families...)
		return nil
	}}
}
