package shape

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// Draft returns a copy of a whole schema that may be changed: by [Shape.Set] and [Shape.Unshare],
// and by assigning to Fields, Required, and what JSON cannot say. [Shape.Finish] makes a schema of it.
func (s *Shape) Draft() *Shape {
	copies := copyEach(slices.Collect(s.All()))
	for _, each := range copies {
		each.Ref = copies[each.Ref]
	}
	return copies[s]
}

// Unshare gives a shape in a draft its own copy of what its $ref points to, so that a change
// to that is seen nowhere else. It returns the copy of each shape that it copied.
func (s *Shape) Unshare() map[*Shape]*Shape {
	copies := copyEach(s.Ref.tree())
	for _, each := range copies {
		for _, name := range []string{"$schema", "$id", "$anchor", "$defs", "definitions"} {
			each.Set(name, nil)
		}
	}
	s.Ref = copies[s.Ref]
	return copies
}

// Set gives a keyword of a shape in a draft a JSON value, or removes it if value is nil.
// It does nothing to the schema false, which has no keywords.
func (s *Shape) Set(name string, value json.RawMessage) {
	parsed, err := Parse(append(appendMember([]byte{'{'}, name, value), '}'))
	if err != nil || s.Never {
		return
	}
	i := slices.IndexFunc(s.keywords, func(k keyword) bool { return k.name == name })
	if i < 0 {
		s.keywords = append(s.keywords, parsed.keywords...)
	} else if s.keywords = slices.Replace(s.keywords, i, i+1, parsed.keywords...); len(s.keywords) == 0 {
		s.source = []byte("{}")
	}
	s.Description = s.text("description")
	if s.Default = s.Keyword("default"); value != nil {
		s.interpretKeyword(parsed.keywords[0], 2020)
	}
}

// Finish returns the schema that a draft has come to, with all that its JSON cannot say. Each
// $ref follows its target, and a definition that nothing uses is gone. The draft may be changed further.
func (s *Shape) Finish() *Shape {
	s.dropUnusedDefinitions()
	pointers := map[*Shape]string{}
	placed := s.place("", pointers)
	for i := 0; i < len(placed); i++ {
		from := placed[i]
		if from.Ref == nil {
			continue
		}
		if _, isPlaced := pointers[from.Ref]; !isPlaced {
			placed = append(placed, from.Ref.place("/$defs/"+s.define(from.Ref), pointers)...)
		}
		if pointer := pointers[from.Ref]; pointer != from.Ref.pointer {
			ref, _ := json.Marshal("#" + (&url.URL{Fragment: pointer}).EscapedFragment()) // strings always encode
			from.Set("$ref", ref)
		}
	}
	finished, _ := Parse(s.Rewrite(func(_ *Shape, _ string, value json.RawMessage) json.RawMessage { return value })) // each part is JSON
	finished.takeFacts(s)
	return finished
}

// tree returns s and the shapes that are written within it, less those in definitions.
func (s *Shape) tree() []*Shape {
	all := []*Shape{s}
	for _, field := range s.Fields {
		all = append(all, field.Shape.tree()...)
	}
	for _, k := range s.keywords {
		for i := 0; i < len(k.children) && k.name != "properties" && !k.isDefinitions(); i++ {
			all = append(all, k.children[i].Shape.tree()...)
		}
	}
	return all
}

func (k keyword) isDefinitions() bool { return k.name == "$defs" || k.name == "definitions" }

