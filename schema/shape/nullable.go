package shape

import "slices"

// A nullable value is a choice between its shape and null, as it is in the document. Models reject
// a list of types, and the validator names what it finds by its place in the document.

// OrNull returns a shape that accepts null as well as the values of s, which is not changed.
// What is said of the field, and not of its values, moves to the outside, where a reader looks for it.
func (s *Shape) OrNull() *Shape {
	if _, nullable := s.NonNull(); nullable && s.Types == nil || slices.Contains(s.Types, "null") {
		return s
	}
	inner := *s
	outer := &Shape{AnyOf: []*Shape{&inner, Of("null")}, Description: s.Description, Default: s.Default, Secret: s.Secret, Order: s.Order}
	inner.Default = nil
	for _, name := range []string{"title", "writeOnly"} {
		outer.Set(name, s.Keyword(name))
		inner.Set(name, nil)
	}
	if !s.IsUntyped() { // otherwise the inner schema would be empty
		inner.Description = ""
	}
	return outer
}

// NonNull looks through a choice between one shape and null. It returns s itself and false if s
// is no such choice. The description and the default of a nullable value are those of s, the outer shape.
func (s *Shape) NonNull() (inner *Shape, nullable bool) {
	for _, choices := range [][]*Shape{s.AnyOf, s.OneOf} {
		if null := slices.IndexFunc(choices, (*Shape).IsNull); len(choices) == 2 && null >= 0 {
			return choices[1-null], true
		}
	}
	return s, false
}

// IsNull reports whether s accepts null and nothing else.
func (s *Shape) IsNull() bool { return len(s.Types) == 1 && s.Types[0] == "null" }

// Resolve looks through null and $ref, to the shape that says what a value is.
func (s *Shape) Resolve() *Shape {
	s, _ = s.NonNull()
	if s.Ref != nil {
		s, _ = s.Ref.NonNull()
	}
	return s
}
