// Package fields applies the rules that name fields by path. They edit a copy of the shape, and
// give one [Mapping] each way between the JSON that a handler deals in and the JSON that an agent does.
package fields

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Change is what an edit does to a field. It is the name of package schema's rule.
type Change string

// These are the changes.
const (
	Omit        Change = "Omit"
	Secret      Change = "Secret"
	Optional    Change = "Optional"
	Required    Change = "Required"
	Description Change = "Description"
	Rename      Change = "Rename"
	Fixed       Change = "Fixed"
	Annotate    Change = "Annotate"
	Only        Change = "Only"
	// Writable keeps a readOnly field in an input, if there is one of that name, as a route's path needs its ID.
	// With no paths, it keeps them all.
	Writable Change = "Writable"

	// These keywords hide a field as a rule would: from an input, and from a result.
	readOnly  Change = "readOnly"
	writeOnly Change = "writeOnly"
)

// isLocal reports whether a change is made only where its path leads. Any other, made in a
// definition, holds wherever that definition is used.
func (c Change) isLocal() bool { return c == Rename || c == Fixed || c == Annotate || c == Only }

// An Edit changes the fields that some paths name.
type Edit struct {
	Change Change
	Paths  []string
	// Text is the description, the name, the tags, or the JSON of the value.
	Text string
}

// A target is one field of one object.
type target struct {
	object *shape.Shape
	name   string
}

func (t target) field() *shape.Shape { return t.object.Field(t.name) }

// A mark is what the rules have said of a field's way between the handler and the agent.
type mark struct {
	// hiddenBy is the rule that keeps the field from the agent, if one does.
	hiddenBy Change
	// alias is the name that the agent knows it by, if that is another.
	alias string
	fixed json.RawMessage
	// unlisted marks a field that only a rule speaks of, in a result that may have any.
	unlisted bool
}

// An editor changes a copy of a shape, in which each field keeps its place and its name until the end.
type editor struct {
	root  *shape.Shape
	input bool
	marks map[target]mark
	// exclusive has the objects that keep no member besides those that Only names.
	exclusive map[*shape.Shape]bool
	Edited
}

// Apply makes the edits to the schema of an input, or else of a result. An input also loses its
// readOnly fields, and a result its writeOnly fields.
func Apply(root *shape.Shape, edits []Edit, input bool) (Edited, error) {
	otherWay := writeOnly
	if input {
		otherWay = readOnly
	}
	if slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Change == Writable && edit.Paths == nil }) {
		otherWay = ""
	}
	if len(flagged(root, otherWay)) == 0 && !slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Change != Writable }) {
		return Edited{Shape: root, HandlerShape: root, Secrets: secretNames(root, nil)}, nil
	}
	e := &editor{root: root.Clone(), input: input, marks: map[target]mark{}, exclusive: map[*shape.Shape]bool{}}
	if err := e.applyAll(edits); err != nil {
		return Edited{}, err
	}
	for _, t := range flagged(e.root, otherWay) {
		e.hide(t, otherWay)
	}
	for _, edit := range edits {
		if err := e.checkSeen(edit); err != nil {
			return Edited{}, err
		}
	}
	return e.finish(root)
}

// applyAll begins with the edits of shared definitions, since the others make copies of those.
func (e *editor) applyAll(edits []Edit) error {
	var kept []string
	hasOnly := false
	for _, local := range []bool{false, true} {
		for _, edit := range edits {
			if edit.Change.isLocal() != local {
				continue
			}
			if edit.Change == Only {
				kept, hasOnly = append(kept, edit.Paths...), true
				continue
			}
			for _, path := range edit.Paths {
				if err := e.apply(edit, path); err != nil {
					return fmt.Errorf("in %s: %w", edit.Change, err)
				}
			}
		}
	}
	if !hasOnly {
		return nil
	}
	if err := e.keepOnly(kept); err != nil {
		return fmt.Errorf("in Only: %w", err)
	}
	return nil
}

func (e *editor) apply(edit Edit, path string) error {
	steps, err := e.resolve(edit.Change, path)
	if err != nil && edit.Change == Writable {
		return nil // the route says what is wrong with its pattern
	} else if err != nil {
		return err
	}
	last := steps[len(steps)-1]
	for _, t := range last.targets() {
		if err := e.change(edit, t); err != nil {
			return fmt.Errorf("%q: %w", path, err)
		}
	}
	if edit.Change == Rename || edit.Change == Fixed {
		// A schema that only speaks of the field, as one that requires it does, must follow it.
		for _, other := range withConditions(last.objects) {
			e.marks[target{other, last.name}] = e.marks[last.targets()[0]]
		}
	}
	if edit.Change == Fixed {
		e.Fixed = append(e.Fixed, FixedValue{path, last.name, last.targets()[0].field().Pointer(), []byte(edit.Text)})
	}
	return nil
}

func (e *editor) change(edit Edit, t target) error {
	if (edit.Change == Omit || edit.Change == Optional || edit.Change == Fixed) && e.tags()[t] {
		return errors.New("it tells the members of a union apart, so it must stay; remove the rule")
	}
	m := e.marks[t]
	switch edit.Change {
	case Omit:
		e.hide(t, Omit)
	case Secret:
		t.field().Secret = true
	case Writable:
		allowInput(t.field())
	case Optional, Required:
		e.setRequired(t, edit.Change == Required)
	case Description:
		t.field().Description = edit.Text
	case Annotate:
		return e.annotate(t, reflect.StructTag(edit.Text))
	case Rename:
		if edit.Text == "" || cmp.Or(m.alias, edit.Text) != edit.Text {
			return errors.New("give it one name that is not empty, in one rule")
		}
		if edit.Text == t.name {
			return errors.New("that is its name already, and Rename never moves a field out of its object; remove the rule")
		}
		m.alias = edit.Text
		e.marks[t] = m
	case Fixed:
		switch {
		case !e.input:
			return errors.New("a result's fields come from the handler; give the rule to the input")
		case m.hiddenBy == Omit:
			return errors.New("Omit names it too, and would give the handler no value; remove it from Omit") //nolint:staticcheck // a rule's name
		case m.fixed != nil && !bytes.Equal(m.fixed, []byte(edit.Text)):
			return errors.New("another rule fixes it to another value; keep one")
		}
		m.hiddenBy, m.fixed = Fixed, []byte(edit.Text)
		e.marks[t] = m
	}
	return nil
}

