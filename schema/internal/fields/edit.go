// Package fields changes single fields of a schema, which are named by path, and takes the
// fields that were left out of a result's schema out of its JSON too.
package fields

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Change is what an edit does to a field.
type Change int

// The changes are those of package schema's rules with the same names.
const (
	Omit Change = iota
	Secret
	Optional
	Required
	Description
)

// An Edit changes the fields that a path names.
type Edit struct {
	Change Change
	Path   string
	// Text is the new description.
	Text string
}

// Edited is a schema after its edits.
type Edited struct {
	Shape *shape.Shape
	// Pruner is nil unless a field was left out.
	Pruner *Pruner
	// Omitted has the names that were left out, by the pointer of their object.
	Omitted map[string][]string
	// Relaxed has the Go fields that were required, and now are so nowhere.
	Relaxed []reflect.StructField
}

// An editor rewrites the text of a schema. No edit moves a schema, so each keeps its pointer.
type editor struct {
	input    bool
	document []byte
	omitted  map[target]bool
	secret   map[string]bool // by pointer
}

// Apply makes the edits to the schema of an input, or else of a result.
func Apply(root *shape.Shape, edits []Edit, input bool) (Edited, error) {
	e := editor{input: input, omitted: map[target]bool{}, secret: map[string]bool{}}
	e.document, _ = root.MarshalJSON() // never fails
	for _, edit := range edits {
		targets, err := resolve(root, edit.Path)
		for i := 0; i < len(targets) && err == nil; i++ {
			err = e.apply(root, edit, targets[i])
		}
		if err != nil {
			return Edited{}, err
		}
	}
	names := map[string][]string{}
	for t := range e.omitted { // last, so that another rule for the same field finds it
		names[t.object.Pointer()] = append(names[t.object.Pointer()], t.name)
		e.setRequired(t, false)
		e.document = replace(e.document, t.object.Field(t.name).Pointer(), func([]byte) []byte { return nil })
	}
	edited, err := shape.Parse(e.document)
	if err != nil {
		return Edited{}, err
	}
	e.copyGoFacts(root, edited)
	return Edited{edited, newPruner(root, e.omitted), names, relaxedFields(root, edited)}, nil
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

func (e *editor) apply(root *shape.Shape, edit Edit, t target) error {
	field := t.object.Field(t.name)
	switch edit.Change {
	case Omit:
		e.omitted[t] = true
		return e.prepareToOmit(root, edit.Path, t)
	case Secret:
		e.secret[field.Pointer()] = true
	case Optional, Required:
		if edit.Change == Optional && isUnionTag(root, t) {
			return fmt.Errorf("%q tells the members of a union apart, so it cannot be optional", edit.Path)
		}
		e.setRequired(t, edit.Change == Required)
		if edit.Change == Required && e.input { // a default would stand in for the absent field
			e.document = replace(e.document, field.Pointer()+"/default", func([]byte) []byte { return nil })
		}
	case Description:
		text, _ := json.Marshal(edit.Text) // strings always encode
		e.document = replace(e.document, field.Pointer()+"/description", func([]byte) []byte { return text })
	}
	return nil
}

// prepareToOmit closes an input's object, in which the sender could otherwise still set the field.
func (e *editor) prepareToOmit(root *shape.Shape, path string, t target) error {
	object := t.object
	switch isClosed := object.Others != nil && object.Others.Never; {
	case isUnionTag(root, t):
		return fmt.Errorf("%q tells the members of a union apart, so it cannot be left out", path)
	case !e.input || isClosed && object.Patterns == nil:
		return nil
	case object.Patterns != nil || sharesItsValue(root, object):
		return fmt.Errorf("%q cannot be left out, since another part of the schema would still let it in; remove it from the schema itself", path)
	}
	e.document = replace(e.document, object.Pointer()+"/additionalProperties", func([]byte) []byte { return []byte("false") })
	return nil
}

// sharesItsValue reports whether another schema with fields applies to the same object, so
// that closing this one would refuse the other's fields.
func sharesItsValue(root, object *shape.Shape) bool {
	for s := range root.All() {
		if s.Fields == nil && s.AllOf == nil {
			continue
		}
		together := alternatives([]*shape.Shape{s})
		hasOtherFields := func(other *shape.Shape) bool { return other != object && len(other.Fields) > 0 }
		if slices.Contains(together, object) && slices.ContainsFunc(together, hasOtherFields) {
			return true
		}
	}
	return false
}

func isUnionTag(root *shape.Shape, t target) bool {
	for s := range root.All() {
		if codec.UnionTag(s) == t.name && slices.Contains(s.AnyOf, t.object) {
			return true
		}
	}
	return false
}

func (e *editor) setRequired(t target, required bool) {
	e.document = replace(e.document, t.object.Pointer()+"/required", func(old []byte) []byte {
		var names []string
		_ = json.Unmarshal(old, &names) // there may be no list yet
		names = slices.DeleteFunc(names, func(name string) bool { return name == t.name })
		if required {
			names = append(names, t.name)
		}
		if len(names) == 0 {
			return nil // some models reject an empty list
		}
		list, _ := json.Marshal(names) // strings always encode
		return list
	})
}

// copyGoFacts gives the edited shapes what the JSON of the originals could not carry.
func (e *editor) copyGoFacts(original, edited *shape.Shape) {
	byPointer := map[string]*shape.Shape{}
	for s := range original.All() {
		byPointer[s.Pointer()] = s
	}
	for s := range edited.All() {
		old := byPointer[s.Pointer()]
		if old == nil {
			continue
		}
		s.GoType, s.Secret = old.GoType, old.Secret || e.secret[s.Pointer()]
		for i := range s.Fields {
			same := slices.IndexFunc(old.Fields, func(f shape.Field) bool { return f.Name == s.Fields[i].Name })
			s.Fields[i].Go = old.Fields[same].Go
		}
	}
}
