package reflector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A governance says which other libraries' tags rule a field. A struct is ruled by a library
// if it has one of its tags, or lies within a struct that is. So a struct that was written
// for this SDK keeps its meaning when another library's tags are turned on.
type governance struct {
	// validator is "validate" or "binding", which are read alike, or "".
	validator string
	// unreached marks what the validator never looks at, as with the items of a list with no dive.
	unreached bool
	huma      bool
}

// governanceOf returns that of a field of parent, which itself lies under outer.
func (r *reflector) governanceOf(parent reflect.Type, f codec.Field, outer governance) governance {
	if len(r.Tags) == 0 {
		return outer
	}
	owners := []reflect.Type{parent}
	for _, embedded := range f.Via {
		owners = append(owners, codec.Deref(embedded.Type))
	}
	for _, owner := range owners {
		for _, name := range r.Tags {
			if name == "huma" {
				outer.huma = outer.huma || hasAnyTag(owner, humaTags...)
			} else if hasAnyTag(owner, name) && (outer.validator == "" || f.Tag.Get(name) != "") {
				outer.validator = name
			}
		}
	}
	return outer
}

func hasAnyTag(t reflect.Type, keys ...string) bool {
	for f := range t.Fields() {
		if slices.ContainsFunc(keys, func(key string) bool { return f.Tag.Get(key) != "" }) {
			return true
		}
	}
	return false
}

// readsTag reports whether a tag belongs to a library whose tags are read.
func (r *reflector) readsTag(key string) bool {
	return slices.Contains(r.Tags, key) || slices.Contains(r.Tags, "huma") && slices.Contains(humaTags, key)
}

// A presence is what another library says of whether a field must be sent.
type presence int

const (
	unsaid presence = iota
	mayBeAbsent
	mustBePresent
)

// applyLibraries applies the tags of the libraries that rule a field, except for the
// keywords that its own tag sets.
func (r *reflector) applyLibraries(s *shape.Shape, f codec.Field, own []keyword) presence {
	said := unsaid
	if r.ruled.huma {
		said = r.applyHuma(s, f, own)
	}
	if r.ruled.validator != "" && r.Input {
		said = max(said, r.applyValidator(s, f, own))
	}
	return said
}

// overridden reports whether a field's own tag has the keyword, or its exclusive twin.
func overridden(own []keyword, name string) bool {
	family := func(name string) string { return strings.TrimPrefix(strings.ToLower(name), "exclusive") }
	return slices.ContainsFunc(own, func(k keyword) bool { return family(k.name) == family(name) })
}

// skip notes a rule of another library that JSON Schema cannot say.
func (r *reflector) skip(rule string) {
	r.unenforced("the rule %s has no meaning in JSON Schema, so it is not enforced or shown to agents; check it in a Validate method", rule)
}
