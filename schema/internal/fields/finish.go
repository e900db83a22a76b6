package fields

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Edited is a schema after its edits.
type Edited struct {
	// Shape is what the agent sees. HandlerShape is the same shape unless a field is renamed or
	// fixed, and then has those fields by their own names.
	Shape, HandlerShape *shape.Shape
	// ToAgent and ToHandler are nil where the JSON is the same on both sides.
	ToAgent, ToHandler *Mapping
	// Secrets has the names of the secret fields, on either side.
	Secrets []string
	// Fixed has the values that are yet to be checked against their fields.
	Fixed []FixedValue
	// Relaxed has the Go fields that were required, and now are so nowhere.
	Relaxed []reflect.StructField
}

// A FixedValue is what a rule gives to the field at a pointer of the original schema.
type FixedValue struct {
	Path, Name, Pointer string
	JSON                []byte
}

// finish makes the mappings from the edited tree, and then takes it to the handler's shape and on to the agent's.
func (e *editor) finish(original *shape.Shape) (Edited, error) {
	all := slices.Collect(e.root.All())
	isMapped, hiding := false, maps.Clone(e.exclusive)
	for t, m := range e.marks {
		isMapped = isMapped || m.alias != "" || m.fixed != nil
		if m.hiddenBy != "" && m.fixed == nil {
			hiding[t.object] = hiding[t.object] || m.hiddenBy != readOnly
		}
	}
	needsGuard := e.input && !closeAll(all, hiding)
	forward, backward := newMapper(e, toAgent), newMapper(e, toHandler)
	if isMapped || len(hiding) > 0 {
		e.ToAgent = forward.mapping(e.root)
	}
	if isMapped || needsGuard {
		e.ToHandler = backward.mapping(e.root)
	}
	if err := cmp.Or(forward.err, backward.err); err != nil {
		return Edited{}, err
	}
	e.Secrets = secretNames(e.root, e.marks)

	defaults, supplied := map[*shape.Shape][]byte{}, map[target]bool{}
	for _, s := range all {
		if s.Default != nil && e.ToAgent != nil {
			defaults[s], _ = forward.mapping(s).Apply(s.Default)
			if own, refused := backward.mapping(s).Apply(defaults[s]); refused == nil {
				s.Default = own
			}
		}
		for _, field := range s.Fields {
			t := target{s, field.Name}
			supplied[t] = e.supplied(t) != nil
		}
	}
	for _, s := range all {
		e.remove(s, func(t target) bool { return e.marks[t].unlisted || e.marks[t].hiddenBy != "" && !supplied[t] })
		for _, field := range s.Fields {
			if t := (target{s, field.Name}); e.marks[t].fixed != nil {
				e.setRequired(t, true)
			}
		}
	}
	if isMapped {
		e.HandlerShape = e.root.Prune().Freeze()
	}
	for _, s := range all {
		e.remove(s, func(t target) bool { return e.marks[t].hiddenBy != "" })
		s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return supplied[target{s, name}] })
		e.rename(s)
		if value := defaults[s]; value != nil && s.Default != nil {
			s.Default = value
		}
	}
	e.Shape = e.root.Prune().Freeze()
	e.HandlerShape = cmp.Or(e.HandlerShape, e.Shape)
	e.Relaxed = relaxedFields(original, e.HandlerShape)
	return e.Edited, nil
}

// closeAll closes the objects of an input that map to true, in which the sender could otherwise still set a hidden
// field. It reports whether all the objects are closed. It cannot where another schema has more fields
// for the same object, and the mapping must then refuse the hidden ones.
func closeAll(all []*shape.Shape, objects map[*shape.Shape]bool) bool {
	sharesItsValue := map[*shape.Shape]bool{}
	for _, s := range all {
		together := slices.DeleteFunc(s.Alternatives(nil), func(s *shape.Shape) bool { return len(s.Fields) == 0 })
		for i := 0; i < len(together) && len(together) > 1 && (s.Fields != nil || s.AllOf != nil); i++ {
			sharesItsValue[together[i]] = true
		}
	}
	closed := true
	for object, shouldClose := range objects {
		if shouldClose && object.Patterns == nil && !sharesItsValue[object] {
			object.AdditionalProperties = &shape.Shape{Never: true}
		}
		closed = closed && object.IsClosed()
	}
	return closed
}