// copyEach copies some shapes. The copies hold one another, and refer to what the originals do.
func copyEach(shapes []*Shape) map[*Shape]*Shape {
	copies := map[*Shape]*Shape{}
	for _, s := range shapes {
		copies[s] = new(*s)
	}
	for _, c := range copies {
		c.Others, c.Keys, c.Items = copies[c.Others], copies[c.Keys], copies[c.Items]
		c.Required, c.Withheld, c.keywords = slices.Clone(c.Required), slices.Clone(c.Withheld), slices.Clone(c.keywords)
		for _, list := range []*[]*Shape{&c.Tuple, &c.AllOf, &c.AnyOf, &c.OneOf} {
			*list = slices.Clone(*list)
			for i, each := range *list {
				(*list)[i] = copies[each]
			}
		}
		lists := []*[]Field{&c.Fields, &c.Patterns, &c.Members}
		for i := range c.keywords {
			lists = append(lists, &c.keywords[i].children)
		}
		for _, list := range lists {
			*list = slices.Clone(*list)
			for i, field := range *list {
				(*list)[i].Shape = cmp.Or(copies[field.Shape], field.Shape)
			}
		}
	}
	return copies
}

func (s *Shape) dropUnusedDefinitions() {
	if bytes.Contains(s.source, []byte(`"$dynamicRef"`)) || bytes.Contains(s.source, []byte(`"$recursiveRef"`)) {
		return // what those lead to is not known until there is a value
	}
	used := map[*Shape]bool{}
	for queue := s.tree(); len(queue) > 0; queue = queue[1:] {
		if target := queue[0].Ref; target != nil && !used[target] {
			used[target], queue = true, append(queue, target.tree()...)
		}
	}
	for i, k := range s.keywords {
		if k.isDefinitions() {
			s.keywords[i].children = slices.DeleteFunc(k.children, func(definition Field) bool { return !used[definition.Shape] })
		}
	}
	s.keywords = slices.DeleteFunc(s.keywords, func(k keyword) bool { return k.isDefinitions() && len(k.children) == 0 })
}

// define adds a definition to the root s, and returns its name.
func (s *Shape) define(definition *Shape) string {
	if s.Keyword("$defs") == nil {
		s.Set("$defs", []byte("{}"))
	}
	definitions := &s.keywords[slices.IndexFunc(s.keywords, func(k keyword) bool { return k.name == "$defs" })]
	base := notInName.ReplaceAllString(path.Base(cmp.Or(definition.pointer, "root")), "")
	name := base
	for i := 2; name == "" || named(definitions.children, name) != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	definitions.children = append(definitions.children, Field{Name: name, Shape: definition})
	return name
}

var notInName = regexp.MustCompile(`\W`)

// place brings the keywords of s and of the shapes within it up to date, notes where each will
// be written, and returns them.
func (s *Shape) place(pointer string, pointers map[*Shape]string) []*Shape {
	pointers[s] = pointer
	if len(s.Required) > 0 {
		required, _ := json.Marshal(s.Required) // strings always encode
		s.Set("required", required)
	} else if s.Required != nil {
		s.Set("required", nil) // some models reject an empty list
	}
	placed := []*Shape{s}
	for i := range s.keywords {
		k := &s.keywords[i]
		if k.name == "properties" && s.Fields != nil {
			k.children = s.Fields
		}
		for j, child := range k.children {
			placed = append(placed, child.Shape.place(pointer+k.step(j), pointers)...)
		}
	}
	return placed
}

// step returns the part of a JSON Pointer that leads to one of the keyword's schemas.
func (k keyword) step(i int) string {
	switch layoutOf(k.name, k.value) {
	case schemaList:
		return "/" + k.name + "/" + strconv.Itoa(i)
	case namedSchemas:
		return "/" + k.name + "/" + pointerEscapes.Replace(k.children[i].Name)
	default:
		return "/" + k.name
	}
}

// takeFacts gives s, which was read from the JSON of a draft, what that JSON could not carry.
func (s *Shape) takeFacts(draft *Shape) {
	s.GoType, s.ConvertedFrom, s.Secret = draft.GoType, draft.ConvertedFrom, s.Secret || draft.Secret
	s.Withheld, s.Unmet = slices.Clone(draft.Withheld), slices.Clone(draft.Unmet)
	for i, k := range s.keywords {
		for j, from := range draft.keywords[i].children {
			k.children[j].Original, k.children[j].Go, k.children[j].Tag = from.Original, from.Go, from.Tag
			k.children[j].Shape.takeFacts(from.Shape)
		}
	}
}
