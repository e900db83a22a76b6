package shape

import "slices"

// findTag fills in Tag and Members, if some field tells the branches of s apart.
func (s *Shape) findTag() {
	s.Tag, s.Members = "", nil
	if (len(s.AnyOf) == 0) == (len(s.OneOf) == 0) {
		return
	}
	branches := slices.Concat(s.AnyOf, s.OneOf)
	for _, field := range branches[0].target().Fields {
		if s.Members = membersBy(field.Name, branches); s.Members != nil {
			s.Tag = field.Name
			return
		}
	}
}

func membersBy(tag string, branches []*Shape) (members []Field) {
	for _, branch := range branches {
		object := branch.target()
		if !slices.Equal(object.Types, []string{"object"}) || !object.Requires(tag) || object.Field(tag) == nil {
			return nil
		}
		field := object.Field(tag).target()
		names := textsOf(field.Keyword("enum"))
		if name := field.Text("const"); name != "" {
			names = []string{name}
		}
		if len(names) == 0 {
			return nil
		}
		for _, name := range names {
			if name == "" || named(members, name) != nil {
				return nil
			}
			members = append(members, Field{Name: name, Shape: branch})
		}
	}
	return members
}

// target returns what the $ref of s points to, or s if it has none.
func (s *Shape) target() *Shape {
	if s.Ref != nil {
		return s.Ref
	}
	return s
}

// Member returns the branch of a union that a value of its tag names, or nil.
func (s *Shape) Member(name string) *Shape { return named(s.Members, name) }