// supplied returns the value that the handler gets for a field that the agent does not send: a
// fixed one, or an object of those if the agent has nothing more that it must put there.
func (e *editor) supplied(t target) []byte {
	if fixed := e.marks[t].fixed; fixed != nil {
		return fixed
	}
	object, _ := t.field().NonNull()
	if object.Ref != nil && !isRecursive(object.Ref) {
		object = object.Ref
	}
	members := map[string]json.RawMessage{}
	for _, field := range object.Fields {
		inner := target{object, field.Name}
		if value := e.supplied(inner); value != nil {
			members[field.Name] = value
		} else if e.marks[t].hiddenBy == "" && e.marks[inner].hiddenBy == "" && slices.Contains(object.Required, field.Name) {
			return nil
		}
	}
	if len(members) == 0 {
		return nil
	}
	value, _ := json.Marshal(members) // each is JSON
	return value
}

func (e *editor) remove(s *shape.Shape, isGone func(target) bool) {
	s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f shape.Field) bool {
		gone := isGone(target{s, f.Name})
		if gone {
			f.HiddenBy, f.WasRequired = string(e.marks[target{s, f.Name}].hiddenBy), s.Requires(f.Name)
			s.Hidden = append(s.Hidden, f)
		}
		return gone
	})
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return isGone(target{s, name}) })
}

func (e *editor) rename(s *shape.Shape) {
	nameOf := func(name string) string { return cmp.Or(e.marks[target{s, name}].alias, name) }
	renameAll := func(names []string) []string {
		for i, name := range names {
			names[i] = nameOf(name)
		}
		return names
	}
	for i, field := range s.Fields {
		if s.Fields[i].Name = nameOf(field.Name); s.Fields[i].Name != field.Name {
			s.Hidden, s.Fields[i].Original = append(s.Hidden, field), field.Name
		}
	}
	renameAll(s.Required)
	var dependents map[string][]string
	if json.Unmarshal(s.Keyword("dependentRequired"), &dependents) == nil {
		renamed := map[string][]string{}
		for name, others := range dependents {
			renamed[nameOf(name)] = renameAll(slices.DeleteFunc(others, func(other string) bool { return e.marks[target{s, other}].fixed != nil }))
		}
		s.Set("dependentRequired", renamed)
	}
}

// secretNames lists the fields that hold secret values, each with its alias.
func secretNames(root *shape.Shape, marks map[target]mark) (names []string) {
	for s := range root.All() {
		for _, field := range s.Fields {
			if slices.ContainsFunc(field.Shape.Held(), func(value *shape.Shape) bool { return value.Secret }) {
				names = append(names, field.Name, cmp.Or(marks[target{s, field.Name}].alias, field.Name))
			}
		}
	}
	return names
}

func relaxedFields(original, edited *shape.Shape) []reflect.StructField {
	stillRequired := requiredFields(edited)
	return slices.DeleteFunc(requiredFields(original), func(f reflect.StructField) bool {
		return slices.ContainsFunc(stillRequired, func(other reflect.StructField) bool { return codec.IsSameField(f, other) })
	})
}

// requiredFields returns the Go fields that always get a value from the input, or from a default.
func requiredFields(root *shape.Shape) []reflect.StructField {
	var required []reflect.StructField
	for s := range root.All() {
		for _, f := range s.Fields {
			if f.Go.Type != nil && (slices.Contains(s.Required, f.Name) || f.Shape.Default != nil) {
				required = append(required, f.Go)
			}
		}
	}
	return required
}

// MappingEdits returns those edits that make the agent's shape of the handler's.
func MappingEdits(edits []Edit) (mapping []Edit) {
	holdsFixed := func(path string) bool {
		return slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Change == Fixed && strings.HasPrefix(edit.Paths[0], path+".") })
	}
	for _, edit := range edits {
		if edit.Change == Omit { // the handler's shape lacks any other field that it names
			edit.Paths = slices.DeleteFunc(slices.Clone(edit.Paths), func(path string) bool { return !holdsFixed(path) })
		}
		if edit.Change == Omit || edit.Change.isLocal() && edit.Change != Annotate {
			mapping = append(mapping, edit)
		}
	}
	return mapping
}