func (e *editor) hide(t target, by Change) {
	m := e.marks[t]
	m.hiddenBy = cmp.Or(m.hiddenBy, by)
	e.marks[t] = m
}

// tags returns the fields that tell the members of a union apart.
func (e *editor) tags() map[target]bool {
	tags := map[target]bool{}
	for s := range e.root.All() {
		for _, member := range s.Members {
			for _, object := range member.Shape.Alternatives(nil) {
				tags[target{object, s.Tag}] = true
			}
		}
	}
	return tags
}

func (e *editor) setRequired(t target, required bool) {
	t.object.Required = slices.DeleteFunc(t.object.Required, func(name string) bool { return name == t.name })
	if !required {
		return
	}
	t.object.Required = append(t.object.Required, t.name)
	if e.input { // a default would stand in for the absent field
		t.field().Default = nil
		allowInput(t.field())
	}
}

func (e *editor) annotate(t target, tag reflect.StructTag) error {
	keys, err := shape.TagKeys(tag)
	if err != nil {
		return err
	}
	for _, key := range keys {
		switch {
		case key == "jsonschema" || key == "description" || key == "maxBytes" || key == "accept":
		case key == "secret" && tag.Get(key) == "true":
			t.field().Secret = true
		case key != "choices" && key != "from":
			return fmt.Errorf(`the %s tag cannot be added; use jsonschema, description, secret:"true", choices, from, maxBytes or accept`, key)
		case !e.input:
			return fmt.Errorf("the %s tag means nothing in a result; give the rule to the input", key)
		case key == "choices" && tag.Get(key) != "scope":
			return errors.New(`write choices:"scope", or list the values with jsonschema:"enum=a,enum=b"`)
		}
	}
	field := &t.object.Fields[slices.IndexFunc(t.object.Fields, func(f shape.Field) bool { return f.Name == t.name })]
	field.Tag = tag + " " + field.Tag // of two tags with one key, the first is read
	e.held([]*shape.Shape{field.Shape}, Annotate)
	required, hasDefault, err := reflector.Annotate(field.Shape, tag.Get("jsonschema"))
	if e.input && (required || hasDefault) {
		e.setRequired(t, required)
	}
	dropSentence := func(told *regexp.Regexp) {
		if old := field.Shape.Description; told.MatchString(old) && !strings.Contains(tag.Get("jsonschema"), "description=") {
			field.Shape.Description = strings.TrimSpace(told.ReplaceAllString(old, ""))
		}
	}
	if hasDefault {
		dropSentence(toldDefault)
	}
	if strings.Contains(tag.Get("jsonschema"), "maximum=") {
		dropSentence(toldMaximum)
	}
	field.Shape.Description = cmp.Or(tag.Get("description"), field.Shape.Description)
	return err
}

// These find the sentence in which a description tells a default or a maximum, as package openapi writes
// it or in the words of Google's API guide. It is no longer true once a rule has given another.
var (
	toldDefault = regexp.MustCompile(`\b(Default: ("[^"]*"|\S+)|(If unspecified,|Defaults to|The default( value)? is)[^.]*\d[^.]*)\.( |$)`)
	toldMaximum = regexp.MustCompile(`\bThe maximum( value)? is \d[^.]*\.( |$)`)
)

// checkSeen refuses a rule about how the agent sees a field, if another rule hides that field.
func (e *editor) checkSeen(edit Edit) error {
	if !edit.Change.isLocal() || edit.Change == Fixed {
		return nil
	}
	for _, path := range edit.Paths {
		steps, _ := e.resolve(Secret, path) // it has been resolved before, and this changes nothing
		for _, step := range steps {
			by, targets := e.marks[step.targets()[0]].hiddenBy, step.targets()
			isSeen := slices.ContainsFunc(targets, func(t target) bool { return e.marks[t].hiddenBy == "" })
			switch {
			case isSeen || (by == writeOnly || by == readOnly) && edit.Change == Annotate:
			case by == Only:
				return fmt.Errorf("in %s: Only leaves out %q; add it there by that name, or remove this rule", edit.Change, path)
			default:
				return fmt.Errorf("in %s: %s hides %q from the agent; remove one of the two", edit.Change, by, path)
			}
		}
	}
	return nil
}

// flagged returns the fields that have the keyword readOnly or writeOnly. One that a scope or the person
// fills in is not the agent's to write anyway, and stays.
func flagged(root *shape.Shape, keyword Change) (found []target) {
	hasFlag := func(s *shape.Shape) bool { return s.Flag(string(keyword)) }
	for s := range root.All() {
		for _, field := range s.Fields {
			if slices.ContainsFunc(field.Shape.Held(), hasFlag) && (keyword == writeOnly || field.Tag.Get("from") == "") {
				found = append(found, target{s, field.Name})
			}
		}
	}
	return found
}

func allowInput(field *shape.Shape) {
	for _, each := range field.Alternatives(nil) {
		each.Set(string(readOnly), nil)
	}
}
