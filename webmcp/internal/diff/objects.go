package diff

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

func (c *comparison) compareObjects(path string, source, target allOf) {
	var names []string
	for _, s := range slices.Concat(source, target) {
		for _, field := range s.Fields {
			names = append(names, field.Name)
		}
		names = append(names, s.Required...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		c.compareMember(path+"."+name, name, source, target)
	}

	from, to := source.each(others), target.each(others)
	switch {
	case from.isNever():
	case !to.isNever():
		c.compare(path+".*", from, to)
	case !c.isResult || len(from) > 0: // a reader passes over what it does not know, but a map's members are its content
		c.note(Breaking, path, c.words("can no longer have other members", "can now have other members"))
	}

	keys := func(s *shape.Shape) *shape.Shape { return s.Keys }
	c.compare(path+" (its keys)", append(source.each(keys), text), target.each(keys))
}

// text is what every key is.
var text = &shape.Shape{Types: []string{"string"}}

func (c *comparison) compareMember(path, name string, source, target allOf) {
	wasDeclared, isDeclared := source.declares(name), target.declares(name)
	if !c.fromOld {
		wasDeclared, isDeclared = isDeclared, wasDeclared
	}
	switch {
	case wasDeclared && !isDeclared: // even an object that takes any member would now ignore this one
		c.note(Breaking, path, "was removed")
		return
	case !wasDeclared && isDeclared:
		c.note(Compatible, path, "was added")
		// It matters only to a caller who must now send it, or who had another use for its name.
		isCallersWay := c.fromOld != c.isResult
		if !isCallersWay || c.isResult && target.member(name).isNever() {
			return
		}
	}
	c.compare(path, source.member(name), target.member(name))
	if c.needs(target, name) && !c.needs(source, name) {
		c.note(Breaking, path, c.words("is now required", "is no longer required"))
	}
}

// needs reports whether an object must have a member. In an input, a default stands in for one.
func (c *comparison) needs(object allOf, name string) bool {
	return slices.ContainsFunc(object, func(s *shape.Shape) bool {
		field := s.Field(name)
		return slices.Contains(s.Required, name) && (c.isResult || field == nil || field.Default == nil)
	})
}
