package shape

import "slices"

// Clone returns a copy of s and of all that it holds or refers to, which may be edited.
// A shape that stands in several places gets a copy in each.
func (s *Shape) Clone() *Shape {
	var c cloner
	root := c.clone(s)
	for i := 0; i < len(c.all); i++ { // the list grows with each target that lies outside the tree
		if target := c.all[i].Ref; target != nil {
			if c.copies[target] == nil {
				c.clone(target)
			}
			c.all[i].Ref = c.copies[target]
		}
	}
	return root
}

// Unshare gives s its own copy of what its $ref points to, so that a change to that is seen
// nowhere else. It returns the copy of each shape that it copied.
func (s *Shape) Unshare() map[*Shape]*Shape {
	var c cloner
	s.Ref = c.clone(s.Ref)
	for _, each := range c.all {
		for _, name := range []string{"$schema", "$id", "$anchor", "$defs", "definitions"} {
			each.Set(name, nil)
		}
	}
	return c.copies
}

// A cloner copies trees. Each copy refers to what its original does.
type cloner struct {
	all    []*Shape
	copies map[*Shape]*Shape
}

func (c *cloner) clone(original *Shape) *Shape {
	s := new(*original)
	if c.copies == nil {
		c.copies = map[*Shape]*Shape{}
	}
	c.all, c.copies[original] = append(c.all, s), s
	s.Required, s.Hidden = slices.Clone(s.Required), slices.Clone(s.Hidden)
	s.Fields, s.Patterns, s.Members = slices.Clone(s.Fields), slices.Clone(s.Patterns), slices.Clone(s.Members)
	s.Tuple, s.AllOf, s.AnyOf, s.OneOf = slices.Clone(s.Tuple), slices.Clone(s.AllOf), slices.Clone(s.AnyOf), slices.Clone(s.OneOf)
	s.keywords = slices.Clone(s.keywords)
	for i := range s.keywords {
		s.keywords[i].children = slices.Clone(s.keywords[i].children)
	}
	s.eachChild(func(_ step, child **Shape) { *child = c.clone(*child) })
	for i := range s.Members {
		s.Members[i].Shape = c.copies[s.Members[i].Shape]
	}
	return s
}

// Without returns a frozen copy of an object, less some of its fields.
func (s *Shape) Without(names ...string) *Shape {
	less := s.Clone()
	less.Fields = slices.DeleteFunc(less.Fields, func(f Field) bool { return slices.Contains(names, f.Name) })
	less.Required = slices.DeleteFunc(less.Required, func(name string) bool { return slices.Contains(names, name) })
	return less.Prune().Freeze()
}
