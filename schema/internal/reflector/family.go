package reflector

import (
	"cmp"
	"reflect"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// describeMember returns the shape that a family gives to t.
func (r *reflector) describeMember(t reflect.Type, family *codec.Family) *shape.Shape {
	s, err := family.Describe(t, r.Input)
	if err != nil {
		r.fail("%v", err)
	}
	codec.Contains(t, func(inner reflect.Type) bool {
		if _, isConverted := r.Custom.Conversions[inner]; isConverted || r.Described[inner] != nil {
			r.warn("the rule for %s has no effect within %s, which is described as a whole; name the field in a rule such as schema.Annotate", inner, t)
		}
		return false
	})
	for each := range s.All() { // in a family, one name always means one definition
		if each.Ref != nil {
			each.Ref = cmp.Or(r.definitions[each.Ref.Name], each.Ref)
			r.definitions[each.Ref.Name] = each.Ref
		}
	}
	return s
}
