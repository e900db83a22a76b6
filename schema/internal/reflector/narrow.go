package reflector

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// narrow adds limits to s, so that a value must keep both theirs and its own.
func narrow(s, limits *shape.Shape) {
	second := &shape.Shape{} // a schema holds each keyword once, so a second use goes into allOf
	for _, name := range limits.Keywords() {
		own, other := s.Keyword(name), limits.Keyword(name)
		switch {
		case name == "type":
		case name == "allOf":
			s.AllOf = append(slices.Clip(s.AllOf), limits.AllOf...)
		case own == nil || bytes.Equal(own, other) || isTighter(name, string(other), string(own)):
			s.Set(name, other)
		case name == "enum" && len(sharedMembers(s, limits)) > 0:
			s.Set(name, listOf(sharedMembers(s, limits)))
		case !isNumber(string(own)):
			second.Set(name, other)
		}
	}
	if len(second.Keywords()) > 0 {
		s.AllOf = append(slices.Clip(s.AllOf), second)
	}
}

// isTighter reports whether a value of a bound, such as minimum or maxItems, allows less than another.
func isTighter(bound, value, than string) bool {
	if !isNumber(value) || !isNumber(than) {
		return false
	}
	isLower := strings.HasPrefix(bound, "min") || bound == "exclusiveMinimum"
	return exact(value).Compare(exact(than)) > 0 == isLower
}

func sharedMembers(s, limits *shape.Shape) []string {
	own := membersOf(s, "enum")
	return slices.DeleteFunc(membersOf(limits, "enum"), func(member string) bool { return !slices.Contains(own, member) })
}
