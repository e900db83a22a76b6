// Package fields applies the rules that name fields by path. They edit a draft of the shape, and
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

// An editor changes a draft, in which each field keeps its place and its name until the end.
type editor struct {
	root  *shape.Shape
	input bool
	marks map[target]mark
	// exclusive has the objects that keep no member besides those that Only names.
	exclusive map[*shape.Shape]bool
	Edited
}

// Apply makes the edits to the schema of an input, or else of a result. A result also loses
// its writeOnly fields.
func Apply(root *shape.Shape, edits []Edit, input bool) (Edited, error) {
	if len(edits) == 0 && (input || len(writeOnlyFields(root)) == 0) {
		return Edited{Shape: root, HandlerShape: root, Secrets: secretNames(root, nil)}, nil
	}
	e := &editor{root: root.Draft(), input: input, marks: map[target]mark{}, exclusive: map[*shape.Shape]bool{}}
	if err := e.applyAll(edits); err != nil {
		return Edited{}, err
	}
	if !input {
		for _, t := range writeOnlyFields(e.root) {
			e.hide(t, "writeOnly")
		}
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
	if err != nil {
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
	case Optional, Required:
		e.setRequired(t, edit.Change == Required)
	case Description:
		describe(t.field(), edit.Text)
	case Annotate:
		return e.annotate(t, reflect.StructTag(edit.Text))
	case Rename:
		if edit.Text == "" || cmp.Or(m.alias, edit.Text) != edit.Text {
			return errors.New("give it one name that is not empty, in one rule")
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
		t.field().Set("default", nil)
	}
}

func (e *editor) annotate(t target, tag reflect.StructTag) error {
	keys, err := shape.TagKeys(tag)
	if err != nil {
		return err
	}
	for _, key := range keys {
		switch {
		case key == "jsonschema":
		case key != "choices" && key != "from":
			return fmt.Errorf("the %s tag cannot be added; use jsonschema, choices or from, or a rule such as Description or Secret", key)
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
			describe(field.Shape, strings.TrimSpace(told.ReplaceAllString(old, "")))
		}
	}
	if hasDefault {
		dropSentence(toldDefault)
	}
	if strings.Contains(tag.Get("jsonschema"), "maximum=") {
		dropSentence(toldMaximum)
	}
	return err
}

// These find the sentence in which a description tells a default or a maximum, as package openapi writes
// it or in the words of Google's API guide. It is no longer true once a rule has given another.
var (
	toldDefault = regexp.MustCompile(`\b(Default: ("[^"]*"|\S+)|(If unspecified,|Defaults to|The default( value)? is)[^.]*\d[^.]*)\.( |$)`)
	toldMaximum = regexp.MustCompile(`\bThe maximum( value)? is \d[^.]*\.( |$)`)
)

func describe(s *shape.Shape, text string) {
	value, _ := json.Marshal(text) // strings always encode
	if text == "" {
		value = nil
	}
	s.Set("description", value)
}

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
			case isSeen || by == "writeOnly" && edit.Change == Annotate:
			case by == Only:
				return fmt.Errorf("in %s: Only leaves out %q; add it there by that name, or remove this rule", edit.Change, path)
			default:
				return fmt.Errorf("in %s: %s hides %q from the agent; remove one of the two", edit.Change, by, path)
			}
		}
	}
	return nil
}

func writeOnlyFields(root *shape.Shape) (found []target) {
	isWriteOnly := func(s *shape.Shape) bool { return string(s.Keyword("writeOnly")) == "true" }
	for s := range root.All() {
		for _, field := range s.Fields {
			if slices.ContainsFunc(field.Shape.Held(), isWriteOnly) {
				found = append(found, target{s, field.Name})
			}
		}
	}
	return found
}
